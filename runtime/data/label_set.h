// The labels that a model chooses among at each token, and which may follow which. For a spans task these
// are O and the positions of each type, so every path that the set allows is a well-formed set of spans.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/base/ids.h"
#include "runtime/data/corpus.h"
#include "runtime/program/task.h"

namespace hint {

class LabelSet {
 public:
  static constexpr size_t max_labels = 4096;

  LabelSet() = default;
  /// `types` are the tags, or the types of span.
  LabelSet(Task task, std::vector<std::string> types);

  size_t size() const { return values_.size(); }
  const Task& task() const { return task_; }
  const std::vector<std::string>& types() const { return types_; }

  /// What the task's column holds for each label. Under BILOU two labels share each BIO tag.
  const std::shared_ptr<const Vocabulary>& vocabulary() const { return vocabulary_; }
  uint32_t value(Label label) const { return values_[label]; }
  std::string_view text(Label label) const { return (*vocabulary_)[values_[label]]; }
  std::vector<std::string> texts() const;

  bool may_start(Label label) const { return !continues(label); }
  bool may_follow(Label from, Label to) const;
  bool may_end(Label label) const { return !must_continue(label); }

  /// The labels of tokens whose clean column has these values of `vocabulary()`.
  std::vector<Label> encode(std::span<const uint32_t> values) const;
  /// Whether the label agrees with a value of a clean column, which may be partial.
  bool fits(Label label, std::string_view value) const;

 private:
  enum Position : uint32_t { begin, inside, last, unit };
  uint32_t positions() const { return task_.encoding == Encoding::bio ? 2 : 4; }
  bool in_span(Label label) const { return task_.kind == TaskKind::spans && label > 0; }
  uint32_t type(Label label) const { return (label - 1) / positions(); }
  uint32_t position(Label label) const { return (label - 1) % positions(); }
  bool continues(Label label) const {
    return in_span(label) && (position(label) == inside || position(label) == last);
  }
  bool must_continue(Label label) const {
    return in_span(label) && positions() == 4 && position(label) <= inside;
  }

  Task task_;
  std::vector<std::string> types_;
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::vector<uint32_t> values_;
};

}  // namespace hint
