// The model file's primitives: numbers as LEB128, floats as four little-endian bytes, texts by length.
#pragma once

#include <llvm/Support/Endian.h>
#include <llvm/Support/LEB128.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <string_view>

#include "runtime/base/diagnostic.h"
#include "runtime/base/unicode.h"

namespace hint {

class ByteWriter {
 public:
  void number(uint64_t value) {
    for (; value >= 128; value >>= 7U) bytes_.push_back(static_cast<char>(value | 128U));
    bytes_.push_back(static_cast<char>(value));
  }
  void real(float value) {
    std::array<char, 4> buffer{};
    llvm::support::endian::write32le(buffer.data(), std::bit_cast<uint32_t>(value));
    bytes_.append(buffer.data(), buffer.size());
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_ += value;
  }
  std::string& bytes() { return bytes_; }

 private:
  std::string bytes_;
};

/// Fails rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  static void require(bool condition) {
    if (!condition) refuse();
  }

  /// A number below `limit`.
  uint64_t number(uint64_t limit) {
    const uint32_t bytes = rest_.size() >= 4 ? llvm::support::endian::read32le(rest_.data()) : UINT32_MAX;
    const uint32_t stops = ~bytes & 0x80808080U;
    if (stops == 0) return long_number(limit);
    // Nearly all numbers end within four bytes, but where is hard to predict, so this has no loop.
    const uint32_t own = bytes & (stops ^ (stops - 1));
    const uint32_t value =
        (own & 0x7FU) | (own >> 1U & 0x3F80U) | (own >> 2U & 0x1FC000U) | (own >> 3U & 0xFE00000U);
    require(value < limit);
    rest_.remove_prefix(std::countr_zero(stops) / 8 + 1);
    return value;
  }
  /// The same where it is nearly always below 128.
  uint64_t small_number(uint64_t limit) {
    if (rest_.empty() || static_cast<uint8_t>(rest_[0]) >= std::min<uint64_t>(limit, 128))
      return number(limit);
    return static_cast<uint8_t>(take(1)[0]);
  }
  /// Of things that each take at least a byte.
  size_t count() { return number(rest_.size()); }
  float real() {
    const auto value = std::bit_cast<float>(llvm::support::endian::read32le(take(4).data()));
    require(std::abs(value) < 1e20F);
    return value;
  }
  std::string_view text() { return take(count()); }
  std::string_view utf8() {
    const std::string_view value = text();
    require(valid_utf8_prefix(value) == value.size());
    return value;
  }
  size_t size() const { return rest_.size(); }
  bool at_end() const { return rest_.empty(); }

 private:
  [[noreturn, gnu::noinline]] static void refuse() { fail("bad-model", {}, "its parts do not fit together"); }
  uint64_t long_number(uint64_t limit) {
    const auto* begin = reinterpret_cast<const uint8_t*>(rest_.data());
    unsigned size = 0;
    const char* error = nullptr;
    // Past ten bytes the decoder would shift by more than a word.
    const uint64_t value =
        llvm::decodeULEB128(begin, &size, begin + std::min<size_t>(rest_.size(), 10), &error);
    require(error == nullptr && value < limit);
    rest_.remove_prefix(size);
    return value;
  }
  std::string_view take(size_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace hint
