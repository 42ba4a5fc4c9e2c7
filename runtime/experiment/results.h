// Trains and scores the chosen trials, and writes their models, predictions and results.json.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/evaluation/tally.h"
#include "runtime/experiment/runner.h"

namespace hint {

struct Result {
  const Trial* trial = nullptr;
  const Evaluation* evaluation = nullptr;
  Tally tally;
  Record record;
  std::map<std::string, double> training;
  double train_seconds = 0, evaluate_seconds = 0;
  /// Relative to the output folder.
  std::string model, predictions;
};

/// The result of a comparison of two runs, given by their positions.
struct Verdict {
  size_t run = 0, against = 0;
  std::string test;
  /// In F1, with its 95% interval by the bootstrap.
  double difference = 0, low = 0, high = 0;
  double p = 1;
  /// "win" or "lose" where p is below 0.05, else "tie".
  std::string outcome;
};

struct Results {
  /// In the order of the program's evaluations.
  std::vector<Result> runs;
  std::vector<Verdict> comparisons;
};

/// `trials` are indices into the program's.
Results run_trials(const Program& program, const std::vector<size_t>& trials, const std::string& out_folder,
                   const RunOptions& options);

}  // namespace hint
