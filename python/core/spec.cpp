// Specs: compiling, running, training and auditing.
#include "python/core/spec.h"

#include "compiler/driver/compile.h"
#include "python/core/calls.h"
#include "python/core/sentences.h"
#include "runtime/experiment/plan.h"
#include "runtime/experiment/results_file.h"
#include "runtime/program/selection.h"
#include "runtime/report/findings.h"
#include "runtime/report/run.h"

namespace hint::python {
namespace {

Spec compiled(const std::string& path, const std::optional<std::string>& text,
              const std::map<std::string, std::string>& overrides, const std::string& data_folder,
              bool analyse) {
  const CompileOptions options{.overrides = overrides, .analyse = analyse};
  Compilation compilation;
  unlocked(0, [&](const Observer&) {
    compilation = text ? compile(path, *text, options) : compile_file(path, options);
  });
  if (compilation.failed) {
    set_error(compilation.diagnostics);
    throw nb::python_error();
  }
  warn(compilation.diagnostics);
  return {path, data_folder, std::move(compilation.program)};
}

/// The settings that every way of running a spec takes.
struct Job {
  /// `files` has the columns and the documents for each path, and `executor` is None, a command or a
  /// function.
  Job(const Spec& spec, const std::string& cache, const nb::dict& files, const nb::object& executor,
      size_t threads)
      : spec(spec), options{spec.data_folder, cache}, threads(threads) {
    for (const auto [path, given] : files)
      options.stand_ins[nb::cast<std::string>(path)] = read_corpus(nb::cast<nb::dict>(given[0]), given[1]);
    if (nb::isinstance<nb::str>(executor)) {
      options.executor.command = nb::cast<std::string>(executor);
    } else if (!executor.is_none()) {
      // The runner copies its options without the GIL, so they hold no reference of their own.
      options.executor.function = [judge = nb::handle(function = executor)](const std::string& request) {
        const nb::gil_scoped_acquire lock;
        return nb::cast<bool>(judge(request));
      };
    }
  }

  void run(const std::function<void()>& work) {
    interruptible(threads, [&](const Observer& observer) {
      options.observer = observer;
      located({spec.path}, work);
    });
  }

  const Spec& spec;
  RunOptions options;
  size_t threads;
  nb::object function;
};

std::string run(Job& job, const Texts& only, const std::string& out) {
  const Program& program = job.spec.program;
  std::string text;
  job.run([&] {
    text = results_text(program,
                        run_into(out, job.spec.path, program, chosen_trials(program, only), job.options));
  });
  return text;
}

std::shared_ptr<LoadedModel> train(Job& job, const std::string& system) {
  const Program& program = job.spec.program;
  ModelRef model;
  job.run([&] {
    model = trained_model(program, the_trial(program, chosen_trials(program, {}), system).step, job.options);
  });
  return std::make_shared<LoadedModel>(model);
}

std::string plan(Job& job, const Texts& only) {
  const Program& program = job.spec.program;
  std::string text;
  job.run([&] { text = json_line(plan_json(program, chosen_trials(program, only), job.options)); });
  return text;
}

void run_trial(Job& job, size_t trial, const std::string& out) {
  if (trial >= job.spec.program.trials.size()) throw nb::index_error("the spec has no such trial");
  job.run([&] {
    OutFolder folder(out);
    run_trials(job.spec.program, {trial}, folder, job.options);
  });
}

/// Converting strings is most of the work, so this reads only the columns that the constraints do.
std::string audit(const Spec& spec, const nb::dict& columns, nb::handle documents, const Texts& names) {
  const auto constraints = located({spec.path}, [&] { return chosen_constraints(spec.program, names); });
  const nb::dict needed;
  for (const std::string& name : needs_of(constraints).columns) {
    if (!columns.contains(name))
      fail("missing-column", {in_memory_name}, "a constraint reads the column {}, which was not given", name);
    needed[name.c_str()] = columns[name.c_str()];
  }
  Corpus corpus = read_corpus(nb::len(needed) > 0 ? needed : columns, documents);
  std::optional<Findings> findings;
  unlocked(0, [&](const Observer&) {
    const Lexicons lexicons = spec.lexicons_for(constraints);
    clean_labels(corpus, spec.program.tasks, by_sequence(in_memory_name));
    located({in_memory_name}, [&] { findings.emplace(constraints, lexicons, corpus); });
  });
  const Items words(columns.contains("word") ? nb::object(columns["word"]) : nb::object(columns.values()[0]),
                    "a list of sentences");
  findings->count_words([&](const Sequence& sequence, size_t t) {
    return std::string(utf8(Items(words[sequence.line - 1], "a sentence as a list of tokens")[t],
                            "a string for each token"));
  });
  OrderedJson json = findings->json();
  for (size_t v = 0; v < findings->offences.size(); ++v) {
    const Offence& offence = findings->offences[v];
    OrderedJson& violation = json["violations"][v];
    violation.erase("line");
    violation["sequence"] = corpus.sequences[offence.sequence].line - 1;
    violation["tokens"] = offence.tokens;
  }
  return json_line(json);
}

}  // namespace

void bind_spec(nb::module_& module) {
  using nb::arg;
  module.def("usual_out_folder", usual_out_folder);
  nb::class_<Spec>(module, "Spec")
      .def_static("compile", compiled, arg(), arg().none(), arg(), arg(), arg())
      .def("audit", audit, arg(), arg().none(), arg());
  nb::class_<Job>(module, "Job")
      .def(nb::init<const Spec&, const std::string&, const nb::dict&, const nb::object&, size_t>(), arg(),
           arg(), arg(), arg().none(), arg(), nb::keep_alive<1, 2>())
      .def("run", run)
      .def("train", train)
      .def("plan", plan)
      .def("run_step",
           [](Job& job, size_t step) { job.run([&] { run_alone(job.spec.program, step, job.options); }); })
      .def("run_trial", run_trial);
}

}  // namespace hint::python
