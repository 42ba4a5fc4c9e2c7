#include "runtime/tagging/outputs.h"

#include <algorithm>

#include "runtime/base/wording.h"

namespace hint {

std::vector<double> value_marginals(const LabelSet& labels, const Prediction& prediction, size_t t) {
  std::vector<double> sums(labels.vocabulary()->size());
  for (size_t y = 0; y < labels.size(); ++y)
    sums[labels.value(Label(y))] += prediction.posterior.marginals[t * labels.size() + y];
  for (double& sum : sums) sum = std::min(sum, 1.0);
  return sums;
}

void warn_about(const TaggedBatch& batch, const std::string& file, const Observer& observer) {
  const auto warn = [&](const char* code, size_t s, std::string message) {
    observer.report({Severity::warning, code, {file, batch.corpus.sequences[s].line}, std::move(message)});
  };
  for (const StageResult& result : batch.results) {
    for (const auto& [s, names] : result.violated)
      warn("infeasible", s,
           "no output meets the hard constraints; the least violating one breaks " + listing(names));
    for (size_t s = 0; s < result.predictions.size(); ++s) {
      const std::vector<std::string>& names = result.predictions[s].posterior.approximated;
      if (!names.empty())
        warn("approximate", s,
             "the probabilities are approximate: exact ones under " + listing(names) + " exceed the budget");
    }
  }
}

}  // namespace hint
