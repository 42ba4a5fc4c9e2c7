// Sequences of tokens in memory, column by column, with every value interned.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/vocabulary.h"

namespace hint {

struct Column {
  std::string name;
  /// May hold texts that no token has.
  std::shared_ptr<const Vocabulary> vocabulary;
  std::vector<uint32_t> values;

  std::string_view text(size_t token) const { return (*vocabulary)[values[token]]; }
};

/// The tokens from `begin` up to `end`.
struct Sequence {
  uint32_t begin = 0, end = 0;
  float weight = 1;
  /// Of the first token, in the file that it came from.
  size_t line = 0;
  /// Neighbours with the same number belong to one document.
  uint64_t document = 0;
  /// The mean probability of its labels, where a model made them and was asked for it.
  float confidence = 1;

  size_t size() const { return end - begin; }
};

struct Corpus {
  std::vector<Column> columns;
  std::vector<Sequence> sequences;

  size_t tokens() const { return sequences.empty() ? 0 : sequences.back().end; }
  const Column* find(std::string_view name) const;
  /// Fails if there is none of that name.
  const Column& column(std::string_view name) const;
  /// What shows the tokens: the column `word`, or else the first.
  const Column& words() const { return find("word") != nullptr ? column("word") : columns[0]; }
  /// Adds the column, or replaces the one of its name.
  void set(Column column);

  /// A copy of some sequences, sharing the vocabularies.
  Corpus select(std::span<const size_t> chosen) const;
  Corpus slice(size_t first, size_t count) const;
};

/// The column with each distinct text passed through `change`.
Column rewritten(const Column& column, const std::function<std::string(std::string_view)>& change);

/// A corpus of one sequence. All columns have the same length.
Corpus make_sequence(const std::vector<std::pair<std::string, std::vector<std::string>>>& columns);

/// Joins corpora, keeping the columns that all of them have.
class CorpusBuilder {
 public:
  void add(const Corpus& part);
  size_t size() const { return corpus_.sequences.size(); }
  size_t tokens() const { return corpus_.tokens(); }
  Corpus finish() && { return std::move(corpus_); }

 private:
  Corpus corpus_;
  std::vector<std::shared_ptr<Vocabulary>> vocabularies_;
};

}  // namespace hint
