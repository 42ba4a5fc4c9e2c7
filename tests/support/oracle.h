// Random formulas, each as spec text and as a slow, direct reading of the language's definition. Nothing here
// shares code with the compiler.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/base/random.h"

namespace hint::testing {

/// Declares what random formulas speak of: words a, b, c; tags `pos`; spans `ent` and `chunk`; lexicon
/// `known`.
extern const char* const oracle_declarations;

using Labels = std::vector<std::string>;
/// The columns word, pos, ent and chunk.
using Sample = std::map<std::string, Labels>;

/// The values that a column can hold.
Labels values_of(const std::string& column);
/// Every well-formed column of this length.
std::vector<Labels> all_columns(const std::string& column, size_t length);
Sample random_sample(Random& random, size_t length);

struct Verdict {
  size_t violations = 0;
  /// Offending tokens and the tokens of offending spans.
  std::vector<uint32_t> blamed;
};

struct RandomFormula {
  std::string text;
  std::function<Verdict(const Sample&)> judge;
};

RandomFormula random_formula(Random& random, int depth);

}  // namespace hint::testing
