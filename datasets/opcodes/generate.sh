#!/bin/sh
# generate.sh [FOLDER [RELEASE...]]: rewrites the opcode tables, or writes them to the folder given.
# Needs a C++ compiler, and llvm-config-N with its headers and library for each release.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
helpers=$(mktemp -d)
trap 'rm -rf "$helpers"' EXIT
output=${1:-$here}
if [ $# -gt 1 ]; then shift; else set -- 22 19 18 20 21 23; fi

for release; do
    # shellcheck disable=SC2046 # the flags are separate words
    c++ -O1 "$here/generator/describe.cpp" $("llvm-config-$release" --cxxflags --ldflags --libs) \
        -Wl,-rpath,"$("llvm-config-$release" --libdir)" -o "$helpers/describe-$release"
done
cargo run --quiet --manifest-path "$here/../../Cargo.toml" --example opcodes -- "$helpers" "$output" "$@"
