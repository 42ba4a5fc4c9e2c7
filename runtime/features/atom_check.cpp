#include "runtime/features/atom_check.h"

#include <re2/re2.h>

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/base/match.h"
#include "runtime/data/spans.h"
#include "runtime/features/attribute_values.h"

namespace hint {

AtomCheck atom_check(const Atom& atom, const Lexicons& lexicons) {
  AtomCheck passes = match(
      atom.test,
      [](const OneOf& test) -> AtomCheck {
        return [&test](std::string_view value) {
          return std::binary_search(test.values.begin(), test.values.end(), value);
        };
      },
      [](const Matches& test) -> AtomCheck {
        return [pattern = std::make_shared<RE2>(test.pattern, RE2::Quiet)](std::string_view value) {
          return RE2::FullMatch({value.data(), value.size()}, *pattern);
        };
      },
      [&](const Listed& test) -> AtomCheck {
        return [&lexicon = find_lexicon(lexicons, test.lexicon)](std::string_view value) {
          return lexicon.find(value).has_value();
        };
      },
      [&](const HasLabel& test) -> AtomCheck {
        return [&test, kind = atom.attribute.source.kind](std::string_view value) {
          return has_label(test, kind, value);
        };
      },
      [](const Allowed& test) -> AtomCheck { fail("bad-atom", {}, "the table {} needs a key", test.table); });
  if (atom.attribute.calls.empty()) return passes;
  return [values_of = AttributeValues(atom.attribute, lexicons),
          passes = std::move(passes)](std::string_view text) mutable {
    return std::ranges::any_of(values_of(text), std::ref(passes));
  };
}

bool table_allows(std::span<const std::string> labels, Source::Kind kind, std::string_view value) {
  if (labels.empty() || contains(labels, value)) return true;
  return kind == Source::Kind::spans && value != "O" && contains(labels, parse_span_tag(value).type);
}

}  // namespace hint
