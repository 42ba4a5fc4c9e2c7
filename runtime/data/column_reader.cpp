#include "runtime/data/column_reader.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t'; }

std::string_view without_trailing_space(std::string_view line) {
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

/// A bit for each of a line's readable bytes that is a space or a control character.
uint64_t blanks_at(const char* line) {
  constexpr uint64_t each = 0x0101010101010101U;
  uint64_t bits = 0;
#pragma GCC unroll 4
  for (size_t at = 0; at < LineReader::readable_bytes; at += 8) {
    const uint64_t bytes = llvm::support::endian::read64le(line + at);
    const uint64_t blank = ~(((bytes & 0x7F * each) + (0x7F - ' ') * each) | bytes) & 0x80 * each;
    bits |= (blank * 0x0002040810204081U) >> 56U << at;  // gathers the top bit of each byte
  }
  return bits;
}

inline bool marks_document(std::string_view row) {
  constexpr std::string_view marker = "-DOCSTART-";
  return row.starts_with(marker) && (row.size() == marker.size() || is_space(row[marker.size()]));
}

/// `# key = value`, where the key may be several words.
bool is_setting(std::string_view row) {
  const size_t equals = row.find(" = ");
  return row.starts_with("# ") && equals != std::string_view::npos && equals > 2;
}

/// Fills an echo, and copies lines that follow each other in memory in one go. Flush it before they are gone.
class EchoCopier {
 public:
  explicit EchoCopier(Echo* echo) : echo_(echo) {}

  void add(std::string_view line, bool is_row, bool is_token) {
    if (begin_ == nullptr || line.data() != end_ + 1 || *end_ != '\n') {
      flush();
      begin_ = line.data();
    }
    end_ = line.data() + line.size();
    if (is_row) echo_->rows.push_back({echo_->text.size() + static_cast<size_t>(end_ - begin_), is_token});
  }
  void flush() {
    if (begin_ != nullptr) echo_->text.append(std::exchange(begin_, nullptr), end_).push_back('\n');
  }

 private:
  Echo* echo_;
  const char *begin_ = nullptr, *end_ = nullptr;
};

}  // namespace

void fail_no_sentences(const std::string& file) {
  fail("no-sentences", {file}, "there are no sentences in this file");
}

ColumnReader::ColumnReader(LineReader& lines, ColumnLayout layout)
    : lines_(lines), layout_(std::move(layout)) {
  // Whether an opening "#" line is a token depends on the shape of the rows, which only a later line shows.
  std::optional<size_t> sample;
  while (const auto line = lines_.next()) {
    const std::string_view row = without_trailing_space(ahead_.emplace_back(*line));
    if (row.empty() || marks_document(row) || is_setting(row)) continue;
    sample = ahead_.size() - 1;
    if (!row.starts_with('#')) break;
  }
  if (sample) {
    line_ = *sample + 1;
    learn_shape(without_trailing_space(ahead_[*sample]));
    line_ = 0;
  }
  std::ranges::reverse(ahead_);
}

[[gnu::always_inline]] inline std::optional<std::string_view> ColumnReader::next_line() {
  ++line_;
  if (ahead_.empty()) return lines_.next();
  current_ = std::move(ahead_.back());
  current_.reserve(current_.size() + LineReader::readable_bytes);
  ahead_.pop_back();
  return current_;
}

void ColumnReader::learn_shape(std::string_view row) {
  tabs_ = row.find('\t') != std::string_view::npos;
  split(row);
  while (layout_.all_columns && layout_.names.size() < fields_.size()) {
    const size_t number = layout_.names.size() + 1;
    layout_.names.push_back(number == fields_.size() ? "label" : fmt::format("column{}", number));
  }
  const size_t named = layout_.names.size();
  if (fields_.size() < named || (fields_.size() > named && layout_.fit == ColumnLayout::Fit::exact)) {
    wrong_width(row, line_);
  }
  width_ = fields_.size();
  const size_t first = layout_.fit == ColumnLayout::Fit::last ? width_ - named : 0;
  for (size_t c = 0; c < named; ++c) {
    if (layout_.names[c] != "_") kept_fields_.push_back(first + c);
  }
  // Two marks of a spreadsheet's export, which would otherwise pass for tokens and labels.
  const auto is_quoted = [](std::string_view field) {
    return field.size() > 2 && field.starts_with('"') && field.ends_with('"');
  };
  const auto is_its_name = [&](size_t field) {
    return lower(fields_[field]) == lower(layout_.names[field - first]);
  };
  if (width_ > 1 && std::ranges::all_of(fields_, is_quoted)) {
    fail("quoted-cells", {name(), line_},
         "every cell is in quotes, which a column file takes literally; save it without them, or read it as "
         "a table with tsv() or --from tsv");
  }
  if (kept_fields_.size() > 1 && std::ranges::all_of(kept_fields_, is_its_name)) {
    fail("header-row", {name(), line_},
         "this row names the columns, but a column file has no header; remove it, or read the file as a "
         "table with tsv() or --from tsv");
  }
}

void ColumnReader::split(std::string_view row) {
  fields_.clear();
  if (!tabs_) {
    const char* const end = row.end();
    const char* at = row.begin();
    while (at != end && *at != '\t') {
      const char* begin = at;
      while (at != end && !is_space(*at)) ++at;
      if (at != begin) fields_.emplace_back(begin, at);
      while (at != end && *at == ' ') ++at;
    }
    if (at == end) return;
    fields_.clear();
  }
  for (size_t begin = 0, at = 0; at <= row.size(); ++at) {
    if (at < row.size() && row[at] != '\t') continue;
    const std::string_view field = row.substr(begin, at - begin);
    // Spaces around a value only pad it, but a token may be nothing else than a space.
    const bool padded = field.starts_with(' ') || field.ends_with(' ');
    const std::string_view trimmed = padded ? std::string_view(llvm::StringRef(field).trim(' ')) : field;
    fields_.push_back(trimmed.empty() ? field : trimmed);
    begin = at + 1;
  }
}

/// The usual row: short, with one separator between its fields and no other blanks. Fields have lengths that
/// cannot be predicted, so this finds them all at once.
[[gnu::always_inline]] inline bool ColumnReader::split_plain(std::string_view row) {
  if (row.size() > LineReader::readable_bytes || fields_.size() != width_) return false;
  uint64_t blanks = blanks_at(row.data()) & ((uint64_t{1} << row.size()) - 1);
  size_t begin = 0;
  for (size_t f = 0; f + 1 < width_; ++f, blanks &= blanks - 1) {
    const size_t end = std::countr_zero(blanks);
    if (blanks == 0 || end == begin || row[end] != (tabs_ ? '\t' : ' ')) return false;
    fields_[f] = {row.data() + begin, end - begin};
    begin = end + 1;
  }
  fields_.back() = {row.data() + begin, row.size() - begin};
  return blanks == 0;
}

bool ColumnReader::is_comment(std::string_view row) {
  if (!row.starts_with('#')) return false;
  split(row);
  return is_setting(row) || fields_.size() != width_;
}

void ColumnReader::wrong_width(std::string_view row, size_t line) const {
  const std::string named = " (" + join(layout_.names, ", ") + ")";
  const std::string expected = layout_.fit == ColumnLayout::Fit::exact
                                   ? counted(layout_.names.size(), "column") + named
                               : width_ == 0 ? "at least " + counted(layout_.names.size(), "column") + named
                                             : counted(width_, "column") + ", as in the rows before";
  fail("wrong-columns", {name(), line}, "expected {}, but found {} in {}{}", expected, fields_.size(),
       excerpt(row), tabs_ && fields_.size() == 1 ? "; only tabs separate this file's columns" : "");
}

/// Values wait to be interned together for as long as their lines last.
[[gnu::always_inline]] inline void ColumnReader::add_token(Corpus& batch) {
  for (size_t c = 0; c < kept_fields_.size(); ++c) waiting_[c][waiting_tokens_] = fields_[kept_fields_[c]];
  ++batch.sequences.back().end;
  if (++waiting_tokens_ == most_waiting) intern_waiting(batch);
}

void ColumnReader::intern_waiting(Corpus& batch) {
  for (size_t c = 0; c < kept_fields_.size(); ++c)
    vocabularies_[c]->intern(std::span(waiting_[c]).first(waiting_tokens_), batch.columns[c].values);
  waiting_tokens_ = 0;
}

/// With room for as much as the batch before it had.
Corpus ColumnReader::empty_batch() {
  Corpus batch;
  vocabularies_.resize(layout_.names.size() - std::ranges::count(layout_.names, "_"));
  waiting_.resize(vocabularies_.size());
  for (const std::string& name : layout_.names) {
    if (name == "_") continue;
    std::shared_ptr<Vocabulary>& vocabulary = vocabularies_[batch.columns.size()];
    const size_t texts = vocabulary != nullptr ? vocabulary->size() : 0;
    vocabulary = std::make_shared<Vocabulary>();
    vocabulary->reserve(texts + texts / 4);
    batch.columns.emplace_back(Column{name, vocabulary}).values.reserve(last_tokens_ + last_tokens_ / 8);
  }
  return batch;
}

std::optional<Corpus> ColumnReader::next(Echo* echo) {
  Corpus batch = empty_batch();
  if (echo != nullptr) {
    *echo = {.separator = tabs_ ? '\t' : ' '};
    echo->text.reserve(last_bytes_ + last_bytes_ / 8);
    echo->rows.reserve(last_tokens_ + last_tokens_ / 8);
  }
  const uint64_t file = llvm::xxHash64(name());
  EchoCopier copier(echo);
  bool in_sequence = false;
  bool any_line = false;
  while (const auto line = next_line()) {
    any_line = true;
    const std::string_view row = without_trailing_space(*line);
    const bool marker = marks_document(row);
    const bool token = !row.empty() && !marker && (in_sequence || !is_comment(row));
    if (echo != nullptr) copier.add(row, token || marker, token);
    if (token) {
      if (!split_plain(row)) split(row);
      if (fields_.size() != width_) wrong_width(row, line_);
      if (!in_sequence) {
        if (!marks_documents_) ++document_;
        const auto begin = static_cast<uint32_t>(batch.tokens());
        batch.sequences.push_back({begin, begin, 1, line_, file + document_});
      }
      add_token(batch);
    } else if (marker) {
      marks_documents_ = true;
      ++document_;
    }
    if (!ahead_.empty() || !lines_.has_more_at_hand()) {
      intern_waiting(batch);
      copier.flush();
    }
    in_sequence = token;
    const bool may_end = marker || (row.empty() && !(layout_.whole_documents && marks_documents_));
    if (may_end && (batch.tokens() >= batch_tokens || (ahead_.empty() && lines_.would_wait()))) break;
  }
  intern_waiting(batch);
  copier.flush();
  last_tokens_ = batch.tokens();
  last_bytes_ = echo != nullptr ? echo->text.size() : 0;
  if (batch.sequences.empty() && !any_line) return std::nullopt;
  return batch;
}

}  // namespace hint
