// Runs the part of a program's step graph that some goals need, in parallel, through the cache.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/experiment/cache.h"
#include "runtime/experiment/operations.h"
#include "runtime/program/program.h"

namespace hint {

struct RunOptions {
  std::string data_folder;
  /// Empty for no cache.
  std::string cache_folder;
  Observer observer;
  ExecutorOptions executor;
  /// Sentences that stand in for the files of a corpus, by the path that the spec gives.
  std::map<std::string, Corpus> stand_ins;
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
  const Warnings& warnings(StepId step) const { return warnings_[step]; }

  /// A hash of the step, its inputs' keys, its files' bytes, the program and the instruction set. Only a key
  /// that was asked for before may be asked for on several threads.
  const std::string& key(StepId id);
  /// The cache for what follows from these steps, whose keys were asked for: none where the executor has a
  /// say, since no key can vouch for its answers.
  std::string cache_folder(std::initializer_list<StepId> steps) const;
  bool is_judged(StepId id) const { return judged_[id]; }
  /// That of its trial, or else its operation.
  std::string title(StepId id) const;
  Executor& executor() { return executor_; }
  /// Of the files that went into keys.
  const std::map<std::string, std::string>& file_digests() const { return digests_; }
  /// Passes on a step's warnings, once.
  void report(StepId id, const Warnings& warnings);

 private:
  std::vector<bool> prepare(const std::vector<Goal>& goals);
  const Corpus* stand_in(const Step& step) const;
  std::string contents(StepId id, const FileName& file);
  void compute(StepId id);

  const Program& program_;
  RunOptions options_;
  std::vector<std::vector<std::string>> files_;
  std::string machine_;
  std::vector<std::string> keys_;
  std::map<std::string, std::string> digests_;
  std::vector<Warnings> warnings_;
  std::vector<std::once_flag> reported_;
  std::vector<StepValue> values_;
  std::vector<double> seconds_;
  std::vector<bool> judged_;
  Executor executor_;
};

ModelRef trained_model(const Program& program, StepId system, const RunOptions& options);

/// Loads the lexicons that some constraints read.
Lexicons load_lexicons(const Program& program, const std::vector<Constraint>& constraints,
                       const RunOptions& options);
Lexicons load_lexicons(const Program& program, const std::vector<std::string>& names,
                       const RunOptions& options);

}  // namespace hint
