// hint convert: a corpus in another format or tag scheme.
#include "cli/input.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/data/spans.h"
#include "runtime/formats/writer.h"

namespace hint::cli {
namespace {

/// Whether every value is O or a tag with a prefix, such as B-PER.
bool has_span_tags(const Column& column) {
  for (size_t id = 0; id < column.vocabulary->size(); ++id) {
    const std::string_view value = (*column.vocabulary)[id];
    if (value != "O" && parse_span_tag(value).type == value) return false;
  }
  return true;
}

/// Within one format, a field keeps its name.
std::vector<FileField> fields_to_write(const Corpus& corpus, const ReadOptions& read,
                                       const std::string& format) {
  return mapped(corpus.columns, [&](const Column& column) {
    const auto asked = std::ranges::find(read.fields, column.name, &FileField::column);
    return FileField{column.name, format == read.format && asked != read.fields.end() ? asked->key : ""};
  });
}

}  // namespace

int convert(const Flags& flags) {
  ReadOptions options = read_options(file_options(flags), {"word"});
  const std::string format = !flags.to.empty() ? flags.to : options.format;
  options.all_fields = flags.columns.empty();
  options.fit = options.all_fields ? ColumnLayout::Fit::first : ColumnLayout::Fit::exact;
  options.keep_source = true;
  if (options.format == "text") options.tokeniser = TokenRules{.ends = {usual_sentence_end}};
  if (!flags.labels.empty()) options.tasks = {{options.fields.back().column}};
  if (!contains(columns_of(options), "word"))
    fail("missing-column", {}, "--columns must name the column word");
  const bool takes_spans = contains(std::array{"spacy", "doccano", "labelstudio", "inline"}, format);
  if (takes_spans && options.all_fields && options.format == "conllu") {
    fail("bad-flags", {}, "say which field holds the spans, as in --columns word,entity=NE");
  }

  Reader reader(flags.file, options);
  Writer writer(format);
  std::vector<FileField> fields;
  std::vector<std::string> span_columns;
  while (std::optional<Batch> batch = reader.next()) {
    Corpus& corpus = batch->corpus;
    if (fields.empty() && !corpus.sequences.empty()) {
      fields = fields_to_write(corpus, options, format);
      for (const Column& column : corpus.columns) {
        if (column.name != "word" && (has_span_tags(column) || &column == &corpus.columns.back()))
          span_columns.push_back(column.name);
      }
    }
    located({reader.name()}, [&] {
      for (size_t c = 0; !flags.scheme.empty() && !corpus.sequences.empty() && c < span_columns.size(); ++c) {
        corpus.set(in_scheme(corpus.column(span_columns[c]), corpus.sequences, flags.scheme));
      }
      write_out(writer.write(*batch, fields));
    });
  }
  write_out(writer.finish());
  return fine;
}

}  // namespace hint::cli
