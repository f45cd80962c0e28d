TOOLCHAIN=gcc DEBUG=-g1
declare -A RELEASES=([3.45]=0.28.0 [3.50]=0.35.0)

fetch() { ln -s "$(crate libsqlite3-sys "$release")"/sqlite3/sqlite3.[ch] .; }
compile() { "$@" -DSQLITE_ENABLE_{FTS5,RTREE} -I. driver.c sqlite3.c -lm; }
workload() { "$1" "$recipe/workload.sql"; }
