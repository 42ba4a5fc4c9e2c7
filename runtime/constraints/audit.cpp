#include "runtime/constraints/audit.h"

#include "runtime/base/lists.h"

namespace hint {

Auditor::Auditor(std::vector<Constraint> constraints, Lexicons lexicons,
                 std::map<std::string, std::vector<std::string>> labels)
    : evidence_(std::move(lexicons)), binding_(std::move(constraints), {.labels = std::move(labels)}) {}

std::vector<size_t> Auditor::compatible(const Corpus& corpus) {
  evidence_.read(corpus);
  binding_.read(evidence_);
  std::vector<size_t> kept;
  for (size_t s = 0; s < corpus.sequences.size(); ++s) {
    if (binding_.broken(corpus.sequences[s]).empty()) kept.push_back(s);
  }
  return kept;
}

void Auditor::blame(size_t instance, const Sequence& sequence, const Truths& span_begins,
                    Offence& offence) const {
  const Clause& clause = *binding_.instances()[instance].clause;
  if (clause.blame == Blame::sequence) return;
  const Automaton& automaton = clause.automaton;
  const std::span<const uint32_t> contexts = binding_.contexts(sequence);
  State state{};
  for (size_t step = 0; step <= contexts.size() + automaton.delay; ++step) {
    const Arc arc = step < contexts.size() ? automaton.arc(state, *binding_.letters(contexts[step], instance))
                                           : Arc{state, automaton.tail_of(state)[step - contexts.size()]};
    state = arc.target;
    if (arc.violations == 0) continue;
    auto token = static_cast<uint32_t>(step - automaton.delay);
    if (clause.blame == Blame::token) {
      if (token < contexts.size()) offence.tokens.push_back(token);
      continue;
    }
    while (token > 0) {
      offence.tokens.push_back(--token);
      if (span_begins[sequence.begin + token] != 0) break;
    }
  }
}

std::vector<Offence> Auditor::offences(const Corpus& corpus) {
  evidence_.read(corpus);
  binding_.read(evidence_);
  const std::vector<Binding::Instance>& instances = binding_.instances();
  const std::vector<Truths> span_begins = mapped(instances, [&](const Binding::Instance& instance) {
    const Formula& begins = instance.clause->span_begins;
    return begins ? evidence_.truth(bind_labels(begins, instance.labels)) : Truths();
  });
  std::vector<Offence> found;
  for (size_t s = 0; s < corpus.sequences.size(); ++s) {
    for (size_t i = 0; i < instances.size(); ++i) {
      const size_t count = binding_.violations(i, corpus.sequences[s]);
      if (count == 0) continue;
      if (found.empty() || found.back().sequence != s || found.back().constraint != instances[i].constraint) {
        found.push_back({s, instances[i].constraint});
      }
      found.back().count += count;
      blame(i, corpus.sequences[s], span_begins[i], found.back());
    }
  }
  for (Offence& offence : found) sort_unique(offence.tokens);
  return found;
}

std::vector<Constraint> hardened(std::vector<Constraint> constraints) {
  for (Constraint& constraint : constraints) constraint.strength = Strength::hard;
  return constraints;
}

}  // namespace hint
