#include "runtime/inference/lattice.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hint {

static_assert(LabelSet::max_labels <= kernels::max_stride);

void Lattice::reset(size_t length, const Transitions& shared) {
  length_ = length;
  owned_ = 0;
  room(emissions_, length * stride_);
  steps_.assign(length, &shared);
}

float* Lattice::own_step(size_t t) {
  if (owned_ == own_.size()) own_.emplace_back();
  Transitions& own = own_[owned_++];
  float* scores = own.rewrite(labels_ * stride_);
  std::copy_n(steps_[t]->scores(), labels_ * stride_, scores);
  steps_[t] = &own;
  return scores;
}

void Lattice::scale(float factor) {
  const auto multiply = [factor](float* scores, size_t size) {
    for (size_t i = 0; i < size; ++i) scores[i] *= factor;
  };
  multiply(emissions_.data(), length_ * stride_);
  const Transitions* before = nullptr;
  for (size_t t = 1; t < length_; ++t) {
    const bool same = steps_[t] == before;
    before = steps_[t];
    if (same) {
      steps_[t] = steps_[t - 1];
    } else {
      multiply(own_step(t), labels_ * stride_);
    }
  }
}

double Lattice::score(std::span<const Label> path) const {
  double total = 0;
  for (size_t t = 0; t < length_; ++t) {
    total += emissions(t)[path[t]];
    if (t > 0) total += steps_[t]->scores()[path[t - 1] * stride_ + path[t]];
  }
  return total;
}

bool Lattice::best(Output& path) {
  path.resize(length_);
  if (length_ == 0) return true;
  std::ranges::transform(steps_, room(matrices_, length_), &Transitions::scores);
  return kernels::viterbi({length_, labels_, stride_, emissions_.data(), matrices_.data()},
                          room(work_, 2 * length_ * stride_), reinterpret_cast<uint32_t*>(path.data()));
}

bool Marginals::compute(const Lattice& lattice) {
  const size_t length = lattice.length();
  const size_t labels = lattice.labels();
  const size_t stride = lattice.stride();
  room(forward_, length);
  room(backward_, length);
  double shifts = 0;
  for (size_t t = 1; t < length; ++t) {
    const Transitions& step = lattice.step(t);
    if (!std::exchange(step.exponentiated_, true)) {
      step.shift_ = kernels::exp_shifted(step.scores(), labels * stride, room(step.exp_, labels * stride));
      room(step.exp_transposed_, labels * stride);
      for (size_t a = 0; a < labels; ++a) {
        for (size_t b = 0; b < labels; ++b) step.exp_transposed_[b * stride + a] = step.exp_[a * stride + b];
      }
    }
    forward_[t] = step.exp_.data();
    backward_[t] = step.exp_transposed_.data();
    shifts += step.shift_;
  }
  for (Floats* rows : {&alpha_, &ahead_, &marginals_}) room(*rows, length * stride);
  chain_ = {length, labels, stride, length > 0 ? lattice.emissions(0) : nullptr, forward_.data()};
  log_partition_ = shifts + kernels::forward_backward(chain_, backward_.data(), sums());
  return std::isfinite(log_partition_);
}

void Marginals::add_pairs(size_t first, size_t last, float factor, float* counts) {
  for (size_t end = first; first < last; first = end) {
    while (end < last && forward_[end] == forward_[first]) ++end;
    kernels::add_pair_marginals(chain_, sums(), first, end, factor, counts);
  }
}

void Marginals::draw(Random& random, Output& path) const {
  const size_t length = chain_.length;
  const size_t labels = chain_.labels;
  const size_t stride = chain_.stride;
  path.resize(length);
  for (size_t t = length; t-- > 0;) {
    const float* alpha = &alpha_[t * stride];
    const float* onward = t + 1 < length ? backward_[t + 1] + path[t + 1] * stride : nullptr;
    const auto mass = [&](size_t y) { return onward != nullptr ? alpha[y] * onward[y] : alpha[y]; };
    float left = 0;
    for (size_t y = 0; y < labels; ++y) left += mass(y);
    left *= static_cast<float>(random.uniform());
    for (size_t y = 0; y < labels && left >= 0; ++y) {
      if (mass(y) > 0) path[t] = Label(y);
      left -= mass(y);
    }
  }
}

Backbone::Backbone(const LabelSet& labels)
    : labels_(labels.size()),
      stride_(kernels::stride_for(labels_)),
      mask_(rows() * stride_, forbidden),
      padding_(stride_, forbidden),
      ends_(2 * stride_) {
  for (size_t b = 0; b < labels_; ++b) {
    padding_[b] = 0;
    for (size_t a = 0; a < labels_; ++a) {
      if (labels.may_follow(Label(a), Label(b))) mask_[a * stride_ + b] = 0;
    }
    if (labels.may_start(Label(b))) mask_[labels_ * stride_ + b] = 0;
    if (labels.may_end(Label(b))) mask_[(labels_ + 1) * stride_ + b] = 0;
  }
}

void Backbone::set_weights(const float* weights) {
  const size_t pairs = labels_ * stride_;
  kernels::add_scaled(mask_.data(), weights, 1, pairs, transitions_.rewrite(pairs));
  kernels::add_scaled(&mask_[pairs], weights + pairs, 1, 2 * stride_, ends_.data());
}

void Backbone::fill(Lattice& lattice, size_t length, const float* matrix,
                    const kernels::RowLists& rows) const {
  lattice.reset(length, transitions_);
  if (length == 0) return;
  sum_rows(matrix, rows, length, lattice.emissions(0));
  add_ends(lattice);
}

void Backbone::fill(Lattice& lattice, size_t length, const float* emissions) const {
  lattice.reset(length, transitions_);
  if (length == 0) return;
  std::copy_n(emissions, length * stride_, lattice.emissions(0));
  add_ends(lattice);
}

void Backbone::add_ends(Lattice& lattice) const {
  lattice.add_emissions(0, ends_.data());
  lattice.add_emissions(lattice.length() - 1, &ends_[stride_]);
}

}  // namespace hint
