// Parses a document, queries it with XPath, edits it and writes it out.
#include <cstdio>
#include <sstream>

#include "pugixml.hpp"

static const char *const queries[] = {
    "count(//item[@price > 50 and not(@gift)])",
    "sum(/shop/order[position() mod 3 = 0]/item/@price)",
    "count(//order[contains(normalize-space(note), 'e t')]/following-sibling::order[1] | //order[item[last()]/@gift])",
    "string-length(translate(concat(//order[@id = 77]/customer, substring-after(//note, ' ')), 'aeo', 'AEO'))",
    "count(//b/ancestor::*[starts-with(name(), 'o')]/item[round(@price div 10) = count(../item)])",
    "count(//comment()) + count(//text()[string-length() > 20])",
};

int main(int argc, char **argv) {
  double total = 0;
  for (int round = 0; round < 12; round++) {
    pugi::xml_document document;
    if (!document.load_file(argv[argc - 1], round % 3 ? pugi::parse_default : pugi::parse_full)) return 1;
    for (const char *query : queries) total += pugi::xpath_query(query).evaluate_number(document);
    for (pugi::xml_node order : document.child("shop").children("order")) {
      int id = order.attribute("id").as_int();
      if (id % 8 == 0) order.append_attribute("total") = pugi::xpath_query("sum(item/@price) * 1.2").evaluate_number(order);
      if (id % 5 == 0) order.remove_child("note");
      if (id % 7 == 0) order.prepend_copy(order.child("item")).text() = id;
    }
    std::ostringstream written;
    document.save(written, "  ", round % 2 ? pugi::format_raw : pugi::format_indent,
                  round % 4 ? pugi::encoding_utf8 : pugi::encoding_utf16);
    total += written.str().size();
  }
  std::printf("%f\n", total);
}
