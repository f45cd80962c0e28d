TOOLCHAIN=rustc RUST_DEBUG=line-tables-only
declare -A RELEASES=([14.1]=14.1.1 [15.1]=15.1.0)

fetch() { :; }
compile() { cargo_install rg "ripgrep@$release" "$@"; }
workload() (
  local tree
  tree=../$(basename "$(crate ripgrep 14.1.0)")
  cd "$(crate libsqlite3-sys 0.28.0)" || exit
  "$1" -j1 -n 'sqlite3_\w+\(' .
  "$1" -j1 -i -c 'btree|pager|cursor' .
  "$1" -j1 -w -C2 --color=always rowid .
  "$1" -j1 --json '\b[A-Z]{4,}_\d+\b' .
  "$1" -j1 -U -o 'if\(.*\n.*return' .
  "$1" -j1 -F -r X -t c 'goto ' .
  for _ in {1..20}; do "$1" -j1 -l -g '*.{rs,toml}' '\p{Greek}|\w{40}|fn\s+\w+' "$tree"; done
)
