#!/usr/bin/env bash
# release.sh [FOLDER]: writes profmatch-VERSION-x86_64-linux.tar.gz into FOLDER, by default target/portable.
# It holds a stripped executable for any Linux with glibc 2.28 or later, with its man pages and completions.
# Needs Rust, readelf and micromamba, which fetches a C compiler for that glibc.
set -euo pipefail
GLIBC=2.28
LARGEST_BYTES=30000000

out=$(realpath -m "${1:-$(dirname "$0")/../target/portable}")
cd "$(dirname "$0")/.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
executable=$target/x86_64-unknown-linux-gnu/portable/profmatch

fail() {
  echo "error: $*" >&2
  exit 1
}

build() {
  local toolchain=$target/glibc-$GLIBC
  local cc=$toolchain/bin/x86_64-conda-linux-gnu-gcc
  [[ -x $cc ]] || micromamba create -q -y -p "$toolchain" -c conda-forge gcc_impl_linux-64=14 "sysroot_linux-64=$GLIBC"
  # conda's compiler would have the executable look for libraries in the toolchain's folder.
  sed -i 's/-rpath [^ }]*//' "$toolchain"/lib/gcc/*/*/specs
  # Its linker cannot fold identical functions. GCC prefers one named real-ld, which here is Rust's lld.
  mkdir -p "$toolchain/linker"
  ln -sf "$(rustc --print target-libdir)/../bin/rust-lld" "$toolchain/linker/real-ld"
  export COMPILER_PATH=$toolchain/linker
  # A panic aborts, so nothing unwinds.
  echo 'SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT AFTER .text;' >"$toolchain/no-unwind-tables.ld"
  local flags=("-Clinker=$cc" '-Clink-arg=-Wl,--icf=all' "--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo")
  CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}") CC_x86_64_unknown_linux_gnu=$cc \
    cargo rustc --locked --profile portable --target x86_64-unknown-linux-gnu --bin profmatch -- \
    "-Clink-arg=-Wl,-O2,--no-eh-frame-hdr,-T,$toolchain/no-unwind-tables.ld"
}

check() {
  local newest bytes
  newest=$(readelf -V "$executable" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
  bytes=$(stat -c %s "$executable")
  echo "The executable has $bytes bytes and needs glibc $newest."
  printf '%s\n' "$newest" "$GLIBC" | sort -C -V || fail "it must run on glibc $GLIBC"
  ((bytes <= LARGEST_BYTES)) || fail "it must have at most $LARGEST_BYTES bytes"
  [[ $(readelf -d "$executable") != *PATH\)* ]] || fail "it looks for libraries in a folder of this machine"
}

pack() {
  local name
  name=$("$executable" --version | tr ' ' -)-x86_64-linux
  local root=$scratch/$name
  mkdir -p "$out" "$root"/{bin,share/{man/man1,doc/profmatch}} \
    "$root"/share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
  cp "$executable" "$root/bin"
  cp -r LICENSE README.md CHANGELOG.md docs datasets/demo "$root/share/doc/profmatch"
  "$executable" man-pages "$root/share/man/man1"
  "$executable" completions bash >"$root/share/bash-completion/completions/profmatch"
  "$executable" completions zsh >"$root/share/zsh/site-functions/_profmatch"
  "$executable" completions fish >"$root/share/fish/vendor_completions.d/profmatch.fish"

  # Away from the checkout, as a user would run it.
  (cd "$scratch" && "$root/bin/profmatch" run "$root/share/doc/profmatch/demo/fleet.yaml" --out lake)
  tar -czf "$scratch/$name.tar.gz" --owner=0 --group=0 --sort=name -C "$scratch" "$name"
  mv "$scratch/$name.tar.gz" "$out"
  echo "$out/$name.tar.gz"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
build
check
pack
