// Works out how to read someone's labelled file: its format, which column has the words and which the labels,
// and whether those are tags or spans.
#pragma once

#include "runtime/formats/reader.h"

namespace hint {

struct Survey {
  /// They read the whole file, into `word` and the task's column.
  ReadOptions options;
  /// Its alphabet has the labels that occur.
  Task task;
  size_t sequences = 0, tokens = 0;
};

/// What the user said goes before any guess. An empty format and no fields are not known; `labels` are what
/// the numbers in the label column stand for.
Survey survey(const std::string& path, ReadOptions known, const std::vector<std::string>& labels);

}  // namespace hint
