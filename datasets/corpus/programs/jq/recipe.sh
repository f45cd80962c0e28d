TOOLCHAIN=clang DEBUG=-g1
# jq's releases come inside the Python package of that name.
declare -A RELEASES=([1.6]=1.5.0 [1.7]=1.6.0 [1.7.1]=1.8.0 [1.8.1]=1.10.0)

fetch() {
  tar -xzf "$(sdist jq "$release")/deps/jq-$version.tar.gz" --strip-components=1
  logged ./configure --without-oniguruma --disable-{maintainer-mode,docs,valgrind,dependency-tracking}
  logged make src/builtin.inc src/version.h
  [[ $version == 1.6 ]] || logged make src/config_opts.inc
}
compile() (
  shopt -s nullglob
  local defines
  eval "defines=($(sed -n 's/^DEFS = //p' Makefile))"
  "$@" -fPIC -fno-semantic-interposition -ffunction-sections -Wl,--build-id=sha1 -std=gnu11 -D_GNU_SOURCE \
    "${defines[@]}" -I{.,src,vendor} src/!(inject_errors).c @(src|vendor)/decNumber/dec{Context,Number}.c -lm -lpthread
)
workload() { "$1" -c -f "$recipe/workload.jq" "$(generated events)/events.json"; }
