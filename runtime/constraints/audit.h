// Checks labelled data against constraints, and finds the tokens at fault.
#pragma once

#include <string>
#include <vector>

#include "runtime/constraints/binding.h"

namespace hint {

/// One constraint broken by one sequence.
struct Offence {
  size_t sequence = 0;
  size_t constraint = 0;
  size_t count = 0;
  /// The offending tokens and those of the offending spans, in order, from the start of the sequence. Empty
  /// where the sequence as a whole is at fault.
  std::vector<uint32_t> tokens;
};

class Auditor {
 public:
  /// `labels` is as in `Choices`.
  Auditor(std::vector<Constraint> constraints, Lexicons lexicons,
          std::map<std::string, std::vector<std::string>> labels = {});

  /// By sequence, then by constraint.
  std::vector<Offence> offences(const Corpus& corpus);

  /// The sequences that break no hard constraint.
  std::vector<size_t> compatible(const Corpus& corpus);

 private:
  void blame(size_t instance, const Sequence& sequence, const Truths& span_begins, Offence& offence) const;

  Evidence evidence_;
  Binding binding_;
};

/// The constraints, all made hard.
std::vector<Constraint> hardened(std::vector<Constraint> constraints);

}  // namespace hint
