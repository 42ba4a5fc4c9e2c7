// Constraints applied to the scores of a model that is not ours, for one task or for two jointly.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/observer.h"
#include "runtime/inference/decoder.h"

namespace hint {

/// One task's scores for one sequence. Minus infinity forbids a choice.
struct OutsideScores {
  /// No sum of scores up to this overflows.
  static constexpr double largest = 1e300;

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

/// A sequence of `length` tokens with these columns, those of `tasks` cleaned.
Corpus given_sequence(const std::vector<std::pair<std::string, std::vector<std::string>>>& columns,
                      size_t length, const std::vector<Task>& tasks);

class OutsideDecoder {
 public:
  OutsideDecoder(std::vector<Task> tasks, std::vector<Constraint> constraints, Lexicons lexicons);

  /// `given` is a `given_sequence`, and `scores` has an entry for each task.
  OutsideResult decode(const Corpus& given, const std::vector<OutsideScores>& scores, const Request& request,
                       const Observer& observer = {});

  /// The other columns that the constraints read.
  const std::vector<std::string>& given_columns() const { return given_columns_; }

 private:
  void bind(const std::vector<std::vector<std::string>>& labels);

  std::vector<Task> tasks_;
  std::vector<Constraint> constraints_;
  std::vector<std::string> given_columns_;
  Evidence evidence_;
  std::vector<std::vector<std::string>> bound_labels_;
  std::optional<Binding> binding_;
};

}  // namespace hint
