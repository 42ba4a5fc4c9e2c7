// Feature templates, with every range and every included set written out.
#pragma once

#include <string>
#include <vector>

#include "runtime/program/formula.h"

namespace hint {

/// The furthest that a template or a test may look from its token.
constexpr int max_offset = 100;

struct Term {
  Attribute attribute;
  int offset = 0;
  /// The text is a number that scales the feature, rather than a value that tells features apart.
  bool numeric = false;
};

/// A conjunction of terms; with none it is the bias. Templates with one name share their weights.
struct Template {
  std::string name;
  std::vector<Term> terms;
};

struct FeatureSet {
  /// Scored against the token's label.
  std::vector<Template> templates;
  /// Scored against the pair of the previous label and the token's.
  std::vector<Template> pair_templates;
};

std::string to_text(const Term& term);
std::string to_text(const std::vector<Term>& terms);
std::string to_text(const Template& feature);
/// One text per template.
std::vector<std::string> template_texts(const FeatureSet& features);

void add_needs(Needs& needs, const FeatureSet& features);

}  // namespace hint
