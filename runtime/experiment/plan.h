// The step graph as data, for a scheduler that runs its steps on other machines against one cache.
#pragma once

#include "runtime/experiment/runner.h"
#include "runtime/formats/json_line.h"

namespace hint {

/// The steps that some trials need, each after its inputs, and those trials. docs/clusters.md has the keys.
OrderedJson plan_json(const Program& program, const std::vector<size_t>& trials, const RunOptions& options);

/// Puts one step's result in the cache, taking those of its inputs from there or else making them.
void run_alone(const Program& program, size_t step, const RunOptions& options);

}  // namespace hint
