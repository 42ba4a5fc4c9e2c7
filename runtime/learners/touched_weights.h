// The few weights that cutting planes touch, side by side. Coordinate descent reads them at random, and among
// all the weights of a large model it would wait for memory at every one.
#pragma once

#include "runtime/inference/output_space.h"

namespace hint {

class TouchedWeights {
 public:
  explicit TouchedWeights(size_t dimension) : all_(dimension), slot_of_index_(dimension) {}

  /// Where a weight stands in `values`, which gains it if need be.
  uint32_t slot_of(size_t index) {
    uint32_t& slot = slot_of_index_[index];
    if (slot == 0) {
      indices_.push_back(static_cast<uint32_t>(index));
      values.push_back(0);
      slot = static_cast<uint32_t>(values.size());
    }
    return slot - 1;
  }

  /// All the weights, as last published.
  const Floats& all() const { return all_; }
  void publish(size_t slot) { all_[indices_[slot]] = values[slot]; }
  void publish() {
    for (size_t slot = 0; slot < values.size(); ++slot) publish(slot);
  }

  /// Brings `touched` up to date with the slots, from some other weights.
  void gather(const Floats& weights, Floats& touched) const {
    while (touched.size() < indices_.size()) touched.push_back(weights[indices_[touched.size()]]);
  }

  Floats values;

 private:
  Floats all_;
  Aligned<uint32_t> slot_of_index_;
  std::vector<uint32_t> indices_;
};

}  // namespace hint
