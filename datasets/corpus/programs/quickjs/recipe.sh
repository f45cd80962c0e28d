TOOLCHAIN=gcc
# By the version of the crate that carries it.
declare -A RELEASES=([0.4.3]=0.4.3 [0.6.2]=0.6.2)

fetch() { ln -s "$(crate rquickjs-sys "$release")/quickjs" src; }
compile() {
  "$@" -D_GNU_SOURCE -DCONFIG_VERSION='""' -DCONFIG_BIGNUM -Isrc driver.c \
    src/{quickjs,libregexp,libunicode,cutils,libbf}.c -lm
}
workload() { "$1" "$recipe/workload.js"; }
