// What is predicted: one column of labels, as tags or as typed spans.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hint {

enum class TaskKind { tags, spans };

/// How a model spreads a span over its tokens. Files and constraints always see BIO.
enum class Encoding { bio, bilou };

struct Task {
  std::string name;
  TaskKind kind = TaskKind::tags;
  /// Empty when the labels come from the data.
  std::vector<std::string> alphabet;
  Encoding encoding = Encoding::bilou;
};

/// The type in a BIO tag other than "O". It is empty for the untyped tags "B" and "I".
inline std::string_view span_type(std::string_view tag) { return tag.size() > 2 ? tag.substr(2) : ""; }

inline std::string span_tag(char position, std::string_view type) {
  std::string tag(1, position);
  return type.empty() ? tag : tag.append("-").append(type);
}

}  // namespace hint
