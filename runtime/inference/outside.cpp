#include "runtime/inference/outside.h"

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/label_column.h"
#include "runtime/inference/joint_decoder.h"
#include "runtime/program/program.h"

namespace hint {
namespace {

/// The tags or span types among a task's score columns, after checking them.
std::vector<std::string> types_among(const Task& task, const std::vector<std::string>& labels) {
  std::vector<std::string> types;
  Vocabulary seen;
  for (const std::string& label : labels) {
    if (const size_t count = seen.size(); seen.intern(label) != count)
      fail("bad-label", {}, "the label {} is listed twice", excerpt(label));
    if (task.kind == TaskKind::spans && label == "O") continue;
    if (task.kind == TaskKind::spans && label != span_tag('B', span_type(label)) &&
        label != span_tag('I', span_type(label))) {
      fail("bad-label", {},
           "the label {} is not BIO; {} is a spans task, whose labels are O, B-type and I-type",
           excerpt(label), task.name);
    }
    const std::string& type = types.emplace_back(task.kind == TaskKind::spans ? span_type(label) : label);
    if (!task.alphabet.empty() && !contains(task.alphabet, type)) {
      fail("unknown-label", {}, "the label {} is not in the alphabet of {}{}", excerpt(label), task.name,
           did_you_mean(type, task.alphabet));
    }
  }
  sort_unique(types);
  return types;
}

/// The scores, with all that would be ill formed forbidden.
Scores well_formed(const Task& task, const std::vector<std::string>& labels, const OutsideScores& outside,
                   size_t length) {
  const size_t size = labels.size();
  Scores scores{length, size, outside.emissions, {outside.transitions}};
  scores.matrices[0].resize(size * size);
  for (size_t to = 0; task.kind == TaskKind::spans && to < size; ++to) {
    if (!labels[to].starts_with('I')) continue;
    if (length > 0) scores.emissions[to] = forbidden;
    for (size_t from = 0; from < size; ++from) {
      if (labels[from] == "O" || span_type(labels[from]) != span_type(labels[to]))
        scores.matrices[0][from * size + to] = forbidden;
    }
  }
  return scores;
}

}  // namespace

Corpus given_sequence(const std::vector<std::pair<std::string, std::vector<std::string>>>& columns,
                      size_t length, const std::vector<Task>& tasks) {
  Corpus given = make_sequence(columns);
  given.sequences[0].end = static_cast<uint32_t>(length);
  clean_labels(given, tasks, [](const Sequence&, size_t) { return Place(); });
  return given;
}

OutsideDecoder::OutsideDecoder(std::vector<Task> tasks, std::vector<Constraint> constraints,
                               Lexicons lexicons)
    : tasks_(std::move(tasks)), constraints_(std::move(constraints)), evidence_(std::move(lexicons)) {
  for (const std::string& name : needs_of(constraints_).columns) {
    if (find_task(tasks_, name) == nullptr) given_columns_.push_back(name);
  }
  for (const Constraint& constraint : constraints_) {
    if (constraint.strength != Strength::soft) continue;
    fail("soft-constraint", {},
         "the constraint {} is soft, and has no weight until it is trained; give it a weight, or leave it "
         "out with --constraints",
         constraint.name);
  }
}

void OutsideDecoder::bind(const std::vector<std::vector<std::string>>& labels) {
  if (binding_ && labels == bound_labels_) return;
  Choices choices;
  for (size_t k = 0; k < tasks_.size(); ++k) {
    const std::string& task = tasks_[k].name;
    const auto values = mapped(labels[k], [](const std::string& label) { return std::vector{label}; });
    choices = joint_choices(choices, {{task}, values, {{task, types_among(tasks_[k], labels[k])}}});
  }
  binding_.emplace(constraints_, std::move(choices));
  bound_labels_ = labels;
}

OutsideResult OutsideDecoder::decode(const Corpus& given, const std::vector<OutsideScores>& scores,
                                     const Request& request, const Observer& observer) {
  const Sequence& sequence = given.sequences[0];
  const auto labels = mapped(scores, [](const OutsideScores& task) { return mapped(task.labels, nfc); });
  bind(labels);
  evidence_.read(given);
  binding_->read(evidence_);
  Scores joint = well_formed(tasks_[0], labels[0], scores[0], sequence.size());
  for (size_t k = 1; k < tasks_.size(); ++k)
    joint = joint_scores(joint, well_formed(tasks_[k], labels[k], scores[k], sequence.size()));
  std::vector<Share> shares;
  for (size_t k = 0, below = joint.labels; k < tasks_.size(); ++k)
    shares.push_back({labels[k].size(), below /= labels[k].size()});

  Search search(joint, *binding_, sequence);
  const std::vector<Decoded> found = search.best(std::max<size_t>(1, request.nbest));
  OutsideResult result;
  for (const Decoded& decoded : found) {
    result.outputs.push_back(
        {mapped(shares, [&](const Share& share) { return share.of(decoded.labels); }), decoded.merit.score});
  }
  if (found.empty()) return result;
  result.violated = binding_->broken(sequence, found[0].labels);
  if (!request.marginals) return result;
  const Posterior posterior = search.posterior(found[0]);
  result.approximated = posterior.approximated;
  if (!result.approximated.empty()) {
    observer.warn("approximate", "the marginals are approximate: exact ones under " +
                                     listing(result.approximated) + " exceed the budget");
  }
  result.marginals =
      mapped(shares, [&](const Share& share) { return share.of(posterior.marginals, joint.labels); });
  return result;
}

}  // namespace hint
