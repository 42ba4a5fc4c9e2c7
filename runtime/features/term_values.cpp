#include "runtime/features/term_values.h"

#include <charconv>
#include <cmath>

#include "runtime/base/wording.h"
#include "runtime/features/attribute_values.h"

namespace hint {
namespace {

/// Vectors have length 1, and at that would count for too little beside features of value 1. Saved models
/// depend on this.
constexpr float vector_length = 5;

float parse_number(std::string_view text, const Term& term) {
  float number = 0;
  const char* begin = text.data() + (text.starts_with('+') ? 1 : 0);
  const auto [end, error] = std::from_chars(begin, text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !(std::abs(number) <= 1e9F)) {
    fail("not-a-number", {}, "{} needs a number of at most 1e9, or _ for none, but a token has {}",
         to_text(term), excerpt(text));
  }
  return number;
}

}  // namespace

TermValues::TermValues(Term term, int reach)
    : term_(std::move(term)), reach_(reach), single_(!term_.numeric && !has_many_values(term_.attribute)) {}

void TermValues::end_type() {
  ++types_;
  if (!single_) return lists_.end_list();
  if (lists_.ids.size() < types_) lists_.ids.push_back(uint32_t{none});
}

bool TermValues::is_vector() const {
  return !term_.attribute.calls.empty() && term_.attribute.calls.back().function == vector_lookup;
}

void TermValues::add_value(std::string_view text, const ValueIds& id_of) {
  if (term_.numeric) {
    if (text == "_") return;
    lists_.values.push_back(parse_number(text, term_));
    lists_.ids.push_back(0);
  } else if (term_.attribute.source.formula != nullptr && text == "no") {
    return;
  } else if (const auto value = id_of(text)) {
    lists_.ids.push_back(*value);
  }
}

void TermValues::add_vector(const Lexicon& table, std::string_view key, const ValueIds& id_of) {
  while (dimensions_.size() < table.dimensions())
    dimensions_.push_back(id_of(std::to_string(dimensions_.size())));
  const std::optional<uint32_t> entry = table.dimensions() > 0 ? table.find(key) : std::nullopt;
  if (!entry) return;
  const auto [scale, steps] = table.vector(*entry);
  for (size_t d = 0; d < steps.size(); ++d) {
    if (const std::optional<uint32_t> dimension = dimensions_[d]) {
      lists_.ids.push_back(*dimension);
      lists_.values.push_back(vector_length * scale * static_cast<float>(steps[d]));
    }
  }
}

void TermValues::extend(const Vocabulary& texts, const Lexicons& lexicons, const ValueIds& id_of) {
  const Attribute& attribute = term_.attribute;
  const Lexicon* vectors = is_vector() ? &find_lexicon(lexicons, attribute.calls.back().table) : nullptr;
  if (types_ == 0) {
    for (int distance = -reach_; distance <= reach_; ++distance) {
      if (distance == 0) continue;
      if (!term_.numeric && vectors == nullptr) lists_.ids.push_back(FeatureIndex::padding(distance));
      end_type();
    }
  }
  constexpr size_t ahead = 16;
  AttributeValues values_of(attribute, lexicons);
  for (size_t type = types_ - 2 * static_cast<size_t>(reach_); type < texts.size(); ++type) {
    if (attribute.calls.empty()) {
      id_of.index.texts().prefetch(texts[std::min(type + ahead, texts.size() - 1)]);
      add_value(texts[type], id_of);
    } else {
      for (const std::string& text : values_of(texts[type]))
        vectors != nullptr ? add_vector(*vectors, text, id_of) : add_value(text, id_of);
    }
    end_type();
  }
}

}  // namespace hint
