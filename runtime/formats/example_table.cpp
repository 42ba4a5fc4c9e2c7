// Tables of examples: cells between tabs, taken literally, or CSV as in RFC 4180.
#include <llvm/ADT/StringRef.h>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/cells.h"
#include "runtime/formats/example_formats.h"

namespace hint {
namespace {

/// The next row that is not empty, with each cell on one line and trimmed.
std::optional<Texts> next_row(CellReader& rows) {
  while (std::optional<Texts> cells = rows.next()) {
    for (std::string& cell : *cells) {
      std::ranges::replace_if(
          cell, [](char c) { return c == '\n' || c == '\t'; }, ' ');
      cell = llvm::StringRef(cell).trim().str();
    }
    if (!std::ranges::all_of(*cells, &std::string::empty)) return cells;
  }
  return std::nullopt;
}

/// Where a header has each column, or nothing if it lacks one. A skipped column may be anywhere.
std::optional<std::vector<size_t>> positions_in(const Texts& header, const Texts& columns) {
  const Texts names = mapped(header, lower);
  std::vector<size_t> positions;
  for (const std::string& column : columns) {
    positions.push_back(column == "_" ? 0 : std::ranges::find(names, lower(column)) - names.begin());
    if (positions.back() == names.size()) return std::nullopt;
  }
  return positions;
}

}  // namespace

ExampleFormat table_format(std::vector<std::string> columns, bool header, char separator) {
  return [columns = std::move(columns), header, separator](LineReader& lines, const ExampleSink& sink) {
    CellReader rows(lines, separator == 0 && columns.size() == 1 ? '\t' : separator, /*prose=*/true);
    std::optional<Texts> cells = next_row(rows);
    if (!cells) return;
    const std::optional<std::vector<size_t>> order = positions_in(*cells, columns);
    // In CSV a cell too many is most likely a comma without quotes.
    const size_t least = order ? std::ranges::max(*order) + 1 : columns.size();
    const size_t most = rows.separator() == '\t' ? SIZE_MAX : std::max(least, cells->size());
    for (cells = order || header ? next_row(rows) : cells; cells; cells = next_row(rows)) {
      if (cells->size() < least || cells->size() > most) {
        fail("wrong-columns", {lines.name(), rows.line()}, "expected {} ({}) between {}, but found {} in {}",
             counted(cells->size() < least ? least : most, "cell"), join(columns, ", "),
             rows.separator() == '\t' ? "tabs" : quote(std::string(1, rows.separator())), cells->size(),
             excerpt(join(*cells, " ")));
      }
      sink(order ? mapped(*order, [&](size_t at) { return (*cells)[at]; }) : *cells, rows.line());
    }
  };
}

}  // namespace hint
