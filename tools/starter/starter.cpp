#include "tools/starter/starter.h"

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// With fewer, a fifth is too little to score on, and five trainings cost next to nothing.
constexpr size_t least_for_split = 1000;
constexpr size_t folds = 5;

std::string alphabet_text(const std::vector<std::string>& labels) {
  constexpr size_t width = 100;
  std::vector<std::string> lines{""};
  for (const std::string& label : labels) {
    if (lines.back().size() + label.size() > width) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : ", ") + as_name(label);
  }
  return lines.size() == 1 ? "{ " + lines[0] + " }" : "{\n  " + join(lines, "\n  ") + "\n}";
}

std::string reader_text(const ReadOptions& options, const std::string& path) {
  const bool keyed =
      std::ranges::any_of(options.fields, [](const FileField& field) { return !field.key.empty(); });
  const auto column = [](const FileField& field) {
    return field.key.empty() ? field.column : field.column + ": " + quote(field.key);
  };
  const std::string columns = join(mapped(options.fields, column), ", ");
  std::vector<std::string> arguments{quote(path),
                                     keyed ? "columns: {" + columns + "}" : "columns: [" + columns + "]"};
  for (const FileField& field : options.fields) {
    if (!field.labels.empty())
      arguments.push_back(
          fmt::format("labels: {{{}: [{}]}}", field.column, join(mapped(field.labels, quote), ", ")));
  }
  if (!options.encoding.empty()) arguments.push_back("encoding: " + quote(options.encoding));
  if (!options.sequence.empty()) arguments.push_back("sequence: " + quote(options.sequence));
  if (options.cut) arguments.emplace_back("cut: true");
  return fmt::format("{}({})", options.format, join(arguments, ", "));
}

std::string scoring_text(const Survey& survey) {
  if (survey.sequences < 2) return "";
  const size_t parts = std::min(folds, survey.sequences);
  const bool split = survey.sequences >= least_for_split;
  return fmt::format(R"(# {0}
experiment scores {{
  {1}
  let train = other_folds(labelled, part, of: {2})
  let held_out = fold(labelled, part, of: {2})
  system base = supervised({3}, train)
  evaluate on held_out
}}

)",
                     split ? "How well it does on the last fifth of the data, after learning from the rest."
                           : "How well it does on each part of the data, after learning from the others.",
                     split ? fmt::format("let part = {}", parts) : fmt::format("repeat part in 1..{}", parts),
                     parts, survey.task.name);
}

}  // namespace

std::string starter_spec(const Survey& survey, const std::string& path) {
  const Task& task = survey.task;
  return fmt::format(R"(# `hint run` scores this tagger, and `hint train --system tagger` saves it.

alphabet Label {0}
task {1}: {2} Label

data labelled = {3}

# Rules go here, in this form. `hint audit` checks them against the data, and a system obeys them if it is
# given `enforce: [known]`.
#
# constraint known: word in {{"one", "another"}} implies {1}.{4}

{5}# The tagger to keep, which learns from all the data.
experiment final {{
  system tagger = supervised({1}, labelled)
}}
)",
                     alphabet_text(task.alphabet), task.name, task.kind == TaskKind::spans ? "spans" : "tags",
                     reader_text(survey.options, path), as_name(task.alphabet[0]), scoring_text(survey));
}

std::string_view sample_corpus() {
  return R"(Send <AMOUNT>3</AMOUNT> crates of <GOODS>apples</GOODS> to <PLACE>Lisbon</PLACE>.
We need <AMOUNT>12</AMOUNT> sacks of <GOODS>brown rice</GOODS> in <PLACE>Cape Town</PLACE> by noon.
The ferry to <PLACE>Oslo</PLACE> carries <AMOUNT>40</AMOUNT> barrels of <GOODS>herring</GOODS>.
Nothing was ordered today.
Please ship <AMOUNT>two</AMOUNT> boxes of <GOODS>green tea</GOODS> to <PLACE>Lima</PLACE>.
A shop in <PLACE>Porto</PLACE> asks for <AMOUNT>7</AMOUNT> crates of <GOODS>lemons</GOODS>.
Load <AMOUNT>25</AMOUNT> sacks of <GOODS>flour</GOODS> for <PLACE>New York</PLACE>.
The price of <GOODS>coffee</GOODS> rose in <PLACE>Nairobi</PLACE>.
Send <AMOUNT>five</AMOUNT> barrels of <GOODS>olive oil</GOODS> to <PLACE>Dublin</PLACE> by rail.
We have <AMOUNT>9</AMOUNT> boxes of <GOODS>candles</GOODS> in <PLACE>Riga</PLACE>.
The truck from <PLACE>Turin</PLACE> is late.
Please ship <AMOUNT>60</AMOUNT> crates of <GOODS>pears</GOODS> from <PLACE>San Diego</PLACE>.
A baker in <PLACE>Lyon</PLACE> asks for <AMOUNT>two</AMOUNT> sacks of <GOODS>sugar</GOODS>.
Load <AMOUNT>18</AMOUNT> barrels of <GOODS>cider</GOODS> for <PLACE>Bergen</PLACE> today.
The order was cancelled by noon.
We need <AMOUNT>five</AMOUNT> boxes of <GOODS>black pepper</GOODS> in <PLACE>Accra</PLACE>.
The train to <PLACE>Buenos Aires</PLACE> carries <AMOUNT>300</AMOUNT> sacks of <GOODS>wheat</GOODS>.
Send <AMOUNT>4</AMOUNT> boxes of <GOODS>soap</GOODS> from <PLACE>Osaka</PLACE> to <PLACE>Manila</PLACE>.
The price of <GOODS>sea salt</GOODS> fell in <PLACE>Tunis</PLACE>.
We have <AMOUNT>16</AMOUNT> crates of <GOODS>plums</GOODS> for <PLACE>Quito</PLACE>.
)";
}

}  // namespace hint
