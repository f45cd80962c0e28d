/* Parses Markdown with GitHub's extensions, and renders it in four formats. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cmark-gfm-core-extensions.h"
#include "cmark-gfm.h"

static void report(char *rendered) {
  printf("%zu\n", strlen(rendered));
  free(rendered);
}

int main(int argc, char **argv) {
  static const char *const extensions[] = {"table", "strikethrough", "autolink", "tagfilter", "tasklist"};
  static char text[1 << 20];
  size_t size = fread(text, 1, sizeof text, fopen(argv[argc - 1], "r"));
  cmark_gfm_core_extensions_ensure_registered();
  for (int round = 0; round < 8; round++) {
    int options = CMARK_OPT_FOOTNOTES | (round % 2 ? CMARK_OPT_SMART | CMARK_OPT_VALIDATE_UTF8 : CMARK_OPT_UNSAFE);
    cmark_parser *parser = cmark_parser_new(options);
    for (int i = 0; i < 5; i++) cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension(extensions[i]));
    cmark_parser_feed(parser, text, size);
    cmark_node *document = cmark_parser_finish(parser);
    report(cmark_render_html(document, options, cmark_parser_get_syntax_extensions(parser)));
    if (round == 1) report(cmark_render_commonmark(document, options, 80));
    if (round == 2) report(cmark_render_xml(document, options));
    if (round == 3) report(cmark_render_latex(document, options, 0));
    cmark_node_free(document);
    cmark_parser_free(parser);
  }
}
