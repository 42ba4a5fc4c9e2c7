// The outside program that says whether a structure is right. It is started when it is first needed, and gets
// one line of JSON for each question, which it answers with one line.
#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <mutex>
#include <optional>

#include "runtime/base/diagnostic.h"
#include "runtime/data/corpus.h"

namespace hint {

/// With neither a command nor a function, every question fails.
struct ExecutorOptions {
  /// For the shell.
  std::string command;
  /// How long the command may take over one question.
  double seconds = 30;
  /// In place of a command: takes a question's JSON, without an id. It is called on one thread at a time.
  std::function<bool(const std::string& request)> function;
};

class Executor {
 public:
  explicit Executor(ExecutorOptions options) : options_(std::move(options)) {}
  Executor(const Executor&) = delete;
  ~Executor();

  void require_command() const;
  /// The executor sees every column of the example but its gold structure. No question is asked twice. Safe
  /// on any thread.
  bool is_right(const std::string& task, const Corpus& examples, size_t example, const std::string& output);

 private:
  void start();
  std::string exchange(const std::string& request);
  bool ask(const std::string& request);
  /// Waits a moment for it to end, and then ends it. Returns how it ended by itself, if it did.
  std::string stop();

  ExecutorOptions options_;
  std::mutex mutex_;
  std::map<std::string, bool> answers_;
  std::optional<Error> failure_;
  pid_t process_ = 0;
  /// We keep the far end of its input open too, so that writing to a dead executor raises no signal.
  int input_ = -1, far_input_ = -1, output_ = -1;
  std::string unread_;
};

}  // namespace hint
