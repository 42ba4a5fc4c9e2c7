// hint check, compile, audit, decode and test, and libraries.
#include "compiler/driver/compile.h"
#include "runtime/inference/outside.h"
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

class Rules : public Workspace {
 protected:
  Rules() {
    write("a.hint", R"(import "std/penn.hint"
task pos: tags Pos
task chunk: spans Chunk
task entity: spans
constraint names: NNP implies inside entity
constraint phrases weight 2: entity within NP
)");
  }

  Json decode(const std::string& line, const std::string& flags = "--task entity") const {
    write("in.jsonl", line + "\n");
    return Json::parse(output("hint decode a.hint in.jsonl " + flags));
  }

  const std::string george =
      R"({"id": 7, "pos": ["NNP", "VBD"], "chunk": ["B-NP", "B-VP"], "labels": ["O", "B-PER", "I-PER"], )";
};

TEST_F(Rules, CheckShowsTheLineWithACaretOrGivesJson) {
  EXPECT_EQ(run("hint check a.hint").status, 0);
  output("echo 'constraint 東京: NPP' >> a.hint");
  const Outcome text = run("hint check a.hint");
  EXPECT_EQ(text.status, 1);
  EXPECT_EQ(text.err,
            "a.hint:7:16: error: no task has a label NPP; did you mean NNP?\nconstraint 東京: NPP\n          "
            "       ^~~\n");
  EXPECT_EQ(run("hint check a.hint --json").json()["diagnostics"][0],
            Json({{"severity", "error"},
                  {"code", "unknown-label"},
                  {"file", "a.hint"},
                  {"line", 7},
                  {"column", 16},
                  {"message", "no task has a label NPP; did you mean NNP?"}}));
  refusal("hint compile a.hint --emit ir");
  refusal("hint check missing.hint");
}

TEST_F(Rules, CompilePrintsEachStage) {
  output(R"(printf 'features f { suffix(word, 1..2) }\nconstraint q: word == "\\"&lt;"\n' >> a.hint)");
  EXPECT_THAT(output("hint compile a.hint --emit ast"),
              HasSubstr("(constraint names (implies NNP (inside entity)))"));
  EXPECT_THAT(output("hint compile a.hint --emit ir"),
              HasSubstr("constraint phrases weight 2: entity within chunk.NP"));
  EXPECT_THAT(output("hint compile a.hint --emit automata"),
              HasSubstr("shortest that breaks it: [pos=NNP, entity=O]"));
  EXPECT_THAT(output("hint compile a.hint --emit dot"), HasSubstr(R"(word == \"\\\"&amp;lt;\")"));
  EXPECT_EQ(output("hint compile a.hint --emit features"),
            "features f: 2 templates\n  suffix(word, 1)\n  suffix(word, 2)\n");
}

TEST_F(Rules, ImportsAreRelativeAndReportCyclesAndClashes) {
  write("lib/one.hint",
        "import \"two.hint\"\nlexicon titles = file(\"titles.txt\")\nconstraint titled(s): prev inside "
        "titles implies s");
  write("lib/two.hint", "let x = 1\nexperiment never_run { system s = nonsense }");
  write("lib/titles.txt", "Dr.\n");
  write("b.hint",
        "import \"lib/one.hint\" as one\nlet x = one.x\nreject one.titled(e) { word: \"Dr. No\", e: spans "
        "\"O O\" }");
  output("hint test b.hint");
  write("b.hint", "import \"lib/one.hint\"\nlet x = 2");
  EXPECT_THAT(run("hint check b.hint").err,
              HasSubstr("b.hint:1:8: error: x is declared both in lib/two.hint on line 1 and on line 2"));
  write("lib/two.hint", "import \"../lib/one.hint\"");
  EXPECT_THAT(run("hint check b.hint").err,
              HasSubstr("import each other: lib/one.hint -> lib/two.hint -> lib/one.hint"));
}

TEST_F(Rules, OneLineAppliesALibraryToOtherNames) {
  write("b.hint", R"(import "std/references.hint" as references
alphabet Part { AUTH, WHEN }
task part: spans Part
constraints citing = references.rules(field: part, author: AUTH, date: WHEN, editor: none) { soft once, without breaks, years weight 2 }
)");
  EXPECT_EQ(output("hint compile b.hint --emit ir | grep -o '^constraint [^:]*'"),
            "constraint citing.covered\nconstraint citing.once soft\nconstraint citing.opening\nconstraint "
            "citing.years weight 2\n");
  EXPECT_THAT(refusal("hint decode b.hint --task part"), HasSubstr("citing.once is soft"));
}

TEST_F(Rules, EveryShippedSpecChecksCleanAndItsExamplesHold) {
  for (const char* folder : {"stdlib", "specs", "examples", "bench"}) {
    for (const std::string& file : source_files(folder, ".hint")) {
      EXPECT_EQ(run("hint check '" + file + "'").err, "") << file;
      output("hint test '" + file + "'");
    }
  }
  output("hint run \"$SOURCE/examples/references/references.hint\"");
}

TEST_F(Rules, TestFailsOnAWrongExample) {
  output(
      R"(echo 'accept names { pos: "DT NNP", entity: "O O" } reject names { pos: "NNP", entity: "O", violations: 2 }
                  reject names { pos: "DT", entity: "O" }' >> a.hint)");
  const Outcome outcome = run("hint test a.hint");
  EXPECT_EQ(outcome.status, 1);
  for (const char* complaint :
       {"breaks names at token 2", "should have 2 violations, but has 1", "breaks nothing"})
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
}

TEST_F(Rules, AuditCountsLocatesAndMarksViolations) {
  write("in.txt",
        "On IN O O\nMonday NNP I-NP O\n\n# id = 2\nran VBD I-VP O\nAda NNP I-VP I-PER\nBo NNP O I-PER\n");
  const Outcome outcome = run("hint audit a.hint in.txt --columns word,pos,chunk,entity --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.json()["compatible"], 1);
  EXPECT_EQ(outcome.json()["violations"],
            Json::parse(R"([{"constraint": "names", "sequence": 0, "line": 2, "count": 1},
                                                         {"constraint": "phrases", "sequence": 1, "line": 6, "count": 1}])"));
  EXPECT_THAT(run("hint audit a.hint in.txt --columns word,pos,chunk,entity").out,
              HasSubstr("most often at: \"Monday\" 1\n  in.txt:2: On [Monday/NNP/O]"));
  output("hint audit a.hint in.txt --columns word,_,chunk,entity --constraints phrases");
  EXPECT_THAT(refusal("hint audit a.hint in.txt --columns word,_,chunk,entity"),
              HasSubstr("names reads the column pos"));
}

TEST_F(Rules, DecodeAppliesConstraintsAndKeepsOtherKeys) {
  const Json line =
      decode(george + R"("scores": [[0.5, 0.1, 0.3], [2, 0, 0]]})", "--task entity --nbest 9 --marginals");
  EXPECT_EQ(line["id"], 7);
  EXPECT_FALSE(line.contains("pos"));
  EXPECT_EQ(line["labels"], Json({"B-PER", "O"}));
  EXPECT_DOUBLE_EQ(line["score"], 2.1);
  EXPECT_EQ(line["violated"], Json::array());
  EXPECT_EQ(line["nbest"].size(), 3);
  EXPECT_NEAR(line["marginals"][1][0], 1 / (1 + 2 * std::exp(-4)), 1e-9);
}

TEST_F(Rules, DecodeFlagsWhatCannotBeMetAndGivesNullForNoOutput) {
  EXPECT_EQ(decode(george + R"("scores": [[0, null, 9], [0, 0, 0]]})")["violated"], Json({"names"}));
  const Json none = decode(george + R"("scores": [[null, null, 9], [0, 0, 0]]})");
  EXPECT_TRUE(none["labels"].is_null() && none["score"].is_null());
  EXPECT_EQ(decode(george + R"("scores": [[1e300, -1e300, 0], [0, 1e-9, 0]]})",
                   "--task entity --constraints names")["labels"][0],
            "B-PER");
}

TEST_F(Rules, DecodeDecidesTwoTasksJointly) {
  const Json line = decode(
      R"({"labels": {"pos": ["NNP", "NN"], "entity": ["O", "B-PER"]}, "scores": {"pos": [[1, 0]], "entity": [[3, 0]]}})",
      "--task pos,entity --constraints names");
  EXPECT_EQ(line["labels"], Json({{"pos", {"NN"}}, {"entity", {"O"}}}));
}

TEST_F(Rules, DecodeObeysATableFromAFile) {
  write("tags.tsv", "the\tDT\nsaw\tVBD NN\n");
  output(
      "echo 'lexicon allowed = table(\"tags.tsv\") constraint known: pos in allowed[lower(word)]' >> a.hint");
  EXPECT_EQ(
      decode(
          R"({"word": ["The", "saw", "x"], "labels": ["JJ", "DT", "NN"], "scores": [[2, 0, 1], [2, 1, 0], [2, 1, 0]]})",
          "--task pos --constraints known")["labels"],
      Json({"DT", "NN", "JJ"}));
}

TEST_F(Rules, DecodeRefusesBadLinesByNumber) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{", "not JSON"},
           {george + "\"scores\": [[0, 0, 0]]}", "pos has 2 tokens, but scores has 1 row"},
           {george + "\"scores\": [[0, 0, 0], [0]]}", "row 1 of scores must have 3 numbers"},
           {R"({"labels": ["O"], "scores": [[0]]})", "no column pos"},
           {R"({"pos": ["NN"], "chunk": ["O"], "labels": ["U-PER"], "scores": [[0]]})", "is not BIO"}}) {
    write("in.jsonl", "\n" + line);
    EXPECT_THAT(refusal("hint decode a.hint in.jsonl --task entity"),
                ::testing::AllOf(HasSubstr("in.jsonl:2: error"), HasSubstr(cause)));
  }
}

TEST(Search, PastItsBudgetNamesTheConstraintAndNeverGuessesTheBestOutput) {
  const Program program =
      compile("a.hint", "task t: tags\nconstraint once: forall x in labels(t): tokens(x) <= 1").program;
  const LabelSet labels(program.tasks[0], {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"});
  const Corpus corpus = make_sequence({{"word", std::vector<std::string>(8)}});
  Evidence evidence({});
  evidence.read(corpus);
  Binding binding(program.constraints, choices_of(labels));
  binding.read(evidence);
  Scores scores{8, 12, std::vector<double>(96), {std::vector<double>(144)}};
  for (size_t i = 0; i < 96; ++i)
    scores.emissions[i] =
        i / 12 == i % 12 ? 5 + 0.01 * static_cast<double>(i) : std::sin(static_cast<double>(i * i));
  Search roomy(scores, binding, corpus.sequences[0]);
  Search tight(scores, binding, corpus.sequences[0], 200'000);
  const Decoded top = roomy.best(1)[0];
  EXPECT_TRUE(roomy.posterior(top).approximated.empty());
  EXPECT_THAT(tight.posterior(top).approximated, ElementsAre("once"));
  EXPECT_NEAR(tight.posterior(top).marginals[0], roomy.posterior(top).marginals[0], 0.1);
  scores.emissions.assign(96, 0);
  Search flat(scores, binding, corpus.sequences[0], 1'000);
  EXPECT_THAT([&] { flat.best(1); }, ::testing::ThrowsMessage<Error>(HasSubstr("under once")));
}

}  // namespace
}  // namespace hint::testing
