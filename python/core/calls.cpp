#include "python/core/calls.h"

#include <tbb/task_arena.h>

#include <atomic>
#include <future>

namespace hint::python {
namespace {

struct Interrupted {};

nb::object errors(const char* name) { return nb::module_::import_("hint.errors").attr(name); }

/// Only a file's name can be invalid UTF-8.
nb::object text_of(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

nb::object as_python(const Diagnostic& diagnostic) {
  const Place& place = diagnostic.place;
  return errors("Diagnostic")(diagnostic.severity == Severity::error ? "error" : "warning", diagnostic.code,
                              text_of(place.file), place.line, place.column, text_of(diagnostic.message));
}

class Call {
 public:
  void run(size_t threads, const Work& work) {
    const Observer observer{[this](std::string_view, double) {
                              if (interrupted) throw Interrupted();
                            },
                            [this](const Diagnostic& warning) {
                              const std::lock_guard lock(mutex_);
                              warnings.push_back(warning);
                            }};
    if (threads == 0 || threads >= static_cast<size_t>(tbb::this_task_arena::max_concurrency()))
      return work(observer);
    tbb::task_arena(static_cast<int>(threads)).execute([&] { work(observer); });
  }

  std::atomic<bool> interrupted = false;
  std::vector<Diagnostic> warnings;

 private:
  std::mutex mutex_;
};

}  // namespace

void set_error(const std::vector<Diagnostic>& diagnostics) {
  nb::list arguments;
  for (const Diagnostic& diagnostic : diagnostics) arguments.append(as_python(diagnostic));
  const nb::object type = errors("Error");
  PyErr_SetObject(type.ptr(), type(*arguments).ptr());
}

void warn(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) errors("warn")(as_python(diagnostic));
}

void unlocked(size_t threads, const Work& work) {
  Call call;
  {
    const nb::gil_scoped_release release;
    call.run(threads, work);
  }
  warn(call.warnings);
}

void interruptible(size_t threads, const Work& work) {
  Call call;
  std::future<void> done = std::async(std::launch::async, [&] { call.run(threads, work); });
  const auto finished = [&] {
    const nb::gil_scoped_release release;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  std::optional<nb::python_error> signal;
  while (!finished()) {
    if (signal || PyErr_CheckSignals() == 0) continue;
    signal.emplace();
    call.interrupted = true;
  }
  if (signal) throw *signal;
  done.get();
  warn(call.warnings);
}

}  // namespace hint::python
