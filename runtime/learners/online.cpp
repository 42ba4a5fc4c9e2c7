#include "runtime/learners/online.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/random.h"

namespace hint {
namespace {

/// Splits the examples, in a random order, into those to hold back and the rest.
std::pair<std::vector<size_t>, std::vector<size_t>> hold_back(std::span<const Example> examples,
                                                              Random& random) {
  constexpr size_t enough_slots = 6000;
  const auto can_judge = [](const Example& example) {
    return example.gold && std::holds_alternative<Output>(example.target);
  };
  const auto most = static_cast<size_t>(std::ranges::count_if(examples, can_judge)) / 6;
  std::vector<size_t> held;
  std::vector<size_t> rest;
  size_t slots = 0;
  for (const size_t e : random.permutation(examples.size())) {
    const bool hold = can_judge(examples[e]) && held.size() < most && slots < enough_slots;
    if (hold) slots += std::get<Output>(examples[e].target).size();
    (hold ? held : rest).push_back(e);
  }
  return {held, rest};
}

}  // namespace

void run_online(const Lesson& lesson, size_t epochs, uint64_t seed, const OnlineLearner& learner) {
  Random random(seed);
  const auto [held, rest] = hold_back(lesson.examples, random);
  const size_t early = std::max<size_t>(1, epochs * 3 / 5);
  const auto total = static_cast<double>(epochs * lesson.examples.size());
  size_t visits = 0;
  const auto pass = [&](std::vector<size_t> order) {
    random.shuffle(order);
    for (const size_t example : order) {
      learner.visit(example);
      if (++visits % 512 == 0) lesson.progress(static_cast<double>(visits) / total);
    }
  };
  for (size_t epoch = 1, copies = 0; epoch <= epochs; ++epoch) {
    std::vector<size_t> order = rest;
    for (; epoch > early && copies * (epochs - early) < epochs * (epoch - early); ++copies) {
      order.insert(order.end(), held.begin(), held.end());
    }
    pass(std::move(order));
    if (epoch == early) learner.calibrate(held);
    if (epochs == early) pass(held);
    learner.end_epoch();
  }
}

float calibrating_scale(const Lesson& lesson, const Floats& weights, std::span<const size_t> examples,
                        float expected) {
  const auto loss = [&](double log_factor) {
    double total = 2 * log_factor * log_factor;
    for (const size_t e : examples) {
      const auto& gold = std::get<Output>(lesson.examples[e].target);
      std::vector<float> marginals =
          lesson.space.marginals(e, weights, expected * static_cast<float>(std::exp(log_factor)), gold);
      marginals.resize(gold.size());
      for (const float marginal : marginals) total -= std::log(std::max(marginal, 1e-7F));
    }
    return total;
  };
  // Golden-section search over the log of the factor.
  const double golden = (std::sqrt(5.0) - 1) / 2;
  double near = -3;
  double far = 2;
  double inner = near + golden * (far - near);
  double inner_loss = loss(inner);
  for (int step = 0; step < 9; ++step) {
    const double probe = far + golden * (near - far);
    if (const double probe_loss = loss(probe); probe_loss < inner_loss) {
      far = std::exchange(inner, probe);
      inner_loss = probe_loss;
    } else {
      near = std::exchange(far, probe);
    }
  }
  return expected * static_cast<float>(std::exp(inner));
}

}  // namespace hint
