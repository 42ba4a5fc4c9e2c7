// hint decode: the best outputs under constraints, from any model's scores, as JSON Lines.
#include "cli/json.h"
#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/line_reader.h"
#include "runtime/inference/outside.h"

namespace hint::cli {
namespace {

Json parse_line(std::string_view line) {
  try {
    Json json = Json::parse(line, [](int depth, Json::parse_event_t, Json&) {
      if (depth > 200) fail("too-deep", {}, "this line nests more than 200 deep");
      return true;
    });
    if (!json.is_object()) fail("bad-json", {}, "expected a JSON object on each line");
    return json;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    const bool infinite =
        line.find("Infinity") != std::string_view::npos || line.find("NaN") != std::string_view::npos;
    fail("bad-json", {}, "this line is not JSON: {}{}",
         first_characters(message.substr(message.find("] ") + 2), 150),
         infinite ? "; write null to forbid a choice" : "");
  }
}

const Json& field(const Json& object, const std::string& key, std::string_view what) {
  if (!object.is_object() || !object.contains(key)) fail("missing-column", {}, "this line has no {}", what);
  return object[key];
}

std::vector<std::string> strings(const Json& json, const std::string& key) {
  if (!json.is_array() || !std::ranges::all_of(json, &Json::is_string))
    fail("bad-json", {}, "{} must be a list of strings", key);
  return json;
}

std::vector<double> matrix(const Json& json, const char* key, size_t width) {
  if (!json.is_array()) fail("bad-json", {}, "{} must be a list of rows", key);
  std::vector<double> values;
  for (const Json& row : json) {
    if (!row.is_array() || row.size() != width)
      fail("bad-json", {}, "row {} of {} must have {}, one for each label", values.size() / width, key,
           counted(width, "number"));
    for (const Json& score : row) {
      if (!score.is_null() &&
          !(score.is_number() && std::abs(score.get<double>()) <= OutsideScores::largest)) {
        fail("bad-json", {}, "row {} of {} has {}; a score is a number up to 1e300, or null",
             values.size() / width, key, excerpt(score.dump()));
      }
      values.push_back(score.is_null() ? forbidden : score.get<double>());
    }
  }
  return values;
}

/// With two tasks, `labels`, `scores`, `transitions` and `marginals` are objects with a key for each.
class LineDecoder {
 public:
  LineDecoder(const Program& program, const std::vector<Task>& tasks,
              const std::vector<Constraint>& constraints, const Flags& flags)
      : program_(program),
        flags_(flags),
        decoder_(tasks, constraints, load_lexicons(program, constraints, run_options(flags))) {
    append(own_keys_, program.inputs);
    for (const Task& task : program.tasks) {
      if (!contains(flags.tasks, task.name)) own_keys_.push_back(task.name);
    }
  }

  Json decode(Json line, const Place& place) {
    const auto scores =
        mapped(flags_.tasks, [&](const std::string& task) { return read_scores(line, task); });
    const Observer observer{.report = [&](Diagnostic warning) {
      warning.place = place;
      print(warning);
    }};
    const OutsideResult result =
        decoder_.decode(read_given(line, scores), scores, {flags_.nbest, flags_.marginals}, observer);
    for (const std::string& key : own_keys_) line.erase(key);
    const auto output_json = [&](const OutsideOutput& output) {
      const auto names = [&](size_t k) {
        return mapped(output.labels[k], [&](Label y) { return scores[k].labels[y]; });
      };
      return Json{{"labels", by_task(names)}, {"score", output.score}};
    };
    line.update(result.outputs.empty() ? Json{{"labels", nullptr}, {"score", nullptr}}
                                       : output_json(result.outputs[0]));
    line["violated"] = result.violated;
    if (flags_.nbest > 0) line["nbest"] = mapped(result.outputs, output_json);
    const auto rows = [&](size_t k) {
      Json all = Json::array();
      for (std::span<const double> rest = result.marginals[k]; !rest.empty();
           rest = rest.subspan(scores[k].labels.size())) {
        all.push_back(std::vector(rest.begin(), rest.begin() + std::ssize(scores[k].labels)));
      }
      return all;
    };
    if (flags_.marginals) line["marginals"] = result.outputs.empty() ? Json() : by_task(rows);
    if (!result.approximated.empty()) line["approximate"] = result.approximated;
    return line;
  }

 private:
  template <class Make>
  Json by_task(Make make) const {
    if (flags_.tasks.size() == 1) return make(0);
    Json json;
    for (size_t k = 0; k < flags_.tasks.size(); ++k) json[flags_.tasks[k]] = make(k);
    return json;
  }

  OutsideScores read_scores(const Json& line, const std::string& task) const {
    const bool joint = flags_.tasks.size() > 1;
    const auto part = [&](const std::string& key) -> const Json& {
      const Json& whole = field(line, key, quote(key));
      return joint ? field(whole, task, fmt::format("{} under {}", quote(task), quote(key))) : whole;
    };
    OutsideScores scores{strings(part("labels"), "labels")};
    const size_t width = scores.labels.size();
    if (width == 0) fail("bad-json", {}, "labels is empty");
    scores.emissions = matrix(part("scores"), "scores", width);
    const auto steps = line.find("transitions");
    if (steps == line.end() || steps->is_null() || (joint && steps->is_object() && !steps->contains(task)))
      return scores;
    scores.transitions = matrix(part("transitions"), "transitions", width);
    if (scores.transitions.size() != width * width)
      fail("bad-json", {}, "transitions must have {}, one for each label", counted(width, "row"));
    return scores;
  }

  Corpus read_given(const Json& line, const std::vector<OutsideScores>& scores) const {
    const size_t length = scores[0].emissions.size() / scores[0].labels.size();
    const auto check_length = [&](const std::string& name, size_t size) {
      if (size != length)
        fail("bad-json", {}, "{} has {}, but scores has {}", name, counted(size, "token"),
             counted(length, "row"));
    };
    for (size_t k = 1; k < scores.size(); ++k)
      check_length(flags_.tasks[k], scores[k].emissions.size() / scores[k].labels.size());
    if (line.contains("word") && line["word"].is_array()) check_length("word", line["word"].size());
    const auto column = [&](const std::string& name) {
      auto values = strings(field(line, name, "column " + name + ", which a constraint reads"), name);
      check_length(name, values.size());
      return std::pair(name, std::move(values));
    };
    return given_sequence(mapped(decoder_.given_columns(), column), length, program_.tasks);
  }

  const Program& program_;
  const Flags& flags_;
  OutsideDecoder decoder_;
  /// The keys that do not come back: these and the given columns.
  std::vector<std::string> own_keys_{"word",     "scores", "transitions", "labels",     "score",
                                     "violated", "nbest",  "marginals",   "approximate"};
};

}  // namespace

int decode(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/false);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  if (flags.tasks.size() > 2 || (flags.tasks.size() == 2 && flags.tasks[0] == flags.tasks[1]))
    fail("bad-flags", {}, "--task takes one task, or two different ones");
  const std::vector<Task> tasks = mapped(flags.tasks, [&](const std::string& name) {
    return located({flags.spec}, [&] { return the_task(program, name); });
  });
  LineDecoder decoder(program, tasks, chosen_constraints(program, flags), flags);
  LineReader lines(flags.file, flags.encoding);
  while (const auto line = lines.next()) {
    if (line->find_first_not_of(" \t") == std::string_view::npos) continue;
    write_out(
        json_line(located(lines.place(), [&] { return decoder.decode(parse_line(*line), lines.place()); })));
  }
  return fine;
}

}  // namespace hint::cli
