#include "compiler/syntax/format.h"

#include <HintParser.h>

#include "compiler/syntax/parse.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"

namespace hint {
namespace {

using G = hint_grammar::HintParser;

constexpr size_t step = 2;
/// Lining up under a bracket further right than this would leave too little of the line.
constexpr size_t last_aligned_column = 40;

struct Line {
  size_t indent = 0;
  std::string code, comment;
  bool after_blank = false;
};

/// The file, or an open bracket.
struct Level {
  /// The indentation of its contents, and of its closing bracket.
  size_t inside = 0, outside = 0;
  /// Of the latest line that began in it, or else of the line on which it opened.
  size_t line = 0;
  /// An item that runs over several lines is indented further after its first.
  bool has_items = true;
};

class Printer {
 public:
  Printer(const Sources& sources, uint32_t file, const Spacing& spacing)
      : sources_(sources), spacing_(spacing), lexemes_(lex(sources, file)) {}

  std::vector<Line> run() && {
    for (size_t at = 0; at < lexemes_.size(); ++at) {
      if (lexemes_[at].type == G::LINE_END) {
        ++line_ends_;
        continue;
      }
      lexemes_[at].type == G::COMMENT ? add_comment(lexemes_[at]) : add_token(at);
      line_ends_ = 0;
    }
    return std::move(lines_);
  }

 private:
  void start_line(size_t indent, bool closes) {
    const bool opened = !lines_.empty() && !lines_.back().code.empty() && just_opened_;
    lines_.push_back(
        {.indent = indent, .after_blank = line_ends_ > 1 && !lines_.empty() && !opened && !closes});
  }

  void add_comment(const Lexeme& comment) {
    if (line_ends_ > 0 || lines_.empty()) start_line(0, false);
    lines_.back().comment = llvm::StringRef(sources_.text(comment.range)).rtrim(" \t");
  }

  void start_code_line(const Gap& gap, bool closes) {
    Level& level = levels_.back();
    const size_t inside = level.inside + (level.has_items && !gap.opens_item && !closes ? step : 0);
    // Comments on lines of their own are about what follows them.
    for (auto line = lines_.rbegin(); line != lines_.rend() && line->code.empty(); ++line)
      line->indent = inside;
    level.line = inside;
    start_line(closes ? level.outside : inside, closes);
  }

  void add_token(size_t at) {
    const Lexeme& token = lexemes_[at];
    const Gap& gap = spacing_.at(token.range.begin);
    const bool closes = is_closing_bracket(token.type);
    if (line_ends_ > 0 || (gap.opens_item && levels_.size() == 1)) {
      start_code_line(gap, closes);
    } else if (!gap.closed) {
      lines_.back().code += ' ';
    }
    lines_.back().code += sources_.text(token.range);
    just_opened_ = is_opening_bracket(token.type);
    if (just_opened_) open(token, lexemes_[at + 1]);
    if (closes) levels_.pop_back();
  }

  void open(const Lexeme& bracket, const Lexeme& next) {
    const Level& around = levels_.back();
    const size_t outside = spacing_.at(bracket.range.begin).opens_body ? around.inside : around.line;
    Level level{outside + step, outside, outside, bracket.type == G::LBRACE};
    if (next.type != G::LINE_END && next.type != G::COMMENT) {
      const Line& line = lines_.back();
      const size_t column = line.indent + count_characters(first_characters(line.code, last_aligned_column)) +
                            (spacing_.at(next.range.begin).closed ? 0 : 1);
      level.inside = column < last_aligned_column ? column : around.has_items ? level.inside : around.inside;
    }
    levels_.push_back(level);
  }

  const Sources& sources_;
  const Spacing& spacing_;
  std::vector<Lexeme> lexemes_;
  std::vector<Level> levels_{Level()};
  std::vector<Line> lines_;
  size_t line_ends_ = 0;
  bool just_opened_ = false;
};

/// The comments that end neighbouring lines start in one column.
std::string lines_text(const std::vector<Line>& lines, std::string_view line_end) {
  const auto width = [](const Line& line) { return line.indent + count_characters(line.code); };
  const auto trails = [](const Line& line) { return !line.code.empty() && !line.comment.empty(); };
  std::string text;
  for (size_t at = 0, run_end = 0, column = 0; at < lines.size(); ++at) {
    const Line& line = lines[at];
    if (at >= run_end) column = 0;
    for (run_end = std::max(run_end, at);
         run_end < lines.size() && trails(lines[run_end]) && (run_end == at || !lines[run_end].after_blank);
         ++run_end)
      column = std::max(column, width(lines[run_end]) + 2);
    text.append(line.after_blank ? line_end : "").append(line.indent, ' ').append(line.code);
    text.append(trails(line) ? column - width(line) : 0, ' ').append(line.comment).append(line_end);
  }
  return text;
}

}  // namespace

Formatted format_spec(const std::string& name, std::string_view text) {
  llvm::StringRef body = text;
  const std::string mark = body.consume_front("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "";
  Sources sources;
  Spacing spacing;
  const uint32_t file = sources.add(name, body);
  const ast::File before = parse(sources, file, &spacing);
  if (sources.has_errors()) return {sources.diagnostics(), std::string(text)};

  const bool crlf = body.substr(body.find_first_of("\r\n")).startswith("\r\n");
  const std::string result = lines_text(Printer(sources, file, spacing).run(), crlf ? "\r\n" : "\n");
  // The result replaces someone's file, so it is checked and not only trusted.
  const ast::File after = parse(sources, sources.add(name, result));
  if (sources.has_errors() || ast::to_text(after) != ast::to_text(before) ||
      after.comments.size() != before.comments.size()) {
    return {
        {{Severity::error, "internal", {name}, "a fault in hint itself: formatting would change this spec"}},
        std::string(text)};
  }
  return {{}, mark + result};
}

}  // namespace hint
