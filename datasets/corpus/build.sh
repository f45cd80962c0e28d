#!/usr/bin/env bash
# build.sh OUT NAME...: builds and profiles into OUT each pair of pairs.tsv whose name, set or program is given.
# OUT/pairs.tsv lists the pairs that are finished, and a second run goes on where the first stopped.
set -euo pipefail
corpus=$(cd "$(dirname "$0")" && pwd)
if (($# < 2)); then
  echo "usage: $0 OUT PAIR|SET|PROGRAM..." >&2
  exit 2
fi
for name in "${@:2}"; do
  if ! tail -n +2 "$corpus/pairs.tsv" | cut -f 1,4,5 | tr '\t' '\n' | grep -xF -- "$name" >/dev/null; then
    echo "$corpus/pairs.tsv has no pair, set or program named $name" >&2
    exit 2
  fi
done

mkdir -p "$1"
out=$(cd "$1" && pwd)
[[ -f $out/pairs.tsv ]] || head -n 1 "$corpus/pairs.tsv" >"$out/pairs.tsv"
mapfile -t -s 1 rows <"$corpus/pairs.tsv"
for row in "${rows[@]}"; do
  read -r pair old new set program <<<"$row"
  if [[ " ${*:2} " == *" "@("$pair"|"$set"|"$program")" "* ]] && ! grep -qxF "$row" "$out/pairs.tsv"; then
    "$corpus/steps/one-build.sh" "$out" "$old"
    "$corpus/steps/one-build.sh" "$out" "$new"
    echo "$row" >>"$out/pairs.tsv"
  fi
done
