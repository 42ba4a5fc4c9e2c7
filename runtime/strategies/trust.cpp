#include "runtime/strategies/trust.h"

#include <cmath>

#include "runtime/base/lists.h"

namespace hint {
namespace {

void add_violations(const Projection& projection, const Sequence& sequence,
                    std::span<const Projection::Draw> draws, std::vector<double>& totals) {
  for (const auto& [labels, share] : draws) {
    const std::vector<size_t> counts = projection.binding().violations(sequence, labels);
    for (size_t c = 0; c < totals.size(); ++c) totals[c] += share * static_cast<double>(counts[c]);
  }
}

Projection projection_for(const HeldOut& held_out, const std::vector<Constraint>& hints,
                          const Lexicons& lexicons) {
  Evidence evidence(lexicons);
  evidence.read(held_out.room().corpus());
  return {hints, choices_of(held_out.room().labels()), evidence};
}

double right_tokens(const HeldOut& held_out, Projection& projection, std::span<const double> weights) {
  double right = 0;
  Classroom& room = held_out.room();
  for (const HeldOut::Fold& fold : held_out.folds()) {
    projection.weigh(weights, room.plan().features.pair_templates.empty());
    for (const size_t s : fold.sequences) {
      const Output output =
          projection.best(room.lattice(s, fold.weights), room.corpus().sequences[s], 1)[0].labels;
      for (size_t t = 0; t < output.size(); ++t)
        right += room.labels().value(output[t]) == room.labels().value(held_out.gold(s)[t]) ? 1 : 0;
    }
  }
  return right;
}

}  // namespace

Constraint presumed(Constraint constraint) {
  if (constraint.strength != Strength::weighted) constraint.weight = presumed_weight;
  constraint.strength = Strength::weighted;
  return constraint;
}

std::vector<Trust> weigh_hints(const HeldOut& held_out, const std::vector<Constraint>& hints,
                               const Lexicons& lexicons) {
  Classroom& room = held_out.room();
  Projection projection = projection_for(held_out, hints, lexicons);
  const std::vector<double> weights(hints.size());
  std::vector<double> broken(hints.size());
  std::vector<double> expected(hints.size());
  for (const HeldOut::Fold& fold : held_out.folds()) {
    projection.weigh(weights, room.plan().features.pair_templates.empty());
    for (const size_t s : fold.sequences) {
      const Sequence& sequence = room.corpus().sequences[s];
      add_violations(projection, sequence, std::array{Projection::Draw{held_out.gold(s), 1}}, broken);
      add_violations(projection, sequence, projection.draws(room.lattice(s, fold.weights), sequence),
                     expected);
    }
  }
  // A model of very little data is mostly wrong, so there a hint deserves more benefit of the doubt.
  const double presumption = std::clamp(12'000 / static_cast<double>(room.corpus().tokens()), 5.0, 60.0);
  std::vector<Trust> result;
  for (size_t h = 0; h < hints.size(); ++h) {
    const double odds = std::log((expected[h] + presumption) /
                                 (broken[h] + presumption * std::exp(-std::min(hints[h].weight, 500.0))));
    const bool contradicted = broken[h] > 1 && broken[h] >= 0.8 * expected[h];
    result.push_back({contradicted ? 0 : std::max(odds, 0.0), broken[h], expected[h]});
  }
  return result;
}

std::vector<double> count_fixes(const HeldOut& held_out, const std::vector<Constraint>& hints,
                                const Lexicons& lexicons, std::span<const Trust> trust) {
  Projection projection = projection_for(held_out, hints, lexicons);
  std::vector<double> weights = mapped(trust, [](const Trust& hint) { return hint.weight; });
  const double right = right_tokens(held_out, projection, weights);
  std::vector<double> fixes(hints.size());
  for (size_t h = 0; h < hints.size(); ++h) {
    if (weights[h] == 0 || trust[h].broken + trust[h].expected == 0) continue;
    weights[h] = 0;
    fixes[h] = right - right_tokens(held_out, projection, weights);
    weights[h] = trust[h].weight;
  }
  return fixes;
}

float default_score(const LabelSet& labels, Label label) {
  return labels.task().kind != TaskKind::spans || label == 0 ? 0 : labels.may_start(label) ? -3 : -1;
}

void lean_on_rules(Lattice& lattice, const LabelSet& labels, float kept) {
  lattice.scale(kept);
  for (size_t t = 0; t < lattice.length(); ++t) {
    for (size_t y = 0; y < labels.size(); ++y)
      lattice.emissions(t)[y] += (1 - kept) * default_score(labels, Label(y));
  }
}

bool hints_know_more(const HeldOut& held_out, const Hints& hints) {
  const Classroom& room = held_out.room();
  Projection projection = projection_for(held_out, hints.constraints, hints.lexicons);
  const Record alone = held_out.judge([&](Lattice& lattice, const Sequence& sequence) -> Lattice& {
    lean_on_rules(lattice, room.labels(), 1e-3F);
    return projection.masked(lattice, sequence);
  });
  return total_of(alone).f1() > total_of(held_out.judge()).f1();
}

void meet_quotas(Projection& projection, std::span<const Sequence> sequences,
                 const std::function<Lattice&(size_t)>& lattice, std::span<const Quota> quotas,
                 bool shared_steps, std::vector<double>& weights) {
  constexpr int rounds = 12;
  constexpr double heaviest = 12;
  for (int round = 0; !quotas.empty() && round < rounds; ++round) {
    projection.weigh(weights, shared_steps);
    std::vector<double> expected(weights.size());
    for (size_t s = 0; s < sequences.size(); ++s)
      add_violations(projection, sequences[s], projection.draws(lattice(s), sequences[s]), expected);
    for (const auto& [hint, violations, exactly] : quotas) {
      const double ratio = std::log((expected[hint] + 0.5) / (violations + 0.5));
      weights[hint] =
          std::clamp(weights[hint] + std::clamp(1.2 * ratio, -2.0, 2.0), exactly ? -heaviest : 0, heaviest);
    }
  }
}

}  // namespace hint
