#include "runtime/inference/chain_space.h"

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/inference/search.h"

namespace hint {

ChainSpace::ChainSpace(const LabelSet& labels, std::vector<Sequence> sequences, FeatureLists features,
                       std::vector<uint32_t> families, FeatureLists pair_features, size_t pair_feature_count)
    : layout_{labels.size(), families.size(), pair_feature_count},
      backbone_(labels),
      lattice_(labels.size()) {
  if (dimension() > UINT32_MAX) {
    fail("too-large", {}, "{} labels times {} rows of features make over 4 billion weights", labels.size(),
         layout_.rows());
  }
  if (!sequences.empty()) features.starts.resize(sequences.back().end + size_t{1}, features.starts.back());
  for (uint32_t& id : features.ids) id = static_cast<uint32_t>(layout_.feature_row(id));
  for (uint32_t& id : pair_features.ids) id = static_cast<uint32_t>(layout_.pair_row(id));
  std::vector<uint32_t> extents =
      mapped(sequences, [&](const Sequence& s) { return features.starts[s.begin]; });
  extents.push_back(features.starts.back());
  inputs_ = std::make_shared<const Inputs>(Inputs{std::move(sequences), std::move(features),
                                                  std::move(pair_features), std::move(families),
                                                  std::move(extents)});
}

void ChainSpace::expect(size_t example) const {
  constexpr size_t per_line = 16;
  constexpr size_t most = 64 * per_line;
  const auto& [sequences, features, pair_features, families, extents] = *inputs_;
  for (size_t t = 0; t < std::min(most, length(example) + per_line); t += per_line)
    __builtin_prefetch(features.starts.data() + sequences[example].begin + t);
  for (size_t at = extents[example]; at < std::min<size_t>(extents[example] + most, extents[example + 1]);
       at += per_line)
    __builtin_prefetch(features.ids.data() + at);
}

kernels::Rows ChainSpace::pair_rows(size_t example, size_t token) const {
  return layout_.pair_features == 0
             ? kernels::Rows()
             : row_lists(inputs_->pair_features, inputs_->sequences[example].begin)[token];
}

Lattice& ChainSpace::lattice(size_t example, const Floats& weights, const kernels::RowLists& rows) {
  backbone_.set_weights(weights.data());
  backbone_.fill(lattice_, length(example), weights.data(), rows);
  const size_t stride = layout_.stride();
  for (size_t t = 1; layout_.pair_features > 0 && t < lattice_.length(); ++t) {
    const kernels::Rows pairs = pair_rows(example, t);
    float* step = lattice_.own_step(t);
    for (size_t i = 0; i < pairs.count; ++i) {
      kernels::add_scaled(step, &weights[pairs.ids[i] * stride], pairs.value(i), layout_.labels * stride,
                          step);
    }
  }
  return lattice_;
}

void ChainSpace::best(size_t example, const Floats& weights, const Output* loss_against, Output& output) {
  Lattice& scores = lattice(example, weights, rows(example));
  if (loss_against != nullptr)
    add_margin(scores, 1, [&](size_t t, size_t y) { return (*loss_against)[t] == y ? 1.0F : 0.0F; });
  if (!scores.best(output))
    fail("diverged", {},
         "training overflowed; scale down the real-valued features or the weights of the data");
}

void ChainSpace::features(size_t example, const Output& output, const Output* except, float factor,
                          SparseVector& out) {
  const auto add = [&](size_t row, Label label, float value) {
    out.emplace_back(row * layout_.stride() + label, factor * value);
  };
  const auto differs = [&](size_t t) { return except == nullptr || (*except)[t] != output[t]; };
  for (size_t t = 0; t < output.size(); ++t) {
    if (differs(t)) {
      const kernels::Rows here = rows(example)[t];
      for (size_t i = 0; i < here.count; ++i) add(here.ids[i], output[t], here.value(i));
      if (t == 0) add(layout_.start_row(), output[t], 1);
      if (t + 1 == length(example)) add(layout_.end_row(), output[t], 1);
    }
    if (t > 0 && (differs(t) || differs(t - 1))) {
      add(output[t - 1], output[t], 1);
      const kernels::Rows pairs = pair_rows(example, t);
      for (size_t i = 0; i < pairs.count; ++i) add(pairs.ids[i] + output[t - 1], output[t], pairs.value(i));
    }
  }
}

std::vector<float> ChainSpace::marginals(size_t example, const Floats& weights, float scale,
                                         const Output& output) {
  lattice(example, weights, rows(example)).scale(scale);
  std::vector<float> result;
  if (!marginals_.compute(lattice_)) return result;
  for (size_t t = 0; t < output.size(); ++t) result.push_back(marginals_.token(t)[output[t]]);
  return result;
}

std::vector<Output> ChainSpace::nbest(size_t example, const Floats& weights, size_t count) {
  const Scores scores = scores_of(lattice(example, weights, rows(example)));
  const Corpus tokens{.sequences = {{0, static_cast<uint32_t>(scores.length)}}};
  Evidence evidence({});
  evidence.read(tokens);
  Binding unconstrained({}, {.values = std::vector<std::vector<std::string>>(scores.labels)});
  unconstrained.read(evidence);
  return mapped(Search(scores, unconstrained, tokens.sequences[0]).best(count),
                [](const Decoded& d) { return d.labels; });
}

}  // namespace hint
