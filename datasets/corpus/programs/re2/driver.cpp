// Compiles patterns many times, and searches, captures and replaces with them.
#include <cstdio>
#include <string>

#include "re2/re2.h"
#include "re2/set.h"

static const char *const patterns[] = {
    R"(\bstatic\s+(\w+)\s+\*?\w+\()", R"((?i)js_(free|dup)value\(ctx, \w+\))", R"((?s)/\*(.*?)\*/)",
    R"((?m)^\s*case (\w+):$)",        R"((0x[0-9a-fA-F]{2,8}|\d+\.\d*))",      R"(->(\w+)\[)",
    R"((\p{Greek}+|[A-Z]{4,}_\w+))",  R"x("((?:\\.|[^"\\\n])*)")x",            R"(^(/\*|#\w+) )",
};

int main(int argc, char **argv) {
  std::string text(1 << 18, 0);
  text.resize(std::fread(&text[0], 1, text.size(), std::fopen(argv[argc - 1], "r")));
  size_t total = 0;
  for (int round = 0; round < 60; round++) {
    RE2::Set set(RE2::DefaultOptions, RE2::UNANCHORED);
    for (const char *pattern : patterns) {
      RE2 compiled(pattern);
      if (!compiled.ok() || set.Add(pattern, nullptr) < 0) return 1;
      std::string part = round < 3 ? text : text.substr(round * 4000, 600), capture;
      re2::StringPiece rest(part);
      while (RE2::FindAndConsume(&rest, compiled, &capture)) total += capture.size();
      total += RE2::GlobalReplace(&part, compiled, "<\\1>");
    }
    std::vector<int> matched;
    total += set.Compile() && set.Match(text.substr(round * 4000, 1000), &matched);
  }
  std::printf("%zu\n", total);
}
