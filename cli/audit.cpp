// hint audit: where labelled data breaks constraints.
#include <algorithm>

#include "cli/input.h"
#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/data/line_reader.h"
#include "runtime/report/findings.h"

namespace hint::cli {
namespace {

/// The words around the first offence, each offending one in brackets with the labels that the constraint
/// read.
std::string marked_sentence(const Findings& findings, const Offence& offence) {
  constexpr size_t reach = 40;
  const Needs needs = needs_of(findings.constraints[offence.constraint]);
  const Corpus& corpus = findings.corpus;
  const Sequence& sequence = corpus.sequences[offence.sequence];
  const size_t first = offence.tokens.empty() || offence.tokens[0] < reach ? 0 : offence.tokens[0] - reach;
  const size_t last = std::min(sequence.size(), first + 2 * reach);
  std::string text = first > 0 ? " ..." : "";
  for (size_t t = first; t < last; ++t) {
    const bool marked = std::ranges::binary_search(offence.tokens, t);
    std::string token(corpus.words().text(sequence.begin + t));
    for (const std::string& name : needs.columns) {
      if (name != corpus.words().name && (marked || offence.tokens.empty()))
        token.append("/").append(corpus.column(name).text(sequence.begin + t));
    }
    text += marked ? " [" + token + "]" : " " + token;
  }
  return printable(text) + (last < sequence.size() ? " ..." : "");
}

std::string report_text(const Findings& findings, const Flags& flags) {
  const std::vector<Findings::Summary>& summaries = findings.summaries;
  const size_t total = findings.corpus.sequences.size();
  std::vector<std::vector<std::string>> rows{{"constraint", "holds in", "broken in", "violations"}};
  std::string details;
  for (size_t c = 0; c < summaries.size(); ++c) {
    const auto& [sequences, violations, words] = summaries[c];
    rows.push_back(
        {heading(findings.constraints[c]),
         fmt::format("{:.2f}%", 100.0 * static_cast<double>(total - sequences) / static_cast<double>(total)),
         std::to_string(sequences), std::to_string(violations)});
    if (sequences == 0) continue;
    details += "\n" + printable(findings.constraints[c].name) + "\n";
    const auto word_text = [](const auto& word) {
      return fmt::format("{} {}", excerpt(word.first), word.second);
    };
    if (!words.empty())
      details += "  most often at: " + printable(join(mapped(words, word_text), ", ")) + "\n";
    size_t shown = 0;
    for (const Offence& offence : findings.offences) {
      if (offence.constraint != c || shown++ >= flags.show) continue;
      details += fmt::format("  {}:{}:{}\n", printable(display_name(flags.file)), findings.line_of(offence),
                             marked_sentence(findings, offence));
    }
    if (shown > flags.show)
      details += fmt::format("  and {} more; --show N lists them\n", shown - flags.show);
  }
  return fmt::format("{} of {} meet every hard constraint.\n\n{}{}", findings.compatible,
                     counted(total, "sequence"), table_text(rows, 1), details);
}

}  // namespace

int audit(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/false);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  const std::vector<Constraint> constraints = chosen_constraints(program, flags);
  ReadOptions options = read_options(file_options(flags), {});
  options.tasks = program.tasks;
  for (const Constraint& constraint : constraints) {
    const Needs needs = needs_of(constraint);
    check_columns(columns_of(options), needs.columns, "the constraint " + constraint.name);
  }
  const Corpus corpus = gather(read_files({flags.file}, options));
  Findings findings(constraints, load_lexicons(program, constraints, run_options(flags)), corpus);
  findings.count_words([&](const Sequence& sequence, size_t t) {
    return std::string(corpus.words().text(sequence.begin + t));
  });
  write_out(flags.json ? json_line(findings.json()) : report_text(findings, flags));
  return findings.compatible == corpus.sequences.size() ? fine : faulty;
}

}  // namespace hint::cli
