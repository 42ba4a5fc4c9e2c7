#include "runtime/strategies/held_out.h"

#include <tbb/parallel_for_each.h>

#include "runtime/base/lists.h"
#include "runtime/strategies/choice.h"

namespace hint {

HeldOut::HeldOut(Classroom& room, std::vector<Example> examples)
    : room_(room), examples_(std::move(examples)) {
  std::vector<size_t> whole;
  for (size_t s = 0; s < examples_.size(); ++s) {
    if (examples_[s].gold && std::holds_alternative<Output>(examples_[s].target)) whole.push_back(s);
  }
  if (whole.size() < 2) return;

  // Runs of neighbours, so that a document is seldom on both sides.
  const size_t tokens = room.corpus().tokens();
  const size_t parts = std::min(whole.size(), std::max<size_t>(5, tokens / few_tokens));
  folds_.resize(tokens > few_tokens ? 1 : parts);
  for (size_t i = 0; i < whole.size(); ++i) {
    if (const size_t part = i * parts / whole.size(); part < folds_.size())
      folds_[part].sequences.push_back(whole[i]);
  }
  tbb::parallel_for_each(folds_, [&](Fold& fold) {
    std::vector<Example> rest = examples_;
    for (const size_t s : fold.sequences) rest[s].weight = 0;
    fold.weights = room.fit(rest);
  });
}

Record HeldOut::judge(const std::function<Lattice&(Lattice&, const Sequence&)>& change) const {
  std::vector<size_t> chosen;
  std::vector<Output> wanted;
  std::vector<Output> outputs;
  for (const Fold& fold : folds_) {
    for (const size_t s : fold.sequences) {
      wanted.push_back(gold(chosen.emplace_back(s)));
      Lattice& lattice = room_.lattice(s, fold.weights);
      (change ? change(lattice, room_.corpus().sequences[s]) : lattice).best(outputs.emplace_back());
    }
  }
  Record record;
  tally_for(room_.plan().task)
      .add(room_.column_of(wanted), room_.column_of(outputs), room_.corpus().select(chosen).sequences,
           &record);
  return record;
}

float HeldOut::balance_recall() {
  constexpr float step = 0.5;
  constexpr size_t least_sequences = 5;
  if (examples_.size() < least_sequences || room_.plan().task.kind != TaskKind::spans) return 0;
  constexpr int steps = 12;
  std::vector<double> scores;
  for (int i = -1; i <= steps + 1; ++i) {
    const Record record = judge([&](Lattice& lattice, const Sequence&) -> Lattice& {
      for (size_t t = 0; t < lattice.length(); ++t) lattice.emissions(t)[0] -= step * static_cast<float>(i);
      return lattice;
    });
    scores.push_back(total_of(record).f1());
  }
  // The curve is noisy, so each point counts with its neighbours, and with few spans a step must earn more.
  const double price = 0.1 + 80 / static_cast<double>(total_of(judge()).gold + 1);
  const auto smoothed = [&](int i) { return scores[i] + scores[i + 1] + scores[i + 2] - price * i; };
  int best = 0;
  for (int i = 1; i <= steps; ++i) best = smoothed(i) > smoothed(best) ? i : best;
  const float amount = step * static_cast<float>(best);
  for (Fold& fold : folds_) room_.favour(fold.weights, Label(), -amount);
  return amount;
}

float recall_for(const StagePlan& plan, size_t tokens, const std::function<HeldOut&()>& held_out) {
  const Settings& settings = plan.learner.settings;
  if (plan.task.kind != TaskKind::spans) return 0;
  if (const auto* recall = settings.find_as<double>("recall")) return static_cast<float>(*recall);
  return is_online_crf(plan.learner) && tokens <= HeldOut::few_tokens ? held_out().balance_recall() : 0;
}

Agreement total_of(const Record& record) {
  Agreement total;
  for (const Agreement& part : record.by_sequence) total += part;
  return total;
}

}  // namespace hint
