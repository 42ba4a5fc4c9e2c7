// hint eval, and through it the reading of column files.
#include <regex>

#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

class Eval : public Workspace {
 protected:
  /// 4 gold spans, 3 predicted and 2 right, in 7 tokens.
  const std::string clean =
      "Inés B-PER B-PER\nRoy I-PER I-PER\nsaw O O\nLima B-LOC O\n\n# O O\nOslo B-LOC B-LOC\nIBM B-ORG "
      "B-LOC\n";

  std::string changed(const char* from, const char* to) const {
    return std::regex_replace(clean, std::regex(from), to);
  }
  std::string totals(const std::string& text, const std::string& flags = "") const {
    write("a.txt", text);
    return lines_of(output("hint eval a.txt " + flags)).at(0);
  }
};

TEST_F(Eval, PrintsConllevalsLayout) {
  write("a.txt", clean);
  EXPECT_EQ(output("hint eval a.txt"),
            "processed 7 tokens with 4 phrases; found: 3 phrases; correct: 2.\n"
            "accuracy:  71.43%; precision:  66.67%; recall:  50.00%; FB1:  57.14\n"
            "              LOC: precision:  50.00%; recall:  50.00%; FB1:  50.00  2\n"
            "              ORG: precision:   0.00%; recall:   0.00%; FB1:   0.00  0\n"
            "              PER: precision: 100.00%; recall: 100.00%; FB1: 100.00  1\n");
  EXPECT_NEAR(run("hint eval --json - < a.txt").json()["f1"], 400.0 / 7, 1e-9);
}

TEST_F(Eval, ReadsFilesAsPeopleSaveThem) {
  const std::string tabs = changed(" ", "\t");
  for (const std::string& text : {changed("\n", "\r\n"),
                                  changed("\n", "\r"),
                                  changed("\n", " \n"),
                                  changed(" ", "   "),
                                  changed("\n\n", "\n\t\n\n"),
                                  tabs,
                                  "\xEF\xBB\xBF" + changed("# O", "\xEF\xBB\xBF# O"),
                                  clean.substr(0, clean.size() - 1),
                                  "-DOCSTART- O O\n" + clean,
                                  "# doc id = 4\n# newdoc\n" + clean,
                                  "# two words\n" + tabs,
                                  std::regex_replace(tabs, std::regex("saw"), "New York"),
                                  std::regex_replace(tabs, std::regex("saw"), " "),
                                  std::regex_replace(tabs, std::regex("saw"), ""),
                                  changed("saw", "a\u00A0b"),
                                  changed("B-", "I-"),
                                  changed("[BI]-", ""),
                                  changed("I-PER", "L-PER"),
                                  changed("B-LOC", "S-LOC"),
                                  changed("LOC", "geo-loc")}) {
    // Without B- the two predicted places at the end run together.
    const bool merged = text.find("B-") == std::string::npos;
    EXPECT_EQ(totals(text),
              merged ? "processed 7 tokens with 4 phrases; found: 2 phrases; correct: 1." : totals(clean))
        << text;
  }
}

TEST_F(Eval, ReadsCompressedAndOtherEncodings) {
  write("a.txt", clean);
  const std::string wanted = output("hint eval a.txt");
  for (const char* command : {"gzip < a.txt | hint eval", "iconv -f utf-8 -t utf-16 a.txt | hint eval",
                              "iconv -f utf-8 -t latin1 a.txt | hint eval --encoding latin-1"}) {
    EXPECT_EQ(output(command), wanted);
  }
  EXPECT_THAT(refusal("seq 99999 | sed 's/$/ O O/' | gzip > a.gz; head -c 9999 a.gz > b.gz; hint eval b.gz"),
              HasSubstr("b.gz: error"));
}

TEST_F(Eval, StrictCountsOnlyWellFormedSpans) {
  EXPECT_EQ(totals("a B-X I-X\nb O O\nc B-X B-X\n", "--strict"),
            "processed 3 tokens with 2 phrases; found: 1 phrases; correct: 1.");
}

TEST_F(Eval, RefusalsNameTheFileLineAndCause) {
  const auto refused = [&](const std::string& text) {
    write("a.txt", text);
    return refusal("hint eval a.txt");
  };
  EXPECT_THAT(refused(changed("Oslo", "\xD8slo")),
              HasSubstr("a.txt:7:1: error: this file is not UTF-8 text; state its encoding"));
  EXPECT_THAT(refused(changed("saw O O", "saw O")),
              HasSubstr("a.txt:3: error: expected 3 columns, as in the rows before, but found 2"));
  EXPECT_THAT(refused("Word Gold Predicted\n" + clean),
              HasSubstr("a.txt:1: error: this row names the columns"));
  EXPECT_THAT(refused(changed("([^ \n]+)", "\"$1\"")), HasSubstr("a.txt:1: error: every cell is in quotes"));
  EXPECT_THAT(refused("\n\n"), HasSubstr("no sentences"));
  EXPECT_THAT(refused("a O O\n\x1b[2J\n"), HasSubstr("\\u001b[2J"));
  EXPECT_THAT(refusal("hint eval missing.txt"),
              HasSubstr("missing.txt: error: cannot read this file: No such file"));
  EXPECT_THAT(refusal("hint eval --colour"), HasSubstr("--colour"));
}

}  // namespace
}  // namespace hint::testing
