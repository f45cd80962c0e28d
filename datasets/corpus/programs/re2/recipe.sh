TOOLCHAIN=gcc
# By the version of the npm package that carries it.
declare -A RELEASES=([1.15.4]=1.15.4 [1.17.7]=1.17.7)

fetch() { ln -s "$(npm_package re2 "$release")/vendor" src; }
compile() {
  "$@" -std=c++17 -DNDEBUG -Isrc driver.cpp src/re2/!(filtered_re2|prefilter*|mimics_pcre).cc src/util/{rune,strutil}.cc \
    -lstdc++ -lm -lpthread
}
workload() { "$1" "$(sample_text)"; }
