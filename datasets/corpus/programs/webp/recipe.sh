TOOLCHAIN=gcc
declare -A RELEASES=([1.2.1]=0.4.2 [1.3.1]=0.9.6 [1.6.0]=0.13.1)

fetch() { ln -s "$(crate libwebp-sys "$release")/vendor" src; }
compile() (
  shopt -s nullglob
  "$@" -Isrc driver.c src/src/{dec,dsp,enc,utils}/*.c src/sharpyuv/*.c -lm
)
workload() { "$1"; }
