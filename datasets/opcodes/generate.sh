#!/bin/sh
# Rewrites the opcode tables, or writes them to the folder given. Needs a C++ compiler, llvm-22-dev and llvm-19-dev.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
helpers=$(mktemp -d)
trap 'rm -rf "$helpers"' EXIT

for release in 22 19; do
    # shellcheck disable=SC2046 # the flags are separate words
    c++ -O1 "$here/generator/describe.cpp" $("llvm-config-$release" --cxxflags --ldflags --libs) \
        -o "$helpers/describe-$release"
done
cargo run --quiet --manifest-path "$here/../../Cargo.toml" --example opcodes -- "$helpers" "${1:-$here}"
