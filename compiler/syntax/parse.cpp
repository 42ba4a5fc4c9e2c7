#include "compiler/syntax/parse.h"

#include <HintParser.h>

#include <algorithm>

#include "compiler/syntax/syntax_error.h"
#include "compiler/syntax/tree_reader.h"
#include "runtime/base/unicode.h"

namespace hint {
namespace {

using G = hint_grammar::HintParser;

/// One attempt to parse laid-out lexemes, which stops at the first error.
class Attempt : public G {
 public:
  explicit Attempt(antlr4::TokenStream* tokens) : G(tokens) {
    removeErrorListeners();
    setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  }

  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t rule) override {
    if (rule == RuleSpec) root = static_cast<SpecContext*>(context);
    G::enterRule(context, state, rule);
  }

  SpecContext* root = nullptr;
};

struct Failure {
  /// Where the broken declaration starts, and where it stops making sense.
  size_t start = 0, at = 0;
  antlr4::misc::IntervalSet expected;
};

class FileParser {
 public:
  FileParser(Sources& sources, uint32_t file, Spacing* spacing)
      : sources_(sources), text_(sources.text(file)), lexemes_(lex(sources, file)), spacing_(spacing) {}

  ast::File run() && {
    constexpr size_t most_errors = 40;
    for (const Lexeme& lexeme : lexemes_) {
      if (lexeme.type == G::COMMENT) file_.comments.push_back(lexeme.range);
    }
    size_t errors = 0;
    for (size_t from = 0; from < text_.size() && errors < most_errors; ++errors) from = parse_from(from);
    add_docs(file_.declarations);
    return std::move(file_);
  }

 private:
  bool starts_line(const Range& range) const {
    return range.begin == 0 || text_[range.begin - 1] == '\n' || text_[range.begin - 1] == '\r';
  }
  bool is_restart(const Lexeme& lexeme) const {
    return opens_declaration(lexeme.type) && starts_line(lexeme.range);
  }

  /// The parser and its lookahead recurse once per bracket and per operator that nests to the right.
  bool is_too_deep(std::span<const Lexeme> lexemes) {
    std::vector<size_t> outer;
    size_t depth = 0;
    for (const Lexeme& lexeme : lexemes) {
      if (is_restart(lexeme)) outer.clear();
      if (is_restart(lexeme) || lexeme.type == G::COMMA || lexeme.type == G::BREAK)
        depth = outer.empty() ? 0 : outer.back() + 1;
      if (is_closing_bracket(lexeme.type) && !outer.empty()) {
        depth = outer.back();
        outer.pop_back();
      }
      if (is_opening_bracket(lexeme.type)) outer.push_back(depth++);
      if (lexeme.type == G::IMPLIES || (lexeme.type >= G::NOT && lexeme.type <= G::FORALL) ||
          sources_.text(lexeme.range) == "-")
        ++depth;
      if (depth > max_nesting) {
        sources_.report(
            {Severity::error, "too-deep", sources_.place(lexeme.range),
             fmt::format("this nests more than {} deep; name its parts with `let`", max_nesting)});
        return true;
      }
    }
    return false;
  }

  /// Adds the declarations up to the first error.
  std::optional<Failure> attempt(std::span<const Lexeme> lexemes) {
    std::vector<std::unique_ptr<antlr4::Token>> list;
    for (const Lexeme& lexeme : lexemes)
      list.push_back(std::make_unique<antlr4::CommonToken>(lexeme.type, ""));
    list.push_back(std::make_unique<antlr4::CommonToken>(antlr4::Token::EOF, ""));
    antlr4::ListTokenSource source(std::move(list));
    antlr4::CommonTokenStream tokens(&source);
    Attempt parser(&tokens);
    parser.getInterpreter<antlr4::atn::ParserATNSimulator>()->setPredictionMode(
        antlr4::atn::PredictionMode::SLL);
    std::optional<Failure> failure;
    try {
      parser.spec();
    } catch (const antlr4::ParseCancellationException&) {
      try {
        std::rethrow_exception(parser.root->exception);
      } catch (const antlr4::RecognitionException& error) {
        failure = {0, error.getOffendingToken()->getTokenIndex()};
        if (error.getOffendingToken() == parser.getCurrentToken())
          failure->expected = error.getExpectedTokens();
      }
    }
    for (G::DeclarationContext* tree : parser.root->declaration()) {
      if (failure) failure->start = tree->getStart()->getTokenIndex();
      if (tree->exception) break;
      const size_t next = tree->getStop()->getTokenIndex() + 1;
      // Stray words right after a declaration, on its line or indented, are part of its mistake.
      if (failure && failure->at == next && !starts_line(lexemes[next].range)) break;
      if (failure) failure->start = next;
      try {
        file_.declarations.push_back(read_declaration(tree, lexemes, sources_));
        if (spacing_ != nullptr) add_spacing(tree, lexemes, sources_, *spacing_);
      } catch (const Error& error) {
        sources_.report(error.diagnostic());
        add_broken(lexemes.subspan(tree->getStart()->getTokenIndex()));
      }
    }
    return failure;
  }

  /// Keeps the name, so that its uses draw no further errors.
  void add_broken(std::span<const Lexeme> lexemes) {
    const bool named = lexemes.size() > 1 && lexemes[1].type != G::STRING;
    const Range range = lexemes[named ? 1 : 0].range;
    file_.declarations.push_back({.keyword = "broken",
                                  .name = {named ? nfc(sources_.text(range)) : "", range},
                                  .range = range,
                                  .modifier = std::string(sources_.text(lexemes[0].range))});
  }

  /// Parses from a byte offset, and returns the offset at which to go on after an error.
  size_t parse_from(size_t offset) {
    const auto first =
        std::ranges::lower_bound(lexemes_, offset, {}, [](const Lexeme& l) { return l.range.begin; });
    const std::vector<Lexeme> lexemes = lay_out({first, lexemes_.end()}, sources_);
    if (is_too_deep(lexemes)) return text_.size();
    const std::optional<Failure> failure = attempt(lexemes);
    if (!failure) return text_.size();
    // An unfinished declaration swallows the next one's keyword as a name, and fails a little later.
    size_t end = failure->start + 1;
    const auto may_be_inner = [&](size_t i) {
      return lexemes[i].type == G::LET || lexemes[i].type == G::CONSTRAINT;
    };
    const auto restarts = [&](size_t i) {
      if (is_restart(lexemes[i])) return i + 2 >= failure->at || !may_be_inner(i);
      return i >= failure->at && starts_line(lexemes[i].range) &&
             is_misspelt_keyword(sources_.text(lexemes[i].range));
    };
    while (end < lexemes.size() && !restarts(end)) ++end;
    const auto broken = std::span(lexemes).subspan(failure->start, end - failure->start);
    const auto expected = [&](size_t type) { return failure->expected.contains(type); };
    sources_.report(
        describe_syntax_error(broken, std::min(failure->at, end) - failure->start, expected, sources_));
    add_broken(broken);
    return end < lexemes.size() ? lexemes[end].range.begin : text_.size();
  }

  void add_docs(std::vector<ast::Declaration>& declarations) const {
    for (ast::Declaration& declaration : declarations) {
      auto at = std::ranges::lower_bound(lexemes_, declaration.range.begin, {},
                                         [](const Lexeme& l) { return l.range.begin; }) -
                lexemes_.begin();
      for (; at >= 2 && lexemes_[at - 1].type == G::LINE_END && lexemes_[at - 2].type == G::COMMENT &&
             (at == 2 || lexemes_[at - 3].type == G::LINE_END);
           at -= 2) {
        const std::string line =
            llvm::StringRef(sources_.text(lexemes_[at - 2].range)).drop_front().trim().str();
        declaration.doc = declaration.doc.empty() ? line : line + "\n" + declaration.doc;
      }
      add_docs(declaration.body);
    }
  }

  Sources& sources_;
  std::string_view text_;
  std::vector<Lexeme> lexemes_;
  Spacing* spacing_;
  ast::File file_;
};

}  // namespace

ast::File parse(Sources& sources, uint32_t file, Spacing* spacing) {
  const std::string_view text = sources.text(file);
  if (const auto good = static_cast<uint32_t>(std::min(valid_utf8_prefix(text), text.find('\0')));
      good < text.size()) {
    sources.report({Severity::error, "bad-encoding", sources.place({file, good, good}),
                    "this file is not UTF-8 text; save it as UTF-8"});
    return {};
  }
  return FileParser(sources, file, spacing).run();
}

}  // namespace hint
