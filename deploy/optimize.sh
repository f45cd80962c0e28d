#!/bin/sh
# optimize.sh BINARY RESULTS OUTPUT
#
# Writes to OUTPUT the binary as llvm-bolt optimises it with the profile in RESULTS, a target's folder under
# outputs/latest. If that folder has no profile for this very build, OUTPUT is a plain copy, and the build goes on.
# Needs jq and readelf. LLVM_BOLT names another llvm-bolt, and BOLT_OPTIONS replaces its options.
set -eu
[ $# = 3 ] || { echo "usage: $0 BINARY RESULTS OUTPUT" >&2; exit 2; }
binary=$1 results=$2 output=$3

# The nightly run may replace the folder meanwhile, so work from a copy, and see that result.json has stayed the same.
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
if ! { cp "$results/result.json" "$copy/before" && cp "$results"/* "$copy" &&
  cmp -s "$copy/before" "$results/result.json"; } 2>/dev/null; then
  echo '{}' >"$copy/result.json"
fi

build_id=$(LC_ALL=C readelf --notes "$binary" | sed -n 's/^ *Build ID: //p')
profile=$(jq -r --arg id "$build_id" \
  'select(.build_id == $id and .held_reason == null) | .files[] | select(IN("profile.yaml", "profile.fdata"))' "$copy/result.json")
if [ -n "$profile" ]; then
  # shellcheck disable=SC2086
  "${LLVM_BOLT:-llvm-bolt}" "$binary" -o "$output" -data "$copy/$profile" \
    -reorder-functions=user -function-order="$copy/order.bolt.txt" \
    ${BOLT_OPTIONS--reorder-blocks=ext-tsp -split-functions -split-all-cold}
else
  echo "warning: $results has no profile for the build ${build_id:-with no id}, so $output is not optimised" >&2
  cp "$binary" "$output"
fi
