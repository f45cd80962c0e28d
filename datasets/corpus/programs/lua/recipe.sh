TOOLCHAIN=gcc STALE_PROFILE=5.4.6
declare -A RELEASES=([5.3.6]=547.0.0 [5.4.0]=540.0.1 [5.4.6]=546.0.2 [5.4.7]=547.0.0)

fetch() { ln -s "$(crate lua-src "$release")/lua-$version" src; }
compile() { "$@" -DLUA_USE_POSIX -Isrc driver.c src/!(lua|luac).c -lm; }
workload() { "$1" "$recipe/workload.lua"; }
