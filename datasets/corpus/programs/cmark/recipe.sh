TOOLCHAIN=gcc STALE_PROFILE=6
# cmark-gfm, by the N of its version 0.29.0.gfm.N.
declare -A RELEASES=([0]=0.5.3 [6]=2022.10.27 [13]=2024.11.20)

fetch() {
  local package
  package=$(sdist cmarkgfm "$release")
  ln -s "$package"/third_party/cmark/{src,extensions} "$package/generated/unix" .
}
compile() { "$@" -DNDEBUG -I{src,extensions,unix} driver.c src/!(main).c extensions/*.c; }
workload() { "$1" "$(generated markdown)/guide.md"; }
