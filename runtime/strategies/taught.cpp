// Sets up teaching for each stage of a system, and under the default method keeps the result only if
// cross-validation does not speak against it.
#include <tbb/parallel_for.h>

#include <mutex>

#include "runtime/base/lists.h"
#include "runtime/data/operations.h"
#include "runtime/evaluation/significance.h"
#include "runtime/model/tagger.h"
#include "runtime/strategies/examples.h"
#include "runtime/strategies/teaching.h"

namespace hint {
namespace {

using Method = PoolOptions::Method;

/// A stage as the teacher of a corpus. One that `defers` leaves most of the say to the hints.
class StageTeacher {
 public:
  StageTeacher(Stage stage, const Corpus& corpus, const Lexicons& lexicons, bool defers)
      : stage_(std::move(stage)), defers_(defers), evidence_(lexicons), scorers_(std::cref(stage_)) {
    evidence_.read(corpus);
  }

  Lattice& operator()(size_t sequence) {
    bool ready = false;
    Scorer& scorer = scorers_.local(ready);
    if (!ready) {
      const std::lock_guard lock(mutex_);
      scorer.read(evidence_);
    }
    Lattice& lattice = scorer.lattice(sequence);
    if (defers_) lean_on_rules(lattice, stage_.labels, 0.3F);
    return lattice;
  }

 private:
  Stage stage_;
  bool defers_;
  Evidence evidence_;
  std::mutex mutex_;
  tbb::enumerable_thread_specific<Scorer> scorers_;
};

/// The plan, with features on the labels of other tasks too.
StagePlan seeing(StagePlan plan, const std::vector<Task>& others) {
  const auto add = [&](std::vector<Term> terms) {
    plan.features.templates.push_back({"seen " + to_text(terms), std::move(terms)});
  };
  std::vector<Term> all;
  for (const Task& task : others) {
    const Attribute label{
        {task.kind == TaskKind::tags ? Source::Kind::tags : Source::Kind::spans, task.name}};
    for (const int offset : {-1, 0, 1}) add({{label, offset}});
    for (const int offset : {-1, 0}) add({{label, offset}, {label, offset + 1}});
    all.push_back({label});
  }
  if (all.size() > 1) add(all);
  return plan;
}

/// A plan trained on the labelled data alone, with and without each fold.
struct Supervised {
  Supervised(const StagePlan& plan, const LabelSet& labels, const Corpus& labelled,
             const std::vector<Example>& examples, const Lexicons& lexicons)
      : room(plan, labels, labelled, lexicons),
        held_out(room, examples),
        recall(recall_for(plan, labelled.tokens(), [&]() -> HeldOut& { return held_out; })) {}

  Stage trained(std::span<const Example> examples) {
    Floats weights = room.fit(examples);
    room.favour(weights, Label(), -recall);
    return room.stage(weights);
  }

  Classroom room;
  HeldOut held_out;
  float recall;
};

/// The whole of the teaching, done again for each fold without its sequences.
HeldOut rehearsal(const Teaching& teaching, const Supervised& teacher, const std::vector<Example>& examples,
                  const Lexicons& lexicons, bool defers) {
  std::vector<HeldOut::Fold> folds = teacher.held_out.folds();
  tbb::parallel_for(size_t{0}, folds.size(), [&](size_t part) {
    HeldOut::Fold& fold = folds[part];
    StageTeacher scorer(teacher.room.stage(fold.weights), teaching.room().corpus(), lexicons, defers);
    fold.weights = teaching.rehearse(std::ref(scorer), fold.sequences, part, folds.size());
  });
  return {teaching.room(), examples, std::move(folds)};
}

/// Gives the hints their weights, and reports the evidence.
void trust_hints(Hints& hints, const HeldOut& held_out, bool overrule, Trained& report) {
  const std::vector<Constraint> stated =
      std::exchange(hints.constraints, mapped(hints.constraints, presumed));
  const std::vector<Trust> trust = weigh_hints(held_out, hints.constraints, hints.lexicons);
  const std::vector<double> fixes = count_fixes(held_out, hints.constraints, hints.lexicons, trust);
  for (size_t h = 0; h < trust.size(); ++h) {
    if (overrule || stated[h].strength != Strength::weighted) hints.constraints[h].weight = trust[h].weight;
    report.hints[stated[h].name] = {
        {"broken", trust[h].broken}, {"expected", trust[h].expected}, {"fixes", fixes[h]}};
  }
}

/// Whether the rehearsal speaks for the base. The students had only part of the pool, so as a rule it takes a
/// clear loss. But they must show a clear gain if no hint tells the base anything true, or if a base that is
/// already good would learn from a pool that was labelled for other tasks, and so is seldom of its domain.
bool base_is_safer(const HeldOut& students, const HeldOut& base, const Hints& hints, bool foreign_pool,
                   Facts& facts) {
  constexpr double good = 75;
  // The bootstrap of fewer sequences than this calls chance differences clear.
  constexpr size_t enough = 10;
  const Record before = base.judge();
  const Record after = students.judge();
  const double gain = facts["held_out_gain"] = total_of(after).f1() - total_of(before).f1();
  const bool clear = before.by_sequence.size() >= enough && paired_bootstrap(after, before).p < 0.2;
  const std::vector<Trust> trust = weigh_hints(base, hints.constraints, hints.lexicons);
  const bool in_vain =
      !trust.empty() && std::ranges::all_of(trust, [](const Trust& hint) { return hint.weight == 0; });
  const bool cautious = in_vain || (foreign_pool && total_of(before).f1() >= good);
  return cautious ? !(clear && gain > 0) : clear && gain < 0;
}

Stage teach_stage(const StagePlan& plan, const Stage& old, const Corpus& labelled, const Corpus& pool,
                  Hints hints, const PoolOptions& options, Trained& report, const Observer& observer) {
  const bool guarded = options.method == Method::guarded;
  const std::vector<Example> examples = examples_of(labelled, old.labels, labelled.sequences.size());
  Supervised teacher(options.distils() ? seeing(plan, options.others) : plan, old.labels, labelled, examples,
                     hints.lexicons);
  const Hints stated{mapped(hints.constraints, presumed), hints.lexicons};
  trust_hints(hints, teacher.held_out, guarded, report);
  std::vector<Constraint> enforced = old.constraints;
  std::erase_if(enforced, [&](const Constraint& c) {
    return std::ranges::find(hints.constraints, c.name, &Constraint::name) != hints.constraints.end();
  });

  CorpusBuilder both;
  both.add(labelled);
  both.add(pool);
  const Corpus corpus = std::move(both).finish();
  Teaching teaching(plan, old.labels, corpus, examples, hints, enforced, options);
  const bool defers = guarded && hints_know_more(teacher.held_out, hints);
  StageTeacher first(options.distils() ? teacher.trained(examples) : old, corpus, hints.lexicons, defers);
  teaching.describe_pool(std::ref(first), report);

  bool keeps_base = false;
  float recall = 0;
  if (guarded && !teacher.held_out.folds().empty()) {
    observer.progress("rehearsing", 0);
    HeldOut students = rehearsal(teaching, teacher, examples, hints.lexicons, defers);
    report.facts["recall"] = recall = students.balance_recall();
    std::optional<Supervised> base;
    if (options.distils()) base.emplace(plan, old.labels, labelled, examples, hints.lexicons);
    keeps_base =
        base_is_safer(students, (base ? *base : teacher).held_out, stated, options.distils(), report.facts);
    report.facts["kept_base"] = keeps_base ? 1 : 0;
  }

  Stage stage = old;
  if (!keeps_base) {
    Floats weights = teaching.run(std::ref(first), observer);
    teaching.room().favour(weights, Label(), -recall);
    stage = teaching.room().stage(weights);
    stage.constraints = old.constraints;
  }
  for (size_t h = 0; h < hints.constraints.size(); ++h)
    report.hints[hints.constraints[h].name]["weight"] = teaching.weights()[h];
  return stage;
}

}  // namespace

Corpus pool_sample(const Dataset& pool, size_t labels, const PoolOptions& options) {
  // The expected counts of label pairs are kept for each sequence.
  constexpr size_t most_pairs = size_t{100} << 20U;
  Corpus corpus =
      gather(sample(pool,
                    std::clamp<size_t>(most_pairs / (labels * labels), 1,
                                       options.top ? *options.top * options.rounds : most_from_pool),
                    options.seed));
  if (corpus.sequences.empty()) fail("no-sentences", {}, "there are no sentences in the pool");
  corpus.sequences = in_pieces(corpus, corpus.sequences, {});
  return corpus;
}

Trained taught(const System& base, const Dataset& pool, const System* companion, const PoolOptions& options,
               const Observer& observer) {
  const Recipe& recipe = base.recipe;
  Corpus labelled = gather(recipe.labelled);
  if (companion != nullptr) {
    for (const Column& column : gather(jackknifed(recipe.labelled, *companion)).columns) {
      if (labelled.find(column.name) == nullptr) labelled.set(column);
    }
  }
  Lexicons lexicons = base.trained.model->lexicons;
  lexicons.insert(recipe.lexicons.begin(), recipe.lexicons.end());
  lexicons.insert(options.hints.lexicons.begin(), options.hints.lexicons.end());

  Model model = *base.trained.model;
  Trained result{nullptr, {{"labelled", labelled.sequences.size()}}};
  Corpus unlabelled = pool_sample(pool, model.stages.back()->labels.size(), options);
  labelled.sequences = in_pieces(labelled, labelled.sequences, recipe.stages);
  const std::vector<std::vector<Constraint>> hints = by_stage(recipe, options.hints.constraints);
  for (size_t s = 0; s < recipe.stages.size(); ++s) {
    if (hints[s].empty() && (s + 1 < recipe.stages.size() || !options.hints.constraints.empty())) continue;
    if (model.stages.size() > 1) Tagger(model).tag(unlabelled);
    std::erase_if(unlabelled.columns,
                  [&](const Column& column) { return column.name == recipe.stages[s].task.name; });
    std::shared_ptr<const Stage>& stage = model.stages[model.stages.size() - recipe.stages.size() + s];
    stage = std::make_shared<const Stage>(teach_stage(recipe.stages[s], *stage, labelled, unlabelled,
                                                      {hints[s], lexicons, options.hints.rates}, options,
                                                      result, observer));
  }
  result.model = std::make_shared<const Model>(std::move(model));
  return result;
}

Trained taught_together(const System& first, const System& second, const Dataset& pool,
                        const PoolOptions& options, const Observer& observer) {
  const auto teach = [&](const System& system, const System& other, const Dataset& text) {
    PoolOptions own = options;
    const auto reads_none = [&](const Constraint& hint) {
      return std::ranges::none_of(system.recipe.stages, [&](const StagePlan& stage) {
        return contains(needs_of(hint).columns, stage.task.name);
      });
    };
    std::erase_if(own.hints.constraints, reads_none);
    own.others = mapped(other.recipe.stages, [](const StagePlan& stage) { return stage.task; });
    return taught(system, annotated(text, other.trained.model), &other, own, observer);
  };
  const Dataset text = annotated(sample(pool, most_from_pool, options.seed), first.trained.model);
  Trained result = teach(second, first, text);

  const Trained other = teach(first, {second.recipe, result}, text);
  for (const System* system : {&first, &second}) {
    for (const StagePlan& stage : system->recipe.stages)
      result.facts["labelled_" + stage.task.name] = system->trained.facts.at("labelled");
  }
  result.model = std::make_shared<const Model>(chained(*other.model, *result.model));
  return result;
}

}  // namespace hint
