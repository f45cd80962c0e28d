#include <stdio.h>

#include "quickjs.h"

int main(int argc, char **argv) {
  static char source[1 << 16];
  size_t size = fread(source, 1, sizeof source - 1, fopen(argv[argc - 1], "r"));
  JSContext *context = JS_NewContext(JS_NewRuntime());
  JSValue result = JS_Eval(context, source, size, "workload", JS_EVAL_TYPE_GLOBAL);
  int failed = JS_IsException(result);
  puts(JS_ToCString(context, failed ? JS_GetException(context) : result));
  return failed;
}
