// Compiled automata, the analysis and all inference, against the oracle on random formulas.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "compiler/driver/compile.h"
#include "runtime/base/lists.h"
#include "runtime/constraints/audit.h"
#include "runtime/experiment/runner.h"
#include "runtime/inference/outside.h"
#include "tests/support/oracle.h"

namespace hint::testing {
namespace {

struct RandomSpec {
  std::vector<RandomFormula> formulas;
  /// 0 for a hard constraint.
  std::vector<double> weights;
  std::string text = oracle_declarations;
  Compilation compiled;
  Lexicons lexicons;

  RandomSpec(Random& random, size_t count, int depth, bool analyse) {
    for (size_t c = 0; c < count; ++c) {
      formulas.push_back(random_formula(random, depth));
      weights.push_back(analyse || random.below(2) == 0 ? 0
                                                        : 0.25 * static_cast<double>(1 + random.below(12)));
      text += fmt::format("constraint c{}{}: {}\n", c,
                          weights[c] > 0 ? fmt::format(" weight {}", weights[c]) : "", formulas[c].text);
    }
    compiled = compile("random.hint", text, {.analyse = analyse});
    EXPECT_EQ(constraints().size(), count) << text << compiled.diagnostics.at(0).message;
    lexicons = load_lexicons(compiled.program, constraints(), {});
  }

  const std::vector<Constraint>& constraints() const { return compiled.program.constraints; }

  Merit cost(const Sample& sample) const {
    Merit merit;
    for (size_t c = 0; c < formulas.size(); ++c) {
      const size_t violations = formulas[c].judge(sample).violations;
      merit = merit + (weights[c] > 0 ? Merit{0, -weights[c] * static_cast<double>(violations)}
                                      : Merit{static_cast<int64_t>(violations), 0});
    }
    return merit;
  }
};

Corpus corpus_of(const Sample& sample) { return make_sequence({sample.begin(), sample.end()}); }

size_t index_of(const Labels& labels, const std::string& label) {
  return std::ranges::find(labels, label) - labels.begin();
}

TEST(RandomFormulas, CountAndLocateViolationsAsDefined) {
  Random random(1);
  for (int round = 0; round < 1500; ++round) {
    const RandomSpec spec(random, 1, round % 3, false);
    Auditor auditor(spec.constraints(), spec.lexicons);
    for (size_t n = 0; n < 32; ++n) {
      const Sample sample = random_sample(random, n % 8);
      const Verdict wanted = spec.formulas[0].judge(sample);
      const std::vector<Offence> found = auditor.offences(corpus_of(sample));
      ASSERT_EQ(found.empty() ? 0 : found[0].count, wanted.violations)
          << spec.text << ::testing::PrintToString(sample);
      ASSERT_EQ(found.empty() ? std::vector<uint32_t>() : found[0].tokens, wanted.blamed)
          << spec.text << ::testing::PrintToString(sample);
    }
  }
}

struct Candidate {
  Sample sample;
  Merit merit;
};

/// Every output with the fewest hard violations, best first.
std::vector<Candidate> brute_force(const RandomSpec& spec, const Sample& given, const Labels& tasks,
                                   const std::vector<OutsideScores>& scores) {
  std::vector<Candidate> all{{given}};
  for (size_t k = 0; k < tasks.size(); ++k) {
    const size_t size = scores[k].labels.size();
    std::vector<Candidate> longer;
    for (const Labels& column : all_columns(tasks[k], given.at("word").size())) {
      Merit score;
      for (size_t t = 0; t < column.size(); ++t) {
        const size_t y = index_of(scores[k].labels, column[t]);
        score.score +=
            scores[k].emissions[t * size + y] +
            (t > 0 ? scores[k].transitions[index_of(scores[k].labels, column[t - 1]) * size + y] : 0);
      }
      for (size_t i = 0; score.possible() && i < all.size(); ++i)
        longer.emplace_back(Candidate{all[i].sample, all[i].merit + score}).sample[tasks[k]] = column;
    }
    all = std::move(longer);
  }
  for (Candidate& candidate : all) candidate.merit = candidate.merit + spec.cost(candidate.sample);
  std::ranges::sort(all, [](const Candidate& a, const Candidate& b) { return a.merit > b.merit; });
  if (!all.empty())
    std::erase_if(
        all, [least = all[0].merit.violations](const Candidate& c) { return c.merit.violations > least; });
  return all;
}

std::vector<double> brute_marginals(const std::vector<Candidate>& all, const std::string& task,
                                    const Labels& labels) {
  std::vector<double> marginals(all[0].sample.at(task).size() * labels.size());
  double total = 0;
  for (const Candidate& candidate : all) total += std::exp(candidate.merit.score - all[0].merit.score);
  for (const Candidate& candidate : all) {
    const Labels& column = candidate.sample.at(task);
    for (size_t t = 0; t < column.size(); ++t)
      marginals[t * labels.size() + index_of(labels, column[t])] +=
          std::exp(candidate.merit.score - all[0].merit.score) / total;
  }
  return marginals;
}

/// Whole numbers give ties, and a large scale gives extreme probabilities.
OutsideScores random_scores(Random& random, Labels labels, size_t length, double scale, bool forbid) {
  const bool ties = random.below(4) == 0;
  const auto draw = [&]() -> double {
    if (forbid && random.below(12) == 0) return forbidden;
    return scale * (ties ? static_cast<double>(random.below(2)) : 2 * random.uniform() - 1);
  };
  OutsideScores scores{std::move(labels)};
  std::generate_n(std::back_inserter(scores.emissions), length * scores.labels.size(), draw);
  std::generate_n(std::back_inserter(scores.transitions), scores.labels.size() * scores.labels.size(), draw);
  return scores;
}

void expect_exact(const OutsideResult& result, const std::vector<Candidate>& all, const Labels& tasks,
                  const std::vector<OutsideScores>& scores, size_t count) {
  ASSERT_EQ(result.outputs.size(), std::min(count, all.size()));
  if (all.empty()) return;
  ASSERT_EQ(result.violated.empty(), all[0].merit.violations == 0);
  std::vector<size_t> seen;
  for (const OutsideOutput& output : result.outputs) {
    Sample sample = all[0].sample;
    for (size_t k = 0; k < tasks.size(); ++k)
      sample[tasks[k]] = mapped(output.labels[k], [&](Label y) { return scores[k].labels[y]; });
    const size_t rank = std::ranges::find(all, sample, &Candidate::sample) - all.begin();
    ASSERT_TRUE(rank < all.size() && !contains(seen, rank));
    ASSERT_NEAR(output.score, all[rank].merit.score, 1e-7);
    ASSERT_NEAR(output.score, all[seen.size()].merit.score, 1e-7);
    seen.push_back(rank);
  }
  ASSERT_TRUE(result.approximated.empty());
  for (size_t k = 0; k < tasks.size(); ++k) {
    const std::vector<double> wanted = brute_marginals(all, tasks[k], scores[k].labels);
    for (size_t i = 0; i < wanted.size(); ++i) ASSERT_NEAR(result.marginals[k][i], wanted[i], 1e-7);
  }
}

void check_outside_decoding(uint64_t seed, int rounds, const std::vector<Labels>& task_lists,
                            size_t longest) {
  Random random(seed);
  for (int round = 0; round < rounds; ++round) {
    const RandomSpec spec(random, random.below(5), round % 3, false);
    const Labels& tasks = task_lists[random.below(task_lists.size())];
    OutsideDecoder decoder(
        mapped(tasks, [&](const std::string& name) { return *find_task(spec.compiled.program.tasks, name); }),
        spec.constraints(), spec.lexicons);
    for (const double scale : {1.0, 10.0, 3000.0}) {
      SCOPED_TRACE(spec.text);
      const size_t length = random.below(longest + 1);
      const Sample given = random_sample(random, length);
      const auto scores = mapped(tasks, [&](const std::string& task) {
        Labels labels = values_of(task);
        random.shuffle(labels);
        return random_scores(random, labels, length, scale, true);
      });
      const size_t count = 1 + random.below(2) * random.below(12);
      ASSERT_NO_FATAL_FAILURE(expect_exact(decoder.decode(corpus_of(given), scores, {count, true}),
                                           brute_force(spec, given, tasks, scores), tasks, scores, count));
    }
  }
}

TEST(RandomFormulas, DecodeOneTaskAsBruteForceDoes) {
  check_outside_decoding(2, 500, {{"ent"}, {"ent"}, {"pos"}, {"chunk"}}, 5);
}

TEST(RandomFormulas, DecodeTwoTasksJointlyAsBruteForceDoes) {
  check_outside_decoding(3, 150, {{"ent", "chunk"}, {"pos", "ent"}}, 3);
}

TEST(RandomFormulas, MasksAndVectorKernelsAgreeWithBruteForce) {
  Random random(4);
  for (int round = 0; round < 900; ++round) {
    const RandomSpec spec(random, 1 + random.below(2), round % 2, false);
    const LabelSet labels({"ent", TaskKind::spans, {}, Encoding::bio}, {"PER", "LOC"});
    const size_t length = 1 + random.below(4);
    const Sample given = random_sample(random, length);
    const OutsideScores scores =
        random_scores(random, labels.texts(), length, round % 10 == 0 ? 200 : 2, false);
    Floats rows((7 + length) * 8);
    std::vector<uint32_t> ids;
    for (size_t i = 0; i < 25; ++i) rows[i / 5 * 8 + i % 5] = static_cast<float>(scores.transitions[i]);
    for (size_t i = 0; i < 5 * length; ++i)
      rows[(7 + i / 5) * 8 + i % 5] = static_cast<float>(scores.emissions[i]);
    for (size_t t = 0; t < length; ++t) ids.push_back(7 + t);
    Backbone backbone(labels);
    backbone.set_weights(rows.data());
    Lattice lattice(5);
    backbone.fill(lattice, length, rows.data(), {.ids = ids.data(), .width = 1});

    const Corpus corpus = corpus_of(given);
    Evidence evidence(spec.lexicons);
    evidence.read(corpus);
    Decoder decoder(spec.constraints(), choices_of(labels), round % 3 > 0);
    decoder.read(evidence);
    Prediction prediction;
    decoder.decode(lattice, corpus.sequences[0], {0, round % 4 < 2}, prediction);

    const std::vector<Candidate> all = brute_force(spec, given, {"ent"}, {scores});
    Sample chosen = given;
    chosen["ent"] = mapped(prediction.labels, [&](Label y) { return std::string(labels.text(y)); });
    ASSERT_EQ(spec.cost(chosen).violations, all[0].merit.violations) << spec.text;
    ASSERT_EQ(prediction.violated.empty(), all[0].merit.violations == 0) << spec.text;
    ASSERT_NEAR(lattice.score(prediction.labels) + spec.cost(chosen).score, all[0].merit.score, 1e-3)
        << spec.text;
    const std::vector<double> wanted = brute_marginals(all, "ent", scores.labels);
    for (size_t i = 0; round % 4 < 2 && i < wanted.size(); ++i)
      ASSERT_NEAR(prediction.posterior.marginals.at(i), wanted[i], 1e-4) << spec.text;
  }
}

TEST(RandomFormulas, NoSampleContradictsWhatCheckReports) {
  Random random(5);
  std::map<std::string, int> reports;
  for (int round = 0; round < 250; ++round) {
    const RandomSpec spec(random, 3, round % 2, true);
    for (const Diagnostic& report : spec.compiled.diagnostics) {
      ++reports[report.code];
      std::vector<size_t> named;
      for (size_t at = 0; (at = report.message.find(" c", at + 1)) != std::string::npos;) {
        if (std::isdigit(report.message[at + 2]) != 0) named.push_back(report.message[at + 2] - '0');
      }
      for (size_t n = 0; n < 300; ++n) {
        const Sample sample = random_sample(random, 1 + n % 5);
        const auto holds = [&](size_t c) { return spec.formulas[c].judge(sample).violations == 0; };
        bool contradicts = std::ranges::all_of(named, holds);
        if (report.code == "always-holds" || report.code == "implied")
          contradicts = !holds(named[0]) && std::all_of(named.begin() + 1, named.end(), holds);
        if (report.code == "unusable-label") {
          const auto listed = [&](const std::string& task) {
            return std::ranges::any_of(sample.at(task), [&](const std::string& tag) {
              return report.message.find(task + "." + tag.substr(tag.size() > 2 ? 2 : 0)) !=
                     std::string::npos;
            });
          };
          contradicts = contradicts && std::ranges::any_of(Labels{"pos", "ent", "chunk"}, listed);
        }
        ASSERT_FALSE(contradicts) << spec.text << report.message << ::testing::PrintToString(sample);
      }
    }
  }
  for (const char* code : {"never-holds", "always-holds", "conflict", "implied", "unusable-label"})
    EXPECT_GT(reports[code], 0) << code;
}

}  // namespace
}  // namespace hint::testing
