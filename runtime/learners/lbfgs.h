// Limited-memory BFGS, with the orthant-wise variant of Andrew and Gao for an L1 penalty.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace hint {

/// Returns the smooth part of the objective at a point, which may be infinite, and writes its gradient.
using Objective = std::function<double(std::span<const float> point, std::span<float> gradient)>;

struct LbfgsOptions {
  double l1 = 0;
  size_t iterations = 500;
  /// Stop when ten iterations lower the objective by less than this share.
  double tolerance = 1e-4;
  std::function<void(double done)> progress = [](double) {};
};

/// Moves `point` to a minimum of objective + l1 * |point|.
void minimise_lbfgs(const Objective& objective, std::vector<float>& point, const LbfgsOptions& options);

}  // namespace hint
