// Reads column files, a token a line with a blank line after each sequence, in batches of bounded size.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "runtime/data/corpus.h"
#include "runtime/data/line_reader.h"

namespace hint {

/// Readers and taggers work on about this many tokens at a time.
constexpr size_t batch_tokens = 16384;

struct ColumnLayout {
  enum class Fit {
    exact,  // the file has just these columns
    first,  // more may follow
    last,   // more may come before
  };
  /// "_" skips a column.
  std::vector<std::string> names;
  Fit fit = Fit::exact;
  /// Never end a batch inside a document.
  bool whole_documents = false;
  /// With Fit::first: the columns that follow are read too, the last as `label` and the others by number.
  bool all_columns = false;
};

/// A batch's lines as they were read, for writing them back with more columns.
struct Echo {
  struct Row {
    size_t end = 0;        // in `text`
    bool is_token = true;  // else a document marker
  };
  std::string text;
  std::vector<Row> rows;
  char separator = ' ';
};

class ColumnReader {
 public:
  ColumnReader(LineReader& lines, ColumnLayout layout);

  /// Nothing at the end of the file. A last batch may have lines to echo but no sequences.
  std::optional<Corpus> next(Echo* echo = nullptr);

  const std::string& name() const { return lines_.name(); }

 private:
  std::optional<std::string_view> next_line();
  void learn_shape(std::string_view row);
  void split(std::string_view row);
  bool split_plain(std::string_view row);
  bool is_comment(std::string_view row);
  Corpus empty_batch();
  void add_token(Corpus& batch);
  void intern_waiting(Corpus& batch);
  [[noreturn]] void wrong_width(std::string_view row, size_t line) const;

  LineReader& lines_;
  ColumnLayout layout_;
  size_t line_ = 0;
  /// Lines read ahead, last first, and the one of them in use.
  std::vector<std::string> ahead_;
  std::string current_;

  size_t width_ = 0;  // 0 until the first row is seen
  bool tabs_ = false;
  std::vector<std::string_view> fields_;
  std::vector<size_t> kept_fields_;
  std::vector<std::shared_ptr<Vocabulary>> vocabularies_;
  static constexpr size_t most_waiting = 256;
  std::vector<std::array<std::string_view, most_waiting>> waiting_;
  size_t waiting_tokens_ = 0;

  size_t last_tokens_ = 0, last_bytes_ = 0;
  bool marks_documents_ = false;
  uint64_t document_ = 0;
};

/// The error for a file that turned out to hold nothing.
[[noreturn]] void fail_no_sentences(const std::string& file);

}  // namespace hint
