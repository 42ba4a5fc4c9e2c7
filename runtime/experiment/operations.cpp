#include "runtime/experiment/step_inputs.h"

namespace hint {
namespace {

const Operation& operation_of(const Step& step) {
  static const Operations operations = [] {
    Operations all;
    for (const auto group : {data_steps, lexicon_steps, system_steps, structure_steps}) all.merge(group());
    return all;
  }();
  return operations.at(step.operation);
}

}  // namespace

Lexicons Inputs::lexicons() const {
  Lexicons result;
  const auto names = arguments.get_or<Texts>("lexicon_names", {});
  for (size_t i = 0; i < names.size(); ++i) {
    result[names[i]] =
        std::get<std::shared_ptr<const Lexicon>>(values[arguments.get<std::vector<StepId>>("lexicons")[i]]);
  }
  return result;
}

std::optional<TokenRules> Inputs::tokeniser() const {
  if (!arguments.contains("keep")) return std::nullopt;
  return TokenRules{arguments.get<Texts>("keep"), arguments.get<Texts>("split"),
                    arguments.get<Texts>("ends")};
}

StepValue run_step(const StepContext& context) { return operation_of(context.step).run(Inputs{context}); }

bool is_stored(const Step& step) { return operation_of(step).stored; }

}  // namespace hint
