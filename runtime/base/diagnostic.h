// The one way to report a problem: a Diagnostic, collected by the compiler or thrown as an Error.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <exception>
#include <string>
#include <utility>

namespace hint {

/// Lines and columns count from 1, columns in code points; 0 means "not known".
struct Place {
  std::string file;
  size_t line = 0;
  size_t column = 0;
  size_t length = 0;
  std::string source_line;
};

enum class Severity { error, warning };

struct Diagnostic {
  Severity severity = Severity::error;
  std::string code;
  Place place;
  std::string message;
};

class Error : public std::exception {
 public:
  explicit Error(Diagnostic diagnostic) : diagnostic_(std::move(diagnostic)) {}
  const char* what() const noexcept override { return diagnostic_.message.c_str(); }
  const Diagnostic& diagnostic() const { return diagnostic_; }

  /// Lets a caller that knows the file and line supply them to an error that lacks them.
  void locate(const Place& place) {
    if (diagnostic_.place.file.empty()) diagnostic_.place = place;
  }

 private:
  Diagnostic diagnostic_;
};

[[noreturn]] void throw_error(const char* code, const Place& place, std::string message);

template <class... Args>
[[noreturn]] void fail(const char* code, const Place& place, fmt::format_string<Args...> message,
                       Args&&... args) {
  throw_error(code, place, fmt::format(message, std::forward<Args>(args)...));
}

/// Runs `work`, giving `place` to any error that has none of its own.
template <class Work>
decltype(auto) located(const Place& place, Work&& work) {
  try {
    return work();
  } catch (Error& error) {
    error.locate(place);
    throw;
  }
}

}  // namespace hint
