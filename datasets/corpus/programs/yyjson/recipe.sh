TOOLCHAIN=gcc
declare -A RELEASES=([0.6]=2.3.1 [0.10]=4.0.6)

fetch() { ln -s "$(sdist yyjson "$release")/yyjson" src; }
compile() { "$@" -DNDEBUG -Isrc driver.c src/yyjson.c -lm; }
workload() { "$1" "$(generated events)/events.json"; }
