TOOLCHAIN=gcc
declare -A RELEASES=([0.3]=0.3.0 [0.4]=0.4.0)

fetch() { ln -s "$(crate ruwren-sys "$release")" src; }
compile() { "$@" -Isrc/{include,src,optional} driver.c src/{src,optional}/*.c -lm; }
workload() { "$1" "$recipe/workload.wren"; }
