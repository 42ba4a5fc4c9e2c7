#include "compiler/syntax/format.h"

#include <filesystem>
#include <random>

#include "compiler/syntax/parse.h"
#include "runtime/base/lists.h"
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

std::string formatted(const std::string& text) {
  const Formatted result = format_spec("a.hint", text);
  EXPECT_TRUE(result.errors.empty()) << result.errors[0].message << "\n" << text;
  return result.text;
}

/// By path. The compiler's tests of messages are taken without the `#>` lines that they expect, and without
/// the one that is about syntax errors.
std::map<std::string, std::string> repository_specs() {
  namespace fs = std::filesystem;
  std::map<std::string, std::string> specs;
  for (fs::recursive_directory_iterator at(HINT_SOURCE_DIR), end; at != end; ++at) {
    const std::string name = at->path().filename();
    if (name.starts_with("build") || name.starts_with('.') || name == "node_modules")
      at.disable_recursion_pending();
    if (!name.ends_with(".hint") || at->path().native().ends_with("messages/syntax.hint")) continue;
    for (const std::string& line : lines_of(read_file(at->path())))
      specs[at->path()] += line.starts_with("#>") ? "" : line + "\n";
  }
  EXPECT_GT(specs.size(), 40);
  return specs;
}

/// The tree and the comments; nothing for a text with errors.
std::optional<std::string> meaning(const std::string& text) {
  Sources sources;
  const ast::File file = parse(sources, sources.add("a.hint", text));
  std::string result = ast::to_text(file);
  for (const Range& comment : file.comments)
    result += llvm::StringRef(sources.text(comment)).rtrim().str() + "\n";
  return sources.has_errors() ? std::nullopt : std::optional(result);
}

/// The same tokens with other spaces, and at about `changes` places a line break or a comment more, which may
/// change the meaning or break the text.
std::string scrambled(const std::string& text, size_t changes, std::mt19937& random) {
  const std::array spaces{" ", "  ", "\t", " \xC2\xA0"};
  const std::array breaks{"\n", "\n\n\n", " # é \n", "\n  # own\n", "\n#a\n\n#b\n"};
  Sources sources;
  const std::vector<Lexeme> lexemes = lex(sources, sources.add("", text));
  std::string result;
  for (const Lexeme& lexeme : lexemes) {
    if (changes > 0 && random() % lexemes.size() < changes) result += breaks[random() % breaks.size()];
    if (sources.text(lexeme.range) != "\n") result += spaces[random() % spaces.size()];
    result += sources.text(lexeme.range);
  }
  return result;
}

TEST(Format, EverySpecInTheRepositoryIsFormatted) {
  for (const auto& [path, text] : repository_specs())
    EXPECT_EQ(formatted(text), text) << "run hint fmt " << path;
}

TEST(Format, SpacesWithinALineMakeNoDifference) {
  std::mt19937 random(1);
  for (const auto& [path, text] : repository_specs())
    EXPECT_EQ(formatted(scrambled(text, 0, random)), text) << path;
}

TEST(Format, KeepsTheTreeAndTheCommentsAndIsIdempotent) {
  std::mt19937 random(2);
  size_t tried = 0;
  for (const auto& [path, original] : repository_specs()) {
    for (size_t changes = 1; changes <= 8; ++changes) {
      const std::string text = scrambled(original, changes, random);
      const std::optional<std::string> before = meaning(text);
      EXPECT_EQ(format_spec(path, text).errors.empty(), before.has_value()) << text;
      if (!before) continue;
      ++tried;
      const std::string once = formatted(text);
      ASSERT_EQ(meaning(once), before) << text;
      ASSERT_EQ(formatted(once), once) << text;
    }
  }
  EXPECT_GT(tried, 100);
}

TEST(Format, SpacesFollowTheGrammar) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"let x=word [ - 2 .. 2 ]&f (a,b : 1 - -1)", "let x = word[-2..2] & f(a, b: 1 - -1)"},
      {"let x=i-1..i+1", "let x = i - 1 .. i + 1"},
      {"constraint c weight(2):not(a)and weight (d)", "constraint c weight (2): not (a) and weight(d)"},
      {"let x=sequence ([a] *( _|[b] ) { 1 , 2 }[c] +)", "let x = sequence([a]* (_ | [b]){1,2} [c]+)"},
      {"let x=each a . { B,C } is([d] ?)", "let x = each a.{B, C} is ([d]?)"},
      {"alphabet A{X,Y} lexicon l={\"a\"}", "alphabet A { X, Y }\nlexicon l = { \"a\" }"},
      {"features f{ }\nlet x=word in { \"#\" }", "features f {}\nlet x = word in {\"#\"}"},
      {"\n\nfeatures f {\n\n#a\nx&\ny #b\nlong #c\n\n\n#d\n\n}",
       "features f {\n  #a\n  x &\n    y   #b\n  long  #c\n\n  #d\n}"},
      {"let x = f(a,\nb, g(\nc\n))", "let x = f(a,\n          b, g(\n            c\n          ))"}};
  for (const auto& [text, wanted] : cases) EXPECT_EQ(formatted(text), wanted + "\n");
  EXPECT_EQ(formatted(" \n"), "");
}

using FormatCommand = Workspace;

TEST_F(FormatCommand, KeepsLineEndsMarksLinksAndPermissions) {
  write("real.hint", "\xEF\xBB\xBFinput  a\r\n#b \r\ninput b");
  output("chmod 640 real.hint; ln -s real.hint link.hint");
  const Outcome check = run("hint fmt --check link.hint");
  EXPECT_EQ(check.status, 1);
  EXPECT_THAT(check.err, HasSubstr("link.hint:1: error"));
  EXPECT_EQ(output("hint fmt link.hint; hint fmt --check link.hint; test -L link.hint; stat -c %a real.hint"),
            "640\n");
  EXPECT_EQ(read("real.hint"), "\xEF\xBB\xBFinput a\r\n#b\r\ninput b\r\n");
  EXPECT_EQ(output("echo 'input  a' | hint fmt -"), "input a\n");
}

TEST_F(FormatCommand, LeavesABrokenFileAloneAndGoesOn) {
  write("broken.hint", "input  a\nlet x = (\n");
  write("good.hint", "input  a\n");
  const std::string errors = refusal("hint fmt broken.hint missing.hint good.hint");
  EXPECT_THAT(errors, ::testing::AllOf(HasSubstr("broken.hint:2:"), HasSubstr("missing.hint")));
  EXPECT_EQ(read("broken.hint"), "input  a\nlet x = (\n");
  EXPECT_EQ(read("good.hint"), "input a\n");
  EXPECT_EQ(run("hint fmt - < broken.hint").out, "");
  EXPECT_EQ(run("hint fmt --check broken.hint").status, 1);
}

}  // namespace
}  // namespace hint::testing
