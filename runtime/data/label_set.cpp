#include "runtime/data/label_set.h"

#include <array>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/data/label_column.h"

namespace hint {

LabelSet::LabelSet(Task task, std::vector<std::string> types)
    : task_(std::move(task)), types_(std::move(types)) {
  auto vocabulary = std::make_shared<Vocabulary>();
  vocabulary_ = vocabulary;
  if (task_.kind == TaskKind::spans) values_.push_back(vocabulary->intern("O"));
  for (const std::string& type : types_) {
    if (task_.kind == TaskKind::tags) {
      values_.push_back(vocabulary->intern(type));
      continue;
    }
    const uint32_t begins = vocabulary->intern(span_tag('B', type));
    const uint32_t goes_on = vocabulary->intern(span_tag('I', type));
    append(values_, std::array{begins, goes_on});
    if (task_.encoding == Encoding::bilou) append(values_, std::array{goes_on, begins});
  }
  if (values_.empty()) fail("no-labels", {}, "the data has no labels for {}", task_.name);
  if (size() > max_labels) {
    fail("too-large", {}, "{} has {} different labels, more than a model can have; is it the right column?",
         task_.name, types_.size());
  }
}

std::vector<std::string> LabelSet::texts() const {
  return mapped(values_, [&](uint32_t value) { return std::string((*vocabulary_)[value]); });
}

bool LabelSet::may_follow(Label from, Label to) const {
  if (!continues(to)) return !must_continue(from);
  return in_span(from) && position(from) <= inside && type(from) == type(to);
}

std::vector<Label> LabelSet::encode(std::span<const uint32_t> values) const {
  std::vector<Label> labels(values.size());
  const bool bilou = task_.kind == TaskKind::spans && task_.encoding == Encoding::bilou;
  for (size_t t = 0; t < values.size(); ++t) {
    const uint32_t value = values[t];
    if (!bilou || value == 0) {
      labels[t] = Label(value);
      continue;
    }
    const uint32_t span_type = (value - 1) / 2;
    const bool begins = value % 2 == 1;
    const bool ends = t + 1 == values.size() || values[t + 1] != 2 * span_type + 2;
    labels[t] = Label(1 + 4 * span_type + (begins ? (ends ? unit : begin) : (ends ? last : inside)));
  }
  return labels;
}

bool LabelSet::fits(Label label, std::string_view value) const {
  const std::vector<std::string_view> options = options_of(value);
  return options.empty() || contains(options, text(label));
}

}  // namespace hint
