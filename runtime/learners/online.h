// The loop of an online learner: the order of its examples, early stopping, and calibration.
//
// Margins and mistake-driven updates give scores that are not log probabilities, so the weights are scaled to
// best predict unseen labels. Without development data, a few gold examples are held back for that at first,
// and then visited more often, until every example has been seen once per epoch. No data is spent on
// calibration.
#pragma once

#include <functional>

#include "runtime/learners/learner.h"

namespace hint {

struct OnlineLearner {
  Floats& weights;
  std::function<void(size_t example)> visit;
  /// The scale to expect of the result; with few examples to go by, it stays near this.
  std::function<float()> usual_scale;
  /// How much nearer it stays with very few: this over their number is a price on the squared log of the
  /// ratio.
  double firmness = 0;
  /// With true, turns `weights` into the result so far; with false, back.
  std::function<void(bool)> show_result = [](bool) {};
  std::function<void()> end_epoch = [] {};
  /// Smaller weights are dropped from the result.
  float negligible = 0;
};

/// Reads the settings `epochs` and `seed`.
Floats run_online(const Lesson& lesson, const Settings& settings, double usual_epochs,
                  const OnlineLearner& learner);

/// Weights and their mean over time. With `lag` the sum of each update times the time before it, the mean is
/// weights - lag / time.
class Averaged {
 public:
  explicit Averaged(Floats start) : weights(std::move(start)), lag_(weights.size()) {}

  void add(size_t index, float change) {
    weights[index] += change;
    lag_[index] += static_cast<float>(time_) * change;
  }
  void add(const SparseVector& changes) {
    for (const auto& change : changes) __builtin_prefetch(&lag_[change.first]);
    for (const auto& [index, change] : changes) weights[index] += change;
    for (const auto& [index, change] : changes) lag_[index] += static_cast<float>(time_) * change;
  }
  void pass(double time) { time_ += time; }
  double time() const { return time_; }
  /// Turns `weights` into their mean, or back.
  void show_mean(bool mean) {
    kernels::add_scaled(weights.data(), lag_.data(), static_cast<float>((mean ? -1 : 1) / time_),
                        weights.size(), weights.data());
  }

  Floats weights;

 private:
  Floats lag_;
  double time_ = 0;
};

}  // namespace hint
