// Reads the command line, runs one command, and turns its errors into messages and an exit status.
#include <tbb/global_control.h>
#include <tbb/info.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/completion.h"
#include "cli/heap.h"
#include "cli/terminal.h"
#include "compiler/driver/emit.h"
#include "runtime/base/version.h"
#include "runtime/formats/writer.h"
#include "runtime/tagging/tag_file.h"

namespace hint::cli {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", std::string("hint ") + version());
    app_.require_subcommand(1);
    app_.add_option("-j,--jobs", threads_, "Threads to use (default: all cores)")->check(CLI::Range(1, 4096));
    app_.footer(
        "Example:\n  hint init labelled.txt\n  hint run tagger.hint\n\n"
        "`hint COMMAND --help` gives a command's options and an example.");
    add_project_commands();
    add_spec_commands();
    add_cluster_commands();
    add_model_commands();
    add_constraint_commands();
    add_editor_commands();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? fine : failed;
    }
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, threads_);
    const WorkerHeaps heaps;
    return chosen_(flags_);
  }

 private:
  using Work = std::function<int(const Flags&)>;

  CLI::App* command(const char* name, const Work& work, const char* summary, const char* example) {
    return app_.add_subcommand(name, summary)
        ->fallthrough()
        ->footer(std::string("Example:\n  hint ") + name + (*example != 0 ? " " : "") + example)
        ->callback([this, work] { chosen_ = work; });
  }
  void spec(CLI::App* app) {
    app->add_option("SPEC", flags_.spec, "A .hint file")->required();
    app->add_option("--set", flags_.set, "Override a param, or narrow a vary")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
  }
  void data(CLI::App* app) {
    app->add_option("--data", flags_.data, "Where the spec's relative paths start")->type_name("DIR");
  }
  void file(CLI::App* app, const char* what) {
    app->add_option("FILE", flags_.file, std::string(what) + "; - or nothing is standard input");
    encoding(app);
  }
  void encoding(CLI::App* app) {
    app->add_option("--encoding", flags_.encoding, "FILE's encoding, if not UTF-8");
  }
  static CLI::Option* list(CLI::App* app, const char* name, std::vector<std::string>& into,
                           const char* help) {
    return app->add_option(name, into, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
  }
  CLI::Option* corpus(CLI::App* app, const char* columns) {
    file(app, "A corpus");
    return layout(app, "FILE's format (default: by its extension, else conll)", columns);
  }
  CLI::Option* layout(CLI::App* app, const char* format, const char* columns) {
    app->add_option("--from", flags_.from, format)->check(CLI::IsMember(readable_formats()));
    list(app, "--labels", flags_.labels, "What the numbers in the last of --columns stand for");
    app->add_option("--sequence", flags_.sequence, "The column of a table that tells its sentences apart")
        ->type_name("NAME");
    app->add_flag("--cut", flags_.cut, "Let a span's offsets cut a token in two");
    return list(app, "--columns", flags_.columns, columns);
  }

  void json(CLI::App* app) { app->add_flag("--json", flags_.json, "Print JSON"); }
  void alternatives(CLI::App* app) {
    app->add_option("--nbest", flags_.nbest, "Also give the K best outputs")
        ->type_name("K")
        ->check(CLI::Range(1, 100'000));
    app->add_flag("--marginals", flags_.marginals, "Also give probabilities");
  }
  CLI::Option* cache(CLI::App* app) {
    return app->add_option("--cache", flags_.cache, "A cache folder to share between runs")->type_name("DIR");
  }
  void training(CLI::App* app) {
    spec(app);
    data(app);
    app->add_option("--out", flags_.out, "Folder for results and the cache")->type_name("DIR");
    cache(app);
    app->add_option("--executor", flags_.executor, "A program that judges structures, over JSON Lines")
        ->type_name("COMMAND");
    app->add_option("--executor-timeout", flags_.executor_timeout,
                    "How long it may take over one (default: 30)")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.01, 1e6));
    app->add_flag("--no-cache", flags_.no_cache, "Neither read nor write the cache");
    only(app);
  }
  void only(CLI::App* app) {
    app->add_option("--only", flags_.only, "Just this experiment or system")
        ->type_name("EXPERIMENT[.SYSTEM]")
        ->allow_extra_args(false);
  }
  void model_input(CLI::App* app) {
    app->add_option("MODEL", flags_.model, "A model that train or run saved")->required();
    corpus(app,
           "FILE's first columns; _ skips one, and column=name reads a named field (default: those that the "
           "model reads)");
    app->add_flag("--text", flags_.text, "FILE is running text");
  }

  void add_project_commands() {
    CLI::App* app =
        command("init", init, "Start a project, from your own labelled file or a sample", "labelled.txt");
    app->add_option("FILE", flags_.files, "Labelled data in any format (default: a made-up sample)")
        ->expected(1)
        ->allow_extra_args(false);
    app->add_option("--out", flags_.out, "The project's folder (default: this one)")->type_name("DIR");
    encoding(app);
    layout(app, "FILE's format (default: by its extension or its look)",
           "Where word and the labels are, as in word,_,entity or word,pos=xpos (default: worked out)");

    app = command("add", add, "Add a library from a git repository to the project",
                  "../legal-rules --rev v1.2");
    app->add_option("GIT_URL", flags_.url, "The repository")->required();
    app->add_option("--rev", flags_.revision, "A branch, tag or commit (default: the default branch)");
    app->add_option("--name", flags_.name, "What to import it as (default: the repository's name)");
    command("fetch", fetch, "Get the project's libraries that are missing or altered", "");

    app = command("doc", doc, "Render a library with its examples and automata",
                  "std/spans.hint -o spans.html");
    app->add_option("SPEC", flags_.spec, "A .hint file, or a library as import names it")->required();
    app->add_option("-o,--output", flags_.out, "Where to save the page (default: standard output)")
        ->type_name("FILE");
    app->add_option("--format", flags_.format,
                    "The form of the page (default: html for a .html file, else markdown)")
        ->check(CLI::IsMember({"markdown", "html"}));
  }

  void add_editor_commands() {
    CLI::App* app =
        command("fmt", format, "Lay specs out in the one style", "--check tagger.hint rules.hint");
    app->add_option("FILE", flags_.files, "Specs to rewrite; - is standard input to standard output")
        ->required();
    app->add_flag("--check", flags_.check, "Change nothing, and exit with 1 if a spec would change");
    command("lsp", lsp, "Serve an editor by the Language Server Protocol", "--stdio")
        ->add_flag("--stdio")
        ->description("Talk over standard input and output, as it always does");
    const auto completion = [this](const Flags& flags) {
      write_out(completion_script(app_, flags.name));
      return fine;
    };
    command("completion", completion, "Print a shell's completion script", "bash > hint.bash")
        ->add_option("SHELL", flags_.name, "The shell")
        ->required()
        ->check(CLI::IsMember(shell_names()));
  }

  void add_spec_commands() {
    CLI::App* app = command("check", check, "Report every error and warning of a spec", "tagger.hint");
    spec(app);
    json(app);
    app = command("compile", compile, "Print one stage of the compiler", "tagger.hint --emit automata");
    spec(app);
    std::vector<std::string> stages = stage_names();
    stages.emplace_back("lp");
    app->add_option("--emit", flags_.emit, "The stage (default: automata)")->check(CLI::IsMember(stages));
    data(app);
    app->add_option("--task", flags_.tasks, "For lp: the structure (default: the first)")->expected(1);
    app->add_option("--field", flags_.fields, "For lp: a field of the example")
        ->type_name("NAME=TEXT")
        ->allow_extra_args(false);
    app->add_option("--model", flags_.model, "For lp: the model whose scores make the objective")
        ->type_name("MODEL");
    training(command("run", cli::run, "Run a spec's experiments", "tagger.hint --set n=400 --out results"));
    app = command("train", train, "Train one system and save it", "tagger.hint --system base -o base.model");
    training(app);
    app->add_option("--system", flags_.system, "The system, if there are several")
        ->type_name("[EXPERIMENT.]SYSTEM");
    app->add_option("-o,--output", flags_.model, "Where to save the model")->type_name("MODEL")->required();
  }

  void add_cluster_commands() {
    CLI::App* app =
        command("plan", plan, "Print the graph of a spec's steps as JSON", "tagger.hint --set n=400");
    spec(app);
    data(app);
    only(app);
    app = command("step", step, "Run one step of that graph into a shared cache",
                  "tagger.hint 4 --cache shared");
    spec(app);
    app->add_option("ID", flags_.step, "The step's id in the plan")->required();
    data(app);
    cache(app)->required();
  }

  void add_model_commands() {
    CLI::App* app = command("tag", tag, "Label a file with a model", "base.model new.txt");
    model_input(app);
    alternatives(app);
    app->add_option("--candidates", flags_.candidates, "For a structure: rank these values of its last field")
        ->type_name("FILE");
    app->add_option("--format", flags_.format, "The form of the output (default: FILE's)")
        ->check(CLI::IsMember(tagged_formats()));

    app = command("eval", eval, "Score a file whose last columns are gold and predicted", "tagged.txt");
    corpus(app, "Where gold and predicted are, as in gold=tags,predicted=guess (default: last)");
    json(app);
    app->add_flag("--strict", flags_.strict, "Count only spans that open and close with the proper tags");
    app = command("convert", convert, "Write a corpus in another format or tag scheme",
                  "export.jsonl --to conll --scheme bilou");
    corpus(app, "The columns to read; _ skips one, and column=name reads a named field (default: all)");
    app->add_option("--to", flags_.to, "The format to write (default: FILE's)")
        ->check(CLI::IsMember(writable_formats()));
    app->add_option("--scheme", flags_.scheme, "How to write spans as tags (default: as they are)")
        ->check(CLI::IsMember({"bio", "iob1", "bioes", "bilou", "io"}));

    app = command("explain", explain, "Show why a model chose each label", "base.model one-sentence.txt");
    model_input(app);
    json(app);
    app->add_option("--top", flags_.top, "Reasons to show for each token (default: 5)");
  }

  void add_constraint_commands() {
    const auto choose = [&](CLI::App* app) {
      spec(app);
      data(app);
      list(app, "--constraints", flags_.constraints, "Which to use (default: all that SPEC declares)");
    };
    CLI::App* app = command("audit", audit, "Show where labelled data breaks constraints",
                            "rules.hint train.txt --columns word,pos,entity");
    choose(app);
    corpus(app, "FILE's columns; _ skips one, and column=name reads a named field")->required();
    json(app);
    app->add_option("--show", flags_.show, "Offending sentences to show for each constraint (default: 3)");
    app = command("decode", decode, "Apply constraints to any model's scores",
                  "rules.hint scores.jsonl --task entity");
    choose(app);
    file(app, "JSON Lines");
    list(app, "--task", flags_.tasks, "The task to decode, or two to decode jointly")->required();
    alternatives(app);
    app = command("test", test, "Run a spec's accept and reject examples", "rules.hint");
    spec(app);
    data(app);
  }

  CLI::App app_{"Sequence taggers that learn from few labels and stated knowledge.", "hint"};
  Flags flags_;
  size_t threads_ = tbb::info::default_concurrency();
  Work chosen_;
};

}  // namespace
}  // namespace hint::cli

int main(int argc, char** argv) {
  using namespace hint;
  cli::prepare_heap();
  try {
    return cli::CommandLine().run(argc, argv);
  } catch (const Error& error) {
    cli::print(error.diagnostic());
  } catch (const std::bad_alloc&) {
    cli::print({Severity::error, "out-of-memory", {}, "there is not enough memory"});
  } catch (const std::exception& error) {
    cli::print({Severity::error, "internal", {}, std::string("a fault in hint itself: ") + error.what()});
  }
  return cli::failed;
}
