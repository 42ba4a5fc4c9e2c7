#include "tools/editor/queries.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "compiler/sema/builtins.h"
#include "runtime/base/files.h"
#include "runtime/base/wording.h"
#include "tools/manual/manual.h"
#include "tools/manual/markdown.h"

namespace hint::lsp {
namespace {

std::string first_lines(const std::string& text) {
  constexpr int most = 12;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(text).split(lines, '\n', most);
  if (lines.size() > most) lines.back() = "  …";
  return llvm::join(lines, "\n");
}

std::string describe(const Symbol& symbol, const Sources& sources) {
  const ast::Declaration& declaration = *symbol.declaration;
  const std::string text = markdown_code(first_lines(declaration_text(declaration, sources)), "hint") +
                           (declaration.doc.empty() ? "" : "\n\n" + markdown_prose(declaration.doc));
  if (symbol.kind == Symbol::Kind::declaration) return text;
  return fmt::format("{} is {}\n\n{}", markdown_prose(as_name(symbol.name.text)),
                     symbol.kind == Symbol::Kind::label ? "a label of" : "bound in", text);
}

/// The standard library lies in the binary, and every editor can open a file, so it gets a copy in the user's
/// cache. The folder is named by the text, which keeps versions apart.
std::string copy_of_standard(const std::string& path, std::string_view text) {
  llvm::SmallString<128> copy;
  if (!llvm::sys::path::cache_directory(copy))
    fail("cannot-write", {}, "there is no folder for a copy of {}; set XDG_CACHE_HOME", path);
  llvm::sys::path::append(copy, "hint", digest(text).substr(0, 16), path);
  std::string file(copy);
  if (!llvm::sys::fs::exists(file) || map_file(file)->getBuffer() != llvm::StringRef(text)) {
    write_atomically(file, text);
    llvm::sys::fs::setPermissions(file, llvm::sys::fs::all_read);
  }
  return file;
}

}  // namespace

bool is_name_byte(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

std::optional<std::string> builtin_signature(const std::string& name) {
  const Builtin* builtin = find_builtin(name);
  if (builtin == nullptr) return std::nullopt;
  return fmt::format("{}({})", name, join(builtin->parameters, ", "));
}

Json hover(const Question& question) {
  const auto markdown = [](const std::string& text) {
    return Json{{"contents", {{"kind", "markdown"}, {"value", text}}}};
  };
  const Outline outline(question, question.text);
  if (const auto symbol = outline.symbols.at(outline.cursor); symbol && !symbol->is("broken"))
    return markdown(describe(*symbol, outline.sources));
  size_t begin = question.offset;
  while (begin > 0 && is_name_byte(question.text[begin - 1])) --begin;
  const llvm::StringRef word = llvm::StringRef(question.text).substr(begin).take_while(is_name_byte);
  const auto signature =
      question.text[begin + word.size()] == '(' ? builtin_signature(word.str()) : std::nullopt;
  return signature ? markdown(markdown_code(*signature, "hint")) : Json();
}

Json definition(const Question& question) {
  Outline outline(question, question.text);
  const std::optional<Symbol> symbol = outline.symbols.at(outline.cursor);
  if (!symbol) return nullptr;
  Range target = symbol->name.range;
  if (const Module* imported =
          symbol->is("import") ? outline.symbols.imported(*symbol->declaration) : nullptr) {
    for (target = {1}; &outline.modules.all()[target.file - 1] != imported;) ++target.file;
  }
  const std::string path = outline.sources.name(target.file);
  const std::string_view text = outline.sources.text(target.file);
  const auto plain_offset = [&](size_t offset) {
    return with_plain_line_ends(text.substr(0, offset)).size();
  };
  return {
      {"uri", uri_of(identity_of(path.starts_with("std/") ? copy_of_standard(path, text) : path))},
      {"range", range_of(with_plain_line_ends(text), plain_offset(target.begin), plain_offset(target.end))}};
}

}  // namespace hint::lsp
