#include "runtime/data/overlap.h"

#include <llvm/Support/xxhash.h>

#include "runtime/base/lists.h"
#include "runtime/base/random.h"

namespace hint {

std::vector<uint64_t> fingerprints(const Corpus& corpus) {
  if (corpus.columns.empty()) return std::vector<uint64_t>(corpus.sequences.size());
  const Column& words = corpus.words();
  return mapped(corpus.sequences, [&](const Sequence& sequence) {
    uint64_t hash = 0;
    for (size_t t = sequence.begin; t < sequence.end; ++t)
      hash = scramble(hash ^ llvm::xxHash64(words.text(t)));
    return hash;
  });
}

Fingerprints fingerprints(const Dataset& data) {
  Fingerprints all;
  data([&](const Corpus& batch) {
    for (const uint64_t print : fingerprints(batch)) all.insert(print);
    return true;
  });
  return all;
}

size_t count_shared(const Corpus& corpus, const Fingerprints& others) {
  const std::vector<uint64_t> prints = fingerprints(corpus);
  size_t count = 0;
  for (size_t s = 0; s < prints.size(); ++s)
    count += corpus.sequences[s].size() >= 5 && others.contains(prints[s]) ? 1 : 0;
  return count;
}

}  // namespace hint
