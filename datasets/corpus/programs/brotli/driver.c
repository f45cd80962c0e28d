/* Compresses the start of each file at every quality, and checks what comes back. */
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  static uint8_t text[1 << 18], packed[1 << 19], unpacked[1 << 18];
  for (int file = 1; file < argc; file++) {
    size_t size = fread(text, 1, sizeof text, fopen(argv[file], "r"));
    for (int quality = 0; quality <= 11; quality++) {
      size_t length = quality > 9 ? size / 16 : size, packed_size = sizeof packed;
      if (!BrotliEncoderCompress(quality, 20, BROTLI_MODE_TEXT, length, text, &packed_size, packed)) return 1;
      for (int repeat = 0; repeat < 3; repeat++) {
        size_t unpacked_size = sizeof unpacked;
        if (!BrotliDecoderDecompress(packed_size, packed, &unpacked_size, unpacked)) return 1;
      }
      if (memcmp(text, unpacked, length)) return 1;
      printf("%d %zu\n", quality, packed_size);
    }
  }
}
