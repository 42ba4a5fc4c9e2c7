// The loop that every method but the filter shares: a teacher labels the pool under weighted hints, a student
// learns from that and from the labelled data, and then teaches the next round.
#pragma once

#include "runtime/strategies/consensus.h"
#include "runtime/strategies/pool.h"
#include "runtime/strategies/trust.h"

namespace hint {

/// Scores the sequence at a position of the corpus; valid until the thread's next call.
using Teacher = std::function<Lattice&(size_t sequence)>;

/// As much of a pool as a task with this many labels can be taught on.
Corpus pool_sample(const Dataset& pool, size_t labels, const PoolOptions& options);

class Teaching {
 public:
  /// The corpus is the labelled sequences, with these examples, and then the pool. The hints are weighted,
  /// and `enforced` holds the task's other constraints, which keep their strength.
  Teaching(const StagePlan& plan, const LabelSet& labels, const Corpus& corpus, std::vector<Example> labelled,
           const Hints& hints, const std::vector<Constraint>& enforced, const PoolOptions& options);

  Classroom& room() const { return *room_; }
  /// Of the hints, as last used.
  const std::vector<double>& weights() const { return weights_; }

  /// All the rounds. Returns the last student's weights.
  Floats run(const Teacher& first, const Observer& observer);
  /// The same without some of the labelled sequences, on one of several parts of the pool. Several may run at
  /// once.
  Floats rehearse(const Teacher& first, std::span<const size_t> left_out, size_t part, size_t parts) const;
  /// Reports how much of the pool meets the hints as this teacher labels it.
  void describe_pool(const Teacher& teacher, Trained& report);

 private:
  void fit_hint_weights(const Teacher& teacher);
  Example label(Projection& projection, Lattice& lattice, const Sequence& sequence) const;
  void label_pool(const Teacher& teacher, size_t begin, size_t end);

  Floats study(bool last, bool rehearsal);
  Floats teach(const Teacher& first, size_t begin, size_t end, bool rehearsal, const Observer& observer);

  const PoolOptions& options_;
  const Hints& hints_;
  /// A rehearsal works on a copy, which shares these two.
  std::shared_ptr<Classroom> room_;
  std::shared_ptr<Evidence> evidence_;
  Projection projection_;
  size_t labelled_;
  bool shared_steps_, soft_;
  std::vector<Example> examples_;
  std::vector<double> weights_;
  std::optional<Consensus> consensus_;
};

}  // namespace hint
