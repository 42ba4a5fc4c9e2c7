// A trained system: its model, and all that a strategy needs to train it again on other data.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/base/observer.h"
#include "runtime/data/dataset.h"
#include "runtime/model/model.h"
#include "runtime/program/step.h"

namespace hint {

struct Recipe {
  std::vector<StagePlan> stages;
  /// Each is enforced at the last stage whose task it reads.
  std::vector<Constraint> enforce;
  Dataset labelled;
  Lexicons lexicons;
  /// The tasks among the columns that the stages read.
  std::vector<Task> tasks;
};

struct Trained {
  std::shared_ptr<const Model> model;
  /// The `training` entry of results.json.
  std::map<std::string, double> facts;
};

struct System {
  Recipe recipe;
  Trained trained;
};

/// Trains on a corpus whose first `gold` sequences are the labelled data, and the rest a model's work.
std::shared_ptr<const Model> train(const Recipe& recipe, const Corpus& corpus, size_t gold,
                                   const Observer& observer);

Trained supervised(const Recipe& recipe, const Observer& observer);

/// One-sided learning with hints, as Daumé (2008) gives it: label the pool, keep the sequences that meet
/// every hint, and train again on them and the labelled data. Each round relabels the whole pool.
Trained one_sided_filter(const System& base, const Dataset& pool, const std::vector<Constraint>& hints,
                         const Lexicons& lexicons, size_t rounds, const Observer& observer);

/// Each system has one task. `tasks` include those among the columns that they and the constraints read.
Trained joint(const Trained& first, const Trained& second, const std::vector<Constraint>& enforce,
              const Lexicons& lexicons, const std::vector<Task>& tasks);

}  // namespace hint
