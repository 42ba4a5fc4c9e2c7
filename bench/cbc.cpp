// Decodes a column file under a model's constraints twice, with hint's decoder and as integer programs with
// CBC, and prints both times and how many optima differ. Only CBC's solving is timed, not the building of its
// problems.
#include <CbcModel.hpp>
#include <CoinModel.hpp>
#include <OsiClpSolverInterface.hpp>

#include "runtime/base/stopwatch.h"
#include "runtime/data/column_reader.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"

namespace hint {
namespace {

/// The cost of a hard violation: more than any difference in score.
constexpr double hard_cost = 1e4;

double cost(const Constraint& constraint) {
  return constraint.strength == Strength::hard ? hard_cost : constraint.weight;
}

/// The usual program: a unit of flow through the lattice, and rows for the constraints.
class IntegerProgram {
 public:
  IntegerProgram(const Lattice& lattice, const Binding& binding, const Sequence& sequence)
      : binding_(binding), contexts_(binding.contexts(sequence)), labels_(lattice.labels()) {
    for (size_t t = 0; t < lattice.length(); ++t) {
      for (size_t y = 0; y < labels_; ++y) {
        const float score = lattice.emissions(t)[y];
        const int column = add_column(score == forbidden ? 0 : -score, score == forbidden ? 0 : 1);
        model_.setInteger(column);
      }
    }
    const int one_start = add_row(1, 1);
    for (size_t y = 0; y < labels_; ++y) model_.setElement(one_start, label(0, y), 1);
    for (size_t t = 1; t < lattice.length(); ++t) add_step(lattice, t);
    for (size_t i = 0; i < binding.instances().size(); ++i) {
      if (binding.instances()[i].automaton().states() == 1) {
        add_token_costs(i);
      } else if (binding.owner(i).text.ends_with("<= 1")) {
        add_at_most_one(i);
      } else {
        add_automaton(i);
      }
    }
  }

  /// Returns the best score, and adds the time taken.
  double solve(double& seconds) {
    OsiClpSolverInterface solver;
    solver.loadFromCoinModel(model_);
    CbcModel search(solver);
    search.setLogLevel(0);
    search.solver()->messageHandler()->setLogLevel(0);
    const Stopwatch stopwatch;
    search.branchAndBound();
    seconds += stopwatch.seconds();
    return -search.getObjValue();
  }

 private:
  int label(size_t t, size_t y) const { return static_cast<int>(t * labels_ + y); }
  int add_column(double objective, double most) {
    model_.addColumn(0, nullptr, nullptr, 0, most, objective);
    return model_.numberColumns() - 1;
  }
  int add_row(double least, double most) {
    model_.addRow(0, nullptr, nullptr, least, most);
    return model_.numberRows() - 1;
  }
  /// Rows that sum to 0; returns the first.
  int add_balances(size_t count) {
    for (size_t i = 0; i < count; ++i) add_row(0, 0);
    return model_.numberRows() - static_cast<int>(count);
  }

  void add_step(const Lattice& lattice, size_t t) {
    const int leaving = add_balances(labels_);
    const int entering = add_balances(labels_);
    for (int a = 0; a < static_cast<int>(labels_); ++a) {
      model_.setElement(leaving + a, label(t - 1, a), -1);
      model_.setElement(entering + a, label(t, a), -1);
      for (int b = 0; b < static_cast<int>(labels_); ++b) {
        const float score = lattice.step(t).scores()[a * lattice.stride() + b];
        if (score == forbidden) continue;
        const int edge = add_column(-score, 1);
        model_.setElement(leaving + a, edge, 1);
        model_.setElement(entering + b, edge, 1);
      }
    }
  }

  template <class Visit>
  void for_each_arc_from_start(size_t i, Visit visit) {
    for (size_t t = 0; t < contexts_.size(); ++t) {
      for (size_t y = 0; y < labels_; ++y)
        visit(label(t, y),
              binding_.instances()[i].automaton().arc(State(), binding_.letters(contexts_[t], i)[y]));
    }
  }

  void add_token_costs(size_t i) {
    for_each_arc_from_start(i, [&](int column, const Arc& arc) {
      model_.setObjective(column,
                          model_.getColumnObjective(column) + arc.violations * cost(binding_.owner(i)));
    });
  }

  /// One row with a slack, as a person would write it.
  void add_at_most_one(size_t i) {
    const int row = add_row(-COIN_DBL_MAX, 1);
    model_.setElement(row, add_column(cost(binding_.owner(i)), COIN_DBL_MAX), -1);
    for_each_arc_from_start(i, [&](int column, const Arc& arc) {
      if (arc.target != 0) model_.setElement(row, column, 1);
    });
  }

  /// A second flow, through the automaton, that reads the letters of the chosen labels.
  void add_automaton(size_t i) {
    const Automaton& automaton = binding_.instances()[i].automaton();
    int before = add_balances(automaton.states());
    model_.setRowBounds(before, 1, 1);
    for (size_t t = 0; t < contexts_.size(); ++t) {
      const bool last = t + 1 == contexts_.size();
      const int reads = add_balances(automaton.letters);
      const int after = last ? 0 : add_balances(automaton.states());
      for (size_t y = 0; y < labels_; ++y)
        model_.setElement(reads + static_cast<int>(binding_.letters(contexts_[t], i)[y]), label(t, y), -1);
      for (size_t at = 0; at < automaton.arcs.size(); ++at) {
        const Arc& arc = automaton.arcs[at];
        const int flow = add_column(
            (arc.violations + (last ? automaton.at_end(arc.target) : 0)) * cost(binding_.owner(i)), 1);
        model_.setElement(before + static_cast<int>(at / automaton.letters), flow, 1);
        model_.setElement(reads + static_cast<int>(at % automaton.letters), flow, 1);
        if (!last) model_.setElement(after + static_cast<int>(arc.target), flow, -1);
      }
      before = after;
    }
  }

  const Binding& binding_;
  std::span<const uint32_t> contexts_;
  size_t labels_;
  CoinModel model_;
};

void compare(const std::string& model_path, const std::string& file) {
  const Model model = load_model(model_path);
  const Stage& stage = *model.stages[0];
  Evidence evidence(model.lexicons);
  Scorer scorer(stage);
  Decoder decoder(stage.constraints, choices_of(model, stage), true);
  double ours = 0;
  double theirs = 0;
  size_t differing = 0;
  LineReader lines(file);
  ColumnReader reader(lines, {model.inputs, ColumnLayout::Fit::first});
  while (const auto batch = reader.next()) {
    evidence.read(*batch);
    scorer.read(evidence);
    const Stopwatch reading;
    decoder.read(evidence);
    ours += reading.seconds();
    for (const Sequence& sequence : batch->sequences) {
      Lattice& lattice = scorer.lattice(&sequence - batch->sequences.data());
      Prediction prediction;
      const Stopwatch decoding;
      decoder.decode(lattice, sequence, {}, prediction);
      ours += decoding.seconds();
      double score = lattice.score(prediction.labels);
      const std::vector<size_t> violations = decoder.binding().violations(sequence, prediction.labels);
      for (size_t c = 0; c < violations.size(); ++c)
        score -= static_cast<double>(violations[c]) * cost(stage.constraints[c]);
      differing +=
          std::abs(IntegerProgram(lattice, decoder.binding(), sequence).solve(theirs) - score) > 1e-3 ? 1 : 0;
    }
  }
  fmt::print("{{\"hint\": {}, \"cbc\": {}, \"differing\": {}}}\n", ours, theirs, differing);
}

}  // namespace
}  // namespace hint

int main(int argc, char** argv) {
  if (argc != 3) {
    fmt::print(stderr, "usage: hint_bench_cbc MODEL FILE\n");
    return 2;
  }
  hint::compare(argv[1], argv[2]);
}
