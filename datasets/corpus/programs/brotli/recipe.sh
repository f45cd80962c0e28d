TOOLCHAIN=gcc
declare -A RELEASES=([1.0.9]=1.0.9 [1.1.0]=1.1.0 [1.2.0]=1.2.0)

fetch() { ln -s "$(sdist brotli "$release")/c" src; }
compile() { "$@" -DNDEBUG -Isrc/include driver.c src/{common,dec,enc}/*.c -lm; }
workload() { "$1" "$(sample_text)" "$(generated markdown)/guide.md"; }
