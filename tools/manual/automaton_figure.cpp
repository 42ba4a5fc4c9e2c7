#include "tools/manual/automaton_figure.h"

#include "compiler/driver/edges.h"
#include "runtime/base/wording.h"
#include "runtime/report/markup.h"

namespace hint {
namespace {

constexpr size_t most_drawn_states = 6, most_drawn_arcs = 18, most_listed_states = 32,
                 most_listed_letters = 256;
constexpr size_t longest_label = 16;

struct Arrow {
  uint32_t from = 0, to = 0, violations = 0;
  std::string condition;
};

std::vector<Arrow> arrows_of(const Clause& clause) {
  std::vector<Arrow> arrows;
  for (uint32_t state = 0; state < clause.automaton.states(); ++state) {
    for (const Edge& edge : edges_from(clause, State(state)))
      arrows.push_back({state, edge.target, edge.violations, short_condition(clause, edge)});
  }
  return arrows;
}

/// The states lie on the line y = 0. Arcs to the right and loops go above it, and arcs to the left below.
class Diagram {
 public:
  explicit Diagram(const Automaton& automaton) : states_(automaton.states()) {
    for (uint32_t state = 0; state < states_; ++state) {
      const uint32_t at_end = automaton.at_end(State(state));
      for (int ring = 0; ring < (at_end == 0 ? 2 : 1); ++ring)
        shapes_ += fmt::format(R"(<circle cx="{}" r="{}" stroke="#111"/>)", x_of(state), radius - 3 * ring);
      add_label(x_of(state), 4, "#111",
                fmt::format("{}{}", state, at_end > 0 ? fmt::format("/{}", at_end) : ""));
    }
    shapes_ += fmt::format(R"(<path d="M{} 0h24m-7 -4l7 4l-7 4" stroke="#111"/>)", x_of(0) - radius - 24);
  }

  void add(const Arrow& arrow, const std::string& label) {
    const bool loop = arrow.from == arrow.to;
    const int side = arrow.to >= arrow.from ? -1 : 1;
    const int from = x_of(arrow.from) - (loop ? 8 : 10 * side);
    const int to = x_of(arrow.to) + (loop ? 8 : 10 * side);
    const int span = std::abs(to - from + 20 * -side) / gap;
    const int height = 24 * drawn_[{arrow.from, arrow.to}]++ + (loop ? 44 : span == 1 ? 30 : 44 + 26 * span);
    // A cubic curve gets three quarters of the way to two control points of one height.
    const int edge = side * (radius - 3);
    const int control = edge + (side * height - edge) * 4 / 3;
    const int bulge = loop ? -height / 2 : (to - from) / 4;
    const char* colour = arrow.violations > 0 ? "#c22" : "#111";
    shapes_ += fmt::format(R"svg(<path d="M{} {}C{} {} {} {} {} {}" stroke="{}" marker-end="url(#tip)"/>)svg",
                           from, edge, from + bulge, control, to - bulge, control, to, edge, colour);
    add_label((from + to) / 2, side * height + (side < 0 ? -4 : 13), colour,
              label + cost_text(arrow.violations));
    int& extent = side < 0 ? above_ : below_;
    extent = std::max(extent, height + 20);
  }

  std::string svg() const {
    return fmt::format(
        R"(<svg role="img" aria-label="The automaton" width="{0}" viewBox="0 {1} {0} {2}"><marker id="tip" )"
        R"(orient="auto" refX="8" refY="4" markerWidth="8" markerHeight="8"><path d="M0 0L8 4L0 8z"/></marker>)"
        R"(<g fill="none">{3}</g><g text-anchor="middle" stroke="#fff" stroke-width="3" paint-order="stroke">)"
        "{4}</g></svg>\n",
        states_ * gap, -above_, above_ + below_, shapes_, labels_);
  }

 private:
  static constexpr int gap = 200, radius = 18;
  static int x_of(uint32_t state) { return gap / 2 + gap * static_cast<int>(state); }

  void add_label(int x, int y, const char* colour, const std::string& text) {
    labels_ += fmt::format(R"(<text x="{}" y="{}" fill="{}">{}</text>)", x, y, colour, escaped(text));
  }

  size_t states_;
  int above_ = radius + 4, below_ = radius + 4;
  std::map<std::pair<uint32_t, uint32_t>, int> drawn_;
  std::string shapes_, labels_;
};

}  // namespace

page::Figure automaton_figure(const Clause& clause, const std::string& subject) {
  const Automaton& automaton = clause.automaton;
  page::Figure figure{
      .caption = fmt::format("Automaton{}: {}, {}{}", subject.empty() ? "" : " of " + subject,
                             counted(automaton.states(), "state"), counted(automaton.letters, "letter"),
                             automaton.delay > 0 ? fmt::format(", delay {}", automaton.delay) : ""),
      .legend = join(legend(clause), "\n")};
  if (automaton.states() > most_listed_states || automaton.letters > most_listed_letters) {
    figure.caption += "; too large to show";
    return figure;
  }
  const std::vector<Arrow> arrows = arrows_of(clause);
  std::optional<Diagram> drawing;
  if (automaton.states() <= most_drawn_states && arrows.size() <= most_drawn_arcs) drawing.emplace(automaton);
  std::vector<Row>& rows = figure.table.rows;
  rows = {{"arc", "from", "on", "to", "violations"}};
  figure.table.first_number = 4;
  for (const Arrow& arrow : arrows) {
    const std::string number = std::to_string(rows.size());
    if (drawing)
      drawing->add(arrow, arrow.condition.size() <= longest_label ? arrow.condition : "arc " + number);
    rows.push_back({number, std::to_string(arrow.from), arrow.condition, std::to_string(arrow.to),
                    std::to_string(arrow.violations)});
  }
  for (uint32_t state = 0; state < automaton.states(); ++state) {
    if (const uint32_t cost = automaton.at_end(State(state)); cost > 0)
      rows.push_back({"", std::to_string(state), "the end", "", std::to_string(cost)});
  }
  if (drawing) figure.svg = drawing->svg();
  return figure;
}

}  // namespace hint
