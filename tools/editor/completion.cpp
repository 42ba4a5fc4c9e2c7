// Completion. The line that is being typed seldom parses, so what comes before the cursor is read as tokens.
#include <llvm/ADT/StringRef.h>

#include "compiler/sema/builtins.h"
#include "compiler/syntax/layout.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "tools/editor/queries.h"

namespace hint::lsp {
namespace {

using Words = std::span<const std::string_view>;

/// The protocol's CompletionItemKind.
enum Kind { function = 3, field = 5, variable = 6, module = 9, keyword = 14, file = 17, label = 20 };

/// The position of the innermost bracket that is still open after the words.
std::optional<size_t> open_bracket(Words words) {
  for (size_t at = words.size(), closed = 0; at-- > 0;) {
    if (words[at] == ")" || words[at] == "]" || words[at] == "}") ++closed;
    if ((words[at] == "(" || words[at] == "[" || words[at] == "{") && closed-- == 0) return at;
  }
  return std::nullopt;
}

/// A stand-in for the missing name mends most lines. Otherwise the line is blanked, so that the declaration
/// around it still gives its names. Nothing before the cursor moves.
std::unique_ptr<Outline> mended_outline(const Question& question) {
  std::string text = question.text;
  auto outline = std::make_unique<Outline>(question, std::string(text).insert(question.offset, "x"));
  const auto is_inside = [&](const ast::Declaration& d) {
    return d.keyword != "broken" && d.range.begin <= question.offset && question.offset <= d.range.end;
  };
  if (std::ranges::any_of(outline->modules.all()[0].file.declarations, is_inside)) return outline;
  const size_t begin = llvm::StringRef(text).rfind('\n', question.offset) + 1;
  const size_t size = std::min(text.find('\n', begin), text.size()) - begin;
  return std::make_unique<Outline>(question, text.replace(begin, size, size, ' '));
}

class Completer {
 public:
  explicit Completer(const Question& question) : question_(question), outline_(mended_outline(question)) {}

  Json run() && {
    Sources sources;
    std::vector<std::string_view> words;
    size_t begin = question_.offset;
    for (const Lexeme& lexeme : lex(sources, sources.add("", question_.text.substr(0, question_.offset)))) {
      const std::string_view word = sources.text(lexeme.range);
      const bool touches = lexeme.range.end == question_.offset;
      if (touches && word[0] == '#') return Json::array();
      // A string that closed would be one token, so the cursor is inside this one.
      if (word == "\"" && question_.text.find('\n', lexeme.range.begin) >= question_.offset) {
        if (!words.empty() && words.back() == "import") add_imports();
        return finish(lexeme.range.end);
      }
      if (touches && is_name_byte(word[0])) {
        begin = lexeme.range.begin;
      } else if (word[0] != '#' && word != "\n") {
        words.push_back(word);
      }
    }
    add_after(words);
    return finish(begin);
  }

 private:
  void add_after(Words words) {
    const std::optional<size_t> open = open_bracket(words);
    const Words outside = words.first(open.value_or(0));
    if (!words.empty() && words.back() == ".") return add_members(words.first(words.size() - 1));
    if (!outside.empty() && outside.back() == ".") return add_members(outside.first(outside.size() - 1));
    if (!outside.empty() && words[*open] == "(" && (words.back() == "(" || words.back() == ","))
      add_parameters(outside);
    const std::vector<Symbol> visible = outline_->symbols.visible(outline_->cursor);
    for (const Symbol& symbol : visible) add(symbol, symbol.name.text);
    add_labels(visible);
    for (const std::string& name : builtin_names()) add(name, function, *builtin_signature(name));
    for (const char* name : {"word", "bias", "first", "last", "true", "false", "none"}) add(name, keyword);
    for (const std::string& word : keywords()) add(word, keyword);
  }

  /// What the words end with, as in `a`, `a.b` or `a.b(…)`.
  std::optional<Symbol> meaning(Words words, bool called, size_t depth = 0) const {
    if (words.empty() || depth > 20) return std::nullopt;
    const Words front = words.first(words.size() - 1);
    if (words.back() == ")") return meaning(front.first(open_bracket(front).value_or(0)), true, depth + 1);
    const std::string name(words.back());
    if (front.empty() || front.back() != ".")
      return find_symbol(outline_->symbols.visible(outline_->cursor), name, called);
    const std::optional<Symbol> owner = meaning(front.first(front.size() - 1), false, depth + 1);
    return owner ? find_symbol(outline_->symbols.members(*owner), name, called) : std::nullopt;
  }

  void add_members(Words owner) {
    const std::optional<Symbol> symbol = meaning(owner, false);
    if (!symbol) return;
    for (const Symbol& member : outline_->symbols.members(*symbol))
      add(member, member.kind == Symbol::Kind::label ? as_name(member.name.text) : member.name.text);
  }

  void add_parameters(Words callee) {
    const std::optional<Symbol> declared = meaning(callee, true);
    const Builtin* builtin = find_builtin(callee.back());
    if (!declared && builtin == nullptr) return;
    const auto name_of = [](const Symbol& parameter) { return parameter.name.text; };
    for (const std::string& name : declared ? mapped(parameters_of(*declared), name_of) : builtin->parameters)
      add(name + ":", field);
  }

  /// A label goes bare where the language allows that, and else after its task.
  void add_labels(const std::vector<Symbol>& visible) {
    std::map<std::string, size_t> uses{{"word", 1}, {"bias", 1}, {"first", 1}, {"last", 1}, {"none", 1}};
    std::vector<std::pair<std::string, Symbol>> labels;
    for (const std::string& word : keywords()) ++uses[word];
    for (const Symbol& symbol : visible) {
      ++uses[symbol.name.text];
      for (const Symbol& member :
           symbol.is("task") ? outline_->symbols.members(symbol) : std::vector<Symbol>()) {
        ++uses[member.name.text];
        labels.emplace_back(symbol.name.text, member);
      }
    }
    for (const auto& [task, member] : labels) {
      const std::string& name = member.name.text;
      add(member, uses[name] == 1 && as_name(name) == name ? name : task + "." + as_name(name));
    }
  }

  void add_imports() {
    for (const auto& [path, text] : standard_library()) add(path, file);
    for (const auto& [name, pin] : find_manifest(folder_of(question_.path)).libraries) add(name, module);
  }

  void add(const Symbol& symbol, const std::string& text) {
    const ast::Declaration& declaration = *symbol.declaration;
    if (symbol.kind == Symbol::Kind::variable) {
      add(text, variable);
    } else if (symbol.kind == Symbol::Kind::label) {
      add(text, label, "label of " + declaration.name.text)["filterText"] = symbol.name.text;
    } else {
      const Kind kind = symbol.is_function() ? function : symbol.is("import") ? module : variable;
      Json& item = add(text, kind, symbol.is("broken") ? declaration.modifier : declaration.keyword);
      if (!declaration.doc.empty()) item.emplace("documentation", declaration.doc);
    }
  }

  /// An inner name hides an outer one.
  Json& add(const std::string& text, Kind kind, const std::string& detail = "") {
    return items_.try_emplace({text, kind}, Json{{"label", text}, {"kind", kind}, {"detail", detail}})
        .first->second;
  }

  Json finish(size_t begin) {
    const Json range = range_of(question_.text, begin, question_.offset);
    Json list = Json::array();
    for (auto& [key, item] : items_) {
      item["textEdit"] = {{"range", range}, {"newText", key.first}};
      list.push_back(std::move(item));
    }
    return list;
  }

  const Question& question_;
  std::unique_ptr<Outline> outline_;
  std::map<std::pair<std::string, Kind>, Json> items_;
};

}  // namespace

Json completion(const Question& question) { return Completer(question).run(); }

}  // namespace hint::lsp
