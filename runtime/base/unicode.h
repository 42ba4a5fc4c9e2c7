// Operations on valid UTF-8, by code point and independent of the locale.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace hint {

bool is_ascii(std::string_view text);

/// The length of the longest prefix that is well-formed UTF-8.
size_t valid_utf8_prefix(std::string_view text);

std::string nfc(std::string_view text);
std::string lower(std::string_view text);

/// Capitals become X, other cased letters x, caseless letters a and digits d; a run is written once.
std::string shape(std::string_view text);

size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, size_t count);
std::string_view last_characters(std::string_view text, size_t count);

/// The pieces between runs of ASCII spaces and tabs.
std::vector<std::string_view> split_words(std::string_view text);

}  // namespace hint
