// hint doc.
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using Manual = Workspace;
using ::testing::AllOf;

TEST_F(Manual, PutsEachExampleAndAutomatonUnderItsRule) {
  write("a.hint", R"(# About letters.

constraints letter(part) {
  # One `part` at most.
  constraint once: count(part) <= 1
}
constraint short: first or last
reject letter(p).once { p: spans "B-A B-A" }
accept first { word: "a" }
)");
  const std::string page = output("hint doc a.hint");
  size_t at = 0;
  for (const char* piece :
       {"# a.hint\n\nAbout letters.", "## letter", "constraints letter(part)\n```", "### letter.once",
        "One `part` at most.", "reject letter(p).once", "Automaton of letter(p).once: 2 states",
        "| 1 | 0 | \\!p0 | 0 | 0 |", "| 4 | 1 | p0 | 1 | 1 |", "## short", "Automaton: ", "## Other examples",
        "accept first"}) {
    at = page.find(piece, at);
    ASSERT_NE(at, std::string::npos) << piece << "\n" << page;
  }
  EXPECT_THAT(output("hint doc a.hint -o a.html; cat a.html"),
              AllOf(HasSubstr("<svg"), HasSubstr("<code>part</code>")));
}

TEST_F(Manual, KeepsALibrarysTextAsText) {
  write("a.hint", "# <script>x</script> ![a](b) ``c`\nconstraint c: word != \"</pre><img src=x> ```\"\n");
  EXPECT_THAT(output("hint doc a.hint --format html"),
              AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img")), HasSubstr("&#60;img")));
  EXPECT_THAT(output("hint doc a.hint"),
              AllOf(HasSubstr(R"(\<script\>)"), HasSubstr(R"(\!\[a\](b))"), HasSubstr("``````hint\n")));
}

TEST_F(Manual, ReplacesOnlyItsOwnPages) {
  write("notes.md", "mine");
  output("hint doc std/ud.hint -o ud.md; hint doc std/ud.hint -o ud.md");
  EXPECT_THAT(refusal("hint doc std/ud.hint -o notes.md"), HasSubstr("will not be replaced"));
  EXPECT_EQ(read("notes.md"), "mine");
}

TEST_F(Manual, ShowsEveryExampleOfTheStandardLibrary) {
  for (const std::string& file : source_files("stdlib", ".hint")) {
    const std::string page = output("hint doc std" + file.substr(file.rfind('/')));
    for (const std::string& line : lines_of(read_file(file))) {
      if (!line.starts_with("accept") && !line.starts_with("reject")) continue;
      EXPECT_THAT(page, HasSubstr(line)) << file;
    }
  }
}

}  // namespace
}  // namespace hint::testing
