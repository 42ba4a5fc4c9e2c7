#include "runtime/experiment/cache.h"

#include <nlohmann/json.hpp>

#include "runtime/base/files.h"
#include "runtime/model/model_file.h"

namespace hint {

// An entry is a line of JSON, a line with its digest, and the model file.

std::optional<CacheEntry> read_cache(const std::string& folder, const std::string& key) {
  try {
    const auto file = map_file(path_under(folder, key));
    const auto [head, rest] = file->getBuffer().split('\n');
    const auto [head_digest, model] = rest.split('\n');
    if (digest(key + head.str()) != head_digest) return std::nullopt;
    const auto json = nlohmann::json::parse(head.str());
    return CacheEntry{{std::make_shared<const Model>(decode_model(model, key)), json.at("facts")},
                      json.at("seconds"),
                      json.at("warnings")};
  } catch (const Error&) {
    return std::nullopt;
  }
}

void write_cache(const std::string& folder, const std::string& key, const CacheEntry& entry) {
  const std::string head =
      nlohmann::json{{"facts", entry.trained.facts}, {"seconds", entry.seconds}, {"warnings", entry.warnings}}
          .dump();
  write_atomically(path_under(folder, key),
                   head + "\n" + digest(key + head) + "\n" + encode_model(*entry.trained.model));
}

}  // namespace hint
