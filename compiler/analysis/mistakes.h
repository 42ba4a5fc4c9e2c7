// What can be known about a spec's constraints before any data is read.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/sequence_formula.h"
#include "runtime/base/diagnostic.h"

namespace hint {

struct Claim {
  std::string name;
  Statement statement;
  bool hard = true;
  Place place;
};

/// Constraints that can never hold, alone or together, that always hold or that others imply, and labels that
/// can never be used. It may miss some, and reports nothing false.
std::vector<Diagnostic> find_mistakes(const std::vector<Claim>& claims, const std::vector<Task>& tasks);

/// A shortest sequence that meets a formula and one that breaks it, as patterns, or why there is none.
struct Witnesses {
  std::string meets, breaks;
};
Witnesses find_witnesses(const Statement& statement, const std::vector<Task>& tasks);

}  // namespace hint
