/* Runs a script, and prints its value. */
#include <stdio.h>

#include "duktape.h"

int main(int argc, char **argv) {
  static char script[1 << 16];
  fread(script, 1, sizeof script - 1, fopen(argv[argc - 1], "r"));
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
