#include "tools/manual/markdown.h"

#include <fmt/core.h>
#include <re2/re2.h>

namespace hint {

std::vector<std::string> split_at_code(std::string_view comment) {
  static const RE2 code("((?s).*?)\\B`([^`\n]+)`\\B");
  std::vector<std::string> pieces;
  re2::StringPiece rest(comment.data(), comment.size());
  for (std::string before, inside; RE2::Consume(&rest, code, &before, &inside);)
    pieces.insert(pieces.end(), {before, inside});
  pieces.emplace_back(rest.data(), rest.size());
  return pieces;
}

std::string markdown_prose(std::string_view comment) {
  static const RE2 mark(R"([\\`*_\[\]<>|&~$!#@=/])");
  std::string text;
  const std::vector<std::string> pieces = split_at_code(comment);
  for (size_t at = 0; at < pieces.size(); ++at) {
    std::string piece = pieces[at];
    if (at % 2 == 0) RE2::GlobalReplace(&piece, mark, R"(\\\0)");
    // Two spans that touched would make a double backtick, which pairs differently.
    text += at % 2 == 0 ? piece : (text.ends_with('`') ? " `" : "`") + piece + "`";
  }
  return text;
}

std::string markdown_code(std::string_view code, std::string_view language) {
  std::string fence = "```";
  while (code.find(fence) != std::string_view::npos) fence += fence;
  return fmt::format("{0}{1}\n{2}\n{0}", fence, language, code);
}

}  // namespace hint
