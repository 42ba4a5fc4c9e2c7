// Case analysis of a std::variant, one lambda per alternative.
#pragma once

#include <utility>
#include <variant>

namespace hint {

template <class... Cases>
struct Overloads : Cases... {
  using Cases::operator()...;
};

template <class Variant, class... Cases>
decltype(auto) match(Variant&& value, Cases... cases) {
  return std::visit(Overloads<Cases...>{std::move(cases)...}, std::forward<Variant>(value));
}

}  // namespace hint
