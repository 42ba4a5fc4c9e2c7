#include "runtime/program/program.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {

std::string to_text(const Cell& cell) {
  return join(mapped(cell, [](const auto& entry) { return entry.first + "=" + to_text(entry.second); }), " ");
}

std::string to_text(const Trial& trial) {
  return trial.experiment + "." + trial.system + (trial.cell.empty() ? "" : " " + to_text(trial.cell));
}

const Task* find_task(const std::vector<Task>& tasks, std::string_view name) {
  const auto found = std::ranges::find(tasks, name, &Task::name);
  return found != tasks.end() ? &*found : nullptr;
}

}  // namespace hint
