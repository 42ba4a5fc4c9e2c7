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
  std::map<std::string, double> training;
  double train_seconds = 0, evaluate_seconds = 0;
  /// Relative to the output folder.
  std::string model, predictions;
};

/// `trials` are indices into the program's. The results follow the order of its evaluations.
std::vector<Result> run_trials(const Program& program, const std::vector<size_t>& trials,
                               const std::string& out_folder, const RunOptions& options);

}  // namespace hint
