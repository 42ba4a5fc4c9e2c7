#include "compiler/syntax/spacing.h"

#include <HintParser.h>

namespace hint {
namespace {

using G = hint_grammar::HintParser;
using antlr4::ParserRuleContext;
using antlr4::tree::ParseTree;

template <class... Contexts>
bool is(ParseTree* tree) {
  return (... || (dynamic_cast<Contexts*>(tree) != nullptr));
}

/// A declaration's braces are padded, as in `alphabet A { X }`, and a value's are not, as in `word in {"x"}`.
bool pads_braces(ParseTree* owner) {
  if (!is<G::BlockContext>(owner) || !is<G::PrimaryContext>(owner->parent))
    return !is<G::MemberContext>(owner);
  const auto* definition = dynamic_cast<G::DefinitionContext*>(owner->parent->parent->parent);
  return definition != nullptr && definition->kind->getType() == G::LEXICON;
}

struct Cling {
  bool left = false, right = false;
};

Cling cling_of(std::string_view token, ParserRuleContext* owner) {
  if (is<G::RepeatContext>(owner)) return {true, token == "{" || token == ","};
  if (token == "," || token == ":" || token == ")" || token == "]") return {true, false};
  if (token == ".") return {true, true};
  if (token == "-") return {false, is<G::PrefixContext>(owner)};
  if (token == "{") return {false, !pads_braces(owner)};
  if (token == "}") return {!pads_braces(owner), false};
  if (token == "..") {
    // `i - 1..i + 1` would read as if the range bound more tightly than it does.
    const bool simple = std::ranges::none_of(owner->children, is<G::InfixContext>);
    return {simple, simple};
  }
  if (token != "(" && token != "[") return {};
  const auto* primary = dynamic_cast<G::PrimaryContext*>(owner);
  return {primary != nullptr ? owner->getStart()->getType() == G::SEQUENCE : !is<G::PieceContext>(owner),
          true};
}

struct Walk {
  std::span<const Lexeme> lexemes;
  const Sources& sources;
  Spacing& spacing;
  Gap next{.opens_item = true};

  void visit(ParserRuleContext* owner) {
    for (ParseTree* child : owner->children) {
      auto* terminal = dynamic_cast<antlr4::tree::TerminalNode*>(child);
      terminal != nullptr ? add(lexemes[terminal->getSymbol()->getTokenIndex()], owner)
                          : visit(static_cast<ParserRuleContext*>(child));
    }
  }

  void add(const Lexeme& lexeme, ParserRuleContext* owner) {
    const Cling cling = cling_of(sources.text(lexeme.range), owner);
    const bool opens_body = lexeme.type == G::LBRACE && !cling.right;
    const bool empty = lexeme.type == G::RBRACE && (&lexeme - 1)->type == G::LBRACE;
    if (lexeme.type != G::BREAK)
      spacing[lexeme.range.begin] = {next.closed || cling.left || empty, next.opens_item, opens_body};
    next = {cling.right, lexeme.type == G::LBRACE || is<G::SepContext>(owner)};
  }
};

}  // namespace

void add_spacing(ParserRuleContext* declaration, std::span<const Lexeme> lexemes, const Sources& sources,
                 Spacing& spacing) {
  Walk{lexemes, sources, spacing}.visit(declaration);
}

}  // namespace hint
