#!/usr/bin/env bash
# Rebuilds the demo fleet's binaries and records their profiles with BOLT's instrumentation.
# Needs gcc, rustc and Debian's clang-22, lld-22, llvm-22, bolt-22 and libbolt-22-dev.
set -euo pipefail
PATH=$(llvm-config-22 --bindir):$PATH
cd "$(dirname "$0")"

stackvm() {
  gcc -O2 -g1 -ffile-prefix-map="$PWD"=. -Wl,--emit-relocs,--build-id main.c table.c vm.c -o binary
}

router() {
  clang++ -O2 -gline-tables-only -ffile-prefix-map="$PWD"=. -ffunction-sections -fuse-ld=lld \
    -Wl,--emit-relocs,--build-id router.cpp -o binary
}

# The version stands in for Cargo's, which changes the hash in every symbol from one release to the next.
wordfreq() {
  rustc --edition 2024 -Copt-level=2 -Cpanic=abort -Clto -Cforce-unwind-tables -Cdebuginfo=line-tables-only \
    -Cmetadata="$1" -Clink-arg=-Wl,--emit-relocs,--build-id --remap-path-prefix="$PWD"=. \
    --remap-path-prefix="$(rustc --print sysroot)"=rust wordfreq.rs -o binary
}

record_profile() {
  local scratch
  scratch=$(mktemp -d)
  llvm-bolt binary -instrument -instrumentation-file="$scratch/run.fdata" -o "$scratch/instrumented" >/dev/null
  "$scratch/instrumented" >/dev/null
  merge-fdata "$scratch/run.fdata" 2>/dev/null | LC_ALL=C sort >profile.fdata
  llvm-bolt binary -data profile.fdata -w profile.yaml -o /dev/null >/dev/null
  rm -r "$scratch"
}

for target in stackvm router wordfreq; do
  for version in old new; do
    (cd "$target/$version" && "$target" "$version" && record_profile)
  done
done
