#include "runtime/program/feature_set.h"

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {

std::string to_text(const Term& term) {
  const std::string text = to_text(term.attribute, term.offset);
  return term.numeric ? "number(" + text + ")" : text;
}

std::string to_text(const std::vector<Term>& terms) {
  return terms.empty() ? "bias" : join(mapped(terms, [](const Term& term) { return to_text(term); }), " & ");
}

std::string to_text(const Template& feature) {
  const std::string text = to_text(feature.terms);
  return text == feature.name ? text : text + " in " + feature.name;
}

std::vector<std::string> template_texts(const FeatureSet& features) {
  auto texts = mapped(features.templates, [](const Template& feature) { return to_text(feature); });
  for (const Template& feature : features.pair_templates) texts.push_back("pair(" + to_text(feature) + ")");
  return texts;
}

void add_needs(Needs& needs, const FeatureSet& features) {
  for (const auto* templates : {&features.templates, &features.pair_templates}) {
    for (const Template& feature : *templates) {
      for (const Term& term : feature.terms) needs.add(term.attribute);
    }
  }
}

}  // namespace hint
