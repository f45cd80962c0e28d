TOOLCHAIN=published PROFILER=traced
declare -A RELEASES=(
  [19.1.7]='lib/libclang-cpp.so.19.1 85082d77dda12f52de69842d554ffe927f930ffdc07b364cbab7d3cf2108d1dd
    libclang-cpp19.1=19.1.7=default_hb5137d0_1 clang-19=19.1.7=default_hb5137d0_1 libllvm19=19.1.7=ha7bfdaf_1
    libstdcxx-devel_linux-64=14.3.0=h9f08a49_118 sysroot_linux-64=2.28'
  [20.1.4]='lib/libclang-cpp.so.20.1 abe9c5bd5ebae891af2bc4429fd35071fcfd64c029ec8b97e982c88596b1292c
    libclang-cpp20.1=20.1.4=default_h1df26ce_0 clang-20=20.1.4=default_h1df26ce_0 libllvm20=20.1.4=he9d0ab4_0
    libstdcxx-devel_linux-64=14.3.0=h9f08a49_118 sysroot_linux-64=2.28'
)

fetch() { conda_binary $release; }

workload() {
  local headers=("$environment"/lib/gcc/x86_64-conda-linux-gnu/*/include/c++)
  cp "$recipe/workload.cpp" clang.cpp
  "$@" "$environment/bin/clang-${version%%.*}" --no-default-config -fintegrated-cc1 -std=c++17 -O2 -g -c clang.cpp \
    -nostdinc++ --sysroot="$environment/x86_64-conda-linux-gnu/sysroot" -isystem "${headers[0]}" \
    -isystem "${headers[0]}/x86_64-conda-linux-gnu"
}
