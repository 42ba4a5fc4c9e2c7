#include "runtime/strategies/consensus.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/key_table.h"
#include "runtime/base/unicode.h"

namespace hint {

Consensus::Consensus(const Corpus& corpus, const LabelSet& labels) : corpus_(corpus) {
  Vocabulary types;
  for (const std::string& text : labels.texts()) {
    type_of_.push_back(
        types.intern(labels.task().kind == TaskKind::spans && text != "O" ? text.substr(1) : text));
  }
  prior_.resize(types.size());

  const std::vector<uint32_t> words = rewritten(corpus.words(), lower).values;
  std::vector<uint32_t> in_document(words.size());
  KeyTable groups;
  uint32_t size = 0;
  for (const Sequence& sequence : corpus.sequences) {
    for (size_t t = sequence.begin; t < sequence.end; ++t) {
      in_document[t] =
          groups.find_or_add(scramble(scramble(sequence.document) + words[t]), [&] { return size++; });
    }
  }
  groupings_.push_back({0.5F, words});
  // Where each sequence is a document, its repeated words are mostly marks and function words.
  const auto same_document = [](const Sequence& a, const Sequence& b) { return a.document == b.document; };
  if (std::ranges::adjacent_find(corpus.sequences, same_document) != corpus.sequences.end())
    groupings_.push_back({0.7F, in_document});
}

std::vector<float> Consensus::shares_of(const Example& example, size_t length) const {
  const size_t types = prior_.size();
  const size_t labels = type_of_.size();
  std::vector<float> shares(length * types);
  const auto* soft = std::get_if<SoftLabels>(&example.target);
  const auto* whole = std::get_if<Output>(&example.target);
  for (size_t t = 0; example.weight > 0 && t < length; ++t) {
    if (whole != nullptr) shares[t * types + type_of_[(*whole)[t]]] = 1;
    for (size_t y = 0; soft != nullptr && y < labels; ++y)
      shares[t * types + type_of_[y]] += soft->tokens[t * labels + y];
  }
  return shares;
}

void Consensus::count(std::span<const Example> examples) {
  const size_t types = prior_.size();
  std::vector<double> totals(types, 1);
  for (Grouping& grouping : groupings_)
    grouping.counts.assign((std::ranges::max(grouping.group_of_token) + size_t{1}) * types, 0);
  for (size_t s = 0; s < examples.size(); ++s) {
    const Sequence& sequence = corpus_.sequences[s];
    const std::vector<float> shares = shares_of(examples[s], sequence.size());
    for (size_t t = 0; t < sequence.size(); ++t) {
      for (size_t type = 0; type < types; ++type) {
        totals[type] += shares[t * types + type];
        for (Grouping& grouping : groupings_)
          grouping.counts[grouping.group_of_token[sequence.begin + t] * types + type] +=
              shares[t * types + type];
      }
    }
  }
  const double total = std::accumulate(totals.begin(), totals.end(), 0.0);
  for (size_t type = 0; type < types; ++type) prior_[type] = static_cast<float>(totals[type] / total);
}

void Consensus::add_to(Lattice& lattice, const Sequence& sequence, const Example& own) const {
  const size_t types = prior_.size();
  const std::vector<float> shares = shares_of(own, sequence.size());
  std::vector<float> bonus(types);

  for (size_t t = 0; t < sequence.size(); ++t) {
    std::ranges::fill(bonus, 0.0F);
    for (const Grouping& grouping : groupings_) {
      const float* counts = &grouping.counts[grouping.group_of_token[sequence.begin + t] * types];
      for (size_t type = 0; type < types; ++type) {
        bonus[type] += grouping.strength *
                       std::log1p(std::max(0.0F, counts[type] - shares[t * types + type]) / prior_[type]);
      }
    }
    for (size_t y = 0; y < type_of_.size(); ++y) lattice.emissions(t)[y] += bonus[type_of_[y]];
  }
}

}  // namespace hint
