#include "cli/tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/terminal.h"
#include "runtime/base/lists.h"

namespace hint::cli {
namespace {

using Row = std::vector<std::string>;
using Runs = std::vector<const Result*>;

/// Items with equal keys, in order of first sight.
template <class Item, class Key>
std::vector<std::pair<Row, std::vector<Item>>> grouped(const std::vector<Item>& items, Key key) {
  std::vector<std::pair<Row, std::vector<Item>>> groups;
  std::map<Row, size_t> positions;
  for (const Item& item : items) {
    const auto [position, is_new] = positions.emplace(key(item), groups.size());
    if (is_new) groups.push_back({position->first, {}});
    groups[position->second].second.push_back(item);
  }
  return groups;
}

/// The names, or the values, of a trial's axes.
Row axes(const Trial& trial, bool names, bool with_repeats) {
  Row row;
  for (const auto& [name, value] : trial.cell) {
    if (with_repeats || !contains(trial.repeats, name)) row.push_back(names ? name : to_text(value));
  }
  return row;
}

template <class Measure>
double mean(const Runs& runs, Measure measure) {
  const std::vector<double> values = mapped(runs, measure);
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The mean, and of several runs their standard deviation.
template <class Measure>
std::string with_spread(const Runs& runs, Measure measure) {
  const double centre = mean(runs, measure);
  if (runs.size() == 1) return fmt::format("{:.2f}", centre);
  const auto n = static_cast<double>(runs.size());
  const double square = mean(runs, [&](const Result* run) { return std::pow(measure(run) - centre, 2); });
  return fmt::format("{:.2f} ± {:.2f}", centre, std::sqrt(square * n / (n - 1)));
}

std::string scores_table(const Runs& all) {
  std::vector<Row> rows{axes(*all[0]->trial, true, false)};
  const size_t first_number = rows[0].size() + 3;
  append(rows[0], Row{"system", "task", "data", "F1", "precision", "recall", "accuracy", "labelled"});
  if (std::ranges::any_of(all, [](const Result* run) { return run->training.contains("pool"); }))
    rows[0].emplace_back("compatible");
  const auto key = [](const Result* run) {
    Row row = axes(*run->trial, false, false);
    append(row, Row{run->trial->system, run->evaluation->task.name, run->evaluation->data_name});
    return row;
  };
  for (const auto& group : grouped(all, key)) {
    const Runs& runs = group.second;
    const auto fact = [&](const char* name) {
      return mean(runs, [&](const Result* run) { return run->training.at(name); });
    };
    Row& row = rows.emplace_back(group.first);
    row.push_back(with_spread(runs, [](const Result* run) { return run->tally.all.f1(); }));
    row.push_back(
        fmt::format("{:.2f}", mean(runs, [](const Result* run) { return run->tally.all.precision(); })));
    row.push_back(
        fmt::format("{:.2f}", mean(runs, [](const Result* run) { return run->tally.all.recall(); })));
    row.push_back(with_spread(runs, [](const Result* run) { return run->tally.accuracy(); }));
    row.push_back(fmt::format("{:.0f}", fact("labelled")));
    if (std::ranges::all_of(runs, [](const Result* run) { return run->training.contains("pool"); })) {
      row.push_back(fmt::format("{:.0f} of {:.0f}", fact("compatible"), fact("pool")));
    }
  }
  return table_text(rows, first_number) + "\n";
}

/// Each comparison if there are few, and over a grid how many were won, tied and lost.
std::string comparison_tables(const Results& results, const std::vector<Verdict>& verdicts) {
  constexpr size_t most_listed = 24;
  const auto key = [&](const Verdict& verdict) {
    const Result& run = results.runs[verdict.run];
    return Row{run.trial->system, results.runs[verdict.against].trial->system, run.evaluation->task.name,
               run.evaluation->data_name, verdict.test};
  };
  const Row heading{"system", "against", "task", "data", "test"};
  std::vector<Row> each{axes(*results.runs[verdicts[0].run].trial, true, true)};
  append(each[0], heading);
  const size_t first_number = each[0].size();
  append(each[0], Row{"difference", "95% interval", "p", "verdict"});
  for (const Verdict& verdict : verdicts) {
    Row& row = each.emplace_back(axes(*results.runs[verdict.run].trial, false, true));
    append(row, key(verdict));
    append(row, Row{fmt::format("{:+.2f}", verdict.difference),
                    fmt::format("{:+.2f} to {:+.2f}", verdict.low, verdict.high),
                    fmt::format("{:.3f}", verdict.p), verdict.outcome});
  }
  std::vector<Row> totals{heading};
  append(totals[0], Row{"win", "tie", "lose"});
  for (const auto& [names, group] : grouped(verdicts, key)) {
    Row& row = totals.emplace_back(names);
    for (const char* outcome : {"win", "tie", "lose"})
      row.push_back(std::to_string(std::ranges::count(group, outcome, &Verdict::outcome)));
  }
  const bool is_grid = totals.size() < each.size();
  return (!is_grid || verdicts.size() <= most_listed ? table_text(each, first_number) + "\n" : "") +
         (is_grid ? table_text(totals, heading.size()) + "\n" : "");
}

}  // namespace

std::string results_text(const Results& results) {
  std::string text;
  const Runs all = mapped(results.runs, [](const Result& run) { return &run; });
  for (const auto& [name, runs] :
       grouped(all, [](const Result* run) { return Row{run->trial->experiment}; })) {
    text += "experiment " + printable(name[0]) + "\n" + scores_table(runs);
    std::vector<Verdict> verdicts;
    for (const Verdict& verdict : results.comparisons) {
      if (results.runs[verdict.run].trial->experiment == name[0]) verdicts.push_back(verdict);
    }
    if (!verdicts.empty()) text += comparison_tables(results, verdicts);
  }
  return text;
}

}  // namespace hint::cli
