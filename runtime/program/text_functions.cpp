#include "runtime/program/text_functions.h"

#include <algorithm>
#include <array>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"

namespace hint {
namespace {

using Values = std::vector<std::string>;

void ngrams(std::string_view text, size_t length, Values& values) {
  for (size_t left = count_characters(text); left >= length; --left) {
    values.emplace_back(first_characters(text, length));
    text.remove_prefix(first_characters(text, 1).size());
  }
}

void zero_digits(std::string_view text, size_t /*length*/, Values& values) {
  std::ranges::replace_if(
      values.emplace_back(text), [](char c) { return c >= '0' && c <= '9'; }, '0');
}

constexpr std::array functions{
    TextFunction{"lower", false, false,
                 [](std::string_view s, size_t, Values& out) { out.push_back(lower(s)); }},
    TextFunction{"shape", false, false,
                 [](std::string_view s, size_t, Values& out) { out.push_back(shape(s)); }},
    TextFunction{"prefix", true, false,
                 [](std::string_view s, size_t n, Values& out) { out.emplace_back(first_characters(s, n)); }},
    TextFunction{"suffix", true, false,
                 [](std::string_view s, size_t n, Values& out) { out.emplace_back(last_characters(s, n)); }},
    TextFunction{"zero_digits", false, false, zero_digits},
    TextFunction{"ngrams", true, true, ngrams},
};

}  // namespace

std::span<const TextFunction> text_functions() { return functions; }

const TextFunction* find_text_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &TextFunction::name);
  return found != functions.end() ? found : nullptr;
}

const TextFunction& function_of(const TextCall& call) {
  const TextFunction* function = find_text_function(call.function);
  if (function == nullptr || (function->takes_length && call.argument < 1)) {
    fail("unknown-function", {}, "this version of hint cannot compute {}(); upgrade it", call.function);
  }
  return *function;
}

bool has_many_values(const Attribute& attribute) {
  return std::ranges::any_of(attribute.calls, [](const TextCall& call) {
    return !call.table.empty() || function_of(call).many_values;
  });
}

}  // namespace hint
