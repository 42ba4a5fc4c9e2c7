// Runs the part of a program's step graph that some goals need, in parallel, through the cache.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/experiment/operations.h"
#include "runtime/program/program.h"

namespace hint {

struct RunOptions {
  std::string data_folder;
  /// Empty for no cache.
  std::string cache_folder;
  Observer observer;
};

class Runner {
 public:
  /// Work that uses the values of some steps. It may run on any thread.
  struct Goal {
    std::vector<StepId> steps;
    std::function<void()> work;
  };

  Runner(const Program& program, RunOptions options);

  /// A value is dropped once no step or goal still needs it.
  void run(const std::vector<Goal>& goals);

  /// For a goal, about the steps that it named.
  template <class T>
  const T& value(StepId step) const {
    return std::get<T>(values_[step]);
  }
  double training_seconds(StepId step) const { return seconds_[step]; }

 private:
  std::vector<bool> prepare(const std::vector<Goal>& goals);
  void compute(StepId id);

  const Program& program_;
  RunOptions options_;
  std::vector<std::vector<std::string>> files_;
  /// A hash of the step, its inputs' keys, its files' bytes, the program and the instruction set.
  std::vector<std::string> keys_;
  std::vector<StepValue> values_;
  std::vector<double> seconds_;
};

/// Loads the lexicons that some constraints read.
Lexicons load_lexicons(const Program& program, const std::vector<Constraint>& constraints,
                       const RunOptions& options);

}  // namespace hint
