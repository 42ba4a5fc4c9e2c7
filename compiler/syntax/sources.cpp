#include "compiler/syntax/sources.h"

#include <algorithm>
#include <tuple>

#include "runtime/base/unicode.h"

namespace hint {

uint32_t Sources::add(const std::string& name, std::string_view text) {
  return manager_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text, name), {});
}

std::string Sources::name(uint32_t file) const {
  return manager_.getMemoryBuffer(file)->getBufferIdentifier().str();
}

std::string_view Sources::text(uint32_t file) const { return manager_.getMemoryBuffer(file)->getBuffer(); }

std::string Sources::brief(const Range& range) const {
  std::string result;
  for (const char c : text(range)) {
    const bool space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (!space || !result.ends_with(' ')) result += space ? ' ' : c;
  }
  return result;
}

Place Sources::place(const Range& range) const {
  const std::string_view all = text(range.file);
  const auto [line, byte_column] =
      manager_.getLineAndColumn(llvm::SMLoc::getFromPointer(all.data() + range.begin), range.file);
  const size_t before = byte_column - 1;
  std::string_view row = all.substr(range.begin - before);
  row = row.substr(0, row.find_first_of("\r\n"));
  return {name(range.file), line, count_characters(row.substr(0, before)) + 1,
          count_characters(row.substr(std::min(before, row.size()), range.end - range.begin)),
          std::string(
              row.substr(0, std::min<size_t>(valid_utf8_prefix(row), row.size() > 2000 ? 0 : row.size())))};
}

void Sources::report(Diagnostic diagnostic) {
  constexpr size_t most = 200;
  const auto key = [](const Diagnostic& d) {
    return std::tie(d.place.file, d.place.line, d.place.column, d.message);
  };
  if (diagnostics_.size() >= most && (diagnostic.severity == Severity::warning || has_errors())) return;
  if (std::ranges::none_of(diagnostics_,
                           [&](const Diagnostic& old) { return key(old) == key(diagnostic); })) {
    diagnostics_.push_back(std::move(diagnostic));
  }
}

std::vector<Diagnostic> Sources::diagnostics() const {
  std::vector<Diagnostic> sorted = diagnostics_;
  std::ranges::stable_sort(
      sorted, {}, [](const Diagnostic& d) { return std::tie(d.place.file, d.place.line, d.place.column); });
  return sorted;
}

bool Sources::has_errors() const {
  return std::ranges::find(diagnostics_, Severity::error, &Diagnostic::severity) != diagnostics_.end();
}

}  // namespace hint
