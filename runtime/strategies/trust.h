// How far to trust each hint: weights from labelled data, or from the rates that a pool should show.
#pragma once

#include "runtime/strategies/held_out.h"
#include "runtime/strategies/projection.h"
#include "runtime/strategies/system.h"

namespace hint {

/// The weight of a hint that states none, until data says otherwise.
constexpr double presumed_weight = 4;

/// The constraint, with the presumed weight unless it has one.
Constraint presumed(Constraint constraint);

struct Trust {
  double weight = 0;
  /// In the held-out sequences: the violations of the gold labels, and those expected of the model.
  double broken = 0, expected = 0;
};

/// A hint's weight is the log of how much more often the held-out models break it than the gold labels do,
/// with pseudo-counts that leave it as it was where neither does. So one that is false, or that the models
/// need not be told, comes to 0. The hints are weighted, and the labelled corpus has their columns.
std::vector<Trust> weigh_hints(const HeldOut& held_out, const std::vector<Constraint>& hints,
                               const Lexicons& lexicons);

/// For each hint, how many more held-out tokens are right with it than with only the others.
std::vector<double> count_fixes(const HeldOut& held_out, const std::vector<Constraint>& hints,
                                const Lexicons& lexicons, std::span<const Trust> trust);

/// A label's score where no rule speaks: a token is outside all spans, and one span is likelier than two.
float default_score(const LabelSet& labels, Label label);

/// Keeps a share of the lattice's scores, and makes up the rest with the default ones.
void lean_on_rules(Lattice& lattice, const LabelSet& labels, float kept);

/// Whether the hints alone label the held-out sequences better than the models do.
bool hints_know_more(const HeldOut& held_out, const Hints& hints);

/// How many violations of a hint some sequences should have.
struct Quota {
  size_t hint = 0;
  double violations = 0;
  /// Otherwise fewer will do.
  bool exactly = false;
};

/// Moves the weights, by iterative scaling, until the projected posterior meets the quotas in expectation.
void meet_quotas(Projection& projection, std::span<const Sequence> sequences,
                 const std::function<Lattice&(size_t)>& lattice, std::span<const Quota> quotas,
                 bool shared_steps, std::vector<double>& weights);

}  // namespace hint
