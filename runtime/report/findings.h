// What an audit found, counted for each constraint.
#pragma once

#include "runtime/constraints/audit.h"
#include "runtime/formats/json_line.h"

namespace hint {

struct Findings {
  struct Summary {
    size_t sequences = 0, violations = 0;
    /// The commonest offending words, with their counts.
    std::vector<std::pair<std::string, size_t>> words;
  };

  /// The constraints and the corpus must outlive it.
  Findings(const std::vector<Constraint>& constraints, const Lexicons& lexicons, const Corpus& corpus);

  /// Fills in the summaries' words. It asks only for those of offending tokens.
  void count_words(const std::function<std::string(const Sequence&, size_t token)>& word_at);

  size_t line_of(const Offence& offence) const {
    return corpus.sequences[offence.sequence].line + (offence.tokens.empty() ? 0 : offence.tokens[0]);
  }
  OrderedJson json() const;

  const std::vector<Constraint>& constraints;
  const Corpus& corpus;
  std::vector<Offence> offences;
  /// One for each constraint.
  std::vector<Summary> summaries;
  /// The number of sequences that break no hard constraint.
  size_t compatible = 0;
};

}  // namespace hint
