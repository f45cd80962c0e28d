# Turns the sources that a recipe has fetched into ./binary, with the build's toolchain.
# Sources go by relative paths: PGO knows a static function by its file, and a stale profile must still find it.
DEBUG=-g

make_binary() {
  local common=(-O2 "$DEBUG" -w '-Wl,--emit-relocs' "-ffile-prefix-map=$PWD=." -o binary)
  local clang=(clang "${common[@]}" -fuse-ld=lld '-Wl,--thinlto-jobs=1')
  case $toolchain in
    gcc) compile gcc "${common[@]}" ;;
    gcc11) compile gcc-11 "${common[@]}" ;;
    o3) compile gcc "${common[@]}" -O3 ;;
    gcclto) compile gcc "${common[@]}" -flto=auto ;;
    gccpgo)
      compile gcc "${common[@]}" -g0 -fprofile-generate
      workload "$PWD/binary" >/dev/null
      compile gcc "${common[@]}" -flto=auto -fprofile-use -fprofile-correction
      ;;
    clang) compile "${clang[@]}" ;;
    clang19) compile clang-19 "${common[@]}" -fuse-ld=lld ;;
    arm64) compile "${clang[@]}" --target=aarch64-linux-gnu ;;
    lto) compile "${clang[@]}" -flto=thin ;;
    pgo)
      compile "${clang[@]}" -g0 -fprofile-generate="$PWD/raw"
      train
      compile "${clang[@]}" -flto=thin -fprofile-use="$cache/$build.profdata"
      ;;
    stalepgo)
      needs "$program-pgo-$STALE_PROFILE"
      compile "${clang[@]}" -flto=thin -fprofile-use="$cache/$program-pgo-$STALE_PROFILE.profdata"
      ;;
    rustc) compile ;;
    rustlto) CARGO_PROFILE_RELEASE_LTO=thin compile ;;
    rustpgo)
      # Every setting of Cargo's profile goes into the symbols' hashes, by which rustc finds a function's counts.
      CARGO_PROFILE_RELEASE_LTO=thin compile -Cprofile-generate="$PWD/raw"
      train
      CARGO_PROFILE_RELEASE_LTO=thin compile -Cprofile-use="$cache/$build.profdata"
      ;;
    published) ;;
    *)
      echo "$build: no toolchain is named $toolchain" >&2
      return 2
      ;;
  esac
}

# Runs the workload on a binary that the compiler has instrumented.
train() {
  rm -rf raw
  workload "$PWD/binary" >/dev/null
  llvm-profdata merge -o "$cache/$build.profdata" raw/*.profraw
}

# cargo_install EXECUTABLE WHAT RUSTC_FLAG...: WHAT is NAME@VERSION or --path=FOLDER.
cargo_install() {
  local flags=(
    '-Clink-arg=-Wl,--emit-relocs' --remap-path-prefix="$(dirname "$(crate memchr 2.7.4)")=crates"
    --remap-path-prefix="$PWD=build" --remap-path-prefix="$(rustc --print sysroot)=rust" "${@:3}"
  )
  local debug=${CARGO_PROFILE_RELEASE_DEBUG:-${RUST_DEBUG:-true}}
  RUSTFLAGS=${flags[*]} CARGO_PROFILE_RELEASE_DEBUG=$debug CARGO_PROFILE_RELEASE_STRIP=none \
    CARGO_TARGET_DIR=$PWD/target CARGO_BUILD_BUILD_DIR=$PWD/target \
    logged cargo install --force --locked --root installed "$2"
  cp "installed/bin/$1" binary
}
