// Makes a table of allowed labels from labelled data.
#pragma once

#include "runtime/data/dataset.h"
#include "runtime/data/lexicon.h"
#include "runtime/program/formula.h"

namespace hint {

/// Gives each value of `key` that occurs at least `min_count` times the labels that it occurs with.
void add_labels_seen(Lexicon& table, const Dataset& data, const Attribute& key, const Task& task,
                     size_t min_count);

}  // namespace hint
