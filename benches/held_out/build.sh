#!/usr/bin/env bash
# build.sh OUT: six more pairs, laid out as the corpus is, with llvm-bolt's own scores.
# No weight was fitted on PCRE2, Janet or libwebp.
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
pcre2() {
  cd "$(crate pcre2-sys "$1")"/*/src
  # The older release has only the templates of its generated files.
  local made; made=$(mktemp -d)
  for file in *.h.generic *.c.dist; do [[ ! -f $file || -f ${file%.*} ]] || cp "$file" "$made/${file%.*}"; done
  "${@:3}" -O2 -g1 -w $RELOCS -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DHAVE_{STDLIB_H,MEMMOVE,STDINT_H} \
    -D{PCRE2_STATIC,STDC_HEADERS,SUPPORT_PCRE2_8,SUPPORT_UNICODE} -o "$2" -I. -I../include -I"$made" "$here/pcre2-driver.c" \
    $(find . "$made" -maxdepth 1 -name 'pcre2_*.c' | sort | grep -v 'jit_\(match\|misc\|test\)\|ucptables\|fuzz\|printint\|dfa\|dftables')
}
janet() {
  cd "$(crate evil-janet "$1")/csrc"
  "${@:3}" -O2 -g1 -w $RELOCS -o "$2" -I. "$here/janet-driver.c" janet.c -lm -ldl -lpthread
}
webp() {
  cd "$(crate libwebp-sys "$1")/vendor"
  "${@:3}" -O2 -g1 -w $RELOCS -o "$2" -I. "$here/webp-driver.c" $(ls src/{dec,dsp,enc,utils}/*.c sharpyuv/*.c 2>/dev/null) -lm
}
run_pcre2() { "$1" "$(crate rquickjs-sys 0.6.2)/quickjs/quickjs.c"; }
run_janet() { "$1" "$here/workload.janet"; }
run_webp() { "$1"; }
run_lua() { "$1" "$here/workload.lua"; }
run_quickjs() { "$1" "$here/workload.js"; }
run_zstd() { "$1" "$(crate rquickjs-sys 0.6.2)/quickjs/quickjs.c"; }

mkdir -p "$1"; out=$(cd "$1" && pwd)
pairs=(lua quickjs zstd pcre2 janet webp)
for build in "${pairs[@]/%/-old}" "${pairs[@]/%/-new}"; do
  mkdir -p "$out/$build"; binary=$out/$build/binary
  [[ -f $binary ]] || (case $build in
    lua-old) with_pgo lua 540.0.1/5.4.0 "$binary" run_lua ;;
    lua-new) with_pgo lua 547.0.0/5.4.7 "$binary" run_lua ;;
    quickjs-old) quickjs 0.4.3 "$binary" gcc ;;
    quickjs-new) quickjs 0.6.2 "$binary" gcc ;;
    zstd-old) zstd_library 2.0.1+zstd.1.5.2 "$binary" clang -fuse-ld=lld ;;
    zstd-new) zstd_library 2.0.15+zstd.1.5.7 "$binary" clang -fuse-ld=lld ;;
    pcre2-old) pcre2 0.2.2 "$binary" clang -fuse-ld=lld ;;
    pcre2-new) pcre2 0.2.9 "$binary" clang -fuse-ld=lld ;;
    janet-old) janet 1.30.0 "$binary" gcc ;;
    janet-new) janet 1.37.2 "$binary" gcc ;;
    webp-old) webp 0.4.2 "$binary" gcc ;;
    webp-new) webp 0.9.6 "$binary" gcc ;;
  esac)
  [[ -f $out/$build/profile.yaml ]] || profile "$out/$build" "run_${build%-*}"
done
printf 'pair\told\tnew\tset\n' >"$out/pairs.tsv"
for pair in "${pairs[@]}"; do printf '%s\t%s-old\t%s-new\tmain\n' $pair $pair $pair; done >>"$out/pairs.tsv"
# With all its matching flags llvm-bolt crashes on libwebp, which is last and keeps its other rows.
"$shared/tools/bench.py" baseline "$out" >"$out/baseline.tsv" || grep -q '^webp.infer+hash' "$out/baseline.tsv"
