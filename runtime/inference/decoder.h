// Decodes a model's lattices under its constraints: in vector code where masks suffice, which is nearly
// always, and by the exact search where they do not.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/inference/masks.h"
#include "runtime/inference/search.h"

namespace hint {

/// What is wanted beside the best output.
struct Request {
  size_t nbest = 0;
  bool marginals = false;
};

struct Prediction {
  Output labels;
  /// The hard constraints that the output breaks, since none can meet them all.
  std::vector<std::string> violated;
  std::vector<Decoded> nbest;
  Posterior posterior;
};

/// The choices of one task.
Choices choices_of(const LabelSet& labels);

class Decoder {
 public:
  /// `shared_steps` says that every lattice has one and the same matrix of transitions.
  Decoder(std::vector<Constraint> constraints, Choices choices, bool shared_steps);
  Decoder(const Decoder&) = delete;

  /// Call once per batch.
  void read(Evidence& evidence);
  /// The sequence is not empty.
  void decode(Lattice& lattice, const Sequence& sequence, const Request& request, Prediction& prediction);

  const Binding& binding() const { return binding_; }

 private:
  bool fast_marginals(const Lattice& lattice, Posterior& posterior);

  Binding binding_;
  bool shared_steps_;
  std::optional<Masks> masks_;
  Lattice masked_;
  Marginals marginals_;
};

}  // namespace hint
