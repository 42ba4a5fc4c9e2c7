// Constraints applied to the scores of a model that is not ours, for one task or for two jointly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/inference/decoder.h"

namespace hint {

/// One task's scores for one sequence. Minus infinity forbids a choice.
struct OutsideScores {
  /// BIO for spans, in any order.
  std::vector<std::string> labels;
  std::vector<double> emissions;    // tokens x labels
  std::vector<double> transitions;  // labels x labels, or empty
};

struct OutsideOutput {
  /// For each task, an index into its labels for each token.
  std::vector<Output> labels;
  double score = 0;
};

struct OutsideResult {
  /// Best first; none if the scores allow no well-formed output.
  std::vector<OutsideOutput> outputs;
  std::vector<std::string> violated, approximated;
  /// For each task, shaped like its emissions.
  std::vector<std::vector<double>> marginals;
};

class OutsideDecoder {
 public:
  OutsideDecoder(std::vector<Task> tasks, std::vector<Constraint> constraints, Lexicons lexicons);

  /// `given` is one sequence with the other columns, their labels clean; `scores` has an entry for each task.
  OutsideResult decode(const Corpus& given, const std::vector<OutsideScores>& scores, const Request& request);

 private:
  void bind(const std::vector<std::vector<std::string>>& labels);

  std::vector<Task> tasks_;
  std::vector<Constraint> constraints_;
  Evidence evidence_;
  std::vector<std::vector<std::string>> bound_labels_;
  std::optional<Binding> binding_;
};

}  // namespace hint
