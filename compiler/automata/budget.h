// Bounds the work of building or searching automata, so that a blow-up ends in a message and never in a hang.
#pragma once

#include <cstddef>

namespace hint {

struct OverBudget {};

class Budget {
 public:
  /// A unit is about a nanosecond or a byte.
  explicit Budget(size_t units) : left_(units) {}

  void spend(size_t units) {
    if (units > left_) throw OverBudget();
    left_ -= units;
  }

 private:
  size_t left_;
};

}  // namespace hint
