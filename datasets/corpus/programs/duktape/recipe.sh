TOOLCHAIN=gcc STALE_PROFILE=2.2.1
declare -A RELEASES=([2.2.1]='crate ducc-sys 0.1.2' [2.7.0]='sdist pyduktape2 0.4.6')

fetch() { ln -s "$(dirname "$(find "$($release)" -name duktape.c)")" src; }
compile() { "$@" -Isrc driver.c src/duktape.c -lm; }
workload() { "$1" "$recipe/workload.js"; }
