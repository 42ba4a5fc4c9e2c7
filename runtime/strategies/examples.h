// Turns a task's column into a learner's examples.
#pragma once

#include <vector>

#include "runtime/data/label_set.h"
#include "runtime/learners/learner.h"

namespace hint {

/// One for each sequence, of which the first `gold` are gold.
std::vector<Example> examples_of(const Corpus& corpus, const LabelSet& labels, size_t gold);

}  // namespace hint
