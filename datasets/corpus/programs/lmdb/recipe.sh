TOOLCHAIN=gcc STALE_PROFILE=0.9.24
declare -A RELEASES=([0.9.21]=lmdb-sys@0.8.0 [0.9.24]=lmdb-rkv-sys@0.11.2 [0.9.70]=lmdb-master-sys@0.2.6)

fetch() { ln -s "$(crate "${release%@*}" "${release#*@}")/lmdb/libraries/liblmdb" src; }
compile() { "$@" -Isrc driver.c src/{mdb,midl}.c -lpthread; }
workload() { "$1" "$(mktemp -d -p "$scratch")"; }
