#include "runtime/experiment/executor.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "runtime/base/stopwatch.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t longest_reply = size_t{1} << 20U;

std::string shown(std::string_view bytes) { return excerpt(bytes.substr(0, valid_utf8_prefix(bytes))); }

}  // namespace

Executor::~Executor() { stop(); }

void Executor::require_command() const {
  if (options_.command.empty() && !options_.function)
    fail("no-executor", {}, "this needs a program to judge its structures; name one with --executor COMMAND");
}

void Executor::start() {
  require_command();
  std::array<int, 2> in{-1, -1};
  std::array<int, 2> out{-1, -1};
  int error = pipe2(in.data(), O_CLOEXEC) == 0 && pipe2(out.data(), O_CLOEXEC) == 0 ? 0 : errno;
  std::tie(far_input_, input_, output_) = std::tie(in[0], in[1], out[0]);
  fcntl(input_, F_SETFL, O_NONBLOCK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
  // In a group of its own, so that whatever the shell starts can be ended with it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::array<std::string, 2> shell{"sh", "-c"};
  const std::array<char*, 4> arguments{shell[0].data(), shell[1].data(), options_.command.data(), nullptr};
  if (error == 0) error = posix_spawn(&process_, "/bin/sh", &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(out[1]);
  if (error == 0) return;
  process_ = 0;
  fail("executor-failed", {}, "cannot start the executor: {}", std::generic_category().message(error));
}

std::string Executor::stop() {
  for (int* descriptor : {&input_, &far_input_, &output_}) {
    if (*descriptor >= 0) close(std::exchange(*descriptor, -1));
  }
  if (process_ == 0) return "";
  // It is reaped only after the signal, so that its number cannot have passed to another process.
  siginfo_t info{};
  for (const Stopwatch waited; waited.seconds() < 1;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (waitid(P_PID, process_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0) break;
  }
  kill(-process_, SIGKILL);
  waitpid(std::exchange(process_, 0), nullptr, 0);
  if (info.si_pid == 0) return "";
  return fmt::format(info.si_code == CLD_EXITED ? fmt::runtime("ended with status {}")
                                                : fmt::runtime("was ended by signal {}"),
                     info.si_status);
}

std::string Executor::exchange(const std::string& request) {
  const std::string line = request + "\n";
  std::string_view unsent = line;
  const Stopwatch waited;
  while (unread_.find('\n') == std::string::npos && unread_.size() <= longest_reply) {
    const double left = options_.seconds - waited.seconds();
    if (left <= 0) {
      fail("executor-hangs", {},
           "the executor gave no answer in {} s to {}; it must write and flush one line for each request, or "
           "needs a longer --executor-timeout",
           options_.seconds, request);
    }
    std::array<pollfd, 2> ends{{{output_, POLLIN, 0}, {unsent.empty() ? -1 : input_, POLLOUT, 0}}};
    if (poll(ends.data(), ends.size(), static_cast<int>(std::min(left, 60.0) * 1000) + 1) <= 0) continue;
    if (ends[1].revents != 0)
      unsent.remove_prefix(std::max<ssize_t>(0, write(input_, unsent.data(), unsent.size())));
    if (ends[0].revents == 0) continue;
    std::array<char, 4096> block{};
    const ssize_t size = read(output_, block.data(), block.size());
    if (size > 0) unread_.append(block.data(), size);
    if (size > 0 || (size < 0 && errno == EINTR)) continue;
    const std::string how = stop();
    fail("executor-died", {}, "the executor {} before it answered {}",
         how.empty() ? "closed its output" : how, request);
  }
  return std::exchange(unread_, "");
}

bool Executor::ask(const std::string& request) {
  if (options_.function) return options_.function(request);
  if (process_ == 0) start();
  // A second line makes the text malformed, and a wrong id shows one that came late.
  const size_t id = answers_.size() + 1;
  const std::string numbered = fmt::format("{{\"id\":{},{}", id, request.substr(1));
  const std::string text = exchange(numbered);
  const Json reply =
      text.size() <= longest_reply ? Json::parse(text, nullptr, /*allow_exceptions=*/false) : Json();
  if (!reply.is_object() || !reply.contains("right") || !reply["right"].is_boolean() ||
      (reply.contains("id") && reply["id"] != id)) {
    fail(
        "executor-nonsense", {},
        R"(the executor answered {} with {}; an answer is one line such as {{"id": {}, "right": true}}, and all else belongs on standard error)",
        numbered, shown(text.substr(0, text.find_last_not_of("\r\n") + 1)), id);
  }
  return reply["right"];
}

bool Executor::is_right(const std::string& task, const Corpus& examples, size_t example,
                        const std::string& output) {
  Json input = Json::object();
  for (const Column& column : examples.columns) {
    if (column.name != task && !column.name.starts_with('('))
      input[column.name] = column.text(examples.sequences[example].begin);
  }
  const std::string request = Json{{"task", task}, {"input", input}, {"output", output}}.dump(
      -1, ' ', false, Json::error_handler_t::replace);
  const std::lock_guard lock(mutex_);
  if (const auto known = answers_.find(request); known != answers_.end()) return known->second;
  if (failure_) throw *failure_;
  try {
    return answers_.emplace(request, ask(request)).first->second;
  } catch (const Error& error) {
    failure_ = error;
    throw;
  }
}

}  // namespace hint
