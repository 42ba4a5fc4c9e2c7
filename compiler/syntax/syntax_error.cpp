#include "compiler/syntax/syntax_error.h"

#include <HintParser.h>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

using G = hint_grammar::HintParser;

const std::map<std::string, std::string, std::less<>> declaration_forms{
    {"import", "import \"path\""},
    {"param", "param name = value"},
    {"let", "let name = value"},
    {"data", "data name = conll(\"path\", columns: [...])"},
    {"lexicon", "lexicon name = { \"entry\", ... }"},
    {"alphabet", "alphabet Name { A, B, \"C$\" }"},
    {"task", "task name: tags Alphabet, or task name: spans Alphabet"},
    {"input", "input name"},
    {"features", "features name { template, ... }"},
    {"constraint", "constraint name: formula"},
    {"constraints", "constraints name = library.rules(...)"},
    {"experiment", "experiment name { system name = ..., evaluate on data }"},
    {"accept", "accept constraint { column: \"values\" }"},
    {"reject", "reject constraint { column: \"values\" }"},
};

const std::vector<std::string> operator_words{"and",     "or",     "implies", "iff",    "unless", "in",
                                              "matches", "within", "aligns",  "avoids", "covers", "before"};

std::string stray_message(std::string_view text) {
  if (text == "\"") return "this string has no closing quote on its line";
  if (text == "/") return "this pattern has no closing / on its line; comments start with #";
  if (text == "'" || text == "“" || text == "”" || text == "‘" || text == "’")
    return "strings take straight double quotes, as in \"text\"";
  if (text == "!") return "write `not` for negation, and != for \"differs from\"";
  return fmt::format("the character {} has no meaning here; quote a label that holds it", quote(text));
}

const Lexeme* unclosed_bracket(std::span<const Lexeme> lexemes) {
  std::vector<const Lexeme*> open;
  for (const Lexeme& lexeme : lexemes) {
    if (is_opening_bracket(lexeme.type)) open.push_back(&lexeme);
    if (is_closing_bracket(lexeme.type) && !open.empty()) open.pop_back();
  }
  return open.empty() ? nullptr : open.back();
}

std::string advice(std::string_view before, std::string_view found, std::string_view keyword,
                   bool starts_item) {
  if (found == "=" && keyword == "constraint")
    return "; a constraint's name is followed by a colon, and values compare with ==";
  if (found == "|" || (found == "&" && before == "&")) return "; formulas are joined by `and` and `or`";
  if (starts_item && (found == "&" || found == "+"))
    return "; to go on over a line, end the line before with the operator";
  if (starts_item && keyword == "experiment") {
    const std::string near = did_you_mean(found, {"system", "evaluate", "compare", "vary", "repeat", "let"});
    return near.empty()
               ? "; an experiment holds `system`, `evaluate on`, `compare`, `vary`, `repeat` and `let` lines"
               : near;
  }
  if (keyword == "task" && before == ":") {
    if (std::string near = did_you_mean(found, {"tags", "spans", "structure"}); !near.empty()) return near;
  }
  if (std::string near = did_you_mean(found, operator_words); found.size() > 2 && !near.empty()) return near;
  return "";
}

std::vector<std::string> opening_words() {
  return mapped(declaration_forms, [](const auto& entry) { return entry.first; });
}

}  // namespace

bool is_misspelt_keyword(std::string_view word) { return !did_you_mean(word, opening_words()).empty(); }

Diagnostic describe_syntax_error(std::span<const Lexeme> lexemes, size_t at,
                                 const std::function<bool(size_t)>& expected, const Sources& sources) {
  const auto error = [&](const Range& range, std::string message) {
    return Diagnostic{Severity::error, "syntax", sources.place(range), std::move(message)};
  };
  const auto text = [&](size_t i) { return sources.text(lexemes[i].range); };
  const auto known = declaration_forms.find(text(0));
  if (at < lexemes.size() && lexemes[at].type == G::STRAY)
    return error(lexemes[at].range, stray_message(text(at)));
  if (known == declaration_forms.end() || at == 0) {
    const std::string near = did_you_mean(text(0), opening_words());
    return error(lexemes[0].range,
                 fmt::format("a declaration cannot start with `{}`{}", text(0),
                             near.empty() ? "; it starts with " + listing(opening_words(), "or") : near));
  }
  const std::string form = "; the form is: " + known->second;
  const Lexeme* open = unclosed_bracket(lexemes.first(at));
  const bool ended = at == lexemes.size() || lexemes[at].type == G::BREAK;
  if (at == lexemes.size() && open != nullptr)
    return error(open->range, fmt::format("this `{}` is never closed", sources.text(open->range)));
  if (ended) {
    const size_t last = lexemes[at - 1].type == G::BREAK ? at - 2 : at - 1;
    return error(lexemes[last].range, fmt::format("something is missing after `{}`{}", text(last),
                                                  open == nullptr && last < 3 ? form : ""));
  }
  const bool starts_item = lexemes[at - 1].type == G::BREAK || lexemes[at - 1].type == G::LBRACE;
  std::string help = advice(text(at - 1), text(at), text(0), starts_item);
  if (help.empty() && at > 1 && open != nullptr && expected(G::COMMA)) {
    const std::string_view bracket = sources.text(open->range);
    help = fmt::format("; expected a comma or `{}`", bracket == "(" ? ")" : bracket == "[" ? "]" : "}");
  }
  if (help.empty())
    help = expected(G::NUMBER) ? "; expected a name, a value or a formula"
           : at < 4            ? form
                               : "; is an operator such as `and` missing?";
  if (starts_item)
    return error(lexemes[at].range, fmt::format("an item cannot start with `{}`{}", text(at), help));
  return error(lexemes[at].range, fmt::format("`{}` cannot follow `{}`{}", text(at), text(at - 1), help));
}

}  // namespace hint
