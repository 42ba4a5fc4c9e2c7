// Trained models on disk, by the key of their step. An entry is written atomically and checked when read, so
// runs may share a folder, and a damaged entry is merely trained again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/strategies/system.h"

namespace hint {

struct CacheEntry {
  Trained trained;
  double seconds = 0;
  /// The code and text of each warning that the training gave.
  std::vector<std::pair<std::string, std::string>> warnings;
};

std::optional<CacheEntry> read_cache(const std::string& folder, const std::string& key);
void write_cache(const std::string& folder, const std::string& key, const CacheEntry& entry);

}  // namespace hint
