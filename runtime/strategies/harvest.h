// The part of a labelled pool that a strategy takes, chosen as the pool streams by.
#pragma once

#include "runtime/constraints/audit.h"
#include "runtime/strategies/pool.h"

namespace hint {

class Harvest {
 public:
  /// `labeller` has made the labels.
  Harvest(const PoolOptions& options, const Model& labeller);

  void offer(const Corpus& batch);
  /// The chosen sequences in their order, and their positions among all those offered.
  std::pair<Corpus, std::vector<size_t>> finish();

  /// Adds a round to `trained`; the first also gives the facts about the hints.
  void report(size_t added, Trained& trained) const;

 private:
  void trim();

  const PoolOptions& options_;
  size_t limit_, labels_;
  Auditor auditor_;
  CorpusBuilder kept_;
  std::vector<size_t> positions_;
  std::vector<double> priorities_;
  size_t seen_ = 0, tokens_ = 0, compatible_ = 0;
  std::vector<size_t> breaking_;
};

/// The recipe trained on its labelled data and on sequences from the pool, weighted as the options say.
ModelRef retrain(const Recipe& recipe, const Corpus& labelled, Corpus added, const PoolOptions& options,
                 const Observer& observer);

}  // namespace hint
