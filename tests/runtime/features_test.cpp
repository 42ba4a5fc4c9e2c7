// Extraction, folding included, and the text functions.
#include "compiler/driver/compile.h"
#include "runtime/base/lists.h"
#include "runtime/base/random.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/tokeniser.h"
#include "runtime/features/extractor.h"
#include "runtime/model/scorer.h"
#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using ::testing::UnorderedElementsAre;
std::vector<Template> templates_of(const std::string& text) {
  const Compilation compiled =
      compile("a.hint", "input pos\ninput size\nlexicon known = {\"b c\"}\nfeatures f {" + text + "}");
  return compiled.program.feature_sets.at(0).second.templates;
}

/// The features of each token, by name.
std::vector<Texts> features_of(const std::string& text, const Corpus& corpus) {
  const std::vector<Template> templates = templates_of(text);
  auto known = std::make_shared<Lexicon>(Casing::ignore);
  known->add("B  c");
  Evidence evidence({{"known", known}});
  evidence.read(corpus);
  FeatureIndex index;
  const FeatureLists lists = extract_all(templates, evidence, index);
  std::vector<Texts> result(lists.size());
  for (size_t t = 0; t < lists.size(); ++t) {
    for (size_t at = lists.starts[t]; at < lists.starts[t + 1]; ++at) {
      result[t].push_back(index.describe(FeatureId(lists.ids[at]), templates) +
                          (lists.value(at) != 1 ? fmt::format(" * {}", lists.value(at)) : ""));
    }
    std::ranges::sort(result[t]);
  }
  return result;
}

TEST(Templates, EachDistanceBeyondAnEndHasItsOwnPadding) {
  EXPECT_THAT(features_of("word[-2], word[1..2]", make_sequence({{"word", {"a", "b"}}}))[0],
              UnorderedElementsAre("word[-2] = <2 before the start>", "word[1] = \"b\"",
                                   "word[2] = <1 after the end>"));
}

TEST(Templates, FunctionsWorkByCodePointAndInNfc) {
  EXPECT_THAT(features_of("lower(word), shape(word), prefix(word, 1), suffix(word, 2), ngrams(word, 4)",
                          make_sequence({{"word", {"E\u0301té-9"}}}))[0],
              UnorderedElementsAre("lower(word) = \"été-9\"", "shape(word) = \"Xx-d\"",
                                   "prefix(word, 1) = \"É\"", "suffix(word, 2) = \"-9\"",
                                   "ngrams(word, 4) = \"Été-\"", "ngrams(word, 4) = \"té-9\""));
  EXPECT_THAT(features_of("zero_digits(word)", make_sequence({{"word", {"é19"}}}))[0],
              ElementsAre("zero_digits(word) = \"é00\""));
  EXPECT_EQ(shape("東京2020"), "ad");
}

TEST(Templates, FormulasPhrasesBagsAndNumbersFire) {
  const auto features = features_of("first, known, bag(word[[-1, 1]]), number(size) & word",
                                    make_sequence({{"word", {"a", "b", "C"}}, {"size", {"_", "2.5", "-1"}}}));
  EXPECT_THAT(features[0], ::testing::Contains("(first) = \"yes\""));
  EXPECT_THAT(features[1],
              UnorderedElementsAre("phrase(known) = \"B\"", "bag(word at -1 1) = \"a\"",
                                   "bag(word at -1 1) = \"C\"", "number(size) & word = \"b\" * 2.5"));
  EXPECT_THROW(features_of("number(size)", make_sequence({{"size", {"1,5"}}})), Error);
}

TEST(Templates, ElsewhereSeesOnlyOtherTokensOfTheDocument) {
  Corpus corpus = make_sequence({{"word", {"Tarn", "x", "tarn", "tarn"}}});
  corpus.sequences = {{0, 2, 1, 0, 7}, {2, 3, 1, 0, 7}, {3, 4, 1, 0, 8}};
  const auto sizes = mapped(features_of("elsewhere(shape(word) == \"Xx\")", corpus),
                            [](const Texts& names) { return names.size(); });
  EXPECT_THAT(sizes, ElementsAre(0, 0, 1, 0));
}

TEST(Scorer, FoldedAndLooseTemplatesAddUpToTheirFeatures) {
  const Texts parts{"bias",
                    "word",
                    "lower(word) & suffix(word, 1)",
                    "word[-1] & word",
                    "pos[-1]",
                    "pos & pos[1]",
                    "pos[-1] & pos & pos[1]",
                    "ngrams(word, 1) & pos",
                    "shape(word[2])",
                    "pos[-2] & pos[-1] & pos & pos[1]",
                    "pos[-2] & pos[-1] & pos",
                    "pos[1] & pos[2] & size",
                    "word[1]",
                    "number(size) & pos"};
  Random random(1);
  const auto batch_of = [&](size_t sequences, size_t tags) {
    CorpusBuilder builder;
    for (size_t s = 0; s < sequences; ++s) {
      const auto column = [&](size_t values) {
        return mapped(Texts(1 + s % 9),
                      [&](const std::string&) { return std::to_string(random.below(values)); });
      };
      builder.add(make_sequence({{"word", column(4 * tags)}, {"pos", column(tags)}, {"size", column(3)}}));
    }
    return std::move(builder).finish();
  };
  Stage stage{LabelSet({"label"}, {"A", "B", "C"}), {templates_of(join(parts, "\n"))}};
  Evidence evidence({});
  const Corpus training = batch_of(300, 5);
  evidence.read(training);
  extract_all(stage.templates.templates, evidence, stage.features);
  Floats weights(stage.layout().rows() * stage.layout().stride());
  for (size_t i = stage.layout().feature_row(0) * stage.layout().stride(); i < weights.size(); ++i)
    weights[i] = static_cast<float>(random.below(5)) - 2;
  stage.set_weights(weights);

  // Small and large batches, with ever more tags, take the folds' tables through each of their forms.
  Scorer scorer(stage);
  for (const auto& [sequences, tags] : {std::pair(40, 3), {2500, 4}, {40, 20}, {2500, 200}}) {
    const Corpus batch = batch_of(sequences, tags);
    evidence.read(batch);
    scorer.read(evidence);
    for (size_t s = 0; s < batch.sequences.size(); ++s) {
      const Lattice& lattice = scorer.lattice(s);
      const FeatureLists lists = scorer.features(s);
      for (size_t t = 0; t < lattice.length(); ++t) {
        std::vector<float> sums(3);
        for (size_t at = lists.starts[t]; at < lists.starts[t + 1]; ++at)
          stage.weights.add_to(sums.data(), stage.layout().feature_row(lists.ids[at]), lists.value(at));
        ASSERT_EQ(std::vector(lattice.emissions(t), lattice.emissions(t) + 3), sums);
      }
    }
  }
}

TEST(Prose, IsSplitAsTreebanksDo) {
  EXPECT_THAT(
      Tokeniser().sentences("Dr. Zoë can't pay U.S. $1,000.50 (half-price)...")[0],
      ElementsAre("Dr.", "Zoë", "ca", "n't", "pay", "U.S.", "$", "1,000.50", "(", "half-price", ")", "..."));
}

}  // namespace
}  // namespace hint::testing
