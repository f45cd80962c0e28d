#include <stdio.h>

#include "janet.h"

int main(int argc, char **argv) {
  static char text[1 << 16];
  fread(text, 1, sizeof text - 1, fopen(argv[argc - 1], "r"));
  janet_init();
  return janet_dostring(janet_core_env(NULL), text, "workload", NULL);
}
