// Scores a structure's system. Whatever is asked of it becomes rows of gold and predicted labels, so that the
// tallies, the predictions file and the tests of significance are those of sequences.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <set>

#include "runtime/base/lists.h"
#include "runtime/base/stopwatch.h"
#include "runtime/base/wording.h"
#include "runtime/data/examples.h"
#include "runtime/evaluation/significance.h"
#include "runtime/experiment/measure.h"
#include "runtime/strategies/choice.h"
#include "runtime/structures/notation.h"
#include "runtime/structures/structure_model.h"

namespace hint {
namespace {

struct Scored {
  /// Each has a word, a gold label and a predicted one.
  std::vector<Texts> rows;
  bool feasible = true;
  double reciprocal_rank = 0;
  Drawing drawing;
};

Texts fields_of(const Structure& structure, const Corpus& examples, size_t e) {
  return mapped(structure.fields,
                [&](const Field& field) { return std::string(examples.column(field.name).text(e)); });
}

/// Draws the first decision about two positions in fields, if there is one.
Drawing draw(Scene& scene, const Output& output) {
  const Structure& structure = scene.structure();
  for (size_t d = 0; d < structure.decisions.size(); ++d) {
    const std::vector<Variable>& variables = structure.decisions[d].variables;
    const auto is_position = [](const Variable& variable) {
      return variable.domain.kind == Domain::Kind::field;
    };
    if (variables.size() < 2 || !is_position(variables[0]) || !is_position(variables[1])) continue;
    Drawing drawing{"", scene.tokens(variables[0].domain.index), scene.tokens(variables[1].domain.index)};
    const Instances::Kind& kind = scene.instances().kinds[d];
    for (size_t k = 0; k < kind.count; ++k) {
      if (output[kind.first + k] != 0) drawing.links.emplace_back(kind.argument(k, 0), kind.argument(k, 1));
    }
    return drawing;
  }
  return {fmt::format("{} → {}; ", join(scene.tokens(0), " "), output_text(scene, output))};
}

class Examination {
 public:
  Examination(const Model& model, const Task& task, const Corpus& examples, Executor& executor)
      : structure_(model.structure->structure), task_(task), examples_(examples), executor_(executor) {
    by_answer_ = model.structure->answers && examples.find(answer_column) != nullptr;
    if (examples.find(ranked_column) == nullptr) return;
    for (size_t e = 0; e < examples.sequences.size(); ++e) {
      const Texts& pair = *pairs_.insert(fields_of(structure_, examples, e)).first;
      candidates_.insert(pair.back());
    }
    constexpr size_t most = 25'000'000;
    if (candidates_.size() * examples.sequences.size() > most)
      fail("too-large", {}, "ranking {} against each other takes over {} alignments; take fewer",
           counted(examples.sequences.size(), "example"), most);
  }

  Scored score(StructureReader& reader, size_t e, bool drawn) const {
    Scene& scene = reader.scene();
    scene.read(examples_, e);
    const Reading reading = reader.best();
    Scored scored{.feasible = reading.feasible, .drawing = drawn ? draw(scene, reading.output) : Drawing()};
    Texts row{join(fields_of(structure_, examples_, e), "|"), "right"};
    if (!candidates_.empty()) {
      const size_t rank = rank_of(reader, e, reading.score);
      scored.reciprocal_rank = 1 / static_cast<double>(rank);
      row = {row[0], "1", std::to_string(rank)};
      scored.drawing.caption +=
          fmt::format("ranked {} of {}, with the score {:.2f}", rank, candidates_.size(), reading.score);
    } else if (task_.kind == TaskKind::spans) {
      add_decisions(scene, reading.output, e, scored);
      return scored;
    } else if (const bool judged = examples_.find(judged_column) != nullptr; judged || !by_answer_) {
      const std::string output = output_text(scene, reading.output);
      const bool right = judged ? executor_.is_right(task_.name, examples_, e, output)
                                : agrees(scene, reading.output, examples_.column(task_.name).text(e));
      row = {row[0] + "|" + output, "right", right ? "right" : "wrong"};
      scored.drawing.caption += row[2];
    } else {
      row = {row[0], std::string(examples_.column(answer_column).text(e)), reading.score > 0 ? "yes" : "no"};
      scored.drawing.caption +=
          fmt::format("gold {}, predicted {}, with the score {:.2f}", row[1], row[2], reading.score);
    }
    scored.rows.push_back(std::move(row));
    return scored;
  }

 private:
  /// Ties count against it. A candidate that is also right for this example is no rival.
  size_t rank_of(StructureReader& reader, size_t e, double score) const {
    Texts fields = fields_of(structure_, examples_, e);
    size_t rank = 1;
    for (const std::string& candidate : candidates_) {
      fields.back() = candidate;
      if (pairs_.contains(fields)) continue;
      reader.scene().read(std::vector<std::string_view>(fields.begin(), fields.end()),
                          examples_.sequences[e].line);
      rank += reader.best().score >= score - 1e-9 ? 1 : 0;
    }
    return rank;
  }

  /// Each decision that is gold or predicted is a span of one token.
  void add_decisions(Scene& scene, const Output& output, size_t e, Scored& scored) const {
    const GoldDecisions gold = read_decisions(scene, examples_.column(task_.name).text(e));
    const Texts taken = taken_decisions(scene, output, gold.kinds);
    Texts all = gold.texts;
    append(all, taken);
    sort_unique(all);
    for (const std::string& text : all) {
      const auto tag = [&](const Texts& among) {
        return std::ranges::binary_search(among, text) ? "B-" + text.substr(0, text.find('(')) : "O";
      };
      scored.rows.push_back({text, tag(gold.texts), tag(taken)});
    }
    if (all.empty()) scored.rows.push_back({"_", "O", "O"});
    scored.drawing.caption +=
        fmt::format("{} of {} found, and {} others", gold.texts.size() + taken.size() - all.size(),
                    counted(gold.texts.size(), "gold decision"), all.size() - gold.texts.size());
  }

  const Structure& structure_;
  const Task& task_;
  const Corpus& examples_;
  Executor& executor_;
  bool by_answer_ = false;
  std::set<Texts> pairs_;
  std::set<std::string> candidates_;
};

/// A sequence for each example.
Corpus rows_of(const std::vector<Scored>& all, const std::string& task) {
  ExampleBuilder builder({"word", "(gold)", task});
  std::vector<Sequence> sequences;
  for (const Scored& scored : all) {
    const uint32_t begin = sequences.empty() ? 0 : sequences.back().end;
    sequences.push_back({begin, static_cast<uint32_t>(begin + scored.rows.size())});
    for (Texts row : scored.rows) {
      std::ranges::replace(row[0], '\t', '_');
      builder.add(row, 0);
    }
  }
  return {std::move(builder).finish().columns, sequences};
}

size_t count_overlap(const Structure& structure, const Corpus& examples, const Corpus& training) {
  std::set<Texts> seen;
  for (size_t e = 0; e < training.sequences.size(); ++e) seen.insert(fields_of(structure, training, e));
  size_t count = 0;
  for (size_t e = 0; e < examples.sequences.size(); ++e)
    count += seen.count(fields_of(structure, examples, e));
  return count;
}

}  // namespace

Measurements measure_structure(const System& system, const Task& task, const Dataset& data,
                               Executor& executor, std::string& predictions) {
  constexpr size_t most_drawn = 6;
  const Stopwatch stopwatch;
  const Model& model = *system.trained.model;
  const Corpus examples = gather(data);
  if (examples.sequences.empty()) fail("no-examples", {}, "there are no examples in this corpus");
  const Examination examination(model, task, examples, executor);
  tbb::enumerable_thread_specific<StructureReader> readers(std::cref(*model.structure),
                                                           std::cref(model.lexicons));
  std::vector<Scored> all(examples.sequences.size());
  tbb::parallel_for(size_t{0}, all.size(),
                    [&](size_t e) { all[e] = examination.score(readers.local(), e, e < most_drawn); });

  Measurements result{
      .tally = tally_for(task), .training = system.trained.facts, .rounds = system.trained.rounds};
  const Corpus rows = rows_of(all, task.name);
  Record record;
  result.tally.add(rows.columns[1], rows.columns[2], rows.sequences, &record);
  append_predictions(predictions, rows, rows.columns[1], rows.columns[2]);
  const bool ranked = examples.find(ranked_column) != nullptr;
  const double share = 100 / static_cast<double>(all.size());
  double whole = 0;
  for (const Scored& scored : all) {
    result.infeasible += scored.feasible ? 0 : 1;
    whole += std::ranges::all_of(scored.rows, [](const Texts& row) { return row[1] == row[2]; }) ? 1 : 0;
    if (ranked) result.metrics["mrr"] += share * scored.reciprocal_rank;
    if (!ranked && task.kind == TaskKind::tags) ++result.confusion[scored.rows[0][1]][scored.rows[0][2]];
    if (result.drawings.size() < most_drawn) result.drawings.push_back(scored.drawing);
  }
  result.metrics["accuracy"] = 100 * whole / static_cast<double>(all.size());
  if (ranked) result.tally.by_label.clear();
  result.overlap = count_overlap(model.structure->structure, examples, gather(system.recipe.labelled));
  result.evaluate_seconds = stopwatch.seconds();
  add_interval(record, result);
  return result;
}

}  // namespace hint
