#include "runtime/base/unicode.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>
#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstring>

#include "runtime/base/diagnostic.h"

namespace hint {
namespace {

bool starts_character(char byte) { return !U8_IS_TRAIL(byte); }

/// Runs an ICU conversion from UTF-8 to UTF-8.
template <class Conversion>
std::string convert(std::string_view text, Conversion conversion) {
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  UErrorCode status = U_ZERO_ERROR;
  conversion(icu::StringPiece(text.data(), static_cast<int32_t>(text.size())), sink, status);
  if (U_FAILURE(status)) fail("unicode", {}, "cannot process text: {}", u_errorName(status));
  return result;
}

std::string_view shape_of(UChar32 character, std::string_view written) {
  const uint32_t category = U_GET_GC_MASK(character);
  if ((category & (U_GC_LU_MASK | U_GC_LT_MASK)) != 0) return "X";
  if ((category & U_GC_LL_MASK) != 0) return "x";
  if ((category & U_GC_L_MASK) != 0) return "a";
  if ((category & U_GC_N_MASK) != 0) return "d";
  return (category & U_GC_M_MASK) != 0 ? "" : written;
}

}  // namespace

bool is_ascii(std::string_view text) {
  uint64_t seen = 0;
  size_t i = 0;
  for (uint64_t word = 0; i + sizeof word <= text.size(); i += sizeof word) {
    std::memcpy(&word, text.data() + i, sizeof word);
    seen |= word;
  }
  for (; i < text.size(); ++i) seen |= static_cast<unsigned char>(text[i]);
  return (seen & 0x8080808080808080U) == 0;
}

size_t valid_utf8_prefix(std::string_view text) {
  if (is_ascii(text)) return text.size();
  // Most texts that are not ASCII still mostly are, and a run of that is much quicker to check.
  constexpr size_t run = 32;
  const auto* begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = std::min(at + run, text.size()); end < text.size() && !starts_character(text[end]);) ++end;
    const llvm::UTF8* stop = begin + at;
    if (!is_ascii(text.substr(at, end - at)) && llvm::isLegalUTF8String(&stop, begin + end) == 0)
      return stop - begin;
  }
  return text.size();
}

std::string nfc(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  return convert(text, [](icu::StringPiece piece, icu::ByteSink& sink, UErrorCode& status) {
    const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
    if (normalizer != nullptr) normalizer->normalizeUTF8(0, piece, sink, nullptr, status);
  });
}

std::string lower(std::string_view text) {
  if (is_ascii(text)) return llvm::StringRef(text).lower();
  return nfc(convert(text, [](icu::StringPiece piece, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower("", 0, piece, sink, nullptr, status);
  }));
}

std::string shape(std::string_view text) {
  std::string result;
  std::string_view previous;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  for (size_t at = 0; at < text.size();) {
    const size_t begin = at;
    UChar32 character = 0;
    U8_NEXT_UNSAFE(bytes, at, character);
    const std::string_view current = shape_of(character, text.substr(begin, at - begin));
    if (current.empty() || current == previous) continue;
    result += current;
    previous = current;
  }
  return result;
}

size_t count_characters(std::string_view text) { return std::ranges::count_if(text, starts_character); }

std::string_view first_characters(std::string_view text, size_t count) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (starts_character(text[at]) && count-- == 0) return text.substr(0, at);
  }
  return text;
}

std::string_view last_characters(std::string_view text, size_t count) {
  size_t at = text.size();
  while (at > 0 && count > 0) count -= starts_character(text[--at]) ? 1 : 0;
  return text.substr(at);
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t begin = at;
    while (at < text.size() && text[at] != ' ' && text[at] != '\t') ++at;
    if (at > begin) words.push_back(text.substr(begin, at - begin));
  }
  return words;
}

}  // namespace hint
