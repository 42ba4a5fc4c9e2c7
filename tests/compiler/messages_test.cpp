// Each spec in messages/ has the diagnostics that it draws as `#>` lines, each below the line that it is
// about. To refresh them, run this test with HINT_UPDATE=1.
#include <cstdlib>

#include "compiler/driver/compile.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

TEST(Messages, AreThoseWrittenInTheSpecs) {
  for (const std::string& path : source_files("tests/compiler/messages", ".hint")) {
    const std::string written = read_file(path);
    std::vector<std::string> lines = lines_of(written);
    std::erase_if(lines, [](const std::string& line) { return line.starts_with("#>"); });
    std::string spec;
    for (const std::string& line : lines) spec += line + "\n";
    const std::vector<Diagnostic> diagnostics = compile(path, spec).diagnostics;
    std::string actual;
    for (size_t n = 1; n <= lines.size(); ++n) {
      actual += lines[n - 1] + "\n";
      for (const Diagnostic& d : diagnostics) {
        if (d.place.line != n) continue;
        actual += fmt::format("#> {} {} at {}: {}\n", d.severity == Severity::error ? "error" : "warning",
                              d.code, d.place.column, d.message);
      }
    }
    if (std::getenv("HINT_UPDATE") != nullptr) write_atomically(path, actual);
    EXPECT_EQ(actual, written) << path;
  }
}

std::vector<std::string> codes(const std::string& spec) {
  return mapped(compile("a.hint", spec).diagnostics, [](const Diagnostic& d) { return d.code; });
}

std::string repeated(const std::string& text, size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

TEST(Limits, DeepNestingIsRefused) {
  for (const std::string& formula :
       {repeated("(", 50'000) + "first" + repeated(")", 50'000), repeated("not ", 50'000) + "first",
        repeated("first implies ", 50'000) + "last", repeated("first or ", 5'000) + "last"}) {
    EXPECT_THAT(codes("constraint c: " + formula), ElementsAre("too-deep"));
  }
}

TEST(Limits, NamesThatExpandExponentiallyAreRefused) {
  std::string spec = "let f0 = first\n";
  for (int i = 1; i < 60; ++i) spec += fmt::format("let f{0} = f{1} and f{1}\n", i, i - 1);
  EXPECT_THAT(codes(spec), ElementsAre("too-large"));
}

TEST(Syntax, BytesThatAreNotUtf8AreRefused) {
  EXPECT_THAT(codes("# caf\xE9\n"), ElementsAre("bad-encoding"));
}

TEST(Syntax, EveryPrefixOfASpecCompilesWithoutAFault) {
  const std::string spec = read_file(HINT_SOURCE_DIR "/examples/harbour/harbour.hint");
  size_t broken = 0;
  for (size_t size = 0; size <= spec.size(); ++size)
    broken += compile("a.hint", spec.substr(0, size), {.analyse = false}).failed ? 1 : 0;
  EXPECT_GT(broken, spec.size() / 3);
  EXPECT_FALSE(compile("a.hint", spec).failed);
}

TEST(Syntax, OperatorsBindInTheDocumentedOrder) {
  const auto tree = [](const std::string& formula) {
    return ast::to_text(compile("a.hint", "let x = " + formula).ast);
  };
  EXPECT_EQ(tree("a implies b implies c iff d unless e"),
            "(let x (unless (iff (implies a (implies b c)) d) e))\n");
  EXPECT_EQ(tree("not a within b and prev c or d"), "(let x (or (and (not (within a b)) (prev c)) d))\n");
  EXPECT_EQ(tree("each a has b and c"), "(let x (and (each-has a b) c))\n");
  EXPECT_EQ(tree("a or forall t in l: b unless c"), "(let x (or a (forall t l (unless b c))))\n");
  EXPECT_EQ(tree("a[-2..2] & b == c"), "(let x (== (& (index a (.. (negate 2) 2)) b) c))\n");
}

TEST(Syntax, CommentsRightAboveADeclarationDocumentIt) {
  const ast::File file = compile("a.hint", "# apart\n\n# one\n# two\ninput a # trailing\ninput b\n").ast;
  EXPECT_EQ(file.declarations[0].doc, "one\ntwo");
  EXPECT_EQ(file.declarations[1].doc, "");
  EXPECT_EQ(file.comments.size(), 4);
}

}  // namespace
}  // namespace hint::testing
