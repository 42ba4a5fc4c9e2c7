// Learning curves: F1 against an experiment's last axis of numbers, as SVG.
#pragma once

#include "runtime/report/tables.h"

namespace hint {

struct Plot {
  std::string title, svg;
};

/// One for each task, corpus and value of the other axes. A band is a standard deviation over repeats, or
/// without repeats the 95% bootstrap interval.
std::vector<Plot> learning_curves(const Runs& runs);

}  // namespace hint
