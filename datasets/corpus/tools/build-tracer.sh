#!/usr/bin/env bash
# build-tracer.sh FOLDER: builds branch-tracer.c, to run as `VALGRIND_LIB=FOLDER valgrind --tool=branches`.
set -euo pipefail
mkdir -p "$1"
cp "$(pkg-config --variable=prefix valgrind)/libexec/valgrind/vgpreload_core-amd64-linux.so" "$1"
read -r -a valgrind < <(pkg-config --cflags --libs valgrind)
gcc -O2 -fno-stack-protector -fno-builtin -fno-pie -D{VGA_amd64,VGO_linux,VGP_amd64_linux,VGPV_amd64_linux_vanilla} \
  "$(dirname "$0")/branch-tracer.c" -o "$1/branches-amd64-linux" -static -no-pie -nodefaultlibs -nostartfiles -u _start \
  -Wl,-Ttext-segment="$(pkg-config --variable=valt_load_address valgrind)" "${valgrind[@]}" -lgcc-sup-amd64-linux
