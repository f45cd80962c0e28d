TOOLCHAIN=clang STALE_PROFILE=1.5.5
declare -A RELEASES=([1.5.2]=2.0.1 [1.5.5]=2.0.9 [1.5.7]=2.0.15)

fetch() { ln -s "$(crate zstd-sys "$release")/zstd/lib" src; }
compile() { "$@" -DZSTD_DISABLE_ASM -Isrc driver.c src/{common,compress,decompress}/*.c; }
workload() { "$1" "$(sample_text)"; }
