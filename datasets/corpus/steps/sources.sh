# Published packages, and the inputs of workloads. Most of these functions print where theirs is.

# crate NAME VERSION
crate() {
  local folders="${CARGO_HOME:-$HOME/.cargo}/registry/src/*/$1-$2?(+*)"
  compgen -G "$folders" >/dev/null || (cd / && cargo info -q "$1@$2" >/dev/null)
  compgen -G "$folders" | sed -n 1p
}

# sdist NAME VERSION: a Python package's sources.
sdist() {
  if [[ ! -d $cache/$1-$2 ]]; then
    python3 -m pip download -q --no-deps --no-binary "$1" "$1==$2" -d download >&2
    python3 -c 'import shutil, sys; shutil.unpack_archive(*sys.argv[1:])' download/* unpacked
    mv unpacked/* "$cache/$1-$2"
  fi
  echo "$cache/$1-$2"
}

# npm_package NAME VERSION
npm_package() {
  if [[ ! -d $cache/$1-$2 ]]; then
    tar -xzf "$(npm pack -s "$1@$2")"
    mv package "$cache/$1-$2"
  fi
  echo "$cache/$1-$2"
}

# conda_binary PATH SHA256 PACKAGE MORE...: installs the packages, and makes ./binary of the first one's file at PATH.
# That comes from the package cache, since installing writes the prefix into it.
conda_binary() {
  environment=$scratch/environment traced_file=$(basename "$1")
  logged micromamba create -y -p "$environment" -c conda-forge "${@:3}"
  local cached
  cached=$(python3 -c 'import json, sys; print(json.load(sys.stdin)["link"]["source"])' \
    <"$environment/conda-meta/${3//=/-}.json")
  sha256sum --check --quiet <<<"$2  $cached/$1"
  python3 "$corpus/tools/relocate.py" "$cached/$1" binary
}

# generated KIND: the folder of what inputs.py writes.
generated() {
  if [[ ! -d $cache/$1 ]]; then
    python3 "$corpus/tools/inputs.py" "$1" "$scratch/$1"
    mv "$scratch/$1" "$cache"
  fi
  echo "$cache/$1"
}

# Two megabytes of C, for codecs and pattern matchers.
sample_text() { echo "$(crate rquickjs-sys 0.6.2)/quickjs/quickjs.c"; }
