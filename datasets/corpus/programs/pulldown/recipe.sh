TOOLCHAIN=rustc
declare -A RELEASES=([0.9.6]=0.9.6 [0.12.2]=0.12.2 [0.13.0]=0.13.0)

fetch() { :; }
compile() { cargo_install pulldown-cmark "pulldown-cmark@$release" "$@"; }
workload() {
  local guide
  guide=$(generated markdown)/guide.md
  "$1" <"$guide"
  "$1" --enable-{tables,footnotes,strikethrough,tasklists} <"$guide"
  "$1" --enable-{tables,footnotes,strikethrough,tasklists,smart-punctuation,heading-attributes} <"$guide"
}
