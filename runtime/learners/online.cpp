#include "runtime/learners/online.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/base/lists.h"
#include "runtime/base/random.h"

namespace hint {
namespace {

/// Splits the examples, in a random order, into those to hold back and the rest.
std::pair<std::vector<size_t>, std::vector<size_t>> hold_back(std::span<const Example> examples, bool wanted,
                                                              Random& random) {
  constexpr size_t enough_slots = 6000;
  const auto can_judge = [](const Example& example) {
    return example.gold && example.weight > 0 && std::holds_alternative<Output>(example.target);
  };
  const auto most = static_cast<size_t>(std::ranges::count_if(examples, can_judge)) / 6;
  std::vector<size_t> held;
  std::vector<size_t> rest;
  size_t slots = 0;
  for (const size_t e : random.permutation(examples.size())) {
    const bool hold = wanted && can_judge(examples[e]) && held.size() < most && slots < enough_slots;
    if (hold) slots += std::get<Output>(examples[e].target).size();
    std::vector<size_t>& list = hold ? held : rest;
    list.insert(list.end(), examples[e].weight > 0 ? examples[e].copies : 0, e);
  }
  return {held, rest};
}

/// The factor for the weights that makes the marginals of these examples' labels likeliest.
float calibrating_scale(const Lesson& lesson, const Floats& weights, std::span<const size_t> examples,
                        float expected, double firmness) {
  if (examples.empty()) return expected;
  const auto loss = [&](double log_factor) {
    double total = (2 + firmness / static_cast<double>(examples.size())) * log_factor * log_factor;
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

/// The order is random, so every example would otherwise start with a chain of misses in the cache.
void expect(const Lesson& lesson, size_t next, size_t after_next) {
  __builtin_prefetch(&lesson.examples[after_next]);
  if (const auto* gold = std::get_if<Output>(&lesson.examples[next].target)) __builtin_prefetch(gold->data());
  lesson.space.expect(next);
}

}  // namespace

Floats run_online(const Lesson& lesson, const Settings& settings, double usual_epochs,
                  const OnlineLearner& learner) {
  const auto epochs = static_cast<size_t>(settings.get_or("epochs", usual_epochs));
  Random random(static_cast<uint64_t>(settings.get_or("seed", 1.0)));
  const size_t size = lesson.examples.size() - lesson.development;
  const auto [held, rest] = hold_back(lesson.examples.first(size), lesson.development == 0, random);
  const size_t early = std::max<size_t>(1, epochs * 3 / 5);
  const size_t visited = held.size() + rest.size();
  size_t visits = 0;
  const auto pass = [&](std::vector<size_t> order) {
    random.shuffle(order);
    for (size_t i = 0; i < order.size(); ++i) {
      if (i + 2 < order.size()) expect(lesson, order[i + 1], order[i + 2]);
      learner.visit(order[i]);
      if (++visits % 512 == 0)
        lesson.progress(static_cast<double>(visits) / static_cast<double>(epochs * visited));
    }
  };
  float scale = 1;
  Floats best;
  double best_score = -1;
  for (size_t epoch = 1, copies = 0; epoch <= epochs; ++epoch) {
    std::vector<size_t> order = rest;
    for (; epoch > early && copies * (epochs - early) < epochs * (epoch - early); ++copies)
      append(order, held);
    pass(std::move(order));
    if (lesson.development == 0 && epoch == early) {
      learner.show_result(true);
      scale = calibrating_scale(lesson, learner.weights, held, learner.usual_scale(), learner.firmness);
      learner.show_result(false);
    }
    if (epochs == early) pass(held);
    learner.end_epoch();
    if (lesson.development == 0) continue;
    learner.show_result(true);
    if (const double score = lesson.assess(learner.weights); score >= best_score) {
      std::tie(best, best_score, scale) =
          std::tuple<const Floats&, double, float>(learner.weights, score, learner.usual_scale());
    }
    learner.show_result(false);
  }
  if (lesson.development == 0) {
    learner.show_result(true);
    best = std::move(learner.weights);
  } else {
    std::vector<size_t> unseen(std::min<size_t>(lesson.development, 400));
    std::iota(unseen.begin(), unseen.end(), size);
    scale = calibrating_scale(lesson, best, unseen, scale, learner.firmness);
  }
  kernels::scale_and_prune(best.data(), best.size(), scale, scale * learner.negligible);
  return best;
}

}  // namespace hint
