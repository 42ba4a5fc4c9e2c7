#include "runtime/strategies/projection.h"

#include <cmath>

#include "runtime/base/lists.h"

namespace hint {
namespace {

constexpr size_t stand_ins = 16;

}  // namespace

Projection::Projection(std::vector<Constraint> constraints, Choices choices, Evidence& evidence)
    : binding_(std::make_shared<Binding>(std::move(constraints), std::move(choices))),
      masked_(binding_->choices().values.size()),
      pairs_(masked_.labels() * masked_.stride()) {
  binding_->read(evidence);
  weigh({}, false);
}

Projection::Projection(const Projection& other)
    : binding_(other.binding_),
      masks_(std::in_place, *binding_),
      shared_steps_(other.shared_steps_),
      masked_(other.masked_.labels()),
      pairs_(other.pairs_.size()) {}

void Projection::weigh(std::span<const double> weights, bool shared_steps) {
  binding_->set_weights(weights);
  masks_.emplace(*binding_);
  shared_steps_ = shared_steps;
}

Lattice& Projection::masked(Lattice& lattice, const Sequence& sequence) {
  masks_->apply(lattice, shared_steps_, sequence, masked_);
  return masked_;
}

bool Projection::breaks_others(const Sequence& sequence, const Output& output) const {
  return std::ranges::any_of(masks_->others(), [&](size_t instance) {
    return binding_->violations(instance, sequence, output) > 0;
  });
}

std::vector<Projection::Draw> Projection::best(Lattice& lattice, const Sequence& sequence, size_t count) {
  if (Output output; count == 1 && masked(lattice, sequence).best(output) && !breaks_others(sequence, output))
    return {{std::move(output), 1}};
  const Scores scores = scores_of(lattice);
  const std::vector<Decoded> outputs = Search(scores, *binding_, sequence).best(count);
  if (outputs.empty()) fail("diverged", {}, "training overflowed; scale down the real-valued features");
  const auto mass = [&](const Decoded& output) {
    return std::exp(output.merit.score - outputs[0].merit.score);
  };
  double total = 0;
  for (const Decoded& output : outputs) total += mass(output);
  return mapped(outputs, [&](const Decoded& output) { return Draw{output.labels, mass(output) / total}; });
}

std::vector<Projection::Draw> Projection::sample(Lattice& lattice, const Sequence& sequence, size_t count) {
  if (!marginals_.compute(masked(lattice, sequence))) return {};
  std::vector<Draw> drawn(count, {{}, 1 / static_cast<double>(count)});
  for (Draw& draw : drawn) {
    marginals_.draw(random_, draw.labels);
    if (breaks_others(sequence, draw.labels)) return {};
  }
  return drawn;
}

std::vector<Projection::Draw> Projection::draws(Lattice& lattice, const Sequence& sequence) {
  const std::vector<Draw> drawn = sample(lattice, sequence, 8);
  return drawn.empty() ? best(lattice, sequence, stand_ins) : drawn;
}

SoftLabels Projection::posterior(Lattice& lattice, const Sequence& sequence) {
  const size_t labels = lattice.labels();
  if (sample(lattice, sequence, masks_->others().empty() ? 1 : 6).empty())
    return soft_labels(best(lattice, sequence, stand_ins), labels);

  SoftLabels soft;
  soft.tokens.reserve(lattice.length() * labels);
  for (size_t t = 0; t < lattice.length(); ++t) append(soft.tokens, std::span(marginals_.token(t), labels));
  std::ranges::fill(pairs_, 0.0F);
  marginals_.add_pairs(1, lattice.length(), 1, pairs_.data());
  soft.pairs.reserve(labels * labels);
  for (size_t from = 0; from < labels; ++from)
    append(soft.pairs, std::span(&pairs_[from * lattice.stride()], labels));
  return soft;
}

SoftLabels soft_labels(std::span<const Projection::Draw> draws, size_t labels) {
  SoftLabels soft{std::vector<float>(draws[0].labels.size() * labels), std::vector<float>(labels * labels)};
  for (const auto& [output, share] : draws) {
    for (size_t t = 0; t < output.size(); ++t) {
      soft.tokens[t * labels + output[t]] += static_cast<float>(share);
      if (t > 0) soft.pairs[output[t - 1] * labels + output[t]] += static_cast<float>(share);
    }
  }
  return soft;
}

}  // namespace hint
