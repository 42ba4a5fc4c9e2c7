#include "runtime/features/feature_index.h"

#include <fmt/core.h>

#include <array>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {

void FeatureIndex::reserve(size_t tuples, size_t parts) {
  starts_.reserve(tuples + 1);
  parts_.reserve(parts);
}

FeatureId FeatureIndex::add(uint64_t key, std::span<const uint32_t> tuple) {
  return FeatureId(ids_.find_or_add(key, [&] {
    append(tuple);
    return static_cast<uint32_t>(size() - 1);
  }));
}

bool FeatureIndex::index_appended() {
  constexpr size_t ahead = 32;
  std::array<uint64_t, ahead> keys{};
  ids_.reserve(size());
  for (size_t next = 0; next < size() + ahead; ++next) {
    uint64_t& waiting = keys[next % ahead];
    const auto id = static_cast<uint32_t>(next - ahead);
    if (next >= ahead && ids_.find_or_add(waiting, [id] { return id; }) != id) return false;
    if (next >= size()) continue;
    waiting = key(tuple(next)[0]);
    for (const uint32_t value : tuple(next).subspan(1)) waiting = key(waiting, value);
    prefetch(waiting);
  }
  return true;
}

FeatureIndex FeatureIndex::retain(std::span<const FeatureId> kept) const {
  FeatureIndex result;
  result.reserve(kept.size(), parts_.size());
  result.reserve_values(texts_.size());
  std::vector<uint32_t> renamed(texts_.size());
  std::vector<uint32_t> parts;
  for (const FeatureId id : kept) {
    parts.assign(tuple(id).begin(), tuple(id).end());
    for (uint32_t& value : std::span(parts).subspan(1)) {
      if (value < first_text) continue;
      uint32_t& name = renamed[value - first_text];
      if (name == 0) name = result.add_value(texts_[value - first_text]);
      value = name;
    }
    result.append(parts);
  }
  result.index_appended();
  return result;
}

std::string FeatureIndex::describe(FeatureId id, const std::vector<Template>& templates) const {
  const std::vector<std::string> values = mapped(tuple(id).subspan(1), [&](uint32_t value) {
    if (value >= first_text) return excerpt(texts_[value - first_text]);
    const int distance = static_cast<int>(value) - max_offset;
    return fmt::format("<{} {}>", std::abs(distance), distance < 0 ? "before the start" : "after the end");
  });
  return templates[tuple(id)[0]].name + (values.empty() ? "" : " = " + join(values, " "));
}

}  // namespace hint
