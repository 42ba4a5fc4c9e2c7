// One-sided learning with hints.
#include "runtime/constraints/audit.h"
#include "runtime/model/tagger.h"
#include "runtime/strategies/system.h"

namespace hint {

Trained one_sided_filter(const System& base, const Dataset& pool, const std::vector<Constraint>& hints,
                         const Lexicons& lexicons, size_t rounds, const Observer& observer) {
  const Corpus labelled = gather(base.recipe.labelled);
  const size_t gold = labelled.sequences.size();
  Trained result{base.trained.model, {{"labelled", gold}}};
  // The base system has already said what it found in the labelled data.
  const Observer retraining{.progress = observer.progress};
  for (size_t round = 0; round < rounds; ++round) {
    observer.progress("labelling the pool", static_cast<double>(round) / static_cast<double>(rounds));
    Auditor auditor(hardened(hints), lexicons, result.model->labels());
    CorpusBuilder training;
    training.add(labelled);
    size_t seen = 0;
    annotated(pool, result.model)([&](const Corpus& batch) {
      seen += batch.sequences.size();
      training.add(batch.select(auditor.compatible(batch)));
      return true;
    });
    if (round == 0) {
      const auto compatible = static_cast<double>(training.size() - gold);
      result.facts["pool"] = static_cast<double>(seen);
      result.facts["compatible"] = compatible;
      if (compatible > 0) result.facts["discrimination"] = static_cast<double>(seen) / compatible;
    }
    result.model = train(base.recipe, std::move(training).finish(), gold, retraining);
  }
  return result;
}

}  // namespace hint
