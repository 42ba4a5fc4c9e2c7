// Chooses the part of a pool that is most like another corpus.
#pragma once

#include "runtime/data/dataset.h"

namespace hint {

/// The `size` sequences whose lower-cased words are, on average, likeliest in `target` against the pool as a
/// whole, in their old order. Words are counted in hashed buckets, so memory does not grow with the
/// vocabulary.
Dataset similar(Dataset pool, Dataset target, size_t size);

}  // namespace hint
