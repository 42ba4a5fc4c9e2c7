// Choosing among systems on development data.
#pragma once

#include "runtime/evaluation/tally.h"
#include "runtime/strategies/system.h"

namespace hint {

inline Tally tally_for(const Task& task) {
  return {task.kind == TaskKind::spans ? Tally::Units::spans : Tally::Units::tokens};
}

/// The F1 of the model's last task.
double score_on(const ModelRef& model, const Dataset& data);

/// The first of the best, with its position from 1 and its score among its facts.
System best_of(const std::vector<const System*>& systems, const Dataset& development);

}  // namespace hint
