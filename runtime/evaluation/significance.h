// Paired tests of whether two systems differ on one corpus.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/evaluation/tally.h"

namespace hint {

/// McNemar's exact test, two-sided, over the tokens that just one of the systems labels rightly.
double mcnemar(const Record& a, const Record& b);

struct Bootstrap {
  double p = 1;
  /// The 95% interval of a's F1 less b's.
  double low = 0, high = 0;
};

/// Resamples the sequences, the same ones for both systems. The p-value is two-sided: twice the share of the
/// resamples on the rarer side of no difference.
Bootstrap paired_bootstrap(const Record& a, const Record& b, size_t resamples = 2000, uint64_t seed = 1);

}  // namespace hint
