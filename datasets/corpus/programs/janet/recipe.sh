TOOLCHAIN=gcc STALE_PROFILE=1.30.0
declare -A RELEASES=([1.30.0]=1.30.0 [1.37.2]=1.37.2 [1.42.0]=1.42.0)

fetch() { ln -s "$(crate evil-janet "$release")/csrc" src; }
compile() { "$@" -Isrc driver.c src/janet.c -lm -ldl -lpthread; }
workload() { "$1" "$recipe/workload.janet"; }
