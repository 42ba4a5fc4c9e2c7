// Numbers tuples of integers in order of first sight: the states of a product automaton.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>

#include <cstdint>
#include <vector>

namespace hint {

class Tuples {
 public:
  using Tuple = llvm::ArrayRef<uint32_t>;

  uint32_t intern(Tuple tuple) {
    if (const auto found = ids_.find(tuple); found != ids_.end()) return found->second;
    tuples_.push_back(tuple.empty() ? Tuple() : tuple.copy(storage_));
    return ids_[tuples_.back()] = static_cast<uint32_t>(tuples_.size() - 1);
  }

  /// Stays valid as the table grows.
  Tuple operator[](size_t id) const { return tuples_[id]; }
  size_t size() const { return tuples_.size(); }

 private:
  llvm::BumpPtrAllocator storage_;
  llvm::DenseMap<Tuple, uint32_t> ids_;
  std::vector<Tuple> tuples_;
};

}  // namespace hint
