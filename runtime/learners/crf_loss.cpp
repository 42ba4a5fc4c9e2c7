#include "runtime/learners/crf_loss.h"

#include <algorithm>

#include "runtime/base/match.h"

namespace hint {

CrfLoss::CrfLoss(ChainSpace& space, float margin, float negligible)
    : space_(space),
      labels_(space.layout().labels),
      stride_(space.layout().stride()),
      margin_(margin),
      negligible_(negligible),
      allowed_(labels_),
      pairs_(labels_ * stride_) {}

std::optional<double> CrfLoss::aim(const Example& example, const Lattice& lattice) {
  const size_t length = lattice.length();
  float* wanted = room(wanted_, length * stride_);
  std::fill_n(wanted, length * stride_, 0.0F);
  return match(
      example.target,
      [&](const Output& gold) -> std::optional<double> {
        for (size_t t = 0; t < length; ++t) wanted[t * stride_ + gold[t]] = 1;
        return lattice.score(gold);
      },
      [&](const PartialLabels& partial) -> std::optional<double> {
        allowed_.reset(length, lattice.step(0));
        for (size_t t = 0; t < length; ++t) {
          allowed_.set_step(t, lattice.step(t));
          for (size_t y = 0; y < stride_; ++y) {
            allowed_.emissions(t)[y] =
                y < labels_ && partial.allowed[t * labels_ + y] != 0 ? lattice.emissions(t)[y] : forbidden;
          }
        }
        if (!target_.compute(allowed_)) return std::nullopt;
        std::copy_n(target_.token(0), length * stride_, wanted);
        return target_.log_partition();
      },
      [&](const SoftLabels& soft) -> std::optional<double> {
        if (space_.layout().pair_features > 0)
          fail("unsuitable-learner", {}, "pair() features cannot learn from soft labels");
        double score = 0;
        const auto add = [&](float share, float value) { score += share > 0 ? double{share} * value : 0; };
        for (size_t y = 0; y < labels_; ++y) {
          for (size_t t = 0; t < length; ++t)
            add(wanted[t * stride_ + y] = soft.tokens[t * labels_ + y], lattice.emissions(t)[y]);
          for (size_t a = 0; a < labels_; ++a)
            add(soft.pairs[a * labels_ + y], lattice.step(0).scores()[a * stride_ + y]);
        }
        return score;
      });
}

void CrfLoss::pair_gradient(const Example& example, size_t first, size_t last) {
  std::ranges::fill(pairs_, 0.0F);
  model_.add_pairs(first, last, example.weight, pairs_.data());
  match(
      example.target,
      [&](const Output& gold) {
        for (size_t t = first; t < last; ++t) pairs_[gold[t - 1] * stride_ + gold[t]] -= example.weight;
      },
      [&](const PartialLabels&) { target_.add_pairs(first, last, -example.weight, pairs_.data()); },
      [&](const SoftLabels& soft) {
        for (size_t i = 0; i < soft.pairs.size(); ++i)
          pairs_[i / labels_ * stride_ + i % labels_] -= example.weight * soft.pairs[i];
      });
}

/// The gradient is the model's marginals less the wanted ones.
void CrfLoss::pass_on(size_t index, const Example& example, const kernels::RowLists& rows, const Sink& sink) {
  const size_t length = space_.length(index);
  const auto emit = [&](size_t row, const float* gradient, size_t width) {
    const auto id = static_cast<uint32_t>(row);
    sink.take({&id, nullptr, 1}, gradient, width);
  };
  float* residual = wanted_.data();
  kernels::add_scaled(model_.token(0), residual, -1, length * stride_, residual);
  if (example.weight != 1) kernels::scale_and_prune(residual, length * stride_, example.weight, 0);
  wrong_.clear();
  for (size_t t = 0; t < length; ++t) {
    if (negligible_ > 0 &&
        kernels::largest_magnitude(residual + t * stride_, stride_) <= negligible_ * example.weight)
      continue;
    wrong_.push_back(t);
    if (sink.matrix != nullptr) kernels::prefetch_rows(sink.matrix, stride_, rows[t]);
  }
  if (wrong_.empty()) return;
  if (length > 1) {
    pair_gradient(example, 1, length);
    emit(0, pairs_.data(), pairs_.size());
  }
  for (const size_t t : wrong_) {
    const float* gradient = residual + t * stride_;
    sink.take(rows[t], gradient, stride_);
    if (t == 0) emit(space_.layout().start_row(), gradient, stride_);
    if (t + 1 == length) emit(space_.layout().end_row(), gradient, stride_);
  }
  for (size_t t = 1; space_.layout().pair_features > 0 && t < length; ++t) {
    pair_gradient(example, t, t + 1);
    sink.take(space_.pair_rows(index, t), pairs_.data(), pairs_.size());
  }
}

std::optional<double> CrfLoss::operator()(size_t index, const Example& example, const Floats& weights,
                                          const kernels::RowLists& rows, const Sink& sink) {
  Lattice& lattice = space_.lattice(index, weights, rows);
  const size_t length = lattice.length();
  const std::optional<double> target = aim(example, lattice);
  if (!target) return std::nullopt;
  if (const auto* partial = std::get_if<PartialLabels>(&example.target)) {
    add_margin(lattice, margin_,
               [&](size_t t, size_t y) { return static_cast<float>(partial->allowed[t * labels_ + y]); });
  } else {
    // Lowering the right labels is the same as raising the wrong ones, but for a constant.
    kernels::add_scaled(lattice.emissions(0), wanted_.data(), -margin_, length * stride_,
                        lattice.emissions(0));
  }
  if (!model_.compute(lattice)) return std::nullopt;
  const double raised =
      std::holds_alternative<PartialLabels>(example.target) ? 0 : margin_ * static_cast<double>(length);

  pass_on(index, example, rows, sink);
  return example.weight * (model_.log_partition() + raised - *target);
}

}  // namespace hint
