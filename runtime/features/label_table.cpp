#include "runtime/features/label_table.h"

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/features/attribute_values.h"

namespace hint {

void add_labels_seen(Lexicon& table, const Dataset& data, const Attribute& key, const Task& task,
                     size_t min_count) {
  struct Seen {
    size_t count = 0;
    std::vector<std::string> labels;
  };
  Vocabulary keys;
  std::vector<Seen> seen;
  data([&](const Corpus& batch) {
    const Column values = rewritten(batch.column(key.source.name), [&](std::string_view text) {
      const std::string value = AttributeValues(key)(nfc(text)).at(0);
      return table.casing() == Casing::ignore ? lower(value) : value;
    });
    const Column& labels = batch.column(task.name);
    for (size_t t = 0; t < batch.tokens(); ++t) {
      const std::string_view label = labels.text(t);
      if (is_partial(label)) continue;
      const uint32_t id = keys.intern(values.text(t));
      seen.resize(keys.size());
      ++seen[id].count;
      const bool typed = task.kind == TaskKind::spans && !span_type(label).empty();
      add_unique(seen[id].labels, typed ? span_type(label) : label);
    }
    return true;
  });
  for (size_t id = 0; id < seen.size(); ++id) {
    if (seen[id].count >= min_count) table.add(keys[id], seen[id].labels);
  }
}

}  // namespace hint
