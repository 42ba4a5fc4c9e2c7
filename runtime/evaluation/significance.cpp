#include "runtime/evaluation/significance.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/random.h"

namespace hint {

double mcnemar(const Record& a, const Record& b) {
  size_t only_a = 0;
  size_t only_b = 0;
  for (size_t t = 0; t < a.by_token.size(); ++t) {
    if (a.by_token[t] != b.by_token[t]) ++(a.by_token[t] ? only_a : only_b);
  }
  // The lower tail of a fair binomial, each term from the one before in logs.
  const auto n = static_cast<double>(only_a + only_b);
  double log_term = -n * std::log(2.0);
  double tail = 0;
  for (size_t k = 0; k <= std::min(only_a, only_b); ++k) {
    tail += std::exp(log_term);
    log_term += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
  }
  return std::min(1.0, 2 * tail);
}

Bootstrap paired_bootstrap(const Record& a, const Record& b, size_t resamples, uint64_t seed) {
  Random random(seed);
  const size_t size = a.by_sequence.size();
  std::vector<double> differences(resamples);
  for (double& difference : differences) {
    Agreement first;
    Agreement second;
    for (size_t i = 0; i < size; ++i) {
      const size_t drawn = random.below(size);
      first += a.by_sequence[drawn];
      second += b.by_sequence[drawn];
    }
    difference = first.f1() - second.f1();
  }
  std::ranges::sort(differences);
  const auto rarer = std::min(std::ranges::count_if(differences, [](double d) { return d <= 0; }),
                              std::ranges::count_if(differences, [](double d) { return d >= 0; }));
  const size_t cut = resamples / 40;
  return {std::min(1.0, 2 * static_cast<double>(rarer + 1) / static_cast<double>(resamples + 1)),
          differences[cut], differences[resamples - 1 - cut]};
}

}  // namespace hint
