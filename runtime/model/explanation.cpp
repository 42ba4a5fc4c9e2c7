#include "runtime/model/explanation.h"

#include <algorithm>

namespace hint {
namespace {

double weight_in(const Stage& stage, size_t row, Label label) {
  const auto entries = stage.weights[row];
  const auto found = std::ranges::find(entries, uint32_t{label}, &SparseRows::Entry::label);
  return found != entries.end() ? found->weight : 0;
}

/// What token t and its two steps add to one output more than to another.
std::vector<Reason> reasons_at(const Stage& stage, const FeatureLists& features, const Lattice& lattice,
                               size_t t, const Output& chosen, const Output& rival) {
  const ChainLayout layout = stage.layout();
  const auto gap = [&](size_t row) {
    return weight_in(stage, row, chosen[t]) - weight_in(stage, row, rival[t]);
  };
  const auto step = [&](size_t into, const Output& path) {
    return lattice.step(into).scores()[path[into - 1] * lattice.stride() + path[into]];
  };
  std::vector<Reason> reasons;
  for (size_t at = features.starts[t]; at < features.starts[t + 1]; ++at) {
    reasons.push_back({stage.features.describe(FeatureId(features.ids[at]), stage.templates.templates),
                       features.value(at) * gap(layout.feature_row(features.ids[at]))});
  }
  reasons.push_back(t == 0 ? Reason{"starting the sequence", gap(layout.start_row())}
                           : Reason{fmt::format("after {}", stage.labels.text(chosen[t - 1])),
                                    step(t, chosen) - step(t, rival)});
  reasons.push_back(t + 1 == chosen.size()
                        ? Reason{"ending the sequence", gap(layout.end_row())}
                        : Reason{fmt::format("before {}", stage.labels.text(chosen[t + 1])),
                                 step(t + 1, chosen) - step(t + 1, rival)});
  std::erase_if(reasons, [](const Reason& reason) { return reason.weight == 0; });
  std::ranges::stable_sort(reasons, std::greater(),
                           [](const Reason& reason) { return std::abs(reason.weight); });
  return reasons;
}

/// The best output without constraints that writes another label at token t; empty if there is none.
Output best_other(Lattice& lattice, const LabelSet& labels, size_t t, Label chosen) {
  float* emissions = lattice.emissions(t);
  const std::vector<float> saved(emissions, emissions + labels.size());
  for (size_t y = 0; y < labels.size(); ++y) {
    if (labels.value(Label(y)) == labels.value(chosen)) emissions[y] = forbidden;
  }
  Output other;
  if (!lattice.best(other)) other.clear();
  std::ranges::copy(saved, emissions);
  return other;
}

}  // namespace

Explainer::Explainer(const Model& model, const Stage& stage, const Corpus& batch)
    : stage_(stage), evidence_(model.lexicons), scorer_(stage) {
  evidence_.read(batch);
  scorer_.read(evidence_);
  for (size_t left_out = 0; left_out <= stage.constraints.size(); ++left_out) {
    std::vector<Constraint> rest = stage.constraints;
    if (left_out < rest.size()) rest.erase(rest.begin() + static_cast<ptrdiff_t>(left_out));
    decoders_.emplace_back(std::move(rest), choices_of(model, stage), stage.pair_features.size() == 0)
        .read(evidence_);
  }
}

std::vector<TokenExplanation> Explainer::explain(size_t position) {
  const Sequence& sequence = evidence_.batch().sequences[position];
  Lattice& lattice = scorer_.lattice(position);
  const FeatureLists features = scorer_.features(position);
  Output free;
  lattice.best(free);
  const auto decode = [&](Decoder& decoder) {
    Prediction prediction;
    decoder.decode(lattice, sequence, {}, prediction);
    return prediction.labels;
  };
  const Output chosen = decode(decoders_.back());
  const std::vector<size_t> broken_when_free = decoders_.back().binding().violations(sequence, free);
  std::vector<Output> without;
  for (size_t c = 0; chosen != free && c < stage_.constraints.size(); ++c)
    without.push_back(decode(decoders_[c]));

  const LabelSet& labels = stage_.labels;
  std::vector<TokenExplanation> result;
  for (size_t t = 0; t < sequence.size(); ++t) {
    TokenExplanation& token = result.emplace_back(
        TokenExplanation{std::string(labels.text(chosen[t])), std::string(labels.text(free[t]))});
    const bool overruled = token.label != token.unconstrained;
    const auto blame = [&](auto guilty) {
      for (size_t c = 0; c < stage_.constraints.size(); ++c) {
        if (guilty(c)) token.overruled_by.push_back(stage_.constraints[c].name);
      }
    };
    if (overruled) blame([&](size_t c) { return labels.text(without[c][t]) != token.label; });
    if (overruled && token.overruled_by.empty()) blame([&](size_t c) { return broken_when_free[c] > 0; });
    const Output rival = overruled ? free : best_other(lattice, labels, t, chosen[t]);
    if (rival.empty()) continue;
    token.rival = labels.text(rival[t]);
    token.reasons = reasons_at(stage_, features, lattice, t, chosen, rival);
  }
  return result;
}

}  // namespace hint
