// One task's features over a corpus, resolved once, so that it can be trained and labelled again and again.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "runtime/base/observer.h"
#include "runtime/features/evidence.h"
#include "runtime/learners/learner.h"
#include "runtime/model/model.h"

namespace hint {

inline bool is_online_crf(const LearnerPlan& learner) {
  return learner.name == "crf" && learner.settings.get_or<std::string>("optimiser", "") != "lbfgs";
}

class Classroom {
 public:
  /// The corpus must outlive it.
  Classroom(const StagePlan& plan, LabelSet labels, const Corpus& corpus, const Lexicons& lexicons);

  const StagePlan& plan() const { return plan_; }
  const LabelSet& labels() const { return stage_.labels; }
  const Corpus& corpus() const { return corpus_; }
  /// Each thread has its own, so any number may fit and label at once.
  ChainSpace& space() { return spaces_.local(); }

  /// There is an example for each sequence, and those of weight 0 are left out. `usual` has settings for the
  /// learner that the plan's own override.
  Floats fit(std::span<const Example> examples, const Settings& usual = {});
  /// Valid until the thread's next call.
  Lattice& lattice(size_t sequence, const Floats& weights) {
    ChainSpace& own = space();
    return own.lattice(sequence, weights, own.rows(sequence));
  }
  /// Adds to the score of a label wherever it stands.
  void favour(Floats& weights, Label label, float amount) const;
  /// The labels of outputs, one for each sequence in turn, as the task's column.
  Column column_of(std::span<const Output> outputs) const;

  Stage stage(const Floats& weights) const&;
  Stage stage(const Floats& weights) &&;

 private:
  StagePlan plan_;
  const Corpus& corpus_;
  Stage stage_;
  tbb::enumerable_thread_specific<ChainSpace> spaces_;
};

}  // namespace hint
