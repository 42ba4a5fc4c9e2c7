#include "runtime/formats/file_options.h"

#include <llvm/ADT/StringRef.h>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {

ReadOptions read_options(const FileOptions& file, const std::vector<std::string>& usual_columns) {
  if (file.text && !file.from.empty())
    fail("bad-flags", {}, "--text is short for --from text; give only one of them");
  ReadOptions options{.format = file.text            ? "text"
                                : !file.from.empty() ? file.from
                                                     : format_of(file.path),
                      .encoding = file.encoding,
                      .cut = file.cut,
                      .sequence = file.sequence};
  if (!contains(readable_formats(), options.format))
    fail("bad-flags", {}, "a file's format is {}, not {}", listing(readable_formats(), "or"),
         excerpt(options.format));
  if (options.format == "text" && !file.columns.empty())
    fail("bad-flags", {}, "plain text has no columns; leave out --columns");
  for (const std::string& entry : file.columns.empty() ? usual_columns : file.columns) {
    const auto [column, key] = llvm::StringRef(entry).split('=');
    options.fields.push_back({column.str(), key.str()});
  }
  check_columns(columns_of(options), {}, "");
  if (std::ranges::all_of(options.fields, [](const FileField& field) { return field.column == "_"; }))
    fail("missing-column", {}, "--columns must name a column");
  for (FileField& field : options.fields) {
    if (&field == &options.fields.back() || field.column == "gold") field.labels = file.labels;
  }
  if (!file.labels.empty() && options.fields.back().column == "word")
    fail("bad-flags", {}, "--labels is for the last of --columns, as in --columns word,entity=ner_tags");
  return options;
}

std::vector<std::string> columns_of(const ReadOptions& options) {
  return mapped(options.fields, [](const FileField& field) { return field.column; });
}

void check_columns(const std::vector<std::string>& columns, const std::vector<std::string>& needed,
                   const std::string& reader) {
  for (const std::string& name : columns) {
    if (name != "_" && std::ranges::count(columns, name) > 1)
      fail("duplicate-name", {}, "--columns names {} twice", name);
  }
  for (const std::string& name : needed) {
    if (!contains(columns, name))
      fail("missing-column", {}, "{} reads the column {}, but the input has only {}", reader, name,
           listing(columns));
  }
}

}  // namespace hint
