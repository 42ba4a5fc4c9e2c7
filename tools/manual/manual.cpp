#include "tools/manual/manual.h"

#include <llvm/ADT/StringExtras.h>

#include "compiler/sema/symbols.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "tools/manual/automaton_figure.h"

namespace hint {
namespace {

using ast::Declaration;

class Manual {
 public:
  Manual(const std::string& path, const Program& program)
      : program_(program),
        file_(modules_.add(path, program.sources.at(path == "-" ? "<stdin>" : path)).file) {}

  page::Page write(const std::string& title) && {
    gather_examples();
    page_.emplace_back(page::Heading{1, title});
    add_prose(preface());
    for (const Declaration& declaration : file_.declarations) {
      if (contains(std::array{"import", "accept", "reject", "experiment"}, declaration.keyword)) continue;
      add_entry(declaration, 2, declaration.name.text);
    }
    if (examples_.contains(nullptr)) page_.emplace_back(page::Heading{2, "Other examples"});
    add_examples(nullptr);
    return std::move(page_);
  }

 private:
  /// A schema has an automaton only once it has arguments, and so borrows that of its first example.
  struct Instance {
    const Constraint* constraint = nullptr;
    std::string subject;
  };

  void gather_examples() {
    const Symbols symbols(modules_);
    size_t number = 0;
    for (const Declaration& example : file_.declarations) {
      if (example.keyword != "accept" && example.keyword != "reject") continue;
      const std::vector<Constraint>& constraints = program_.examples.at(number++).constraints;
      const std::optional<Symbol> subject = symbols.meaning(example.value);
      const bool is_here = subject && subject->kind == Symbol::Kind::declaration &&
                           subject->name.range.file == example.range.file;
      examples_[is_here ? subject->declaration : nullptr].push_back(&example);
      if (!is_here) continue;
      const std::string written = sources_.brief(example.value->range);
      if (subject->is("constraint") && constraints.size() == 1)
        instances_.insert({subject->declaration, {&constraints[0], written}});
      for (const Symbol& rule : symbols.members(*subject)) {
        for (const Constraint& constraint : constraints) {
          if (constraint.name.ends_with("." + rule.name.text))
            instances_.insert({rule.declaration, {&constraint, written + "." + rule.name.text}});
        }
      }
    }
  }

  /// The comments above the first declaration, less those that are shown with it.
  std::string preface() const {
    const Declaration* first = file_.declarations.empty() ? nullptr : &file_.declarations[0];
    std::vector<std::string> lines;
    size_t previous = 0;
    for (const Range& comment : file_.comments) {
      if (first != nullptr && comment.begin > first->range.begin) break;
      const size_t line = sources_.place(comment).line;
      lines.push_back((!lines.empty() && line > previous + 1 ? "\n" : "") +
                      llvm::StringRef(sources_.text(comment)).drop_front().trim().str());
      previous = line;
    }
    const std::string all = join(lines, "\n");
    llvm::StringRef text = all;
    if (first != nullptr && first->keyword != "import") text.consume_back(first->doc);
    return text.trim().str();
  }

  void add_prose(const std::string& text) {
    if (!text.empty()) page_.emplace_back(page::Prose{text});
  }

  void add_entry(const Declaration& declaration, int level, const std::string& name) {
    page_.emplace_back(page::Heading{level, name});
    page_.emplace_back(page::Code{declaration_text(declaration, sources_)});
    add_prose(declaration.doc);
    add_examples(&declaration);
    add_automata(declaration, name);
    if (declaration.keyword != "constraints") return;
    for (const Declaration& rule : declaration.body) add_entry(rule, 3, name + "." + rule.name.text);
  }

  void add_examples(const Declaration* subject) {
    if (!examples_.contains(subject)) return;
    const auto text = [&](const Declaration* example) {
      std::string comment;
      for (const llvm::StringRef line : llvm::split(example->doc, '\n'))
        comment += line.empty() ? "" : "# " + line.str() + "\n";
      return comment + declaration_text(*example, sources_);
    };
    page_.emplace_back(page::Code{join(mapped(examples_[subject], text), "\n")});
  }

  void add_automata(const Declaration& declaration, const std::string& name) {
    std::vector<Instance> shown;
    for (size_t c = 0; !declaration.parameters && c < program_.own_constraints; ++c) {
      const Constraint& constraint = program_.constraints[c];
      if (constraint.name == name) shown.push_back({&constraint});
      if (constraint.name.starts_with(name + ".")) shown.push_back({&constraint, constraint.name});
    }
    if (shown.empty() && instances_.contains(&declaration)) shown.push_back(instances_[&declaration]);
    for (const auto& [constraint, subject] : shown) {
      for (const Clause& clause : *constraint->clauses) page_.emplace_back(automaton_figure(clause, subject));
    }
  }

  const Program& program_;
  Sources sources_;
  Modules modules_{sources_};
  const ast::File& file_;
  std::map<const Declaration*, std::vector<const Declaration*>> examples_;
  std::map<const Declaration*, Instance> instances_;
  page::Page page_;
};

}  // namespace

page::Page manual_of(const std::string& path, const std::string& title, const Compilation& compilation) {
  return Manual(path, compilation.program).write(title);
}

std::string declaration_text(const Declaration& declaration, const Sources& sources) {
  llvm::StringRef text = sources.text(declaration.range);
  if (declaration.keyword == "constraints" && !declaration.body.empty()) {
    text = text.take_front(declaration.body[0].range.begin - declaration.range.begin);
    text = text.take_front(text.rfind('{'));
  }
  const size_t margin = sources.place(declaration.range).column - 1;
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(text.rtrim(), '\n'))
    lines.push_back(line.substr(std::min(margin, line.find_first_not_of(" \t"))).rtrim().str());
  return join(lines, "\n");
}

}  // namespace hint
