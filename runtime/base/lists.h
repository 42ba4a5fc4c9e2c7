// Vectors used as lists and small sets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <vector>

namespace hint {

using Texts = std::vector<std::string>;

template <class Range, class T>
bool contains(const Range& items, const T& item) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

/// The position of `item`, which is appended if it is new.
template <class T, class U>
size_t add_unique(std::vector<T>& items, const U& item) {
  const auto at = static_cast<size_t>(std::find(items.begin(), items.end(), item) - items.begin());
  if (at == items.size()) items.emplace_back(item);
  return at;
}

template <class T>
void sort_unique(std::vector<T>& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class T, class Range>
void append(std::vector<T>& items, const Range& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

template <class Range, class Function>
auto mapped(const Range& items, Function function) {
  std::vector<std::decay_t<decltype(function(*std::begin(items)))>> result;
  result.reserve(std::size(items));
  for (const auto& item : items) result.push_back(function(item));
  return result;
}

}  // namespace hint
