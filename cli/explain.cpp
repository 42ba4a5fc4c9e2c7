// hint explain: the weights and constraints behind each label.
#include "cli/input.h"
#include "cli/json.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/model/explanation.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"
#include "runtime/tagging/tag_file.h"

namespace hint::cli {
namespace {

std::string token_text(std::string_view word, const TokenExplanation& token) {
  std::string verdict =
      token.rival.empty() ? token.label : fmt::format("{} rather than {}", token.label, token.rival);
  if (!token.overruled_by.empty())
    verdict = fmt::format("{}: {} overruled the model's {}", token.label, listing(token.overruled_by),
                          token.unconstrained);
  std::string text = printable(fmt::format("{}  {}", word, verdict)) + "\n";
  for (const Reason& reason : token.reasons)
    text += fmt::format("  {:+7.2f}  {}\n", reason.weight, printable(reason.what));
  return text;
}

Json token_json(std::string_view word, const TokenExplanation& token) {
  return {{"word", word},
          {"label", token.label},
          {"unconstrained", token.unconstrained},
          {"rival", token.rival.empty() ? Json() : Json(token.rival)},
          {"overruled_by", token.overruled_by},
          {"reasons", mapped(token.reasons, [](const Reason& r) {
             return Json{{"what", r.what}, {"weight", r.weight}};
           })}};
}

}  // namespace

int explain(const Flags& flags) {
  const Model model = load_model(flags.model);
  if (model.structure)
    fail("bad-flags", {flags.model},
         "this is the model of a structure; `hint tag --format jsonl` gives the score of each decision");
  Reader input(flags.file, model_input(model, file_options(flags)));
  Tagger tagger(model);
  while (std::optional<Batch> read = input.next()) {
    Corpus* batch = &read->corpus;
    if (batch->sequences.empty()) continue;
    const std::vector<StageResult> results = tagger.tag(*batch);
    std::deque<Explainer> explainers;
    for (const auto& stage : model.stages) explainers.emplace_back(model, *stage, *batch);
    for (size_t s = 0; s < batch->sequences.size(); ++s) {
      const Sequence& sequence = batch->sequences[s];
      for (size_t i = 0; i < model.stages.size(); ++i) {
        const auto broken =
            results[i].violated.contains(s) ? results[i].violated.at(s) : std::vector<std::string>();
        Json json{{"line", sequence.line}, {"task", model.stages[i]->name()}, {"violated", broken}};
        std::string text = fmt::format(
            "line {}, {}{}\n", sequence.line, printable(model.stages[i]->name()),
            broken.empty()
                ? ""
                : ": no output meets the hard constraints; this one breaks " + printable(listing(broken)));
        size_t t = sequence.begin;
        for (TokenExplanation& token : explainers[i].explain(s)) {
          token.reasons.resize(std::min(token.reasons.size(), flags.top));
          const std::string_view word = batch->words().text(t++);
          if (flags.json) json["tokens"].push_back(token_json(word, token));
          if (!flags.json) text += token_text(word, token);
        }
        write_out(flags.json ? json_line(json) : text + "\n");
      }
    }
  }
  return fine;
}

}  // namespace hint::cli
