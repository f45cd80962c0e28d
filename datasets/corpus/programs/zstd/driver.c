#include <stdio.h>
#include <string.h>

#include "zstd.h"

int main(int argc, char **argv) {
  static char text[1 << 20], packed[1 << 21], unpacked[1 << 20];
  size_t size = fread(text, 1, sizeof text, fopen(argv[argc - 1], "r"));
  static const int levels[] = {-3, 1, 1, 3, 3, 3, 5, 7, 9, 13, 16};
  for (unsigned i = 0; i < sizeof levels / sizeof *levels; i++) {
    size_t length = levels[i] > 12 ? size / 8 : size;
    size_t packed_size = ZSTD_compress(packed, sizeof packed, text, length, levels[i]);
    for (int repeat = 0; repeat < 4; repeat++)
      if (ZSTD_decompress(unpacked, sizeof unpacked, packed, packed_size) != length) return 1;
    if (memcmp(text, unpacked, length)) return 1;
    printf("%d %zu\n", levels[i], packed_size);
  }
}
