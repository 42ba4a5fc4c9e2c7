// The scores of all label paths through one sequence, and exact inference over them in vector code.
#pragma once

#include <deque>
#include <limits>
#include <span>
#include <vector>

#include "runtime/base/aligned.h"
#include "runtime/base/ids.h"
#include "runtime/base/random.h"
#include "runtime/data/label_set.h"
#include "runtime/inference/kernels.h"

namespace hint {

constexpr float forbidden = -std::numeric_limits<float>::infinity();

/// One label for each token.
using Output = std::vector<Label>;

/// Scores of label pairs, [from][to], with the exponentials that sums need made on first use.
class Transitions {
 public:
  const float* scores() const { return scores_.data(); }
  /// Room for a matrix, which the caller fills.
  float* rewrite(size_t size) {
    exponentiated_ = false;
    return room(scores_, size);
  }

 private:
  friend class Marginals;
  Floats scores_;
  mutable Floats exp_, exp_transposed_;
  mutable float shift_ = 0;
  mutable bool exponentiated_ = false;
};

/// Padding beyond the last label is always forbidden. Scores for starting and ending are part of the first
/// and last emissions. A lattice is reused from one sequence to the next, and then allocates nothing.
class Lattice {
 public:
  explicit Lattice(size_t labels) : labels_(labels), stride_(kernels::stride_for(labels)) {}

  /// Starts a sequence whose steps all have `shared`, which must outlive it. The emissions are left to fill.
  void reset(size_t length, const Transitions& shared);

  size_t length() const { return length_; }
  size_t labels() const { return labels_; }
  size_t stride() const { return stride_; }

  float* emissions(size_t t) { return &emissions_[t * stride_]; }
  const float* emissions(size_t t) const { return &emissions_[t * stride_]; }
  void add_emissions(size_t t, const float* row) {
    kernels::add_scaled(emissions(t), row, 1, stride_, emissions(t));
  }

  /// The transitions into token t, from 1.
  const Transitions& step(size_t t) const { return *steps_[t]; }
  void set_step(size_t t, const Transitions& step) { steps_[t] = &step; }
  /// Gives step t a copy of its transitions, to be changed.
  float* own_step(size_t t);

  /// Multiplies every score by a positive factor.
  void scale(float factor);

  double score(std::span<const Label> path) const;

  /// False if every path is forbidden.
  bool best(Output& path);

 private:
  size_t labels_, stride_, length_ = 0;
  Floats emissions_, work_;
  std::vector<const Transitions*> steps_;
  std::vector<const float*> matrices_;
  std::deque<Transitions> own_;
  size_t owned_ = 0;
};

/// The posterior of a lattice, with probability proportional to exp(score).
class Marginals {
 public:
  /// False where the scores span too wide a range for scaled floats, or allow no path.
  bool compute(const Lattice& lattice);

  double log_partition() const { return log_partition_; }
  float* token(size_t t) { return &marginals_[t * chain_.stride]; }
  /// Adds `factor` times the expected counts of pairs over steps from `first` up to `last`.
  void add_pairs(size_t first, size_t last, float factor, float* counts);
  /// Draws a path from the posterior.
  void draw(Random& random, Output& path) const;

 private:
  kernels::Sums sums() { return {alpha_.data(), ahead_.data(), marginals_.data()}; }

  kernels::Chain chain_;
  std::vector<const float*> forward_, backward_;
  Floats alpha_, ahead_, marginals_;
  double log_partition_ = 0;
};

/// The part of a chain model that every sequence shares. Its weights are `labels + 2` rows: the transitions
/// from each label, then the scores for starting and for ending. What would be ill formed is forbidden.
class Backbone {
 public:
  explicit Backbone(const LabelSet& labels);

  size_t rows() const { return labels_ + 2; }
  void set_weights(const float* weights);

  /// Makes `lattice` the sum of the backbone and of each token's rows of `matrix`.
  void fill(Lattice& lattice, size_t length, const float* matrix, const kernels::RowLists& rows) const;
  /// The same in two steps, so that the first can take the tokens of many sequences at once.
  void sum_rows(const float* matrix, const kernels::RowLists& rows, size_t tokens, float* emissions) const {
    kernels::sum_rows(matrix, stride_, rows, tokens, padding_.data(), emissions);
  }
  void fill(Lattice& lattice, size_t length, const float* emissions) const;

 private:
  void add_ends(Lattice& lattice) const;

  size_t labels_, stride_;
  Floats mask_, padding_, ends_;
  Transitions transitions_;
};

}  // namespace hint
