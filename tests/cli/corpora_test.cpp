// The figures on real corpora. These tests need HINT_DATA, the folder that docs/results.md describes.
#include <array>
#include <cstdlib>
#include <sstream>

#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

class Corpora : public Workspace {
 protected:
  void SetUp() override {
    if (std::getenv("HINT_DATA") == nullptr) GTEST_SKIP() << "HINT_DATA is not set";
  }

  Json results(const std::string& spec, const std::string& flags = "") const {
    output("hint run \"$SOURCE/specs/" + spec + ".hint\" --data \"$HINT_DATA\" --out out " + flags);
    return Json::parse(read("out/results.json"))["runs"];
  }

  /// Expected calibration error over ten bins, of lines that end in gold, predicted and probability.
  static double calibration_error(const std::string& tagged) {
    std::array<double, 10> gaps{};
    double tokens = 0;
    for (const std::string& line : lines_of(tagged)) {
      std::array<std::string, 4> fields;
      double probability = 0;
      if (!(std::istringstream(line) >> fields[0] >> fields[1] >> fields[2] >> fields[3] >> probability))
        continue;
      gaps[std::min(9, static_cast<int>(10 * probability))] += probability - (fields[2] == fields[3] ? 1 : 0);
      ++tokens;
    }
    double total = 0;
    for (const double gap : gaps) total += std::abs(gap);
    return total / tokens;
  }
};

TEST_F(Corpora, TheHmmBaselineOfTheHintsPaperReproduces) {
  const Json runs = results("hints_hmm", "--only hints_hmm");
  EXPECT_NEAR(runs[0]["metrics"]["f1"], 50.8, 1.5);
  EXPECT_NEAR(runs[1]["training"]["compatible"], 4192, 100);
}

TEST_F(Corpora, ChunkersAreAccurateAndCalibrated) {
  const Json runs = results("chunking", "--only chunking.perceptron --only chunking.crf");
  EXPECT_GT(runs[0]["metrics"]["f1"], 93.3);
  EXPECT_GT(runs[1]["metrics"]["f1"], 93.55);
  for (const std::string system : {"perceptron", "crf"}) {
    const double error = calibration_error(output("hint tag out/models/chunking." + system +
                                                  ".model \"$HINT_DATA/conll2000/test.txt.gz\" --marginals"));
    std::printf("calibration error of %s: %.2f%%\n", system.c_str(), 100 * error);
    EXPECT_LT(error, 0.02);
  }
}

TEST_F(Corpora, ACrfFromTwentySentencesIsRoughlyCalibrated) {
  write("few.hint", R"(task entity: spans
data train = conll("conll2003/eng.train.gz", columns: [word, _, _, entity])
experiment few {
  repeat seed in 1..20
  system crf = supervised(entity, sample(train, 20, seed))
}
)");
  output("hint run few.hint --data \"$HINT_DATA\" --out out");
  output(
      "hint convert \"$HINT_DATA/conll2003/eng.testa.gz\" --columns word,pos,_,entity --scheme bio >dev.txt");
  double mean = 0;
  for (int seed = 1; seed <= 20; ++seed) {
    const std::string model = "out/models/few.crf.seed=" + std::to_string(seed) + ".model";
    mean += calibration_error(output("hint tag " + model + " dev.txt --marginals")) / 20;
  }
  std::printf("calibration error from 20 sentences: %.2f%%\n", 100 * mean);
  EXPECT_LT(mean, 0.07);
}

TEST_F(Corpora, TheDefaultsFindEntities) { EXPECT_GT(results("entities")[1]["metrics"]["f1"], 83); }

TEST_F(Corpora, ACellOfTheOneSidedGridRuns) {
  const Json runs = results("hints_one_sided",
                            "--only syntax_data --set corpus=conll --set features=gazetteers --set m=500");
  ASSERT_EQ(runs.size(), 4);
  for (const Json& entry : runs) EXPECT_GT(entry["metrics"]["f1"], 55) << entry["system"];
}

TEST_F(Corpora, RulesAndAPoolTeachCitationsFromFiveReferences) {
  std::map<std::string, double> accuracy;
  for (const Json& entry : results("citations", "--only few_references --set n=5 --set draw=1"))
    accuracy[entry["system"]] += entry["metrics"]["accuracy"].get<double>() / 2;
  EXPECT_GT(accuracy["no_pool"], accuracy["free"] + 3);
  EXPECT_GT(accuracy["best"], accuracy["no_pool"] + 3);
}

TEST_F(Corpora, TwentySentencesAndHintsFindEntities) {
  EXPECT_GT(results("few_labels", "--only few_labels.best --set n=20 --set seed=1")[0]["metrics"]["f1"], 70);
}

TEST_F(Corpora, EvalGivesConllevalsOwnOutput) {
  EXPECT_EQ(output("hint eval \"$HINT_DATA/conlleval/output.txt.gz\""),
            output("gzip -dc \"$HINT_DATA/conlleval/result.txt.gz\" | tr -d '\\r'"));
}

TEST_F(Corpora, AuditFindsTheKnownViolationsInConll2003) {
  const Json audit = run("hint audit \"$SOURCE/specs/hints_hmm.hint\" \"$HINT_DATA/conll2003/eng.train.gz\" "
                         "--columns word,pos,chunk,entity --json")
                         .json();
  EXPECT_EQ(audit["sequences"], 14041);
  EXPECT_EQ(audit["compatible"], 9760);
  EXPECT_EQ(audit["constraints"][0]["violations"], 5498);
  EXPECT_EQ(audit["constraints"][1]["violations"], 1264);
}

}  // namespace
}  // namespace hint::testing
