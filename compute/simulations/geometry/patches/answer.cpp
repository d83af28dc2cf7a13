// Decides the verdict, and writes the results out.
#include "compute/simulations/geometry/patches/answer.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"

namespace warpglass::patches {
namespace {

/// A self-intersection is listed with u1 ≥ u2. Where the two are equal but for rounding, v1 ≥ v2 decides.
Parameters in_listed_order(Parameters at) {
  if (std::abs(at[0] - at[2]) < 1e-9) at[2] = at[0];
  return std::pair(at[0], at[1]) < std::pair(at[2], at[3]) ? at.swapped() : at;
}

}  // namespace

std::string name_of(Verdict verdict) {
  constexpr std::array names{"clear", "intersects", "undecided"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string with_commas(double count) {
  std::string digits = formatted("{:.0f}", count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

Answer::Answer(PairSearch& search, std::shared_ptr<const Problem> asked, int levels)
    : problem(std::move(asked)),
      refinement(search.refine(problem->scaled, levels)),
      curves(trace_curves(CrossingEquations(*problem), search.seeds(refinement),
                          cell_width(refinement.last_level()))) {}

Verdict Answer::verdict() const {
  if (refinement.is_clear()) return Verdict::clear;
  return curves.list.empty() ? Verdict::undecided : Verdict::intersects;
}

std::string Answer::reason() const {
  const int level = refinement.last_level();
  if (verdict() == Verdict::clear)
    return formatted("No pair of cells survives level {}, which proves that {}.", level,
                     problem->is_self() ? "the patch never meets itself" : "the patches never meet");
  if (verdict() == Verdict::undecided) {
    const std::string left =
        refinement.overflow > 0
            ? formatted("Level {} has too many pairs to keep", level + 1)
            : formatted("Level {} still has {} {}", level, with_commas(refinement.levels.back().pairs),
                        refinement.levels.back().pairs == 1 ? "pair" : "pairs");
    return formatted("{}, and no crossing is proven. {}", left,
                     problem->is_self() ? "The patch may fold or collapse, or touch or just miss itself."
                                        : "The patches may touch, coincide or just miss.");
  }
  const std::size_t count = curves.list.size();
  const auto closed = static_cast<std::size_t>(std::ranges::count(curves.list, true, &Curve::is_closed));
  std::string along =
      count == 1 ? (closed == 1 ? "a closed loop" : "one curve") : formatted("{} curves", count);
  if (count > 1 && closed > 0) along += formatted(", {} of them closed", closed);
  if (std::ranges::any_of(curves.list, [](const Curve& curve) { return curve.singular_ends > 0; }))
    along +=
        problem->is_self() ? ", with an end at a pinch point or a tangency" : ", with an end at a tangency";
  return formatted("{} along {}.", problem->is_self() ? "The patch crosses itself" : "The patches cross",
                   along);
}

std::string Answer::doubt() const {
  if (verdict() != Verdict::intersects) return "";
  if (refinement.overflow > 0)
    return formatted("The curves may be incomplete: level {} has {} pairs, which is more than max_pairs.",
                     refinement.last_level() + 1, with_commas(refinement.overflow));
  if (curves.ran_out_of_points) return "The curves are incomplete: they need too many points.";
  if (curves.unexplained_pairs > 0)
    return formatted("The curves may be incomplete: away from them, {} of the pairs stay undecided.",
                     with_commas(curves.unexplained_pairs));
  return "";
}

double Answer::all_pairs(int level) const {
  const double cells = std::pow(4, level);
  return problem->is_self() ? cells * (cells + 1) / 2 : cells * cells;
}

std::vector<Scalar> Answer::scalars() const {
  double total = 0;
  for (const Curve& curve : curves.list) {
    for (std::size_t i = 1; i < curve.points.size(); ++i)
      total += problem->radius * length(curve.points[i].point - curve.points[i - 1].point);
  }
  return {{{"verdict", "Verdict"}, name_of(verdict())},
          {{"curve_count", "Curves"}, static_cast<int>(curves.list.size())},
          {{"curves_complete", "Curves complete"}, verdict() != Verdict::undecided && doubt().empty()},
          {{"curve_length", "Their length"}, total},
          {{"surviving_pairs", "Pairs left"}, refinement.levels.back().pairs}};
}

Table Answer::curves_table() const {
  Table table{{"curves", "Intersection curves"}};
  for (const char* name : {"curve", "u1", "v1", "u2", "v2", "x", "y", "z"})
    table.columns.push_back({{name, name}});
  double number = 0;
  for (const Curve& curve : curves.list) {
    for (const Crossing& crossing : curve.points) {
      const Parameters at = problem->is_self() ? in_listed_order(crossing.at) : crossing.at;
      const Point3 point = problem->to_world(crossing.point);
      const std::array row{number, at[0], at[1], at[2], at[3], point.x, point.y, point.z};
      for (std::size_t i = 0; i < row.size(); ++i) table.columns[i].values.push_back(row[i]);
    }
    ++number;
  }
  return table;
}

Table Answer::pairs_table() const {
  Table table{.quantity = pairs_plot,
              .columns = {{{"level", "level"}},
                          {{"surviving", "surviving"}},
                          {{"tested", "tested"}},
                          {.quantity = {"all", "all"}, .reference = true}},
              .plot = Table::Plot::logarithmic_lines,
              .dots = true};
  for (int level = 1; level <= refinement.last_level(); ++level) {
    table.columns[0].values.push_back(level);
    table.columns[1].values.push_back(refinement.levels[level].pairs);
    table.columns[2].values.push_back(refinement.levels[level].tested);
    table.columns[3].values.push_back(all_pairs(level));
  }
  return table;
}

}  // namespace warpglass::patches
