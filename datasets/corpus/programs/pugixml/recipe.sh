TOOLCHAIN=gcc STALE_PROFILE=1.12
declare -A RELEASES=([1.12]=0.3.0 [1.15]=0.7.0)

fetch() { ln -s "$(sdist pugixml "$release")/src/third_party/pugixml/src" src; }
compile() { "$@" -std=c++17 -DNDEBUG -Isrc driver.cpp src/pugixml.cpp -lstdc++ -lm; }
workload() { "$1" "$(generated xml)/shop.xml"; }
