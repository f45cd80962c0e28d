TOOLCHAIN=clang DEBUG=-g1 STALE_PROFILE=0.22.6
# The runtime changes; the two grammars do not.
declare -A RELEASES=([0.22.6]=0.22.6 [0.25.3]=0.25.3)

fetch() {
  ln -s "$(crate tree-sitter "$release")" runtime
  ln -s "$(crate tree-sitter-c 0.21.4)" c
  ln -s "$(crate tree-sitter-javascript 0.21.4)" js
}
compile() {
  "$@" -DNDEBUG -D_GNU_SOURCE -Iruntime/{include,src,src/wasm} runtime/src/!(lib).c c/src/parser.c \
    js/src/{parser,scanner}.c driver.c
}
workload() {
  local c js git
  c=$(crate tree-sitter-c 0.21.4)
  js=$(crate tree-sitter-javascript 0.21.4)
  git=$(crate libgit2-sys 0.17.0)/libgit2/src
  "$1" c "$c"/queries/{highlights,tags}.scm "$git"/libgit2/{blame,commit,diff_print,refspec,tree}.c \
    "$git"/util/{date.c,vector.h,cc-compat.h}
  "$1" js "$js"/queries/{tags,locals}.scm {"$js","$c"}/grammar.js "$(generated javascript)"/*.js
}
