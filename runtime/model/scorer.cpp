#include "runtime/model/scorer.h"

namespace hint {
namespace {

constexpr size_t most_bundle_floats = size_t{12} << 20U;

}  // namespace

Scorer::Scorer(const Stage& stage)
    : stage_(stage),
      layout_(stage.layout()),
      extractor_(stage.templates.templates, stage.features),
      pair_extractor_(stage.templates.pair_templates, stage.pair_features),
      backbone_(stage.backbone()),
      lattice_(layout_.labels) {}

void Scorer::read(Evidence& evidence) {
  if (extractor_.read(evidence)) bundle_rows_.clear();
  pair_extractor_.read(evidence);
  // Address space only; it saves copying the rows as they grow.
  if (evidence.batch().tokens() > 10'000) bundle_rows_.reserve(most_bundle_floats + most_bundle_floats / 8);
}

/// Two passes, since finding where a row's weights lie is itself a miss in the cache.
void Scorer::prefetch_weights() const {
  const FeatureLists& bundles = extractor_.bundles();
  const auto fresh = std::span(bundles.ids).subspan(bundles.starts[bundle_rows_.size() / layout_.stride()]);
  const SparseRows& weights = stage_.weights;
  const uint32_t* starts = weights.starts.data() + layout_.feature_row(0);
  for (const auto ids : {fresh, std::span(extractor_.loose().ids)}) {
    for (const uint32_t id : ids) __builtin_prefetch(starts + id);
  }
  for (const auto ids : {fresh, std::span(extractor_.loose().ids)}) {
    for (const uint32_t id : ids) __builtin_prefetch(weights.entries.data() + starts[id]);
  }
}

void Scorer::sum_new_bundles() {
  const FeatureLists& bundles = extractor_.bundles();
  const size_t stride = layout_.stride();
  const size_t summed = bundle_rows_.size() / stride;
  bundle_rows_.resize(bundles.size() * stride);
  for (size_t b = summed; b < bundles.size(); ++b) {
    for (size_t at = bundles.starts[b]; at < bundles.starts[b + 1]; ++at) {
      stage_.weights.add_to(&bundle_rows_[b * stride], layout_.feature_row(bundles.ids[at]),
                            bundles.value(at));
    }
  }
}

void Scorer::add_pair_features(const Sequence& sequence) {
  pair_extractor_.extract(sequence);
  pairs_.clear();
  pair_extractor_.append_features(pairs_);
  for (size_t t = 1; t < sequence.size(); ++t) {
    if (pairs_.starts[t] == pairs_.starts[t + 1]) continue;
    float* step = lattice_.own_step(t);
    for (size_t at = pairs_.starts[t]; at < pairs_.starts[t + 1]; ++at) {
      for (size_t from = 0; from < layout_.labels; ++from) {
        stage_.weights.add_to(step + from * layout_.stride(), layout_.pair_row(pairs_.ids[at]) + from,
                              pairs_.value(at));
      }
    }
  }
}

Lattice& Scorer::lattice(const Sequence& sequence) {
  if (bundle_rows_.size() > most_bundle_floats) {
    extractor_.forget_bundles();
    bundle_rows_.clear();
  }
  extractor_.extract(sequence);
  prefetch_weights();
  sum_new_bundles();
  backbone_.fill(lattice_, sequence.size(), bundle_rows_.data(),
                 {.ids = extractor_.token_bundles().data(), .width = extractor_.folds()});
  stage_.add_features(lattice_, extractor_.loose());
  if (layout_.pair_features > 0) add_pair_features(sequence);
  return lattice_;
}

FeatureLists Scorer::features() const {
  FeatureLists lists;
  extractor_.append_features(lists);
  return lists;
}

}  // namespace hint
