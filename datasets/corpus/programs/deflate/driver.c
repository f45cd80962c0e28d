/* Compresses the start of each file at every level, and checks what comes back. */
#include <stdio.h>
#include <string.h>

#include "libdeflate.h"

int main(int argc, char **argv) {
  static char text[1 << 18], packed[1 << 19], unpacked[1 << 18];
  struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
  for (int file = 1; file < argc; file++) {
    size_t size = fread(text, 1, sizeof text, fopen(argv[file], "r"));
    for (int level = 1; level <= 12; level++) {
      struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
      size_t length = level > 9 ? size / 8 : size;
      size_t packed_size = libdeflate_deflate_compress(compressor, text, length, packed, sizeof packed);
      for (int repeat = 0; repeat < 4; repeat++)
        if (libdeflate_deflate_decompress(decompressor, packed, packed_size, unpacked, length, NULL)) return 1;
      if (memcmp(text, unpacked, length)) return 1;
      printf("%d %zu\n", level, packed_size);
      libdeflate_free_compressor(compressor);
    }
  }
}
