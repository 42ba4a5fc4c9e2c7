// The texts of a spec and its imports, and the diagnostics about them.
#pragma once

#include <llvm/Support/SourceMgr.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/diagnostic.h"

namespace hint {

/// Bytes of one source file.
struct Range {
  uint32_t file = 0, begin = 0, end = 0;
};

class Sources {
 public:
  uint32_t add(const std::string& name, std::string_view text);

  std::string name(uint32_t file) const;
  std::string_view text(uint32_t file) const;
  std::string_view text(const Range& range) const {
    return text(range.file).substr(range.begin, range.end - range.begin);
  }
  /// The text on one line, for messages and names.
  std::string brief(const Range& range) const;
  Place place(const Range& range) const;

  /// Keeps one of each: a mistake in a schema or a grid is met many times.
  void report(Diagnostic diagnostic);
  /// By file and position.
  std::vector<Diagnostic> diagnostics() const;
  bool has_errors() const;

 private:
  llvm::SourceMgr manager_;
  std::vector<Diagnostic> diagnostics_;
};

}  // namespace hint
