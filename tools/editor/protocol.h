// The Language Server Protocol's ways to frame a message and to name a file and a place in it.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "runtime/base/diagnostic.h"

namespace hint::lsp {

using Json = nlohmann::json;

/// The bodies of the messages that arrive on a descriptor.
class Inbox {
 public:
  explicit Inbox(int descriptor) : descriptor_(descriptor) {}

  /// Nothing at the end of the input.
  std::optional<std::string> next();
  /// Whether nothing more arrives within that time.
  bool stays_empty(int milliseconds) const;

 private:
  bool read_more();

  int descriptor_;
  std::string bytes_;
};

/// With its header.
std::string framed(const Json& message);

/// Nothing unless it is a `file:` URI.
std::optional<std::string> path_of(const std::string& uri);
std::string uri_of(const std::string& path);

/// The text with LF for every line end. No position changes.
std::string with_plain_line_ends(std::string_view text);

/// Positions count lines from 0, and UTF-16 units within them. One beyond its line stands for the line's end.
/// These take texts with plain line ends.
size_t offset_of(std::string_view text, const Json& position);
Json range_of(std::string_view text, size_t begin, size_t end);
Json range_of(std::string_view text, const Place& place);

}  // namespace hint::lsp
