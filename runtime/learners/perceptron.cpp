// The averaged structured perceptron, for any output space. With `lag` the sum of each update times the
// number of visits before it, the mean of the weights over n visits is weights - lag / n.
#include "runtime/learners/learner.h"
#include "runtime/learners/online.h"

namespace hint {

Floats fit_perceptron(const Lesson& lesson, const Settings& settings) {
  Floats weights = starting_weights(lesson);
  Floats lag(weights.size());
  size_t visits = 0;
  const auto add_lag = [&](float sign) {
    kernels::add_scaled(weights.data(), lag.data(), sign / static_cast<float>(visits), weights.size(),
                        weights.data());
  };
  Output guess;
  SparseVector update;
  float scale = 1;
  const auto visit = [&](size_t e) {
    const Example& example = lesson.examples[e];
    const auto& gold = std::get<Output>(example.target);
    lesson.space.best(e, weights, nullptr, guess);
    if (guess != gold) {
      update.clear();
      lesson.space.features(e, gold, &guess, example.weight, update);
      lesson.space.features(e, guess, &gold, -example.weight, update);
      for (const auto& [index, value] : update) {
        weights[index] += value;
        lag[index] += static_cast<float>(visits) * value;
      }
    }
    ++visits;
  };
  const auto calibrate = [&](std::span<const size_t> held_back) {
    constexpr float usual_scale = 0.2F;
    add_lag(-1);
    scale = calibrating_scale(lesson, weights, held_back, usual_scale);
    add_lag(1);
  };
  run_online(lesson, static_cast<size_t>(settings.get_or("epochs", 10.0)),
             static_cast<uint64_t>(settings.get_or("seed", 1.0)), {.visit = visit, .calibrate = calibrate});
  add_lag(-1);
  kernels::scale_and_prune(weights.data(), weights.size(), scale, 1e-4F);
  return weights;
}

}  // namespace hint
