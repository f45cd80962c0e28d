TOOLCHAIN=clang
declare -A RELEASES=([1.18]=2.0.4 [1.22]=2.0.9)

fetch() { ln -s "$(crate leveldb-sys "$release")/deps/leveldb-$version" src; }
compile() (
  shopt -s nullglob
  "$@" -std=c++11 -DNDEBUG -D{LEVELDB_PLATFORM_POSIX,LEVELDB_ATOMIC_PRESENT,OS_LINUX} -DLEVELDB_IS_BIG_ENDIAN=0 \
    -Isrc{,/include} driver.cpp \
    src/{db,table,util,port}/!(*test*|*bench*|*windows|c|dumpfile|histogram|leveldb*|repair).cc -lstdc++ -lm -lpthread
)
workload() { "$1" "$(mktemp -d -p "$scratch")"; }
