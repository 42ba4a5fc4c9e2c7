// Label sequences as an output space, over training sequences whose features are resolved once.
#pragma once

#include <vector>

#include "runtime/features/feature_index.h"
#include "runtime/inference/output_space.h"

namespace hint {

/// A chain model's weights are rows over labels: the backbone's, one for each feature, and for each feature
/// on label pairs a row for each previous label.
struct ChainLayout {
  size_t labels = 0, features = 0, pair_features = 0;

  size_t stride() const { return kernels::stride_for(labels); }
  size_t start_row() const { return labels; }
  size_t end_row() const { return labels + 1; }
  size_t feature_row(size_t feature) const { return labels + 2 + feature; }
  size_t pair_row(size_t feature) const { return feature_row(features) + feature * labels; }
  size_t rows() const { return pair_row(pair_features); }
};

/// The lists from `first` on.
inline kernels::RowLists row_lists(const FeatureLists& lists, size_t first = 0) {
  return {&lists.starts[first], lists.ids.data(), lists.values.empty() ? nullptr : lists.values.data()};
}

/// Copies share the features, and have their own workspaces.
class ChainSpace final : public OutputSpace {
 public:
  /// The lists have one entry for each token; those of pair features may have none at all. `families` has
  /// each feature's family.
  ChainSpace(const LabelSet& labels, std::vector<Sequence> sequences, FeatureLists features,
             std::vector<uint32_t> families, FeatureLists pair_features = {}, size_t pair_feature_count = 0);

  size_t dimension() const override { return layout_.rows() * layout_.stride(); }
  void best(size_t example, const Floats& weights, const Output* loss_against, Output& output) override;
  /// The outputs may be prefixes.
  void features(size_t example, const Output& output, const Output* except, float factor,
                SparseVector& out) override;
  std::vector<float> marginals(size_t example, const Floats& weights, float scale,
                               const Output& output) override;
  std::vector<Output> nbest(size_t example, const Floats& weights, size_t count) override;
  void expect(size_t example) const override;

  const ChainLayout& layout() const { return layout_; }
  const std::vector<uint32_t>& families() const { return inputs_->families; }
  size_t length(size_t example) const { return inputs_->sequences[example].size(); }
  /// The rows of weights that each token of an example reads.
  kernels::RowLists rows(size_t example) const {
    return row_lists(inputs_->features, inputs_->sequences[example].begin);
  }
  kernels::Rows pair_rows(size_t example, size_t token) const;

  /// The example's lattice, with `rows` standing for its features. Valid until the next call.
  Lattice& lattice(size_t example, const Floats& weights, const kernels::RowLists& rows);

 private:
  struct Inputs {
    std::vector<Sequence> sequences;
    FeatureLists features, pair_features;
    std::vector<uint32_t> families;
    /// Where each sequence's features begin, and where the last one's end.
    std::vector<uint32_t> extents;
  };

  ChainLayout layout_;
  std::shared_ptr<const Inputs> inputs_;
  Backbone backbone_;
  Lattice lattice_;
  Marginals marginals_;
};

/// Adds `margin` times (1 - share(t, y)) to the emission of each label y at each token t.
template <class Share>
void add_margin(Lattice& lattice, float margin, Share share) {
  for (size_t t = 0; t < lattice.length(); ++t) {
    float* emissions = lattice.emissions(t);
    for (size_t y = 0; y < lattice.labels(); ++y) emissions[y] += margin * (1 - share(t, y));
  }
}

}  // namespace hint
