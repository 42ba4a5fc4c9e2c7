// The paired tests, against exact figures.
#include "runtime/evaluation/significance.h"

#include <gtest/gtest.h>

#include <cmath>

namespace hint {
namespace {

/// Two systems on one-token sequences: only the first is right, only the second, or both.
std::pair<Record, Record> records(size_t only_a, size_t only_b, size_t both) {
  std::pair<Record, Record> pair;
  for (size_t i = 0; i < only_a + only_b + both; ++i) {
    const auto add = [](Record& record, bool right) {
      record.by_token.push_back(right);
      record.by_sequence.push_back({1, 1, right ? 1U : 0U});
    };
    add(pair.first, i < only_a || i >= only_a + only_b);
    add(pair.second, i >= only_a);
  }
  return pair;
}

double mcnemar_of(size_t only_a, size_t only_b) {
  const auto [a, b] = records(only_a, only_b, 5);
  return mcnemar(a, b);
}

TEST(McNemar, IsTheTwoSidedTailOfAFairBinomial) {
  EXPECT_NEAR(mcnemar_of(1, 9), 2 * (1 + 10) / 1024.0, 1e-12);
  EXPECT_NEAR(mcnemar_of(9, 3), 2 * (1 + 12 + 66 + 220) / 4096.0, 1e-12);
  EXPECT_EQ(mcnemar_of(4, 4), 1);
  EXPECT_EQ(mcnemar_of(0, 0), 1);
  // With many tokens it meets the normal approximation with a continuity correction.
  EXPECT_NEAR(mcnemar_of(5100, 4900), std::erfc(199 / 100.0 / std::sqrt(2.0)), 1e-4);
}

TEST(PairedBootstrap, AgreesWithTheNormalTheoryOfADifferenceInAccuracy) {
  const auto [a, b] = records(120, 90, 790);
  const double error = 100 * std::sqrt((0.21 - 0.03 * 0.03) / 1000);
  const Bootstrap result = paired_bootstrap(a, b, 10'000);
  EXPECT_NEAR(result.low, 3 - 1.96 * error, 0.15);
  EXPECT_NEAR(result.high, 3 + 1.96 * error, 0.15);
  EXPECT_NEAR(result.p, std::erfc(3 / error / std::sqrt(2.0)), 0.01);
  EXPECT_EQ(paired_bootstrap(a, a).p, 1);
}

}  // namespace
}  // namespace hint
