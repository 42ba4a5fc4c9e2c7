// hint init.
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using ::testing::AllOf;

class Init : public Workspace {
 protected:
  Init() { output("cp \"$SOURCE\"/examples/harbour/{labelled,test,pool}.txt ."); }

  /// The spec for a file, which must be formatted, draw no warning and run.
  std::string spec_for(const std::string& arguments) const {
    output("rm -rf p; hint init --out p " + arguments);
    EXPECT_EQ(run("hint fmt --check p/tagger.hint && hint check p/tagger.hint").err, "") << arguments;
    EXPECT_THAT(output("hint run p/tagger.hint --only scores"), HasSubstr("held_out")) << arguments;
    return read("p/tagger.hint");
  }
};

TEST_F(Init, TheCommandsThatItPrintsLeadToATagger) {
  output("hint init --out \"it's new\" | grep '^  ' > next.sh; source next.sh");
  EXPECT_EQ(output("echo 'Send 8 crates of lemons to Oslo.' | hint tag tagger.model --text --format records"),
            R"({"AMOUNT":["8"],"GOODS":["lemons"],"PLACE":["Oslo"]})"
            "\n");
}

TEST_F(Init, RecognisesEveryFormatWhateverTheFileIsCalled) {
  const std::vector<std::pair<std::string, std::string>> readers{
      {"conll", "conll"},       {"jsonl", "jsonl"}, {"spacy", "jsonl"}, {"doccano", "jsonl"},
      {"labelstudio", "jsonl"}, {"csv", "csv"},     {"tsv", "tsv"},     {"inline", "inline"}};
  for (const auto& [format, reader] : readers) {
    output("hint convert labelled.txt --to " + format + " | gzip > export");
    EXPECT_THAT(spec_for("export"),
                AllOf(HasSubstr("{ LOC, ORG, PER }"), HasSubstr("task entity: spans"),
                      HasSubstr(reader + "(\"../export\""), HasSubstr("repeat part in 1..5")))
        << format;
  }
  output("hint convert pool.txt --columns word,upos,_ --to conllu > export");
  EXPECT_THAT(spec_for("export"),
              AllOf(HasSubstr("task tag: tags"), HasSubstr("columns: {word, tag: \"upos\"}")));
}

TEST_F(Init, FindsTheColumnsAndTellsTagsFromSpans) {
  EXPECT_THAT(spec_for("test.txt"), HasSubstr("[word, _, _, entity]"));
  output("awk 'NF { print ++n, $2, $1, 0 } !NF { n = 0; print }' labelled.txt > numbered.txt");
  EXPECT_THAT(spec_for("numbered.txt"), HasSubstr("[_, entity, word, _]"));
  output("sed 's/ [BI]-/ /' labelled.txt > bare.txt; cut -d ' ' -f 1,2 pool.txt > pos.txt");
  EXPECT_THAT(spec_for("bare.txt"), AllOf(HasSubstr("{ LOC, ORG, PER }"), HasSubstr(": spans")));
  EXPECT_THAT(spec_for("pos.txt"), HasSubstr(": tags"));
  EXPECT_THAT(spec_for("test.txt --columns word,pos,_,_"), HasSubstr("task pos: tags"));
}

TEST_F(Init, IsNotMisledByATitleOrByMarkupInAToken) {
  output("(echo 'My export'; hint convert labelled.txt --to tsv) > titled.txt");
  EXPECT_THAT(spec_for("titled.txt"), HasSubstr("tsv("));
  output("sed '3s|^|<b>x</b>|' labelled.txt > marked.txt");
  EXPECT_THAT(spec_for("marked.txt"), HasSubstr("conll("));
}

TEST_F(Init, HoldsOutAFifthOfALargeFile) {
  output("for i in $(seq 50); do cat labelled.txt; echo; done > large.txt");
  EXPECT_THAT(spec_for("large.txt"), HasSubstr("let part = 5"));
}

TEST_F(Init, PassesOnWhatOnlyTheUserKnows) {
  const std::string record = R"({"tokens": ["Ada", "left"], "ner_tags": [1, 0], "pos_tags": [7, 3]})"
                             "\n";
  write("hub.jsonl", record + record);
  EXPECT_THAT(refusal("hint init hub.jsonl"), HasSubstr("--labels"));
  EXPECT_THAT(spec_for("hub.jsonl --labels O,B-PER"), AllOf(HasSubstr("{ PER }"), HasSubstr("\"ner_tags\"")));
  write("a \"b\"*.txt", "Ren\xE9 B-\"x\"\nleft O\n\nAda B-first\n");
  EXPECT_THAT(spec_for("a\\ * --encoding latin1"), HasSubstr(R"({ "\"x\"", first })"));
}

TEST_F(Init, WritesNothingOverAFileOrForABadOne) {
  write("prose.txt", "Nothing here has a label.\nNor here.\n");
  write("words.txt", "Ada\nleft\n");
  EXPECT_THAT(refusal("hint init prose.txt"), HasSubstr("prose.txt:2"));
  EXPECT_THAT(refusal("hint init words.txt"), HasSubstr("looks like labels"));
  EXPECT_THAT(refusal("hint init project"), HasSubstr("--out"));
  EXPECT_THAT(refusal("hint init test.txt --columns word,pos,_,entity"), HasSubstr("the one column"));
  EXPECT_THAT(refusal("hint init"), HasSubstr("labelled.txt: error: this exists"));
  write(".gitignore", "mine\n");
  output("test ! -e tagger.hint; hint init test.txt");
  const std::string spec = read("tagger.hint");
  EXPECT_THAT(refusal("hint init labelled.txt"), HasSubstr("tagger.hint: error: this exists"));
  EXPECT_EQ(read("tagger.hint") + read(".gitignore"), spec + "mine\n");
}

}  // namespace
}  // namespace hint::testing
