#include "runtime/base/wording.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "runtime/base/unicode.h"

namespace hint {

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string listing(const std::vector<std::string>& items, std::string_view conjunction) {
  constexpr size_t most = 14;
  if (items.size() <= 1) return join(items, "");
  if (items.size() > most) {
    return fmt::format("{} {} {} more", join({items.begin(), items.begin() + most - 2}, ", "), conjunction,
                       items.size() - most + 2);
  }
  return fmt::format("{} {} {}", join({items.begin(), items.end() - 1}, ", "), conjunction, items.back());
}

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string quote(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    if (static_cast<unsigned char>(c) < ' ') {
      result += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      result += c;
    }
  }
  return result + '"';
}

std::string excerpt(std::string_view text) {
  const std::string_view start = first_characters(text, 60);
  return quote(start) + (start.size() < text.size() ? "..." : "");
}

std::string as_name(std::string_view text) {
  const bool plain = !text.empty() && !llvm::isDigit(text[0]) &&
                     std::ranges::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  return plain ? std::string(text) : quote(text);
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  if (word.size() > 100) return "";
  const std::string folded = lower(word);
  const std::string* nearest = nullptr;
  // Two letters in the wrong order count for less than an edit; a change of length or case breaks ties.
  size_t least = 8 * std::max<size_t>(1, word.size() / 3) + 4;
  for (const std::string& candidate : candidates) {
    const std::string other = lower(candidate);
    const size_t edits = llvm::StringRef(folded).edit_distance(other, true, 40);
    const bool swapped = edits == 2 && std::ranges::is_permutation(folded, other);
    const size_t distance = (swapped ? 4 : 8 * edits) + (other.size() != folded.size() ? 2 : 0) +
                            ((other == candidate) != (folded == word) ? 1 : 0);
    if (distance >= least || candidate == word || (edits >= word.size() && !swapped)) continue;
    least = distance;
    nearest = &candidate;
  }
  return nearest != nullptr ? fmt::format("; did you mean {}?", as_name(*nearest)) : "";
}

}  // namespace hint
