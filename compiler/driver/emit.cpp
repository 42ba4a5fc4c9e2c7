#include "compiler/driver/emit.h"

#include "compiler/analysis/mistakes.h"
#include "compiler/driver/edges.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/program/recognise.h"

namespace hint {
namespace {

std::string automata_text(const Compilation& compilation) {
  std::string text;
  for (size_t c = 0; c < compilation.program.constraints.size(); ++c) {
    const Constraint& constraint = compilation.program.constraints[c];
    const Witnesses witnesses = find_witnesses(compilation.statements[c], compilation.program.tasks);
    text += fmt::format("constraint {}: {}\n  shortest that meets it:  {}\n  shortest that breaks it: {}\n",
                        heading(constraint), constraint.text, witnesses.meets, witnesses.breaks);
    for (const Clause& clause : *constraint.clauses) {
      const Automaton& automaton = clause.automaton;
      text += fmt::format("  automaton: {}, {}, delay {}\n", counted(automaton.states(), "state"),
                          counted(automaton.letters, "letter"), automaton.delay);
      for (const std::string& line : legend(clause)) text += "    " + line + "\n";
      for (uint32_t s = 0; s < automaton.states(); ++s) {
        for (const Edge& edge : edges_from(clause, State(s))) {
          text += fmt::format("    {} -> {} on {}{}\n", s, uint32_t{edge.target}, every_letter(clause, edge),
                              cost_text(edge.violations));
        }
        if (automaton.at_end(State(s)) > 0)
          text += fmt::format("    {} at the end{}\n", s, cost_text(automaton.at_end(State(s))));
      }
    }
  }
  return text;
}

/// A DOT string that shows these lines as they are. Graphviz reads HTML entities even in plain strings.
std::string dot_label(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    for (const char c : line)
      text += c == '"' || c == '\\' ? std::string{'\\', c} : c == '&' ? "&amp;" : std::string{c};
    if (lines.size() > 1) text += "\\l";
  }
  return text + "\"";
}

std::string dot_text(const Compilation& compilation) {
  std::string text = "digraph constraints {\n  rankdir=LR;\n";
  size_t number = 0;
  for (const Constraint& constraint : compilation.program.constraints) {
    for (const Clause& clause : *constraint.clauses) {
      std::vector<std::string> title = legend(clause);
      title.insert(title.begin(), heading(constraint));
      text += fmt::format(
          "  subgraph cluster_{0} {{\n    label={1};\n    start{0} [shape=point];\n    start{0} -> s{0}_0;\n",
          ++number, dot_label(title));
      for (uint32_t s = 0; s < clause.automaton.states(); ++s) {
        const uint32_t at_end = clause.automaton.at_end(State(s));
        text += fmt::format("    s{}_{} [label=\"{}{}\", shape={}];\n", number, s, s, cost_text(at_end),
                            at_end > 0 ? "circle" : "doublecircle");
        for (const Edge& edge : edges_from(clause, State(s))) {
          text += fmt::format("    s{0}_{1} -> s{0}_{2} [label={3}{4}];\n", number, s, uint32_t{edge.target},
                              dot_label({every_letter(clause, edge) + cost_text(edge.violations)}),
                              edge.violations > 0 ? ", color=red" : "");
        }
      }
      text += "  }\n";
    }
  }
  return text + "}\n";
}

/// The named sets, and any other that a system trains with.
std::string features_text(const Compilation& compilation) {
  auto sets = mapped(compilation.program.feature_sets,
                     [](const auto& set) { return std::pair(set.first, template_texts(set.second)); });
  for (const Step& step : compilation.program.steps) {
    for (const StagePlan& stage : step.arguments.get_or<std::vector<StagePlan>>("stages", {})) {
      const std::vector<std::string> templates = template_texts(stage.features);
      if (std::ranges::any_of(sets, [&](const auto& set) { return set.second == templates; })) continue;
      sets.emplace_back(fmt::format("of {} on line {}", stage.task.name, step.place.line), templates);
    }
  }
  std::string text;
  for (const auto& [name, templates] : sets) {
    text += fmt::format("features {}: {}\n", name, counted(templates.size(), "template"));
    for (const std::string& line : templates) text += "  " + line + "\n";
  }
  return text;
}

std::string ir_text(const Compilation& compilation) {
  const Program& program = compilation.program;
  std::string text;
  for (const Task& task : program.tasks) text += "task " + to_text(task) + "\n";
  for (const StructureRef& structure : program.structures) {
    text += fmt::format("task {}: structure({})\n", structure->name, join(field_names(*structure), ", "));
    for (const Decision& decision : structure->decisions)
      text += fmt::format("  decide {}({}): {}\n", decision.name,
                          join(mapped(decision.variables, [](const Variable& v) { return v.name; }), ", "),
                          counted(decision.features.size(), "template"));
    for (const Requirement& rule : structure->constraints)
      text += fmt::format("  constraint {}: {}\n", rule.name, rule.text);
    for (const Requirement& rule : structure->hints)
      text += fmt::format("  hint {}: {}\n", rule.name, rule.text);
  }
  text += solvers_text(program);
  for (const std::string& input : program.inputs) text += "input " + input + "\n";
  for (const Constraint& constraint : program.constraints)
    text += fmt::format("constraint {}: {}\n", heading(constraint), constraint.text);
  for (size_t s = 0; s < program.steps.size(); ++s)
    text += fmt::format("%{} = {}\n", s, to_text(program.steps[s]));
  for (const Trial& trial : program.trials)
    text += fmt::format("system {} = %{}\n", to_text(trial), uint32_t{trial.step});
  for (const Evaluation& evaluation : program.evaluations) {
    text += fmt::format("evaluate {} for {} on {} = %{}\n", to_text(program.trials[evaluation.trial]),
                        evaluation.task.name, evaluation.data_name, uint32_t{evaluation.data});
  }
  return text;
}

const std::map<std::string, std::string (*)(const Compilation&)> stages{
    {"ast", [](const Compilation& compilation) { return ast::to_text(compilation.ast); }},
    {"ir", ir_text},
    {"automata",
     [](const Compilation& compilation) {
       return solvers_text(compilation.program) + automata_text(compilation);
     }},
    {"dot", dot_text},
    {"features", features_text},
};

}  // namespace

std::string solvers_text(const Program& program) {
  std::string text;
  for (const StructureRef& structure : program.structures) {
    for (const std::string& line : describe(*structure, recognise(*structure)))
      text += fmt::format("{} decides {}\n", structure->name, line);
  }
  return text;
}

std::vector<std::string> stage_names() {
  return mapped(stages, [](const auto& stage) { return stage.first; });
}

std::string emit(const Compilation& compilation, const std::string& stage) {
  return stages.at(stage)(compilation);
}

}  // namespace hint
