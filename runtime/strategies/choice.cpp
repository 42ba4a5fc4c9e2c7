#include "runtime/strategies/choice.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/model/tagger.h"

namespace hint {

double score_on(const ModelRef& model, const Dataset& data) {
  const Task& task = model->stages.back()->labels.task();
  Tally tally = tally_for(task);
  Tagger tagger(*model);
  data([&](Corpus batch) {
    const Column gold = batch.column(task.name);
    tagger.tag(batch);
    tally.add(gold, batch.column(task.name), batch.sequences);
    return true;
  });
  return tally.all.f1();
}

System best_of(const std::vector<const System*>& systems, const Dataset& development) {
  const std::vector<double> scores =
      mapped(systems, [&](const System* system) { return score_on(system->trained.model, development); });
  const auto position = std::ranges::max_element(scores) - scores.begin();
  System best = *systems[position];
  best.trained.facts["chosen"] = static_cast<double>(position + 1);
  best.trained.facts["dev_f1"] = scores[position];
  return best;
}

}  // namespace hint
