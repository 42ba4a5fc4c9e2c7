// Strategies that label a pool and train again on part of it, as Daumé (2008) gives them.
#pragma once

#include <optional>

#include "runtime/strategies/system.h"

namespace hint {

struct PoolOptions {
  Hints hints;
  size_t rounds = 1;
  /// Take only this many sequences, the most confident.
  std::optional<size_t> top;
  /// What the added sequences count: each `factor`; as much in all as the labelled data; or each its
  /// confidence.
  enum class Weighting { fixed, equal, confidence } weighting = Weighting::fixed;
  float factor = 1;
  uint64_t seed = 1;
};

/// Training data is held whole, so without `top` no more than this is taken from a pool, drawn at random.
constexpr size_t most_from_pool = 40'000;

/// Labels the pool, keeps the sequences that meet every hint, and trains again on them and the labelled data.
/// Each round relabels the whole pool. With no hints and a `top`, this is self-training.
Trained one_sided(const System& base, const Dataset& pool, const PoolOptions& options,
                  const Observer& observer);

/// Each round draws 10 * top more sequences from the pool, labels all those drawn and not yet taken with both
/// systems, and adds to both the `top` most confident that meet the hints. Each system ends as in its best
/// round.
Trained two_sided(const System& first, const System& second, const Dataset& pool, const PoolOptions& options,
                  const Observer& observer);

}  // namespace hint
