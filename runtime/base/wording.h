// Pieces of messages: lists, plurals, quoted text and spelling suggestions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hint {

std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "a, b and c", cut short when there are many.
std::string listing(const std::vector<std::string>& items, std::string_view conjunction = "and");

/// "1 column", "2 columns".
std::string counted(size_t count, std::string_view noun);

/// `text` as a string of the spec language.
std::string quote(std::string_view text);

/// `text` quoted, and cut short if it is long.
std::string excerpt(std::string_view text);

/// `text` bare if it is an identifier, else quoted.
std::string as_name(std::string_view text);

/// "; did you mean X?" for the nearest candidate, or nothing when none is near.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace hint
