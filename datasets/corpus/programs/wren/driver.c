/* Runs a script in several fresh machines, each of which compiles the core library. */
#include <stdio.h>

#include "wren.h"

static void print(WrenVM *vm, const char *text) { fputs(text, stdout); }

int main(int argc, char **argv) {
  static char script[1 << 16];
  fread(script, 1, sizeof script - 1, fopen(argv[argc - 1], "r"));
  WrenConfiguration configuration;
  wrenInitConfiguration(&configuration);
  configuration.writeFn = print;
  configuration.initialHeapSize = configuration.minHeapSize = 1 << 18;
  for (int round = 0; round < 12; round++) {
    WrenVM *vm = wrenNewVM(&configuration);
    if (wrenInterpret(vm, "main", script) != WREN_RESULT_SUCCESS) return 1;
    wrenFreeVM(vm);
  }
}
