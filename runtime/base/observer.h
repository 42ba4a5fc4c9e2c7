// How long-running work reports to whoever started it. Both calls may come from any thread.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/base/diagnostic.h"

namespace hint {

struct Observer {
  /// `done` runs from 0 to 1.
  std::function<void(std::string_view activity, double done)> progress = [](std::string_view, double) {};
  std::function<void(const Diagnostic&)> report = [](const Diagnostic&) {};

  void warn(const char* code, std::string message) const {
    report({Severity::warning, code, {}, std::move(message)});
  }
};

}  // namespace hint
