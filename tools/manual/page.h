// A page as a list of blocks, and its two renderings.
#pragma once

#include <variant>

#include "runtime/report/tables.h"

namespace hint::page {

struct Heading {
  int level = 1;
  std::string text;
};
/// Paragraphs, with `code` in backticks.
struct Prose {
  std::string text;
};
struct Code {
  std::string text;
};
/// Folded away until the reader asks for it.
struct Figure {
  std::string caption;
  /// Empty if there is too much to draw. Markdown leaves it out.
  std::string svg;
  std::string legend;
  Table table;
};

using Block = std::variant<Heading, Prose, Code, Figure>;
/// It starts with a heading.
using Page = std::vector<Block>;

/// One file that works offline and runs no script.
std::string html(const Page& page);
std::string markdown(const Page& page);

/// Whether `html` or `markdown` wrote the text.
bool is_page(std::string_view text);

}  // namespace hint::page
