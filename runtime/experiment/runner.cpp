#include "runtime/experiment/runner.h"

#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/stopwatch.h"
#include "runtime/base/version.h"
#include "runtime/base/wording.h"
#include "runtime/experiment/cache.h"
#include "runtime/experiment/locate.h"

namespace hint {

Runner::Runner(const Program& program, RunOptions options)
    : program_(program),
      options_(std::move(options)),
      files_(program.steps.size()),
      keys_(program.steps.size()),
      values_(program.steps.size()),
      seconds_(program.steps.size()) {}

/// Finds the steps that are needed, and their files and keys, so that a missing file stops the run at once.
std::vector<bool> Runner::prepare(const std::vector<Goal>& goals) {
  const std::vector<Step>& steps = program_.steps;
  std::vector<bool> needed(steps.size());
  for (const Goal& goal : goals) {
    for (const StepId id : goal.steps) needed[id] = true;
  }
  for (size_t id = steps.size(); id-- > 0;) {
    for (const StepId input : inputs_of(steps[id])) needed[input] = needed[input] || needed[id];
  }
  const bool keyed = !options_.cache_folder.empty();
  const std::string machine = keyed ? build_identity() + kernels::target_name() : "";
  for (size_t id = 0; id < steps.size(); ++id) {
    if (!needed[id]) continue;
    if (const auto* file = steps[id].arguments.find_as<FileName>("file")) {
      const bool is_lexicon = steps[id].arguments.contains("case");
      files_[id] = located(steps[id].place, [&] { return locate(*file, options_.data_folder, is_lexicon); });
    }
    const auto contents = [&](const FileName&) {
      return join(
          mapped(files_[id], [](const std::string& path) { return digest(map_file(path)->getBuffer()); }),
          " ");
    };
    if (keyed)
      keys_[id] =
          digest(machine + to_text(steps[id], {[&](StepId input) { return keys_[input]; }, contents}));
  }
  return needed;
}

void Runner::compute(StepId id) {
  const Step& step = program_.steps[id];
  const auto trial = std::ranges::find(program_.trials, id, &Trial::step);
  const std::string title = trial != program_.trials.end() ? to_text(*trial) : step.operation;
  std::vector<std::pair<std::string, std::string>> warnings;
  const Observer observer{
      [&](std::string_view activity, double done) {
        options_.observer.progress(fmt::format("{}: {}", title, activity), done);
      },
      [&](const Diagnostic& warning) { warnings.emplace_back(warning.code, warning.message); }};
  const auto cached = [&](const std::function<Trained()>& train) {
    const std::string& folder = options_.cache_folder;
    std::optional<CacheEntry> entry = folder.empty() ? std::nullopt : read_cache(folder, keys_[id]);
    if (!entry) {
      const Stopwatch stopwatch;
      entry = CacheEntry{train(), stopwatch.seconds(), warnings};
      if (!folder.empty()) write_cache(folder, keys_[id], *entry);
    }
    for (const auto& [code, message] : entry->warnings) {
      options_.observer.report({Severity::warning, code, step.place, fmt::format("{}: {}", title, message)});
    }
    seconds_[id] = entry->seconds;
    return entry->trained;
  };
  values_[id] = located(step.place, [&] { return run_step({step, values_, files_[id], observer, cached}); });
}

void Runner::run(const std::vector<Goal>& goals) {
  // The jobs are the steps and then the goals. A job starts when the last of its inputs ends.
  struct Job {
    std::vector<StepId> inputs;
    std::vector<size_t> users;
    std::atomic<size_t> waiting_for, unfinished_users;
  };
  const std::vector<bool> needed = prepare(goals);
  const size_t steps = needed.size();
  std::vector<Job> jobs(steps + goals.size());
  std::vector<size_t> ready;
  for (size_t j = 0; j < jobs.size(); ++j) {
    if (j < steps && !needed[j]) continue;
    jobs[j].inputs = j < steps ? inputs_of(program_.steps[j]) : goals[j - steps].steps;
    jobs[j].waiting_for = jobs[j].inputs.size();
    if (jobs[j].inputs.empty()) ready.push_back(j);
    for (const StepId input : jobs[j].inputs) {
      jobs[input].users.push_back(j);
      ++jobs[input].unfinished_users;
    }
  }
  tbb::task_group group;
  const std::function<void(size_t)> start = [&](size_t j) {
    group.run([&, j] {
      // Isolated, so that a job waiting for its own batches does not start another job meanwhile.
      tbb::this_task_arena::isolate([&] { j < steps ? compute(StepId(j)) : goals[j - steps].work(); });
      for (const StepId input : jobs[j].inputs) {
        if (--jobs[input].unfinished_users == 0) values_[input] = {};
      }
      for (const size_t user : jobs[j].users) {
        if (--jobs[user].waiting_for == 0) start(user);
      }
    });
  };
  for (const size_t j : ready) start(j);
  group.wait();
}

Lexicons load_lexicons(const Program& program, const std::vector<Constraint>& constraints,
                       const RunOptions& options) {
  const Needs needs = needs_of(constraints);
  Lexicons lexicons;
  if (needs.lexicons.empty()) return lexicons;
  Runner runner(program, options);
  const auto collect = [&] {
    for (const std::string& name : needs.lexicons)
      lexicons[name] = runner.value<std::shared_ptr<const Lexicon>>(program.lexicons.at(name));
  };
  runner.run({{mapped(needs.lexicons, [&](const std::string& name) { return program.lexicons.at(name); }),
               collect}});
  return lexicons;
}

}  // namespace hint
