#!/usr/bin/env bash
# build.sh OUT: three pairs that no weight was tuned on, laid out as the corpus is, with llvm-bolt's own scores.
# Needs what the corpus's recipe needs, and that recipe, in $SHARED (by default ../shared beside the repository).
here=$(cd "$(dirname "$0")" && pwd)
shared=${SHARED:-$here/../../../shared}
source "$shared/corpus/recipe/common.sh"

lua() {
  cd "$(crate lua-src "${1%/*}")/lua-${1#*/}"
  "${@:3}" -O2 -g1 -w $RELOCS -DLUA_USE_POSIX -o "$2" -I. "$here/lua-driver.c" $(ls ./*.c | grep -v '/luac\?\.c') -lm
}
quickjs() {
  cd "$(crate rquickjs-sys "$1")/quickjs"
  "${@:3}" -O2 -g1 -w $RELOCS -D_GNU_SOURCE -DCONFIG_VERSION='""' -DCONFIG_BIGNUM -o "$2" -I. \
    "$here/quickjs-driver.c" quickjs.c libregexp.c libunicode.c cutils.c libbf.c -lm
}
zstd_library() {
  cd "$(crate zstd-sys "$1")/zstd/lib"
  "${@:3}" -O2 -g1 -w $RELOCS -DZSTD_DISABLE_ASM -o "$2" -I. "$here/zstd-driver.c" {common,compress,decompress}/*.c
}
run_lua() { "$1" "$here/workload.lua"; }
run_quickjs() { "$1" "$here/workload.js"; }
run_zstd() { "$1" "$(crate rquickjs-sys 0.6.2)/quickjs/quickjs.c"; }

mkdir -p "$1"; out=$(cd "$1" && pwd)
for build in {lua,quickjs,zstd}-{old,new}; do
  mkdir -p "$out/$build"; binary=$out/$build/binary
  [[ -f $binary ]] || (case $build in
    lua-old) with_pgo lua 540.0.1/5.4.0 "$binary" run_lua ;;
    lua-new) with_pgo lua 547.0.0/5.4.7 "$binary" run_lua ;;
    quickjs-old) quickjs 0.4.3 "$binary" gcc ;;
    quickjs-new) quickjs 0.6.2 "$binary" gcc ;;
    zstd-old) zstd_library 2.0.1+zstd.1.5.2 "$binary" clang -fuse-ld=lld ;;
    zstd-new) zstd_library 2.0.15+zstd.1.5.7 "$binary" clang -fuse-ld=lld ;;
  esac)
  profile "$out/$build" "run_${build%-*}"
done
printf 'pair\told\tnew\tset\n' >"$out/pairs.tsv"
for pair in lua quickjs zstd; do printf '%s\t%s-old\t%s-new\tmain\n' $pair $pair $pair; done >>"$out/pairs.tsv"
"$shared/tools/bench.py" baseline "$out" >"$out/baseline.tsv"
