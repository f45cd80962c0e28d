#!/usr/bin/env bash
# one-build.sh OUT BUILD: makes OUT/BUILD, which is named PROGRAM[-TOOLCHAIN]-VERSION[-SAMPLING].
set -euo pipefail
shopt -s extglob inherit_errexit
corpus=$(cd "$(dirname "$0")/.." && pwd) out=$1 build=$2
[[ ! -d $out/$build ]] || exit 0
if [[ ! $build =~ ^([a-z0-9]+)(-([a-z][a-z0-9]*))?-([0-9][0-9.]*)(-(sampled|lbr|clock))?$ ]]; then
  echo "$build is not named PROGRAM[-TOOLCHAIN]-VERSION[-SAMPLING]" >&2
  exit 2
fi
program=${BASH_REMATCH[1]} toolchain=${BASH_REMATCH[3]} version=${BASH_REMATCH[4]} sampling=${BASH_REMATCH[6]}
recipe=$corpus/programs/$program cache=$out/.cache
PATH=$(llvm-config-22 --bindir):$PATH

source "$corpus/steps/sources.sh"
source "$corpus/steps/compile.sh"
source "$corpus/steps/profile.sh"
source "$recipe/recipe.sh"
toolchain=${toolchain:-$TOOLCHAIN}
release=${RELEASES[$version]}

# needs BUILD: makes another build first.
needs() { "$corpus/steps/one-build.sh" "$out" "$1"; }

mkdir -p "$cache"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
if [[ -n $sampling ]]; then
  original=${build%-*}
  needs "$original"
  ln -s "$out/$original/binary" binary
  "profile_$sampling"
else
  find "$recipe" -name "driver.*" -exec cp {} . \;
  fetch
  make_binary
  "profile_$PROFILER"
fi
[[ $sampling == clock ]] || logged llvm-bolt binary -data profile.fdata -w profile.yaml -o /dev/null

[[ -z $sampling ]] || ln -sf "../$original/binary" binary

# The folder appears whole or not at all.
mkdir -p "$cache/$build"
mv binary profile.* "$cache/$build"
mv "$cache/$build" "$out"
echo "$build: $SECONDS s"
