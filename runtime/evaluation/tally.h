// Counts agreement between gold and predicted labels as conlleval does.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/data/corpus.h"

namespace hint {

/// Scores are percentages, and 0 where they would divide by zero.
struct Agreement {
  size_t gold = 0, predicted = 0, correct = 0;

  double precision() const;
  double recall() const;
  double f1() const;
};

struct Tally {
  enum class Units {
    spans,
    well_formed_spans,  // the others count as neither gold nor predicted
    tokens,
  };
  Units units = Units::spans;
  size_t sequences = 0, tokens = 0, same_tokens = 0;
  Agreement all;
  std::map<std::string, Agreement, std::less<>> by_label;

  void add(const Column& gold, const Column& predicted, const std::vector<Sequence>& batch);
  /// Of the tags as they are written.
  double accuracy() const;
};

/// conlleval's report.
std::string to_text(const Tally& tally);

}  // namespace hint
