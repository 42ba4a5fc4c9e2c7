// Chain inference and the learners, against brute force and finite differences.
#include <gtest/gtest.h>

#include <cmath>

#include "runtime/base/lists.h"
#include "runtime/base/random.h"
#include "runtime/learners/crf_loss.h"
#include "runtime/learners/lbfgs.h"

namespace hint {
namespace {

LabelSet tags(size_t count) {
  std::vector<std::string> names;
  while (names.size() < count) names.push_back(std::to_string(names.size()));
  return {{"tag"}, names};
}

LabelSet bilou() { return {{"span", TaskKind::spans}, {"A", "B"}}; }

/// Four real-valued features, and two on label pairs if asked.
ChainSpace random_space(const LabelSet& labels, size_t examples, uint32_t length, bool pairs,
                        Random& random) {
  std::vector<Sequence> sequences;
  for (uint32_t e = 0; e < examples; ++e) sequences.push_back({e * length, (e + 1) * length});
  const auto lists = [&](size_t kinds) {
    FeatureLists result;
    for (size_t i = 0; i < 2 * examples * length; ++i) {
      result.ids.push_back(random.below(kinds));
      result.values.push_back(static_cast<float>(random.uniform() + 0.5));
      if (i % 2 == 1) result.end_list();
    }
    return result;
  };
  return {labels,         sequences, lists(4), std::vector<uint32_t>(4), pairs ? lists(2) : FeatureLists(),
          pairs ? 2U : 0U};
}

Floats random_weights(const OutputSpace& space, Random& random) {
  Floats weights(space.dimension());
  for (float& weight : weights) weight = static_cast<float>(2 * random.uniform() - 1);
  return weights;
}

std::vector<Output> all_outputs(const LabelSet& labels, size_t length) {
  std::vector<Output> all(1);
  for (size_t t = 0; t < length; ++t) {
    std::vector<Output> longer;
    for (const Output& output : all) {
      for (auto y = Label(); y < labels.size(); y = Label(y + 1)) {
        if ((t == 0 ? labels.may_start(y) : labels.may_follow(output.back(), y)) &&
            (t + 1 < length || labels.may_end(y)))
          longer.emplace_back(output).push_back(y);
      }
    }
    all = std::move(longer);
  }
  return all;
}

double score(OutputSpace& space, const Floats& weights, const Output& output) {
  SparseVector features;
  space.features(0, output, nullptr, 1, features);
  double total = 0;
  for (const auto& [index, value] : features) total += double{weights[index]} * value;
  return total;
}

TEST(ChainSpace, AgreesWithBruteForceAtEveryVectorWidth) {
  Random random(1);
  for (const LabelSet& labels : {tags(1), tags(3), tags(8), bilou(), tags(17), tags(32), tags(41)}) {
    for (uint32_t length = 1; length <= (labels.size() < 10 ? 4 : 2); ++length) {
      ChainSpace space = random_space(labels, 1, length, length % 2 == 0, random);
      const Floats weights = random_weights(space, random);
      std::vector<Output> all = all_outputs(labels, length);
      std::ranges::sort(all, std::greater(),
                        [&](const Output& output) { return score(space, weights, output); });
      Output best;
      space.best(0, weights, nullptr, best);
      EXPECT_EQ(best, all[0]);
      const std::vector<Output> top = space.nbest(0, weights, 5);
      EXPECT_EQ(top, std::vector(all.begin(), all.begin() + std::min<ptrdiff_t>(5, std::ssize(all))));

      const auto with_loss = [&](const Output& output) {
        double total = score(space, weights, output);
        for (size_t t = 0; t < length; ++t) total += output[t] != all[0][t] ? 1 : 0;
        return total;
      };
      space.best(0, weights, all.data(), best);
      EXPECT_NEAR(with_loss(best), std::ranges::max(mapped(all, with_loss)), 1e-5);

      double mass = 0;
      std::vector<double> agreeing(length);
      for (const Output& output : all) {
        mass += std::exp(0.5 * score(space, weights, output));
        for (size_t t = 0; t < length; ++t)
          agreeing[t] += output[t] == best[t] ? std::exp(0.5 * score(space, weights, output)) : 0;
      }
      const std::vector<float> marginals = space.marginals(0, weights, 0.5, best);
      for (size_t t = 0; t < length; ++t) EXPECT_NEAR(marginals.at(t), agreeing[t] / mass, 1e-5);
    }
  }
}

TEST(ChainSpace, StaysAccurateOverAVeryLongSequence) {
  Random random(2);
  ChainSpace space = random_space(bilou(), 1, 200'000, false, random);
  const Floats weights = random_weights(space, random);
  Output best;
  space.best(0, weights, nullptr, best);
  EXPECT_NEAR(score(space, weights, best), score(space, weights, space.nbest(0, weights, 1)[0]), 1e-2);
  const std::vector<float> marginals = space.marginals(0, weights, 1, best);
  ASSERT_EQ(marginals.size(), best.size());
  EXPECT_TRUE(std::ranges::all_of(marginals, [](float p) { return p > 0 && p < 1.0001; }));
}

TEST(LabelSet, BilouPathsAreExactlyTheWellFormedSpanSets) {
  const LabelSet labels = bilou();
  const std::vector<Output> all = all_outputs(labels, 4);
  EXPECT_EQ(all.size(), all_outputs({{"span", TaskKind::spans, {}, Encoding::bio}, {"A", "B"}}, 4).size());
  for (const Output& output : all)
    EXPECT_EQ(labels.encode(mapped(output, [&](Label y) { return labels.value(y); })), output);
}

/// An equal mix of some outputs.
SoftLabels mix_of(const std::vector<Output>& outputs, size_t labels) {
  SoftLabels soft{std::vector<float>(outputs[0].size() * labels), std::vector<float>(labels * labels)};
  for (const Output& output : outputs) {
    for (size_t t = 0; t < output.size(); ++t) {
      soft.tokens[t * labels + output[t]] += 1.0F / static_cast<float>(outputs.size());
      if (t > 0) soft.pairs[output[t - 1] * labels + output[t]] += 1.0F / static_cast<float>(outputs.size());
    }
  }
  return soft;
}

TEST(CrfLoss, MatchesItsDefinitionAndFiniteDifferencesForEveryKindOfLabel) {
  Random random(3);
  const LabelSet labels = bilou();
  const std::vector<Output> all = all_outputs(labels, 3);
  const std::vector<Output> some{all[3], all[11], all[20]};
  const SoftLabels soft = mix_of(some, labels.size());
  const PartialLabels partial{
      mapped(soft.tokens, [](float share) { return static_cast<uint8_t>(share > 0); })};
  for (const Example& example :
       {Example{all[7], 1}, Example{all[12], 0.3F}, Example{partial, 2}, Example{soft, 0.5F}}) {
    ChainSpace space =
        random_space(labels, 1, 3, !std::holds_alternative<SoftLabels>(example.target), random);
    Floats weights = random_weights(space, random);
    double mass = 0;
    double allowed = 0;
    for (const Output& output : all) {
      mass += std::exp(score(space, weights, output));
      const auto fits = [&](size_t t) { return partial.allowed[t * labels.size() + output[t]] != 0; };
      if (fits(0) && fits(1) && fits(2)) allowed += std::exp(score(space, weights, output));
    }
    const auto* gold = std::get_if<Output>(&example.target);
    const double mean =
        (score(space, weights, some[0]) + score(space, weights, some[1]) + score(space, weights, some[2])) /
        3;
    const double target = gold != nullptr               ? score(space, weights, *gold)
                          : example.target.index() == 1 ? std::log(allowed)
                                                        : mean;
    for (const float margin : {0.0F, 1.5F}) {
      CrfLoss loss(space, margin, 0);
      Floats gradient(weights.size());
      const double value =
          loss(0, example, weights, space.rows(0),
               {[&](const kernels::Rows& rows, const float* part, size_t width) {
                 kernels::add_to_rows(gradient.data(), space.layout().stride(), rows, part, width);
               }})
              .value();
      EXPECT_TRUE(margin > 0 ? value > example.weight * (std::log(mass) - target)
                             : std::abs(value - example.weight * (std::log(mass) - target)) < 1e-4);
      for (size_t i = 0; i < weights.size(); ++i) {
        const auto moved = [&](float by) {
          Floats nearby = weights;
          nearby[i] += by;
          return loss(0, example, nearby, space.rows(0), {[](const kernels::Rows&, const float*, size_t) {}})
              .value();
        };
        ASSERT_NEAR(gradient[i], (moved(0.01F) - moved(-0.01F)) / 0.02, 2e-3) << i;
      }
    }
  }
}

TEST(Lbfgs, FindsTheSoftThresholdedMinimumOfAQuadratic) {
  const std::vector<float> centre{3, -2, 0.1F, -0.05F};
  const std::vector<float> steepness{1, 10, 2, 5};
  const Objective bowl = [&](std::span<const float> x, std::span<float> gradient) {
    double value = 0;
    for (size_t i = 0; i < x.size(); ++i)
      value += (x[i] - centre[i]) * (gradient[i] = steepness[i] * (x[i] - centre[i])) / 2;
    return value;
  };
  for (const double l1 : {0.0, 0.5}) {
    std::vector<float> point{-1, 1, 1, 0};
    minimise_lbfgs(bowl, point, {.l1 = l1});
    for (size_t i = 0; i < point.size(); ++i) {
      EXPECT_NEAR(point[i], std::copysign(std::max(0.0, std::abs(centre[i]) - l1 / steepness[i]), centre[i]),
                  2e-3);
    }
    EXPECT_EQ(point[2] == 0, l1 > 0);
  }
}

TEST(Crf, LearnsTheSharesOfSoftLabelsWithEitherOptimiser) {
  for (const std::string optimiser : {"adagrad", "lbfgs"}) {
    ChainSpace space(tags(2), {{0, 1}}, {{0, 1}, {0}}, {0});
    const std::vector<Example> examples{{SoftLabels{{0.8F, 0.2F}, {0, 0, 0, 0}}}};
    const Settings settings{
        {{"optimiser", optimiser}, {"l2", 0.0}, {"margin", 0.0}, {"dropout", 0.0}, {"epochs", 200.0}}};
    const Floats weights = fit({"crf", settings}, {space, examples});
    EXPECT_NEAR(space.marginals(0, weights, 1, {Label(0)}).at(0), 0.8, 0.015) << optimiser;
    EXPECT_THROW(fit({"perceptron"}, {space, examples}), Error);
  }
}

TEST(Crf, ResumesFromAWarmStart) {
  Random random(4);
  ChainSpace space = random_space(tags(3), 2, 2, false, random);
  const std::vector<Example> examples{{Output{Label(0), Label(1)}}, {Output{Label(2), Label(1)}}};
  const auto train = [&](double epochs, const Floats* start) {
    return fit({"crf", {{{"optimiser", std::string("lbfgs")}, {"epochs", epochs}}}},
               {space, examples, start});
  };
  const Floats optimum = train(100, nullptr);
  const Floats resumed = train(1, &optimum);
  EXPECT_NE(train(1, nullptr), optimum);
  for (size_t i = 0; i < optimum.size(); ++i) EXPECT_NEAR(resumed[i], optimum[i], 1e-2);
}

/// Choose one of eight things; no chain is involved.
class Choice : public OutputSpace {
 public:
  size_t dimension() const override { return 16; }
  void best(size_t example, const Floats& weights, const Output*, Output& output) override {
    const float* row = &weights[8 * example];
    output = {Label(std::max_element(row, row + 8) - row)};
  }
  void features(size_t example, const Output& output, const Output*, float factor,
                SparseVector& out) override {
    out.emplace_back(8 * example + output[0], factor);
  }
};

TEST(Perceptron, NeedsOnlyAnOutputSpaceAndAveragesItsWeights) {
  Choice space;
  const std::vector<Example> examples{{Output{Label(5)}}, {Output{Label(2)}}};
  const Floats weights = fit({"perceptron", {{{"epochs", 2.0}}}}, {space, examples});
  // One example is put right at the first of four visits, and the other at the second.
  EXPECT_NEAR(std::min(weights[5], weights[10]) / std::max(weights[5], weights[10]), 0.75, 1e-5);
  EXPECT_FLOAT_EQ(weights[0], -weights[5]);
  EXPECT_THROW(fit({"crf"}, {space, examples}), Error);
}

TEST(Hmm, ScoresAreTheLogsOfSmoothedCounts) {
  // "x x y" tagged 0 0 1, and "x z" tagged 1 1. The words y and z occur once, and so are unknown.
  ChainSpace space(tags(2), {{0, 3}, {3, 5}}, {{0, 1, 2, 3, 4, 5}, {0, 0, 1, 0, 2}}, {0, 0, 0});
  const std::vector<Example> examples{{Output{Label(0), Label(0), Label(1)}}, {Output{Label(1), Label(1)}}};
  const Floats weights = fit({"hmm", {{{"smoothing", 1.0}}}}, {space, examples});
  const double starts = 2.0 / 4;
  const double steps = 2.0 / 5 * 2.0 / 5 * 3.0 / 6;
  const double words = 3.0 / 4 * 3.0 / 4 * 3.0 / 5;
  EXPECT_NEAR(score(space, weights, std::get<Output>(examples[0].target)), std::log(starts * steps * words),
              1e-5);
}

}  // namespace
}  // namespace hint
