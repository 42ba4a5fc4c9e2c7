#include "runtime/report/findings.h"

#include <llvm/ADT/StringMap.h>

#include <algorithm>

#include "runtime/base/lists.h"

namespace hint {

Findings::Findings(const std::vector<Constraint>& constraints, const Lexicons& lexicons, const Corpus& corpus)
    : constraints(constraints),
      corpus(corpus),
      offences(Auditor(constraints, lexicons).offences(corpus)),
      summaries(constraints.size()) {
  std::vector<size_t> incompatible;
  for (const Offence& offence : offences) {
    ++summaries[offence.constraint].sequences;
    summaries[offence.constraint].violations += offence.count;
    if (constraints[offence.constraint].strength == Strength::hard) incompatible.push_back(offence.sequence);
  }
  sort_unique(incompatible);
  compatible = corpus.sequences.size() - incompatible.size();
}

void Findings::count_words(const std::function<std::string(const Sequence&, size_t token)>& word_at) {
  constexpr size_t most_words = 10;
  std::vector<llvm::StringMap<size_t>> counts(summaries.size());
  for (const Offence& offence : offences) {
    for (const uint32_t t : offence.tokens)
      ++counts[offence.constraint][word_at(corpus.sequences[offence.sequence], t)];
  }
  for (size_t c = 0; c < summaries.size(); ++c) {
    auto& words = summaries[c].words;
    for (const auto& entry : counts[c]) words.emplace_back(entry.first(), entry.second);
    std::ranges::sort(words);
    std::ranges::stable_sort(words, std::greater(), [](const auto& word) { return word.second; });
    words.resize(std::min(words.size(), most_words));
  }
}

OrderedJson Findings::json() const {
  using Json = OrderedJson;
  Json json{
      {"sequences", corpus.sequences.size()}, {"compatible", compatible}, {"constraints", Json::array()}};
  for (size_t c = 0; c < summaries.size(); ++c) {
    json["constraints"].push_back({{"name", constraints[c].name},
                                   {"broken_in", summaries[c].sequences},
                                   {"violations", summaries[c].violations},
                                   {"words", mapped(summaries[c].words, [](const auto& word) {
                                      return Json{{"word", word.first}, {"count", word.second}};
                                    })}});
  }
  json["violations"] = mapped(offences, [&](const Offence& offence) {
    return Json{{"constraint", constraints[offence.constraint].name},
                {"sequence", offence.sequence},
                {"line", line_of(offence)},
                {"count", offence.count}};
  });
  return json;
}

}  // namespace hint
