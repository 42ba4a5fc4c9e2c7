// Datasets made from other datasets. All of them stream.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "runtime/data/dataset.h"

namespace hint {

/// Each batch passed through `change`, which may leave it empty.
Dataset transformed(Dataset data, std::function<Corpus(const Corpus&)> change);

/// The sequences whose positions, from 0, pass the test.
Dataset at_positions(Dataset data, std::function<bool(size_t)> wanted);

Dataset take(Dataset data, size_t count);
Dataset drop(Dataset data, size_t count);

/// `count` sequences drawn without replacement, in their old order. For one seed, a smaller sample is part
/// of every larger one, which takes noise out of learning curves.
Dataset sample(Dataset data, size_t count, uint64_t seed);

/// Fold `index`, from 0, of `folds` runs of nearly equal length; or with `others`, all but that one. Runs
/// keep the sentences of a document together, and so out of their own training data.
Dataset fold(Dataset data, size_t index, size_t folds, bool others);

/// Only the named columns, which all parts have, are kept.
Dataset concatenate(std::vector<Dataset> parts, std::vector<std::string> columns);

Dataset weighted(Dataset data, float factor);

/// Each sequence's tokens in a random order. Spans are read anew, so that they stay well formed.
Dataset shuffle_tokens(Dataset data, std::vector<Task> tasks, uint64_t seed);

/// Moves the column of `from` to `to`, with its labels renamed; "_" names all the others, and "" drops a
/// span.
Dataset relabel(Dataset data, Task from, Task to, std::map<std::string, std::string, std::less<>> names);

}  // namespace hint
