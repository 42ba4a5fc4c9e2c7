// The one layout of a spec. It sets spaces, indentation and blank lines. Line breaks carry meaning, so they
// stay where the author put them.
#pragma once

#include "runtime/base/diagnostic.h"

#include <string_view>
#include <vector>

namespace hint {

struct Formatted {
  /// If there are any, the text is as it was given.
  std::vector<Diagnostic> errors;
  std::string text;
};

/// Keeps a byte order mark, and ends every line as the first one ends. `name` is for messages.
Formatted format_spec(const std::string& name, std::string_view text);

}  // namespace hint
