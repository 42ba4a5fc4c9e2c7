#include "runtime/report/curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/report/markup.h"

namespace hint {
namespace {

constexpr double left = 42, right = 390, top = 30, bottom = 230;
/// Okabe and Ito's colours, which people with any colour vision can tell apart.
constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};

struct Point {
  double x = 0, y = 0, low = 0, high = 0;
};
struct Curve {
  std::string system;
  std::vector<Point> points;
};

std::optional<size_t> axis_to_plot(const Runs& runs) {
  const Trial& first = *runs[0]->trial;
  for (size_t a = first.cell.size(); a-- > 0;) {
    const auto is_number = [&](const Result* run) {
      return std::holds_alternative<double>(run->trial->cell[a].second);
    };
    const auto differs = [&](const Result* run) { return run->trial->cell[a] != first.cell[a]; };
    if (!contains(first.repeats, first.cell[a].first) && std::ranges::all_of(runs, is_number) &&
        std::ranges::any_of(runs, differs))
      return a;
  }
  return std::nullopt;
}

Curve curve_of(const Runs& runs, size_t axis) {
  Curve curve{runs[0]->trial->system};
  for (const auto& [key, repeats] :
       grouped(runs, [&](const Result* run) { return Row{to_text(run->trial->cell[axis].second)}; })) {
    const auto [mean, spread] =
        mean_and_spread(repeats, [](const Result& run) { return run.tally.all.f1(); });
    const Result& one = *repeats[0];
    const bool alone = repeats.size() == 1;
    curve.points.push_back({std::get<double>(one.trial->cell[axis].second), mean,
                            alone ? one.low : mean - spread, alone ? one.high : mean + spread});
  }
  std::ranges::sort(curve.points, {}, &Point::x);
  return curve;
}

std::string label(double x, double y, const char* anchor, std::string_view text,
                  const char* colour = "#444") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x, y, anchor,
                     colour, escaped(text));
}

std::string draw(const std::string& title, const std::string& axis, const std::vector<Curve>& curves) {
  std::set<double> xs;
  double least = 100;
  double most = 0;
  for (const Curve& curve : curves) {
    for (const Point& point : curve.points) {
      xs.insert(point.x);
      least = std::min(least, point.low);
      most = std::max(most, point.high);
    }
  }
  const double tick = most - least > 50   ? 20
                      : most - least > 25 ? 10
                      : most - least > 10 ? 5
                      : most - least > 5  ? 2
                                          : 1;
  least = tick * std::floor(least / tick);
  const int ticks = std::max(1, static_cast<int>(std::ceil((most - least) / tick)));
  const bool logarithmic = *xs.begin() > 0 && *xs.rbegin() >= 8 * *xs.begin();
  const auto stretch = [&](double x) { return logarithmic ? std::log(x) : x; };
  const double width = xs.size() > 1 ? stretch(*xs.rbegin()) - stretch(*xs.begin()) : 1;
  const auto across = [&](double x) {
    return left + (right - left) * (stretch(x) - stretch(*xs.begin())) / width;
  };
  const auto down = [&](double y) { return bottom - (bottom - top) * (y - least) / (ticks * tick); };

  std::string svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 520 270" width="520" height="270" font-family="sans-serif" font-size="12" role="img">)";
  svg += "<title>" + escaped(title) + "</title>" + label(left, 16, "start", "F1: " + title, "#000") +
         label((left + right) / 2, 264, "middle", axis);
  for (int i = 0; i <= ticks; ++i) {
    const double y = down(least + i * tick);
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#ddd"/>)", left, y, right) +
           label(left - 6, y + 4, "end", fmt::format("{}", least + i * tick));
  }
  double free_from = 0;
  for (const double x : xs) {
    if (across(x) < free_from) continue;
    svg += label(across(x), bottom + 16, "middle", fmt::format("{}", x));
    free_from = across(x) + 36;
  }
  for (size_t c = 0; c < curves.size(); ++c) {
    std::string line;
    std::string band;
    for (const Point& p : curves[c].points) {
      line += fmt::format("{:.1f},{:.1f} ", across(p.x), down(p.y));
      band = fmt::format("{0:.1f},{1:.1f} {2}{0:.1f},{3:.1f} ", across(p.x), down(p.high), band, down(p.low));
    }
    const char* colour = colours[c % colours.size()];
    svg += fmt::format(
        R"(<polygon points="{0}" fill="{2}" opacity="0.13"/><polyline points="{1}" fill="none" stroke="{2}" stroke-width="2"/>)",
        band, line, colour);
    svg += label(right + 12, top + 10 + 17 * static_cast<double>(c), "start", curves[c].system, colour);
  }
  return svg + "</svg>\n";
}

}  // namespace

std::vector<Plot> learning_curves(const Runs& runs) {
  const std::optional<size_t> axis = axis_to_plot(runs);
  if (!axis) return {};
  const auto panel = [&](const Result* run) {
    Cell others = run->trial->cell;
    others.erase(others.begin() + static_cast<ptrdiff_t>(*axis));
    std::erase_if(others, [&](const auto& entry) { return contains(run->trial->repeats, entry.first); });
    return Row{fmt::format("{} on {}{}{}", run->evaluation->task.name, run->evaluation->data_name,
                           others.empty() ? "" : " ", to_text(others))};
  };
  return mapped(grouped(runs, panel), [&](const auto& group) {
    const auto systems = grouped(group.second, [](const Result* run) { return Row{run->trial->system}; });
    const auto curves = mapped(systems, [&](const auto& system) { return curve_of(system.second, *axis); });
    return Plot{group.first[0], draw(group.first[0], runs[0]->trial->cell[*axis].first, curves)};
  });
}

}  // namespace hint
