#include "runtime/features/attribute_values.h"

#include "runtime/base/lists.h"

namespace hint {

AttributeValues::AttributeValues(const Attribute& attribute, const Lexicons& lexicons) {
  for (const TextCall& call : attribute.calls) {
    if (call.function == label_lookup) {
      calls_.push_back({.table = &find_lexicon(lexicons, call.table)});
    } else if (call.function != vector_lookup) {
      calls_.push_back({&function_of(call), static_cast<size_t>(call.argument)});
    }
  }
}

void AttributeValues::apply(const Call& call, std::string_view text) {
  if (call.function != nullptr) {
    call.function->apply(text, call.argument, values_);
  } else if (const auto entry = call.table->find(text)) {
    append(values_, call.table->labels(*entry));
  }
}

const std::vector<std::string>& AttributeValues::operator()(std::string_view text) {
  values_.clear();
  if (calls_.empty()) values_.emplace_back(text);
  for (const Call& call : calls_) {
    if (&call == calls_.data()) {
      apply(call, text);
    } else {
      before_.swap(values_);
      values_.clear();
      for (const std::string& value : before_) apply(call, value);
    }
    if (values_.size() > 1) sort_unique(values_);
  }
  return values_;
}

}  // namespace hint
