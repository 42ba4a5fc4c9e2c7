#include "runtime/strategies/teaching.h"

#include <tbb/parallel_for.h>

#include <cmath>

#include "runtime/base/lists.h"
#include "runtime/constraints/audit.h"

namespace hint {
namespace {

using Method = PoolOptions::Method;

std::vector<Constraint> followed_by(std::vector<Constraint> first, const std::vector<Constraint>& second) {
  append(first, second);
  return first;
}

Evidence& reading(Evidence& evidence, const Corpus& corpus) {
  evidence.read(corpus);
  return evidence;
}

/// At each token, the labels that are at least a tenth as likely as its likeliest, and those of `output`.
PartialLabels likely_labels(const SoftLabels& soft, const Output& output, size_t labels) {
  PartialLabels partial;
  for (size_t t = 0; t < output.size(); ++t) {
    const std::span shares(&soft.tokens[t * labels], labels);
    const float least = std::ranges::max(shares) / 10;
    for (size_t y = 0; y < labels; ++y)
      partial.allowed.push_back(shares[y] >= least || y == output[t] ? 1 : 0);
  }
  return partial;
}

/// The mean probability of each token's likeliest label.
float confidence(const SoftLabels& soft, size_t labels) {
  float total = 0;
  for (size_t at = 0; at < soft.tokens.size(); at += labels)
    total += std::ranges::max(std::span(&soft.tokens[at], labels));
  return total * static_cast<float>(labels) / static_cast<float>(soft.tokens.size());
}

}  // namespace

Teaching::Teaching(const StagePlan& plan, const LabelSet& labels, const Corpus& corpus,
                   std::vector<Example> labelled, const Hints& hints, const std::vector<Constraint>& enforced,
                   const PoolOptions& options)
    : options_(options),
      hints_(hints),
      room_(std::make_shared<Classroom>(plan, labels, corpus, hints.lexicons)),
      evidence_(std::make_shared<Evidence>(hints.lexicons)),
      projection_(followed_by(hints.constraints, enforced), choices_of(labels), reading(*evidence_, corpus)),
      labelled_(labelled.size()),
      shared_steps_(plan.features.pair_templates.empty()),
      soft_(shared_steps_ && find_learner(plan.learner.name).abilities.soft_labels),
      examples_(std::move(labelled)),
      weights_(mapped(hints.constraints, [](const Constraint& hint) { return hint.weight; })) {
  // The teacher has seen the labelled data, so it cannot calibrate the student.
  for (Example& example : examples_) example.gold = false;
  examples_.resize(corpus.sequences.size(), {.weight = 0, .gold = false});
  if (options.method == Method::guarded) consensus_.emplace(corpus, labels);
}

void Teaching::fit_hint_weights(const Teacher& teacher) {
  constexpr size_t most_sequences = 2000;
  const Corpus& corpus = room_->corpus();
  const size_t pool = corpus.sequences.size() - labelled_;
  std::vector<size_t> chosen(std::min(pool, most_sequences));
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = labelled_ + i * pool / chosen.size();
  const Corpus part = corpus.select(chosen);

  std::vector<Quota> quotas;
  for (size_t h = 0; h < weights_.size(); ++h) {
    const auto rate = std::ranges::find(hints_.rates, hints_.constraints[h].name, &Constraint::name);
    if (rate != hints_.rates.end()) {
      double occasions = 0;
      for (const Offence& offence : Auditor({*rate}, hints_.lexicons).offences(part))
        occasions += static_cast<double>(offence.count);
      quotas.push_back({h, (1 - rate->weight) * occasions, options_.method != Method::regularisation});
    } else if (options_.method == Method::regularisation) {
      double broken = 0;
      for (size_t s = 0; s < labelled_; ++s) {
        const auto* gold = std::get_if<Output>(&examples_[s].target);
        if (gold != nullptr)
          broken += static_cast<double>(projection_.binding().violations(corpus.sequences[s], *gold)[h]);
      }
      quotas.push_back(
          {h, (broken + 0.1) * static_cast<double>(part.tokens()) / corpus.sequences[labelled_ - 1].end});
    }
  }
  meet_quotas(
      projection_, mapped(chosen, [&](size_t s) { return corpus.sequences[s]; }),
      [&](size_t i) -> Lattice& { return teacher(chosen[i]); }, quotas, shared_steps_, weights_);
}

Example Teaching::label(Projection& projection, Lattice& lattice, const Sequence& sequence) const {
  constexpr size_t codl_outputs = 5;
  Example example{.weight = sequence.weight * options_.factor, .gold = false};
  if (options_.weighting == PoolOptions::Weighting::equal)
    example.weight *=
        static_cast<float>(std::max<size_t>(labelled_, 1)) / static_cast<float>(examples_.size() - labelled_);
  if (options_.weighting == PoolOptions::Weighting::confidence)
    example.weight *= confidence(projection.posterior(lattice, sequence), lattice.labels());
  if (!soft_) {
    example.target = projection.best(lattice, sequence, 1)[0].labels;
  } else if (options_.method == Method::codl) {
    example.target = soft_labels(projection.best(lattice, sequence, codl_outputs), lattice.labels());
  } else if (options_.method == Method::partial) {
    example.target = likely_labels(projection.posterior(lattice, sequence),
                                   projection.best(lattice, sequence, 1)[0].labels, lattice.labels());
  } else {
    example.target = projection.posterior(lattice, sequence);
  }
  return example;
}

void Teaching::label_pool(const Teacher& teacher, size_t begin, size_t end) {
  constexpr float sharpening = 1.4F;
  const std::vector<Sequence>& sequences = room_->corpus().sequences;
  const bool consults = consensus_ && examples_[begin].weight > 0;
  if (consults) consensus_->count(examples_);
  projection_.weigh(weights_, shared_steps_);
  tbb::enumerable_thread_specific<Projection> projections([&] { return projection_; });
  const auto label_one = [&](size_t s) {
    Lattice& lattice = teacher(s);
    if (consults) {
      lattice.scale(sharpening);
      consensus_->add_to(lattice, sequences[s], examples_[s]);
    }
    examples_[s] = label(projections.local(), lattice, sequences[s]);
  };
  constexpr size_t run = 256;
  tbb::parallel_for(begin, end, run, [&](size_t first) {
    projections.local().seed(first);
    for (size_t s = first; s < std::min(first + run, end); ++s) label_one(s);
  });
}

Floats Teaching::study(bool last, bool rehearsal) {
  double tokens = 0;
  for (size_t s = 0; s < examples_.size(); ++s) {
    if (examples_[s].weight > 0)
      tokens += static_cast<double>(examples_[s].copies * room_->corpus().sequences[s].size());
  }
  Settings usual;
  const LearnerPlan& learner = room_->plan().learner;
  if (is_online_crf(learner)) {
    const double epochs =
        std::clamp(std::round((rehearsal ? 1e5 : 6e5) / tokens), 1.0, 10.0) * (last ? 2 : 1);
    usual = {{{"epochs", epochs}, {"dropout", 0.6}, {"margin", 4.0}, {"prune", 0.03}}};
  }
  return room_->fit(examples_, usual);
}

void Teaching::describe_pool(const Teacher& teacher, Trained& report) {
  const std::vector<Sequence>& sequences = room_->corpus().sequences;
  const auto pool = static_cast<double>(sequences.size() - labelled_);
  std::vector<double> meeting(weights_.size());
  double compatible = 0;
  Output output;
  for (size_t s = labelled_; s < sequences.size(); ++s) {
    teacher(s).best(output);
    const std::vector<size_t> counts = projection_.binding().violations(sequences[s], output);
    bool all = true;
    for (size_t h = 0; h < meeting.size(); ++h) counts[h] == 0 ? void(++meeting[h]) : void(all = false);
    compatible += all ? 1 : 0;
  }
  report.facts.insert({{"pool", pool}, {"compatible", compatible}});
  if (compatible > 0 && !meeting.empty()) report.facts.insert({"discrimination", pool / compatible});
  for (size_t h = 0; h < meeting.size(); ++h)
    report.hints[hints_.constraints[h].name]["compatible"] = meeting[h];
}

Floats Teaching::teach(const Teacher& first, size_t begin, size_t end, bool rehearsal,
                       const Observer& observer) {
  const bool codl = options_.method == Method::codl;
  // Constraint-driven learning trains on the pool alone, and mixes each result with the supervised model. A
  // pool with other tasks' labels is seldom from the task's own domain, so the default mixes its last one
  // too.
  const float supervised_share = codl ? 0.5F : consensus_ && options_.distils() ? 0.25F : 0;
  for (size_t s = 0; s < labelled_; ++s) examples_[s].copies = 1;
  const Floats supervised = supervised_share > 0 ? room_->fit(examples_) : Floats();
  for (size_t s = 0; codl && s < labelled_; ++s) examples_[s].weight = 0;

  // Copies keep the labelled data from drowning in the pool.
  const std::vector<Sequence>& sequences = room_->corpus().sequences;
  const double ratio = static_cast<double>(sequences[end - 1].end - sequences[begin].begin) /
                       std::max(1U, sequences[labelled_].begin);
  for (size_t s = 0; s < labelled_; ++s)
    examples_[s].copies = static_cast<uint32_t>(std::clamp(0.2 * ratio, 1.0, 10.0));

  const bool by_rates =
      options_.method == Method::regularisation || options_.method == Method::expectation || labelled_ == 0;
  Floats weights;
  // What the first teacher alone can see would otherwise fade from round to round.
  const Teacher student = [&](size_t s) -> Lattice& {
    Lattice& lattice = room_->lattice(s, weights);
    if (options_.distils()) {
      lattice.scale(0.8F);
      kernels::add_scaled(lattice.emissions(0), first(s).emissions(0), 0.5F,
                          lattice.length() * lattice.stride(), lattice.emissions(0));
    }
    return lattice;
  };
  for (size_t round = 0; round < options_.rounds; ++round) {
    observer.progress("learning from the pool",
                      static_cast<double>(round) / static_cast<double>(options_.rounds));
    const Teacher& teacher = round == 0 ? first : student;
    if (by_rates) fit_hint_weights(teacher);
    label_pool(teacher, begin, end);
    const bool last = round + 1 == options_.rounds;
    weights = study(last, rehearsal);
    for (size_t i = 0; (codl || last) && i < supervised.size(); ++i)
      weights[i] += supervised_share * (supervised[i] - weights[i]);
  }
  return weights;
}

Floats Teaching::run(const Teacher& first, const Observer& observer) {
  return teach(first, labelled_, examples_.size(), false, observer);
}

Floats Teaching::rehearse(const Teacher& first, std::span<const size_t> left_out, size_t part,
                          size_t parts) const {
  Teaching copy = *this;
  const size_t pool = examples_.size() - labelled_;
  const size_t begin = labelled_ + pool * part / parts;
  for (const size_t s : left_out) copy.examples_[s].weight = 0;
  return copy.teach(first, begin, std::max(begin + 1, labelled_ + pool * (part + 1) / parts), true, {});
}

}  // namespace hint
