// Extraction, folding included, and the text functions.
#include "compiler/driver/compile.h"
#include "runtime/base/lists.h"
#include "runtime/base/random.h"
#include "runtime/base/unicode.h"
#include "runtime/data/tokeniser.h"
#include "runtime/features/extractor.h"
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

TEST(Extractor, FoldedTemplatesFireAsEachDoesAlone) {
  const Texts parts{"bias",
                    "word",
                    "lower(word) & suffix(word, 1)",
                    "word[-1] & word",
                    "pos[-1]",
                    "pos & pos[1]",
                    "pos[-1] & pos & pos[1]",
                    "ngrams(word, 1) & pos",
                    "shape(word[2])",
                    "pos[-2] & pos[-1] & pos & pos[1]"};
  Random random(1);
  CorpusBuilder builder;
  for (size_t s = 0; s < 50; ++s) {
    const auto column = [&](const Texts& values) {
      return mapped(Texts(1 + s % 6),
                    [&](const std::string&) { return values[random.below(values.size())]; });
    };
    builder.add(make_sequence({{"word", column({"ab", "Ab", "c", "de"})}, {"pos", column({"N", "V"})}}));
  }
  const Corpus corpus = std::move(builder).finish();
  std::vector<Texts> wanted(corpus.tokens());
  std::string all;
  for (const std::string& part : parts) {
    const std::vector<Texts> alone = features_of(part, corpus);
    for (size_t t = 0; t < alone.size(); ++t) append(wanted[t], alone[t]);
    all += part + "\n";
  }
  for (Texts& names : wanted) std::ranges::sort(names);
  EXPECT_EQ(features_of(all, corpus), wanted);
}

TEST(Prose, IsSplitAsTreebanksDo) {
  EXPECT_THAT(
      Tokeniser().sentences("Dr. Zoë can't pay U.S. $1,000.50 (half-price)...")[0],
      ElementsAre("Dr.", "Zoë", "ca", "n't", "pay", "U.S.", "$", "1,000.50", "(", "half-price", ")", "..."));
}

}  // namespace
}  // namespace hint::testing
