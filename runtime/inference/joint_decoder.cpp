#include "runtime/inference/joint_decoder.h"

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"

namespace hint {

Choices joint_choices(const Choices& first, const Choices& second) {
  if (first.values.size() * second.values.size() > LabelSet::max_labels) {
    fail("too-large", {}, "a token can have at most {} choices of labels", LabelSet::max_labels);
  }
  Choices joint{first.tasks, {}, first.labels};
  append(joint.tasks, second.tasks);
  joint.labels.insert(second.labels.begin(), second.labels.end());
  for (const std::vector<std::string>& a : first.values) {
    for (const std::vector<std::string>& b : second.values) append(joint.values.emplace_back(a), b);
  }
  return joint;
}

Output Share::of(const Output& joint) const {
  return mapped(joint, [&](Label label) { return Label(label / below % labels); });
}

std::vector<double> Share::of(const std::vector<double>& marginals, size_t joint_labels) const {
  std::vector<double> sums(marginals.size() / joint_labels * labels);
  for (size_t i = 0; i < marginals.size(); ++i)
    sums[i / joint_labels * labels + i % joint_labels / below % labels] += marginals[i];
  return sums;
}

std::array<Prediction, 2> JointDecoder::decode(Lattice& first, Lattice& second, const Sequence& sequence,
                                               const Request& request) const {
  std::array<Prediction, 2> parts;
  if (request.nbest == 0 && !request.marginals && first.best(parts[0].labels) &&
      second.best(parts[1].labels)) {
    Output apart(sequence.size());
    for (size_t t = 0; t < apart.size(); ++t)
      apart[t] = Label(parts[0].labels[t] * second.labels() + parts[1].labels[t]);
    if (std::ranges::all_of(binding_.violations(sequence, apart), [](size_t count) { return count == 0; }))
      return parts;
  }
  const Scores scores = joint_scores(scores_of(first), scores_of(second));
  Search search(scores, binding_, sequence);
  const std::vector<Decoded> outputs = search.best(std::max<size_t>(1, request.nbest));
  if (outputs.empty()) fail("bad-model", {}, "the model's scores allow no output");
  const Posterior posterior = request.marginals ? search.posterior(outputs[0]) : Posterior();
  const std::array<Share, 2> shares{{{first.labels(), second.labels()}, {second.labels(), 1}}};
  for (size_t k = 0; k < 2; ++k) {
    parts[k].labels = shares[k].of(outputs[0].labels);
    parts[k].posterior.marginals = shares[k].of(posterior.marginals, scores.labels);
    for (size_t n = 0; request.nbest > 0 && n < outputs.size(); ++n)
      parts[k].nbest.push_back({shares[k].of(outputs[n].labels), outputs[n].merit});
  }
  parts[1].violated = binding_.broken(sequence, outputs[0].labels);
  parts[1].posterior.approximated = posterior.approximated;
  return parts;
}

}  // namespace hint
