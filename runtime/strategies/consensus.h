// What a word's other uses were last labelled, as evidence for the next labelling of a pool.
//
// A chain model labels each sentence alone, so a name that is plain in one context stays doubtful in another.
// This is a naive Bayes model of a type given the word, over the whole corpus and over its document, which
// leaves each token's own labels out.
#pragma once

#include "runtime/inference/lattice.h"
#include "runtime/learners/learner.h"

namespace hint {

class Consensus {
 public:
  Consensus(const Corpus& corpus, const LabelSet& labels);

  /// Starts afresh from the examples, of which there is one for each sequence.
  void count(std::span<const Example> examples);
  /// `own` is the sequence's example as it was counted.
  void add_to(Lattice& lattice, const Sequence& sequence, const Example& own) const;

 private:
  struct Grouping {
    float strength = 0;
    std::vector<uint32_t> group_of_token;
    /// Groups x types.
    std::vector<float> counts;
  };

  /// Tokens x types; zeros for an example that is left out or partial.
  std::vector<float> shares_of(const Example& example, size_t length) const;

  const Corpus& corpus_;
  /// Each label's tag or type of span.
  std::vector<uint32_t> type_of_;
  std::vector<float> prior_;
  std::vector<Grouping> groupings_;
};

}  // namespace hint
