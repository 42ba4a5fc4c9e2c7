#include "runtime/data/similar.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>

#include "runtime/base/unicode.h"
#include "runtime/data/operations.h"

namespace hint {
namespace {

constexpr size_t buckets = size_t{1} << 21U;

/// Calls `visit` with the buckets of each sequence's words.
template <class Visit>
void for_each_sequence(const Dataset& data, Visit visit) {
  data([&](const Corpus& batch) {
    const Column words =
        rewritten(batch.column("word"), [](std::string_view word) { return lower(nfc(word)); });
    std::vector<uint32_t> hashed(batch.tokens());
    for (size_t t = 0; t < hashed.size(); ++t) hashed[t] = llvm::xxHash64(words.text(t)) % buckets;
    for (const Sequence& sequence : batch.sequences)
      visit(std::span(hashed).subspan(sequence.begin, sequence.size()));
    return true;
  });
}

std::vector<double> word_shares(const Dataset& data) {
  std::vector<double> shares(buckets);
  for_each_sequence(data, [&](std::span<const uint32_t> words) {
    for (const uint32_t word : words) ++shares[word];
  });
  const double total = std::max(1.0, std::accumulate(shares.begin(), shares.end(), 0.0));
  for (double& share : shares) share /= total;
  return shares;
}

std::vector<bool> choose(const Dataset& pool, const Dataset& target, size_t size) {
  const std::vector<double> usual = word_shares(pool);
  const std::vector<double> wanted = word_shares(target);
  std::vector<std::pair<double, size_t>> ranked;
  for_each_sequence(pool, [&](std::span<const uint32_t> words) {
    // The target's model is an even mix with the pool's, so a word that it lacks costs log 2.
    double total = 0;
    for (const uint32_t word : words) total += std::log((wanted[word] + usual[word]) / (2 * usual[word]));
    ranked.emplace_back(-total / static_cast<double>(words.size()), ranked.size());
  });
  std::ranges::sort(ranked);
  std::vector<bool> chosen(ranked.size());
  for (size_t i = 0; i < std::min(size, ranked.size()); ++i) chosen[ranked[i].second] = true;
  return chosen;
}

}  // namespace

Dataset similar(Dataset pool, Dataset target, size_t size) {
  struct Choice {
    std::mutex mutex;
    std::optional<std::vector<bool>> chosen;
  };
  return [pool = std::move(pool), target = std::move(target), size,
          choice = std::make_shared<Choice>()](const BatchSink& sink) {
    if (const std::lock_guard lock(choice->mutex); !choice->chosen)
      choice->chosen = choose(pool, target, size);
    return at_positions(pool, [&](size_t position) { return choice->chosen->at(position); })(sink);
  };
}

}  // namespace hint
