#include "runtime/model/model.h"

#include <algorithm>

namespace hint {

void Stage::set_weights(const Floats& dense) {
  const ChainLayout old = layout();
  const size_t stride = old.stride();
  weights = {};
  std::vector<SparseRows::Entry> row_entries(old.labels + 1);
  const auto add_rows = [&](size_t first, size_t count) {
    for (const float* row = &dense[first * stride]; count-- > 0; row += stride) {
      size_t size = 0;
      for (uint32_t y = 0; y < old.labels; ++y) {
        row_entries[size] = {y, row[y]};
        size += row[y] != 0 ? 1 : 0;
      }
      weights.entries.insert(weights.entries.end(), row_entries.data(), row_entries.data() + size);
      weights.starts.push_back(static_cast<uint32_t>(weights.entries.size()));
    }
  };
  const auto keep_weighted = [&](FeatureIndex& index, size_t first_row, size_t rows_each) {
    std::vector<FeatureId> kept;
    for (size_t f = 0; f < index.size(); ++f) {
      const size_t row = first_row + f * rows_each;
      if (kernels::largest_magnitude(&dense[row * stride], rows_each * stride) == 0) continue;
      kept.push_back(FeatureId(f));
      add_rows(row, rows_each);
    }
    index = index.retain(kept);
  };
  add_rows(0, old.feature_row(0));
  keep_weighted(features, old.feature_row(0), 1);
  keep_weighted(pair_features, old.pair_row(0), old.labels);
}

Needs Stage::needs() const {
  Needs all;
  add_needs(all, templates);
  add_needs(all, constraints);
  return all;
}

Backbone Stage::backbone() const {
  Backbone result(labels);
  const size_t stride = layout().stride();
  Floats dense(result.rows() * stride);
  for (size_t row = 0; row < result.rows(); ++row) weights.add_to(&dense[row * stride], row, 1);
  result.set_weights(dense.data());
  return result;
}

void Stage::add_weights(std::span<const Hit> hits, float* matrix) const {
  const size_t stride = layout().stride();
  const uint32_t* starts = weights.starts.data() + layout().feature_row(0);
  const SparseRows::Entry* entries = weights.entries.data();
  // Two stages ahead, since finding where a feature's weights lie is itself a miss in the cache.
  constexpr size_t ahead = 12;
  for (size_t i = 0; i < hits.size() + 2 * ahead; ++i) {
    if (i < hits.size()) __builtin_prefetch(starts + hits[i].feature);
    if (i - ahead < hits.size()) __builtin_prefetch(entries + starts[hits[i - ahead].feature]);
    if (i < 2 * ahead) continue;
    const auto [place, feature, value] = hits[i - 2 * ahead];
    float* row = matrix + place * stride;
    for (size_t at = starts[feature], end = starts[feature + 1]; at < end; ++at)
      row[entries[at].label] += value * entries[at].weight;
  }
}

bool Model::reads_documents() const {
  return std::ranges::any_of(stages, [](const auto& stage) { return stage->needs().documents; });
}

std::map<std::string, std::vector<std::string>> Model::labels() const {
  std::map<std::string, std::vector<std::string>> result;
  for (const auto& stage : stages) result[stage->name()] = stage->labels.types();
  return result;
}

}  // namespace hint
