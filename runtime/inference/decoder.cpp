#include "runtime/inference/decoder.h"

#include <algorithm>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"

namespace hint {

Choices choices_of(const LabelSet& labels) {
  return {{labels.task().name},
          mapped(labels.texts(), [](const std::string& text) { return std::vector{text}; }),
          {{labels.task().name, labels.types()}}};
}

Decoder::Decoder(std::vector<Constraint> constraints, Choices choices, bool shared_steps)
    : binding_(std::move(constraints), std::move(choices)),
      shared_steps_(shared_steps),
      masked_(binding_.choices().values.size()) {}

void Decoder::read(Evidence& evidence) {
  if (binding_.read(evidence) && !binding_.constraints().empty()) masks_.emplace(binding_);
}

bool Decoder::fast_marginals(const Lattice& lattice, Posterior& posterior) {
  if (!marginals_.compute(lattice)) return false;
  const size_t labels = lattice.labels();
  posterior.marginals.resize(lattice.length() * labels);
  for (size_t t = 0; t < lattice.length(); ++t) {
    std::transform(marginals_.token(t), marginals_.token(t) + labels, &posterior.marginals[t * labels],
                   [](float share) { return std::min(1.0F, share); });
  }
  return true;
}

void Decoder::decode(Lattice& lattice, const Sequence& sequence, const Request& request,
                     Prediction& prediction) {
  prediction.violated.clear();
  prediction.nbest.clear();
  prediction.posterior = {};
  if (masks_) masks_->apply(lattice, shared_steps_, sequence, masked_);
  Lattice& fast = masks_ ? masked_ : lattice;
  const std::span<const size_t> others = masks_ ? masks_->others() : std::span<const size_t>();
  const bool have_best = fast.best(prediction.labels) && std::ranges::none_of(others, [&](size_t instance) {
                           return binding_.violations(instance, sequence, prediction.labels) > 0;
                         });
  const bool have_marginals =
      !request.marginals || (others.empty() && fast_marginals(fast, prediction.posterior));
  if (have_best && have_marginals && request.nbest == 0) return;

  const Scores scores = scores_of(lattice);
  Search search(scores, binding_, sequence);
  std::vector<Decoded> outputs = search.best(std::max<size_t>(1, request.nbest));
  if (outputs.empty()) fail("bad-model", {}, "the model's scores allow no output");
  if (!have_marginals) prediction.posterior = search.posterior(outputs[0]);
  if (!have_best || request.nbest > 0) prediction.labels = outputs[0].labels;
  if (outputs[0].merit.violations > 0) prediction.violated = binding_.broken(sequence, prediction.labels);
  if (request.nbest > 0) prediction.nbest = std::move(outputs);
}

}  // namespace hint
