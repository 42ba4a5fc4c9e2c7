// Lists of words and phrases, and tables from a word to the labels that it may have.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/corpus.h"
#include "runtime/data/line_reader.h"

namespace hint {

class Lexicon {
 public:
  explicit Lexicon(bool ignore_case) : ignore_case_(ignore_case) {}

  /// The entry is split at spaces. `labels` are added to those that a table allows for it.
  void add(std::string_view entry, std::span<const std::string> labels = {});

  bool ignores_case() const { return ignore_case_; }
  size_t size() const { return entries_.size(); }
  /// Its words, with one space between them.
  std::string_view entry(size_t index) const { return entries_[index]; }
  /// Empty unless this is a table.
  std::span<const std::string> labels(size_t index) const;

  /// The index of the entry that equals a text in NFC.
  std::optional<uint32_t> find(std::string_view text) const;

  /// Calls `found(begin, end)` for the leftmost longest matches in each sequence.
  void match(const Column& words, const std::vector<Sequence>& sequences,
             const std::function<void(uint32_t, uint32_t)>& found) const;

 private:
  std::string key(std::string_view text) const;

  bool ignore_case_;
  Vocabulary entries_;
  /// Every proper prefix of an entry that ends at a word's end, so that matching stops as soon as it can.
  Vocabulary prefixes_;
  std::vector<std::vector<std::string>> labels_;
};

using Lexicons = std::map<std::string, std::shared_ptr<const Lexicon>, std::less<>>;

const Lexicon& find_lexicon(const Lexicons& lexicons, std::string_view name);

/// An entry a line.
void read_list(LineReader& lines, Lexicon& lexicon);
/// A line has an entry and then its labels. Tabs separate them where the line has any, else spaces.
void read_table(LineReader& lines, Lexicon& lexicon);

}  // namespace hint
