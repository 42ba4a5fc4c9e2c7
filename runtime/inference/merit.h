// How good an output, or part of one, is under constraints: fewer hard violations first, then a higher score.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "runtime/program/constraint.h"

namespace hint {

struct Merit {
  int64_t violations = 0;
  double score = 0;

  static constexpr Merit impossible() {
    return {int64_t{1} << 56U, -std::numeric_limits<double>::infinity()};
  }
  bool possible() const { return score > -std::numeric_limits<double>::infinity(); }

  Merit operator+(const Merit& other) const { return {violations + other.violations, score + other.score}; }
  bool operator>(const Merit& other) const {
    return violations != other.violations ? violations < other.violations : score > other.score;
  }
};

inline Merit cost_of(const Constraint& constraint, size_t violations) {
  if (constraint.strength == Strength::hard) return {static_cast<int64_t>(violations), 0};
  return {0, -constraint.weight * static_cast<double>(violations)};
}

/// The two ways to merge alternatives. Neither is given an impossible `other`.
struct Best {
  static void merge(Merit& into, const Merit& other) {
    if (other > into) into = other;
  }
};

/// The log of the total mass of the alternatives with the fewest violations.
struct Total {
  static void merge(Merit& into, const Merit& other) {
    if (other.violations != into.violations) return Best::merge(into, other);
    const double gap = std::abs(into.score - other.score);
    into.score = std::max(into.score, other.score) + (gap < 30 ? std::log1p(std::exp(-gap)) : 0);
  }
};

template <class Merge>
void offer(Merit& into, const Merit& merit) {
  if (merit.possible()) Merge::merge(into, merit);
}

}  // namespace hint
