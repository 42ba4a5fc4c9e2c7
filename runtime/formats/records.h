// What the readers of every format but columns share: they give one record at a time.
#pragma once

#include "runtime/base/lists.h"
#include "runtime/data/tokeniser.h"
#include "runtime/formats/reader.h"
#include "runtime/program/program.h"

namespace hint {

struct FileRecord : Passage {
  /// The same names in every record, each with a value for each token. A record without tokens needs none.
  std::vector<std::pair<std::string, Texts>> columns;
  /// The number of tokens up to the end of each sequence; empty for one sequence.
  std::vector<size_t> ends;
  bool opens_document = true;
};

/// Nothing at the end of the file.
using RecordSource = std::function<std::optional<FileRecord>()>;

Reader::Source batched(RecordSource records, LineReader& lines, const ReadOptions& options);

/// Each is defined in the file of its format. The arguments outlive the result.
RecordSource conllu_records(LineReader& lines, const ReadOptions& options);
RecordSource json_records(LineReader& lines, const ReadOptions& options);
RecordSource table_records(LineReader& lines, const ReadOptions& options);
RecordSource inline_records(LineReader& lines, const ReadOptions& options);
RecordSource text_records(LineReader& lines, const ReadOptions& options);

/// The fields with the key of each filled in from those that a file has, and with `all_fields` the others
/// too. A name counts in any case. Beyond its own, `word` goes by the usual names for tokens, and one other
/// column by the only key that is left; anything less certain is an error.
std::vector<FileField> resolve_fields(const ReadOptions& options, Texts keys);

/// The label that a field's value stands for.
std::string label_in(const FileField& field, std::string value);

struct Annotation {
  Extent extent;
  std::string label;
};

/// Fills in the tokens and sequences of the record's text. A line's end ends a sequence.
void split_text(FileRecord& record, Tokeniser& tokeniser);

/// Makes the columns of a record that has text and tokens: the words, and the annotations as BIO.
void add_columns(FileRecord& record, std::vector<Annotation> annotations, const ReadOptions& options,
                 bool cut);

/// Whether the options ask for any column but `word`.
bool wants_labels(const ReadOptions& options);

}  // namespace hint
