#include <stdio.h>

#include "pcre2.h"

static const char *const patterns[] = {
    "\\bstatic\\s+(\\w+\\s+)+\\*?(\\w+)\\(", "(?i)js_(free|dup)value\\(ctx, (\\w+)\\)", "/\\*.*?\\*/",
    "^\\s*case (\\w+):$", "0x[0-9a-fA-F]{2,8}|\\d+\\.\\d*", "(\\w+)\\s*=\\s*\\1\\b", "(?<=->)\\w+(?=\\[)",
    "\\((?:[^()\\n]++|(?R))*\\)", "\\p{Lu}{4,}_\\p{L}+", "\"(?:\\\\.|[^\"\\\\\\n])*\"",
};

int main(int argc, char **argv) {
  static unsigned char text[1 << 18];
  size_t size = fread(text, 1, sizeof text, fopen(argv[argc - 1], "r"));
  pcre2_match_data *match = pcre2_match_data_create(16, NULL);
  for (unsigned i = 0; i < 400 * sizeof patterns / sizeof *patterns; i++) {
    int error, found = 0;
    size_t at, length = i < 20 ? size : 200;
    unsigned options = PCRE2_MULTILINE | (i / 10 % 2 ? PCRE2_UTF : 0);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)patterns[i % 10], PCRE2_ZERO_TERMINATED, options, &error, &at, NULL);
    if (!code) return 1;
    for (at = 0; pcre2_match(code, text, length, at, PCRE2_NO_UTF_CHECK, match, NULL) > 0; found++)
      at = pcre2_get_ovector_pointer(match)[1];
    printf("%d\n", found);
    pcre2_code_free(code);
  }
}
