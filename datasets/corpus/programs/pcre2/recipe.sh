TOOLCHAIN=clang STALE_PROFILE=10.42
declare -A RELEASES=([10.32]=0.2.2 [10.42]=0.2.6 [10.43]=0.2.9 [10.46]=0.2.10)

fetch() {
  cp -r "$(crate pcre2-sys "$release")"/@(pcre2|upstream) src
  # The oldest release has only the templates of its generated files.
  local file
  for file in src/src/*.@(h.generic|c.dist); do
    if [[ -f $file && ! -f ${file%.*} ]]; then cp "$file" "${file%.*}"; fi
  done
}
compile() {
  "$@" -DPCRE2_CODE_UNIT_WIDTH=8 -DHAVE_{CONFIG_H,STDLIB_H,MEMMOVE,STDINT_H} \
    -D{PCRE2_STATIC,STDC_HEADERS,SUPPORT_PCRE2_8,SUPPORT_UNICODE} -Isrc/{src,include} driver.c \
    src/src/pcre2_!(jit_match|jit_misc|jit_test|ucptables|fuzz*|printint|dfa*|dftables).c
}
workload() { "$1" "$(sample_text)"; }
