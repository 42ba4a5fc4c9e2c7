// Constraints that look at most one label back, applied to a lattice as penalties on its emissions and
// transitions. An automaton qualifies when its state after a letter depends on that letter alone; for a hard
// constraint, only along the paths that meet it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <vector>

#include "runtime/base/tuples.h"
#include "runtime/constraints/binding.h"
#include "runtime/inference/lattice.h"

namespace hint {

class Masks {
 public:
  /// Make a new one whenever the binding numbers its contexts afresh.
  explicit Masks(const Binding& binding);

  /// Makes `masked` the lattice less the penalties. `shared` says that all of its steps have one matrix,
  /// which is the same in every call.
  void apply(const Lattice& lattice, bool shared, const Sequence& sequence, Lattice& masked);

  /// The instances that masks cannot express.
  const std::vector<size_t>& others() const { return others_; }

 private:
  struct Local {
    size_t instance = 0;
    std::vector<State> after_letter;
  };
  /// The three rows of penalties of a context: at any token, at the first and at the last.
  enum Row : size_t { anywhere, first, last, rows };

  float penalty(size_t instance, uint32_t violations) const;
  void add_context(uint32_t context, size_t stride);
  void add_pair_penalties(uint32_t from, uint32_t to, size_t stride, float* matrix) const;

  const Binding& binding_;
  size_t labels_;
  std::vector<size_t> stateless_, others_;
  std::vector<Local> locals_;

  Floats penalties_;
  /// Contexts of one kind have the same letters in the automata that look back.
  Tuples kinds_;
  std::vector<uint32_t> kind_of_context_;
  llvm::DenseMap<uint64_t, std::unique_ptr<Transitions>> steps_;
};

}  // namespace hint
