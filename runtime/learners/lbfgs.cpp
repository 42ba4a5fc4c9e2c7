#include "runtime/learners/lbfgs.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <deque>

namespace hint {
namespace {

using Vector = Eigen::VectorXf;

struct Correction {
  Vector moved, turned;  // the changes in the point and in the gradient
  float curvature = 0;
};

struct Iterate {
  Vector point, gradient;
  double value = 0;
};

Iterate evaluate(const Objective& objective, Vector point, double l1) {
  const auto size = static_cast<size_t>(point.size());
  Iterate at{std::move(point), Vector(size)};
  at.value = objective({at.point.data(), size}, {at.gradient.data(), size});
  if (l1 > 0) at.value += l1 * at.point.cast<double>().lpNorm<1>();
  return at;
}

/// The gradient with the L1 term's; at a kink, the side that slopes down, if either does.
Vector steepest(const Iterate& at, float l1) {
  if (l1 == 0) return at.gradient;
  return at.point.binaryExpr(at.gradient, [l1](float x, float g) {
    return x != 0 ? g + std::copysign(l1, x) : g - std::clamp(g, -l1, l1);
  });
}

/// The two-loop recursion.
Vector direction(const Vector& slope, const std::deque<Correction>& history) {
  Vector way = -slope;
  if (history.empty()) return way / slope.norm();
  std::vector<float> shares(history.size());
  for (size_t i = history.size(); i-- > 0;) {
    shares[i] = history[i].moved.dot(way) / history[i].curvature;
    way -= shares[i] * history[i].turned;
  }
  way *= history.back().curvature / history.back().turned.squaredNorm();
  for (size_t i = 0; i < history.size(); ++i) {
    way += (shares[i] - history[i].turned.dot(way) / history[i].curvature) * history[i].moved;
  }
  return way;
}

/// Backtracks until the objective falls enough. Under L1 no weight may cross zero, or leave it uphill.
bool search_line(const Objective& objective, const Iterate& from, const Vector& slope, const Vector& way,
                 double l1, Iterate& to) {
  for (int halvings = 0; halvings < 25; ++halvings) {
    Vector point = from.point + std::ldexp(1.0F, -halvings) * way;
    for (Eigen::Index i = 0; l1 > 0 && i < point.size(); ++i) {
      if (point[i] * (from.point[i] != 0 ? from.point[i] : -slope[i]) <= 0) point[i] = 0;
    }
    to = evaluate(objective, std::move(point), l1);
    if (to.value < from.value + 1e-4 * slope.dot(to.point - from.point)) return true;
  }
  return false;
}

}  // namespace

void minimise_lbfgs(const Objective& objective, std::vector<float>& point, const LbfgsOptions& options) {
  constexpr size_t memory = 6;
  constexpr size_t window = 10;
  Eigen::Map<Vector> result(point.data(), static_cast<Eigen::Index>(point.size()));
  Iterate at = evaluate(objective, result, options.l1);
  std::deque<Correction> history;
  std::vector<double> values{at.value};
  while (values.size() <= options.iterations) {
    const Vector slope = steepest(at, static_cast<float>(options.l1));
    if (!(slope.norm() > 1e-6F)) break;
    Vector way = direction(slope, history);
    if (options.l1 > 0) way = (way.array() * slope.array() < 0).select(way, 0);
    Iterate next;
    if (!search_line(objective, at, slope, way, options.l1, next)) break;
    Correction correction{next.point - at.point, next.gradient - at.gradient};
    correction.curvature = correction.moved.dot(correction.turned);
    if (correction.curvature > 0) history.push_back(std::move(correction));
    if (history.size() > memory) history.pop_front();
    at = std::move(next);
    values.push_back(at.value);
    options.progress(static_cast<double>(values.size()) /
                     static_cast<double>(std::min(options.iterations + 1, values.size() + 50)));
    if (values.size() > window &&
        values[values.size() - 1 - window] - at.value < options.tolerance * std::abs(at.value))
      break;
  }
  result = at.point;
}

}  // namespace hint
