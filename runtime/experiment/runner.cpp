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
#include "runtime/model/bytes.h"

namespace hint {
namespace {

std::string digest_of(const Corpus& corpus) {
  ByteWriter out;
  for (const Sequence& sequence : corpus.sequences) {
    out.number(sequence.size());
    out.number(sequence.document);
  }
  for (const Column& column : corpus.columns) {
    out.text(column.name);
    for (size_t id = 0; id < column.vocabulary->size(); ++id) out.text((*column.vocabulary)[id]);
    for (const uint32_t value : column.values) out.number(value);
  }
  return digest(out.bytes());
}

}  // namespace

Runner::Runner(const Program& program, RunOptions options)
    : program_(program),
      options_(std::move(options)),
      files_(program.steps.size()),
      machine_(options_.cache_folder.empty() ? "" : build_identity() + kernels::target_name()),
      keys_(program.steps.size()),
      warnings_(program.steps.size()),
      reported_(program.steps.size()),
      values_(program.steps.size()),
      seconds_(program.steps.size()),
      judged_(program.steps.size()),
      executor_(options_.executor) {
  std::vector<std::string> paths;
  for (const Step& step : program.steps) {
    if (step.operation == "read") add_unique(paths, step.arguments.get<FileName>("file").path);
  }
  for (const auto& [path, corpus] : options_.stand_ins) {
    if (!contains(paths, path))
      fail("unknown-name", {}, "the spec reads no sentences from a file {}{}", quote(path),
           did_you_mean(path, paths));
  }
}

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
  for (size_t id = 0; id < steps.size(); ++id) {
    if (needed[id]) key(StepId(id));
  }
  return needed;
}

const Corpus* Runner::stand_in(const Step& step) const {
  if (step.operation != "read") return nullptr;
  const auto found = options_.stand_ins.find(step.arguments.get<FileName>("file").path);
  return found != options_.stand_ins.end() ? &found->second : nullptr;
}

/// Finds a step's files, and gives a hash of each.
std::string Runner::contents(StepId id, const FileName& file) {
  const Step& step = program_.steps[id];
  if (const Corpus* corpus = stand_in(step)) return digests_[file.path] = digest_of(*corpus);
  const bool is_lexicon = step.arguments.contains("case");
  files_[id] = located(step.place, [&] { return locate(file, options_.data_folder, is_lexicon); });
  for (const std::string& path : files_[id]) {
    if (!digests_.contains(path)) digests_[path] = digest(map_file(path)->getBuffer());
  }
  return join(mapped(files_[id], [&](const std::string& path) { return digests_[path]; }), " ");
}

const std::string& Runner::key(StepId id) {
  if (!keys_[id].empty()) return keys_[id];
  const Step& step = program_.steps[id];
  if (step.arguments.contains("executor")) located(step.place, [&] { executor_.require_command(); });
  keys_[id] = digest(machine_ + to_text(step, {[&](StepId input) { return key(input); },
                                               [&](const FileName& file) { return contents(id, file); }}));
  judged_[id] = step.arguments.contains("executor") ||
                std::ranges::any_of(inputs_of(step), [&](StepId input) { return judged_[input]; });
  return keys_[id];
}

std::string Runner::cache_folder(std::initializer_list<StepId> steps) const {
  return std::ranges::any_of(steps, [&](StepId id) { return judged_[id]; }) ? "" : options_.cache_folder;
}

std::string Runner::title(StepId id) const {
  const auto trial = std::ranges::find(program_.trials, id, &Trial::step);
  return trial != program_.trials.end() ? to_text(*trial) : program_.steps[id].operation;
}

void Runner::report(StepId id, const Warnings& warnings) {
  std::call_once(reported_[id], [&] {
    for (const auto& [code, message] : warnings) {
      options_.observer.report(
          {Severity::warning, code, program_.steps[id].place, fmt::format("{}: {}", title(id), message)});
    }
  });
}

void Runner::compute(StepId id) {
  const Step& step = program_.steps[id];
  const std::string name = title(id);
  Warnings warnings;
  const Observer observer{
      [&](std::string_view activity, double done) {
        options_.observer.progress(fmt::format("{}: {}", name, activity), done);
      },
      [&](const Diagnostic& warning) { warnings.emplace_back(warning.code, warning.message); }};
  const auto cached = [&](const std::function<Trained()>& train) {
    const std::string folder = cache_folder({id});
    std::optional<CacheEntry> entry = folder.empty() ? std::nullopt : read_cache(folder, keys_[id]);
    if (!entry) {
      const Stopwatch stopwatch;
      entry = CacheEntry{train(), stopwatch.seconds(), warnings};
      if (!folder.empty()) write_cache(folder, keys_[id], *entry);
    }
    report(id, warnings_[id] = entry->warnings);
    seconds_[id] = entry->seconds;
    return entry->trained;
  };
  const auto cached_bytes = [&](const std::function<std::string()>& make) {
    if (std::optional<std::string> bytes = read_note(options_.cache_folder, keys_[id]))
      return std::move(*bytes);
    std::string bytes = make();
    write_note(options_.cache_folder, keys_[id], bytes);
    return bytes;
  };
  values_[id] = located(step.place, [&] {
    return run_step({step, values_, files_[id], stand_in(step), observer, cached, cached_bytes, executor_});
  });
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
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const std::function<void(size_t)> start = [&](size_t j) {
    group.run([&, j] {
      // No exception may reach the group. That would cancel the parallel loops of the other jobs, which would
      // then go on with half their results.
      try {
        // Isolated, so that a job waiting for its own batches does not start another job meanwhile.
        if (!failed)
          tbb::this_task_arena::isolate([&] { j < steps ? compute(StepId(j)) : goals[j - steps].work(); });
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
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
  if (failure) std::rethrow_exception(failure);
}

ModelRef trained_model(const Program& program, StepId system, const RunOptions& options) {
  Runner runner(program, options);
  ModelRef model;
  runner.run(
      {{{system}, [&] { model = runner.value<std::shared_ptr<const System>>(system)->trained.model; }}});
  return model;
}

Lexicons load_lexicons(const Program& program, const std::vector<Constraint>& constraints,
                       const RunOptions& options) {
  return load_lexicons(program, needs_of(constraints).lexicons, options);
}

Lexicons load_lexicons(const Program& program, const std::vector<std::string>& names,
                       const RunOptions& options) {
  Lexicons lexicons;
  if (names.empty()) return lexicons;
  Runner runner(program, options);
  const auto collect = [&] {
    for (const std::string& name : names)
      lexicons[name] = runner.value<std::shared_ptr<const Lexicon>>(program.lexicons.at(name));
  };
  runner.run({{mapped(names, [&](const std::string& name) { return program.lexicons.at(name); }), collect}});
  return lexicons;
}

}  // namespace hint
