// Which sentences two corpora share, by hashes of their words.
#pragma once

#include <unordered_set>

#include "runtime/data/dataset.h"

namespace hint {

using Fingerprints = std::unordered_set<uint64_t>;

/// One for each sequence.
std::vector<uint64_t> fingerprints(const Corpus& corpus);
Fingerprints fingerprints(const Dataset& data);

/// Sequences of fewer than five tokens recur by chance, and do not count.
size_t count_shared(const Corpus& corpus, const Fingerprints& others);

}  // namespace hint
