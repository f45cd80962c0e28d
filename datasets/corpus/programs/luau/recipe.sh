TOOLCHAIN=clang DEBUG=-g1
declare -A RELEASES=([663]=0.12.3 [682]=0.15.4 [697]=0.15.11 [702]=0.17.1)

fetch() { ln -s "$(crate luau0-src "$release")"/luau/{Common,Ast,Compiler,CodeGen,VM} .; }
compile() (
  shopt -s nullglob
  "$@" -std=c++17 -DNDEBUG -I{Common,Ast,Compiler,CodeGen,VM}/include -IVM/src driver.cpp \
    {Ast,CodeGen,Common,Compiler,VM}/src/*.cpp -lstdc++ -lm
)
workload() { "$1" "$recipe/workload.luau"; }
