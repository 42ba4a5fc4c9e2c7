// The one way in for text: the lines of a file, decompressed and decoded to UTF-8, without byte order marks
// or line ends of any style.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/base/diagnostic.h"

namespace hint {

class LineReader {
 public:
  static constexpr size_t max_line_bytes = size_t{256} << 20U;
  /// This many bytes from the start of a line may be read, however short it is.
  static constexpr size_t readable_bytes = 32;

  /// "-" is standard input. A byte order mark overrides `encoding`, and an empty `encoding` means UTF-8.
  explicit LineReader(const std::string& path, const std::string& encoding = "");
  LineReader(LineReader&&) noexcept;
  ~LineReader();

  /// Valid until the next call that is made without `has_more_at_hand`.
  std::optional<std::string_view> next();
  bool has_more_at_hand() const { return at_ != complete_; }

  /// Whether the next line has yet to arrive, and may never while a partner on a pipe awaits an answer.
  bool would_wait() const;

  /// Of the line last returned.
  size_t line() const { return line_; }
  Place place() const { return {name_, line_}; }
  const std::string& name() const { return name_; }

 private:
  class Bytes;
  class Decoder;
  bool refill();
  void check_text();

  std::string name_;
  std::string encoding_;
  std::unique_ptr<Bytes> bytes_;
  std::unique_ptr<Decoder> decoder_;
  /// Whole, checked lines run from `at_` to `complete_`; the start of the next one follows.
  std::string text_;
  size_t at_ = 0, complete_ = 0;
  size_t line_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

/// How a path appears in messages.
std::string display_name(const std::string& path);

}  // namespace hint
