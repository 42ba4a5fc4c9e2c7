#include "runtime/tagging/answers.h"

#include <tbb/enumerable_thread_specific.h>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/formats/example_formats.h"
#include "runtime/formats/json_line.h"
#include "runtime/model/in_order.h"
#include "runtime/structures/notation.h"
#include "runtime/structures/structure_model.h"

namespace hint {
namespace {

using Json = OrderedJson;
struct Query {
  Texts cells, fields;
  size_t line = 0;
  std::string output;
  bool feasible = true;
};

double rounded(double score) { return std::round(score * 1e4) / 1e4; }

class Answers {
 public:
  Answers(const Model& model, const TagOptions& options, Texts candidates)
      : model_(*model.structure),
        options_(options),
        readers_(std::cref(model_), std::cref(model.lexicons)),
        candidates_(std::move(candidates)) {}

  void answer(Query& query) {
    StructureReader& reader = readers_.local();
    const auto read = [&] {
      reader.scene().read(std::vector<std::string_view>(query.fields.begin(), query.fields.end()));
      return reader.best();
    };
    if (candidates_.empty()) return write(query, read(), reader.scene(), 0);
    std::vector<std::pair<double, size_t>> ranked;
    for (const std::string& candidate : candidates_) {
      query.fields.back() = candidate;
      ranked.emplace_back(-read().score, ranked.size());
    }
    std::ranges::sort(ranked);
    for (size_t rank = 1; rank <= std::min(ranked.size(), std::max<size_t>(1, options_.shown.nbest));
         ++rank) {
      query.fields.back() = candidates_[ranked[rank - 1].second];
      write(query, read(), reader.scene(), rank);
    }
  }

 private:
  void write(Query& query, const Reading& reading, Scene& scene, size_t rank) const {
    query.feasible = query.feasible && reading.feasible;
    const char* answer = reading.score > 0 ? "yes" : "no";
    if (options_.format != "jsonl") {
      Texts cells = query.cells;
      if (rank > 0) append(cells, Texts{query.fields.back(), std::to_string(rank)});
      if (model_.answers) cells.emplace_back(answer);
      append(cells, Texts{fmt::format("{:.4f}", reading.score), output_text(scene, reading.output)});
      query.output += join(cells, "\t") + "\n";
      return;
    }
    Json json{{"tokens", Json::object()}};
    for (size_t f = 0; f < query.fields.size(); ++f)
      json["tokens"][model_.structure.fields[f].name] = scene.tokens(f);
    if (rank > 0) json.update({{"candidate", query.fields.back()}, {"rank", rank}});
    if (model_.answers) json["answer"] = answer;
    json.update({{"score", rounded(reading.score)},
                 {"structure", output_text(scene, reading.output)},
                 {"feasible", reading.feasible},
                 {"decisions", Json::object()}});
    for (size_t c = 0; c < reading.output.size(); ++c) {
      if (reading.output[c] != 0)
        json["decisions"][decision_text(model_.structure, scene.instances(), c)] = rounded(reading.scores[c]);
    }
    query.output += json_line(json);
  }

  const StructureModel& model_;
  const TagOptions& options_;
  tbb::enumerable_thread_specific<StructureReader> readers_;
  Texts candidates_;
};

Texts read_candidates(const std::string& path, const std::string& encoding, const std::string& field) {
  Texts candidates;
  LineReader lines(path, encoding);
  table_format({field}, false, '\t')(lines,
                                     [&](const Texts& cells, size_t) { candidates.push_back(cells[0]); });
  if (candidates.empty()) fail("no-examples", {lines.name()}, "there are no candidates in this file");
  sort_unique(candidates);
  return candidates;
}

}  // namespace

std::string answer_examples(const Model& model, const std::vector<Texts>& examples) {
  const TagOptions options{"jsonl"};
  Answers answers(model, options, {});
  std::string text;
  InOrder<Query> queries([&](Query& query) { answers.answer(query); },
                         [&](Query& query) { text += query.output; });
  for (const Texts& fields : examples) queries.push({.fields = fields});
  queries.flush();
  return text;
}

void answer_file(const Model& model, const FileOptions& file, const TagOptions& options,
                 const TextSink& write, const Observer& observer) {
  const bool ranks = !options.candidates.empty();
  const bool plain = options.format.empty() || options.format == "conll" || options.format == "jsonl";
  if (file.text || !file.from.empty() || options.shown.marginals || !plain ||
      (options.shown.nbest > 0 && !ranks))
    fail("bad-flags", {},
         "a structure's model reads a table, and takes --format jsonl, --candidates, and with those --nbest");
  if (ranks && model.inputs.size() < 2)
    fail("bad-flags", {}, "ranking needs a structure of two fields or more");
  const Texts given(model.inputs.begin(), model.inputs.end() - (ranks ? 1 : 0));
  const Texts& names = file.columns.empty() ? given : file.columns;
  check_columns(names, given, "the model");

  Answers answers(model, options,
                  ranks ? read_candidates(options.candidates, file.encoding, model.inputs.back()) : Texts());
  LineReader lines(file.path, file.encoding);
  InOrder<Query> queries(
      [&](Query& query) {
        located({lines.name(), query.line}, [&] { answers.answer(query); });
      },
      [&](Query& query) {
        write(query.output);
        if (!query.feasible)
          observer.report({Severity::warning,
                           "infeasible",
                           {lines.name(), query.line},
                           "no structure meets the hard constraints, so this one breaks some"});
      });
  bool any = false;
  table_format(names, false, 0)(lines, [&](const Texts& cells, size_t line) {
    Texts fields = mapped(given, [&](const std::string& name) {
      return cells[std::ranges::find(names, name) - names.begin()];
    });
    fields.resize(model.inputs.size());
    queries.push({cells, std::move(fields), line});
    if (lines.would_wait()) queries.flush();
    any = true;
  });
  queries.flush();
  if (!any) fail("no-examples", {lines.name()}, "there are no examples in this file");
}

}  // namespace hint
