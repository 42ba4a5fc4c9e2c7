// The order in which an online learner sees its examples, and the calibration that this order allows.
//
// Margins and mistake-driven updates give scores that are not log probabilities. So a few gold examples are
// held back at first, the scale that best predicts them is found part-way through, and they are then visited
// more often, until every example has been seen once per epoch. No data is spent on calibration.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/learners/learner.h"

namespace hint {

struct OnlineLearner {
  std::function<void(size_t example)> visit;
  std::function<void()> end_epoch = [] {};
  /// Called once, with the examples held back so far, which may be none.
  std::function<void(std::span<const size_t> held_back)> calibrate;
};

void run_online(const Lesson& lesson, size_t epochs, uint64_t seed, const OnlineLearner& learner);

/// The factor for the weights that makes the marginals of these examples' labels likeliest. With few examples
/// it stays near `expected`.
float calibrating_scale(const Lesson& lesson, const Floats& weights, std::span<const size_t> examples,
                        float expected);

}  // namespace hint
