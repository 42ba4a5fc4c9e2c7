#include "compiler/syntax/layout.h"

#include <HintLexer.h>
#include <HintParser.h>

#include "runtime/base/lists.h"

namespace hint {
namespace {

using G = hint_grammar::HintParser;

/// Whether a line that ends with the last of these lexemes goes on.
bool ends_with_operator(const std::vector<Lexeme>& kept, bool among_labels, const Sources& sources) {
  const Lexeme& last = kept.back();
  if (last.type == G::COMMA || last.type == G::LBRACE) return true;
  if (among_labels || (kept.size() > 1 && kept[kept.size() - 2].type == G::DOT)) return false;
  if (last.type >= G::IN && last.type <= G::FORALL) return true;
  return last.type == G::DOT ||
         std::string_view("=:&+-*<>!.").find(sources.text(last.range)[0]) != std::string_view::npos;
}

}  // namespace

std::vector<std::string> keywords() {
  antlr4::ANTLRInputStream nothing;
  const hint_grammar::HintLexer lexer(&nothing);
  std::vector<std::string> words;
  for (size_t type = G::IMPORT; type <= G::FORALL; ++type)
    words.push_back(llvm::StringRef(lexer.getVocabulary().getDisplayName(type)).trim('\'').str());
  return words;
}

bool opens_declaration(size_t type) { return type >= G::IMPORT && type <= G::REJECT; }

bool is_opening_bracket(size_t type) {
  return contains(
      std::initializer_list<size_t>{G::LPAREN, G::LBRACKET, G::LBRACE, G::FRESH_PAREN, G::FRESH_BRACKET},
      type);
}

bool is_closing_bracket(size_t type) { return type == G::RPAREN || type == G::RBRACKET || type == G::RBRACE; }

std::vector<Lexeme> lex(const Sources& sources, uint32_t file) {
  const std::string_view text = sources.text(file);
  // ANTLR counts code points.
  std::vector<uint32_t> offsets;
  for (uint32_t at = 0; at <= text.size(); ++at) {
    if (at == text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) offsets.push_back(at);
  }
  // It would also drop a byte order mark without counting it.
  antlr4::ANTLRInputStream input{text.starts_with("\xEF\xBB\xBF") ? " " + std::string(text.substr(3))
                                                                  : std::string(text)};
  hint_grammar::HintLexer lexer(&input);
  std::vector<Lexeme> lexemes;
  for (auto token = lexer.nextToken(); token->getType() != antlr4::Token::EOF; token = lexer.nextToken()) {
    lexemes.push_back(
        {token->getType(), {file, offsets[token->getStartIndex()], offsets[token->getStopIndex() + 1]}});
  }
  return lexemes;
}

std::vector<Lexeme> lay_out(std::span<const Lexeme> lexemes, const Sources& sources) {
  enum class Inside { brackets, items, labels };
  std::vector<Inside> open;
  std::vector<Lexeme> kept;
  bool new_line = false;
  for (Lexeme lexeme : lexemes) {
    new_line = new_line || lexeme.type == G::LINE_END;
    if (lexeme.type == G::LINE_END || lexeme.type == G::COMMENT) continue;
    if (std::exchange(new_line, false)) {
      if (!open.empty() && open.back() != Inside::brackets && lexeme.type != G::COMMA &&
          !ends_with_operator(kept, open.back() == Inside::labels, sources)) {
        const Range& before = kept.back().range;
        kept.push_back({G::BREAK, {before.file, before.end, before.end}});
      }
      if (lexeme.type == G::LPAREN) lexeme.type = G::FRESH_PAREN;
      if (lexeme.type == G::LBRACKET) lexeme.type = G::FRESH_BRACKET;
    }
    if (lexeme.type == G::LBRACE) {
      const bool labels =
          kept.size() > 1 && (kept.back().type == G::DOT || kept[kept.size() - 2].type == G::ALPHABET);
      open.push_back(labels ? Inside::labels : Inside::items);
    } else if (is_opening_bracket(lexeme.type)) {
      open.push_back(Inside::brackets);
    } else if (is_closing_bracket(lexeme.type) && !open.empty()) {
      open.pop_back();
    }
    kept.push_back(lexeme);
  }
  return kept;
}

}  // namespace hint
