/* Reads a JSON file, copies and compares it, and writes it back in several styles. */
#include <stdio.h>
#include <stdlib.h>

#include "yyjson.h"

int main(int argc, char **argv) {
  for (int round = 0; round < 12; round++) {
    size_t size;
    yyjson_doc *first = yyjson_read_file(argv[argc - 1], 0, NULL, NULL);
    if (!first) return 1;
    yyjson_mut_doc *copy = yyjson_doc_mut_copy(first, NULL);
    yyjson_write_flag style = round % 3 == 0 ? YYJSON_WRITE_PRETTY : round % 3 == 1 ? YYJSON_WRITE_ESCAPE_UNICODE : 0;
    char *text = round % 2 ? yyjson_mut_write(copy, style, &size) : yyjson_write(first, style, &size);
    yyjson_doc *second = yyjson_read(text, size, 0);
    printf("%zu %d\n", size, yyjson_equals(yyjson_doc_get_root(first), yyjson_doc_get_root(second)));
    yyjson_doc_free(first), yyjson_doc_free(second), yyjson_mut_doc_free(copy), free(text);
  }
}
