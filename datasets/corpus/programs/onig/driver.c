/* Compiles each pattern many times, and searches the start of a file with it. */
#include <stdio.h>
#include <string.h>

#include "oniguruma.h"

static const char *const patterns[] = {
    "\\b(if|while|for)\\s*\\(", "(?i)js_new(\\w+)\\(ctx", "/\\*.*?\\*/", "^#\\s*define\\s+(?<name>\\w+)",
    "\\d+(?:\\.\\d+)?[eE]?", "(\\w+)->\\w+ = \\1", "(?<!_)[A-Z]{5,}(?![a-z])", "\\p{Alpha}+\\[[^\\]\\n]*\\]",
};

int main(int argc, char **argv) {
  static OnigUChar text[1 << 17];
  size_t size = fread(text, 1, sizeof text, fopen(argv[argc - 1], "r"));
  OnigEncoding encoding = ONIG_ENCODING_UTF8;
  onig_initialize(&encoding, 1);
  OnigRegion *region = onig_region_new();
  for (int i = 0; i < 2400; i++) {
    const OnigUChar *pattern = (const OnigUChar *)patterns[i % 8], *end = text + (i < 16 ? size : 300);
    OnigRegex regex;
    OnigErrorInfo error;
    int found = 0;
    if (onig_new(&regex, pattern, pattern + strlen(patterns[i % 8]), 0, encoding, ONIG_SYNTAX_DEFAULT, &error)) return 1;
    for (const OnigUChar *at = text; onig_search(regex, text, end, at, end, region, 0) >= 0; found++)
      at = text + region->end[0];
    printf("%d\n", found);
    onig_free(regex);
  }
}
