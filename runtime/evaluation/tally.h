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

  Agreement& operator+=(const Agreement& other) {
    gold += other.gold;
    predicted += other.predicted;
    correct += other.correct;
    return *this;
  }
  double precision() const;
  double recall() const;
  double f1() const;
};

/// Where one system was right: what tests of significance need of its predictions.
struct Record {
  std::vector<Agreement> by_sequence;
  std::vector<bool> by_token;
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

  void add(const Column& gold, const Column& predicted, const std::vector<Sequence>& batch,
           Record* record = nullptr);
  /// Of the tags as they are written.
  double accuracy() const;
};

/// conlleval's report.
std::string to_text(const Tally& tally);

}  // namespace hint
