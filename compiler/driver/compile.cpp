#include "compiler/driver/compile.h"

#include "compiler/analysis/mistakes.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/formulas.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// Evaluates every declaration of a file, used or not, and returns its constraints.
std::vector<Rule> check_declarations(Evaluator& evaluator, Scope& scope) {
  std::vector<Rule> rules;
  for (Entry& entry : scope.entries) {
    const ast::Declaration& declaration = *entry.declaration;
    evaluator.attempt([&] {
      if (declaration.parameters) return evaluator.check_names(declaration, scope);
      const Value& value = evaluator.force(entry);
      if (declaration.keyword.starts_with("constraint")) append(rules, as_rules(evaluator, value));
      if (declaration.keyword != "task" || declaration.modifier == "structure") return;
      const Call settings = task_settings(evaluator, entry);
      if (settings.has("features"))
        evaluator.attempt([&] { as_templates(evaluator, settings.value("features")); });
      if (settings.has("learner")) settings.get<LearnerPlan>("learner", "a learner, such as crf()");
    });
  }
  return rules;
}

void add_experiments_and_examples(Evaluator& evaluator, Module& spec) {
  std::vector<std::string> experiments;
  for (const ast::Declaration& declaration : spec.file.declarations) {
    evaluator.attempt([&] {
      if (declaration.keyword == "accept" || declaration.keyword == "reject")
        add_example(evaluator, declaration, spec.scope);
      if (declaration.keyword != "experiment") return;
      if (contains(experiments, declaration.name.text)) {
        evaluator.error("duplicate-name", declaration.name.range, "there is already an experiment called {}",
                        declaration.name.text);
      }
      experiments.push_back(declaration.name.text);
      add_experiment(evaluator, declaration, spec.scope);
    });
  }
}

void check_overrides(Evaluator& evaluator, const Module& spec) {
  std::vector<std::string> known;
  for (const ast::Declaration& declaration : spec.file.declarations) {
    if (declaration.keyword == "param") known.push_back(declaration.name.text);
    for (const ast::Declaration& line : declaration.body) {
      if (line.keyword == "vary" || line.keyword == "repeat") known.push_back(line.name.text);
    }
  }
  for (const auto& [name, value] : evaluator.overrides) {
    if (evaluator.used_overrides.contains(name) || evaluator.sources.has_errors()) continue;
    evaluator.sources.report({Severity::error,
                              "bad-override",
                              {spec.path},
                              fmt::format("--set {}: the spec has no param or vary of that name{}", name,
                                          did_you_mean(name, known))});
  }
}

}  // namespace

Compilation compile(const std::string& path, std::string_view text, const CompileOptions& options) {
  Sources sources;
  Modules modules(sources, options.unsaved);
  Module& spec = modules.add(path, text);
  Evaluator evaluator(sources, modules, options.overrides);
  Compilation result{.ast = spec.file};

  std::vector<Claim> claims;
  for (size_t m = 0, imported = modules.all().size(); m < imported; ++m) {
    for (const Rule& rule : check_declarations(evaluator, modules.all()[m].scope)) {
      evaluator.attempt([&] {
        evaluator.program.constraints.push_back(lower_rule(evaluator, rule));
        result.statements.push_back(as_statement(rule.formula));
        if (m == 0)
          claims.push_back({rule.name, result.statements.back(), rule.strength == Strength::hard,
                            sources.place(rule.range)});
      });
    }
    if (m == 0) evaluator.program.own_constraints = evaluator.program.constraints.size();
  }
  add_experiments_and_examples(evaluator, spec);
  check_overrides(evaluator, spec);

  // An imported constraint matters once an experiment uses it.
  const std::vector<Constraint>& constraints = evaluator.program.constraints;
  for (size_t c = evaluator.program.own_constraints; c < constraints.size(); ++c) {
    const auto used = std::ranges::find(evaluator.used_rules, constraints[c].name, &Rule::name);
    if (used != evaluator.used_rules.end()) {
      claims.insert(claims.begin(), {used->name, result.statements[c], used->strength == Strength::hard,
                                     sources.place(used->range)});
    }
  }
  if (options.analyse) {
    for (Diagnostic& mistake : find_mistakes(claims, evaluator.program.tasks))
      sources.report(std::move(mistake));
  }
  result.program = std::move(evaluator.program);
  result.program.overrides = options.overrides;
  for (uint32_t file = 1; file <= modules.all().size(); ++file)
    result.program.sources[sources.name(file)] = sources.text(file);
  result.diagnostics = sources.diagnostics();
  result.failed = sources.has_errors();
  return result;
}

Compilation compile_file(const std::string& path, const CompileOptions& options) {
  return compile(path, read_spec(path), options);
}

}  // namespace hint
