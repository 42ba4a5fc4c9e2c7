// JSON output.
#pragma once

#include <nlohmann/json.hpp>

namespace hint {

using OrderedJson = nlohmann::ordered_json;

/// On one line. Only a file's name can be invalid UTF-8.
inline std::string json_line(const OrderedJson& json) {
  return json.dump(-1, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace hint
