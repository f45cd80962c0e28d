#include <stdio.h>

#include "src/webp/decode.h"
#include "src/webp/encode.h"

enum { SIDE = 384 };

int main(void) {
  static uint8_t pixels[SIDE][SIDE][4];
  unsigned noise = 1;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int channel = 0; channel < 4; channel++) {
        noise = noise * 1103515245 + 12345;
        int rings = (x * x + y * y) >> (7 + channel), tiles = (x / 24 + y / 40) % 3 * 90;
        pixels[y][x][channel] = channel == 3 ? 255 - x / 128 : y < SIDE / 2 ? rings + (noise >> 29) : tiles;
      }
  for (int quality = 0; quality <= 90; quality += 30) {
    uint8_t *packed;
    size_t size = quality ? WebPEncodeRGBA(&pixels[0][0][0], SIDE, SIDE, 4 * SIDE, quality, &packed)
                          : WebPEncodeLosslessRGBA(&pixels[0][0][0], SIDE, SIDE, 4 * SIDE, &packed);
    for (int repeat = 0, width, height; repeat < 8; repeat++) WebPFree(WebPDecodeRGBA(packed, size, &width, &height));
    printf("%zu\n", size);
  }
}
