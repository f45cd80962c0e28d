TOOLCHAIN=gcc STALE_PROFILE=1.19
declare -A RELEASES=([1.7]=0.7.5 [1.19]=1.19.0 [1.24]=1.24.0)

fetch() { ln -s "$(crate libdeflate-sys "$release")/libdeflate" src; }
compile() { "$@" -Isrc driver.c src/lib/{deflate_*,utils,*/cpu_features}.c; }
workload() { "$1" "$(sample_text)" "$(generated xml)/shop.xml"; }
