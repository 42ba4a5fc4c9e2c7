#include "runtime/learners/margin.h"

#include <array>
#include <cmath>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/base/random.h"
#include "runtime/learners/touched_weights.h"

namespace hint {
namespace {

/// One structure's demand on the weights: w . x >= target, less the slack of its example.
struct Plane {
  /// By the slots of `TouchedWeights`.
  std::vector<std::pair<uint32_t, float>> x;
  double target = 0, square = 0, alpha = 0;
  /// The passes for which its multiplier has been 0.
  size_t idle = 0;

  double loss(const Floats& weights) const {
    // Four sums, so that no addition waits for the one before.
    std::array<double, 4> sums{};
    size_t at = 0;
    for (; at + sums.size() <= x.size(); at += sums.size()) {
#pragma GCC unroll 4
      for (size_t k = 0; k < sums.size(); ++k) sums[k] += weights[x[at + k].first] * x[at + k].second;
    }
    for (; at < x.size(); ++at) sums[0] += weights[x[at].first] * x[at].second;
    return target - (sums[0] + sums[1] + sums[2] + sums[3]);
  }
  [[gnu::always_inline]] void prefetch() const {
    for (size_t at = 0; at < x.size(); at += 8) __builtin_prefetch(&x[at]);
  }
};

/// The planes of one example. In the dual of the squared hinge, its slack is their multipliers over 2 * cost.
struct WorkingSet {
  const GoldOutput* gold = nullptr;
  const Answer* answer = nullptr;
  double cost = 0, slack = 0;
  /// It has one plane for a whole round.
  bool fixed = false;
  std::vector<Plane> planes;
};

class Optimiser {
 public:
  Optimiser(const MarginProblem& problem, size_t dimension)
      : problem_(problem), random_(problem.seed), touched_(dimension) {
    for (const GoldOutput& gold : problem.structures) sets_.push_back({.gold = &gold, .cost = gold.cost});
    for (const Answer& answer : problem.answers)
      sets_.push_back({.answer = &answer, .cost = answer.cost, .fixed = answer.yes || answer.structure});
    std::erase_if(sets_, [](const WorkingSet& set) { return set.cost <= 0; });
  }

  MarginResult run(Floats start) && {
    const bool convex =
        std::ranges::none_of(problem_.answers, [](const Answer& a) { return a.yes && !a.structure; });
    MarginResult result{std::move(start)};
    result.objectives.push_back(choose_structures(result.weights));
    for (size_t round = 0; round < (convex ? 1 : problem_.rounds); ++round) {
      const double before = result.objectives.back();
      solve_round(round, convex ? 1 : problem_.rounds, before / 20);
      Floats reached = touched_.all();
      const double after = choose_structures(reached);
      if (after > before) break;
      result.weights = std::move(reached);
      result.objectives.push_back(after);
      if (before - after < problem_.tolerance / 5 * before) break;
    }
    return result;
  }

 private:
  /// The plane of the structure that these weights find for an example.
  Plane find_plane(const WorkingSet& set, const Floats& weights) {
    OutputSpace& space = problem_.space;
    Plane plane;
    parts_.clear();
    if (set.gold != nullptr) {
      const auto& [input, gold, cost] = *set.gold;
      space.best(input, weights, &gold, found_);
      space.features(input, gold, &found_, 1, parts_);
      space.features(input, found_, &gold, -1, parts_);
      plane.target = space.offset(input, found_) - space.offset(input, gold);
      for (size_t slot = 0; slot < gold.size(); ++slot) plane.target += gold[slot] != found_[slot] ? 1 : 0;
    } else {
      const Answer& answer = *set.answer;
      if (answer.structure) {
        found_ = *answer.structure;
      } else if (answer.yes && problem_.explain) {
        problem_.explain(answer.input, weights, found_);
      } else {
        space.best(answer.input, weights, nullptr, found_);
      }
      const float sign = answer.yes ? 1 : -1;
      space.features(answer.input, found_, nullptr, sign * static_cast<float>(answer.scale), parts_);
      for (const auto& [index, value] : answer.own) parts_.emplace_back(index, sign * value);
      plane.target = 1 - sign * answer.scale * space.offset(answer.input, found_);
    }
    for (auto& part : parts_) part.first = touched_.slot_of(part.first);
    room(sums_, weights_.size());
    for (const auto& [slot, value] : parts_) sums_[slot] += value;
    plane.x.reserve(parts_.size());
    for (const auto& part : parts_) {
      const float value = std::exchange(sums_[part.first], 0);
      if (value != 0) plane.x.emplace_back(part.first, value);
      plane.square += double{value} * value;
    }
    return plane;
  }

  void move(WorkingSet& set, Plane& plane, double change) {
    plane.alpha += change;
    set.slack += change / (2 * set.cost);
    for (const auto& [index, value] : plane.x) weights_[index] += static_cast<float>(change) * value;
  }

  /// Takes the exact step in one multiplier, and returns what the dual gains by it.
  double descend(WorkingSet& set, Plane& plane) {
    const double slope = plane.loss(weights_) - set.slack;
    const double curvature = plane.square + 1 / (2 * set.cost);
    const double change = std::max(slope / curvature, -plane.alpha);
    if (change != 0) move(set, plane, change);
    return change * (slope - change * curvature / 2);
  }

  void descend_and_publish(WorkingSet& set) {
    for (size_t p = set.planes.size(); p-- > 0;) {
      if (descend(set, set.planes[p]) == 0) continue;
      for (const auto& part : set.planes[p].x) touched_.publish(part.first);
    }
  }

  /// Keeps a plane that asks more of these weights than those already there.
  static void offer(WorkingSet& set, Plane plane, double loss, const Floats& weights) {
    const auto is_as_strong = [&](const Plane& old) { return old.loss(weights) > loss - 1e-4; };
    if (loss > 0 && std::ranges::none_of(set.planes, is_as_strong)) set.planes.push_back(std::move(plane));
  }

  /// Fixes the structures for the next round, and returns the objective at these weights.
  double choose_structures(const Floats& all) {
    double objective = half_square(all);
    Floats weights;
    for (WorkingSet& set : sets_) {
      Plane plane = find_plane(set, all);
      touched_.gather(all, weights);
      const double loss = std::max(0.0, plane.loss(weights));
      objective += set.cost * loss * loss;
      if (!set.fixed) {
        offer(set, std::move(plane), loss, weights);
      } else if (set.planes.empty()) {
        set.planes.push_back(std::move(plane));
      } else if (Plane& old = set.planes[0]; old.x != plane.x || old.target != plane.target) {
        const double alpha = old.alpha;
        move(set, old, -alpha);
        old = std::move(plane);
        old.alpha = 0;
        move(set, old, alpha);
      }
    }
    if (!std::isfinite(objective))
      fail("diverged", {}, "training overflowed; scale down the real-valued features");
    return objective;
  }

  static double half_square(const Floats& weights) {
    double square = 0;
    for (const float weight : weights) square += double{weight} * weight;
    return square / 2;
  }

  /// Coordinate descent over the planes in hand, until a sweep closes little of the gap. Most sweeps leave
  /// out the planes that were idle in the last full one.
  void solve_working_sets(double gap) {
    constexpr size_t most_sweeps = 100;
    for (WorkingSet& set : sets_)
      std::erase_if(set.planes, [&](Plane& plane) {
        return (plane.idle = plane.alpha > 0 || set.fixed ? 0 : plane.idle + 1) > 8;
      });
    std::vector<std::pair<WorkingSet*, Plane*>> active;
    for (size_t sweep = 0; sweep < most_sweeps; ++sweep) {
      if (sweep % 4 == 0) {
        active.clear();
        for (WorkingSet& set : sets_) {
          for (Plane& plane : set.planes) active.emplace_back(&set, &plane);
        }
      }
      random_.shuffle(active);
      double gain = 0;
      for (size_t i = 0; i < active.size(); ++i) {
        __builtin_prefetch(active[std::min(i + 4, active.size() - 1)].second);
        active[std::min(i + 1, active.size() - 1)].second->prefetch();
        gain += descend(*active[i].first, *active[i].second);
      }
      if (gain <= gap / 200) break;
      std::erase_if(active, [](const auto& entry) { return entry.second->alpha == 0; });
    }
    touched_.publish();
  }

  /// Adds each example's most violated plane, until the gap between the objective and its dual is small.
  void solve_round(size_t round, size_t rounds, double gap) {
    constexpr size_t most_passes = 200;
    for (size_t pass = 0; pass < most_passes; ++pass) {
      solve_working_sets(gap);
      double objective = half_square(weights_);
      gap = 0;
      for (const size_t s : random_.permutation(sets_.size())) {
        WorkingSet& set = sets_[s];
        for (const Plane& old : set.planes) old.prefetch();
        Plane plane = set.fixed ? Plane() : find_plane(set, touched_.all());
        const double loss = std::max(0.0, (set.fixed ? set.planes[0] : plane).loss(weights_));
        objective += set.cost * loss * loss;
        gap += set.cost * (loss * loss + set.slack * set.slack);
        for (const Plane& old : set.planes) gap -= old.alpha > 0 ? old.alpha * old.loss(weights_) : 0;
        if (set.fixed) continue;
        offer(set, std::move(plane), loss, weights_);
        descend_and_publish(set);
      }
      problem_.progress(
          (static_cast<double>(round) + static_cast<double>(pass) / static_cast<double>(pass + 10)) /
          static_cast<double>(rounds));
      if (!(gap > problem_.tolerance * objective)) break;
    }
    solve_working_sets(gap);
  }

  const MarginProblem& problem_;
  Random random_;
  std::vector<WorkingSet> sets_;
  /// The sum of the planes, each times its multiplier.
  TouchedWeights touched_;
  Floats& weights_ = touched_.values;
  Floats sums_;
  SparseVector parts_;
  Output found_;
};

}  // namespace

MarginResult minimise_margin(const MarginProblem& problem, Floats start) {
  const size_t dimension = start.size();
  return Optimiser(problem, dimension).run(std::move(start));
}

}  // namespace hint
