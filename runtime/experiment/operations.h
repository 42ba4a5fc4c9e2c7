// What each kind of step does, given the values of its inputs.
#pragma once

#include "runtime/experiment/executor.h"
#include "runtime/strategies/system.h"

namespace hint {

using StepValue =
    std::variant<std::monostate, Dataset, std::shared_ptr<const Lexicon>, std::shared_ptr<const System>>;

struct StepContext {
  const Step& step;
  const std::vector<StepValue>& values;
  /// The files that the step's `file` argument stands for.
  const std::vector<std::string>& files;
  /// Or the sentences that stand in for them.
  const Corpus* stand_in;
  const Observer& observer;
  /// Runs the training, unless the cache has its result.
  std::function<Trained(const std::function<Trained()>&)> cached;
  /// The same for any other result, as bytes.
  std::function<std::string(const std::function<std::string()>&)> cached_bytes;
  Executor& executor;
};

StepValue run_step(const StepContext& context);

/// Whether its result goes into the cache. The others are cheap, or streams that do no work until read.
bool is_stored(const Step& step);

}  // namespace hint
