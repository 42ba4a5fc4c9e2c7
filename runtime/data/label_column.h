// Brings a task's column into the form that the rest of the runtime relies on: labels in NFC and within the
// alphabet, and spans as well-formed BIO.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/base/diagnostic.h"
#include "runtime/data/corpus.h"
#include "runtime/program/task.h"

namespace hint {

/// How a file writes partial labels. An empty text turns that form off.
struct PartialMarks {
  /// The whole value, for a token that may have any label.
  std::string unknown;
  /// Between the labels of a token that has one of several.
  std::string either;
};

/// In a corpus, a partial label is each of its options followed by this character, which stands alone when
/// any label will do.
constexpr char option_end = '\x1f';
inline bool is_partial(std::string_view value) { return value.ends_with(option_end); }
/// The labels that a value names: itself, or its options.
std::vector<std::string_view> options_of(std::string_view value);

/// Where a token stands, for errors.
using TokenPlace = std::function<Place(const Sequence& sequence, size_t token)>;
/// For sequences in memory, whose `line` is their position from 1. The column is the token's.
TokenPlace by_sequence(const std::string& name);

/// Cleans the column of each of the tasks that the corpus has.
void clean_labels(Corpus& corpus, const std::vector<Task>& tasks, const TokenPlace& place,
                  const PartialMarks& marks = {});

/// The task's alphabet, or without one the labels or span types in its clean column, sorted.
std::vector<std::string> labels_of(const Task& task, const Corpus& corpus);

}  // namespace hint
