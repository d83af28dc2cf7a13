// Draws the verdict over a bar for each level, and the surviving cells and curves in each patch's domain.
#include "compute/simulations/geometry/patches/diagrams.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "compute/base/format.h"
#include "compute/data/sketch.h"

namespace warpglass::patches {
namespace {

void draw_verdict(Sketch& sketch, Box& box, const Answer& answer) {
  constexpr std::array words{"Clear", "Intersects", "Undecided"};
  constexpr std::array inks{Ink::green, Ink::accent, Ink::yellow};
  const auto verdict = static_cast<std::size_t>(answer.verdict());
  sketch.write(box.take_top(std::min(30.0, box.height() / 4)), words.at(verdict),
               {.ink = inks.at(verdict), .size = 24, .face = Lettering::Face::strong});
  const std::string text = answer.reason() + " " + answer.doubt();
  const Lettering plain{.size = 15, .wraps = true};
  // Two lines are kept for it, so that the bars stay still while a point is dragged.
  const double height = std::max(sketch.measure(text, plain, box.width()).y, 32.0) + 4;
  sketch.write(box.take_top(std::min(height, box.height() / 3)), text, plain);
}

void draw_levels(Sketch& sketch, const Answer& answer, int shown_level, bool is_held) {
  Box box = sketch.room().inset(8, 2);
  draw_verdict(sketch, box, answer);
  const int count = answer.refinement.last_level();
  const double rows = std::max(count, 10) + 1;
  const double height = std::min(box.height() / rows, 30.0);
  const double size = std::clamp(0.8 * height, 11.0, 15.0);
  const double level_width = std::min(sketch.width_of("level", {.size = size}) + 8, box.width() / 6);
  const double all_width = std::min(sketch.width_of("all pairs", {.size = size}) + 10, box.width() / 4);
  Box head = box.take_top(height);
  const Lettering quiet{.ink = Ink::quiet, .size = size, .is_optional = true};
  const Lettering quiet_right{.ink = Ink::quiet, .size = size, .align = 1, .is_optional = true};
  sketch.write(head.take_left(level_width), "level", quiet);
  sketch.write(head.take_right(all_width), "all pairs", quiet_right);
  sketch.write(head, "surviving pairs, on a log scale", quiet);
  for (int level = 1; level <= count; ++level) {
    Box row = box.take_top(height);
    const bool is_shown = level == shown_level;
    sketch.link(row, formatted("level {}", level), {{"shown_level", is_shown && is_held ? 0 : level}});
    const Lettering figure{.ink = is_shown ? Ink::accent : Ink::text, .size = size, .is_optional = true};
    sketch.write(row.take_left(level_width), formatted("{}", level), figure);
    const double all = answer.all_pairs(level);
    sketch.write(row.take_right(all_width), all < 1e6 ? with_commas(all) : formatted("{:.1e}", all),
                 quiet_right);
    const auto reach = [&](double pairs) {
      return std::log1p(pairs) / std::log1p(answer.all_pairs(std::max(count, 10)));
    };
    const double pairs = answer.refinement.levels[level].pairs;
    sketch.fill(row.between(0, reach(all)).inset(0, 0.12 * height), {Ink::control});
    sketch.fill(row.between(0, reach(pairs)).inset(0, 0.12 * height), {is_shown ? Ink::accent : Ink::blue});
    sketch.write(row.between(reach(pairs) + 0.015, 1), with_commas(pairs), figure);
  }
}

Point in_square(Box square, double u, double v) { return square.at(u, 1 - v); }

void draw_domain_cells(Sketch& sketch, Box square, int patch, int level, std::span<const unsigned> cells) {
  // Cells that would be too small to see are shown by the larger ones that hold them.
  const int merged = std::max(level - (cells.size() > 20'000 ? 5 : 6), 0);
  const double width = cell_width(level - merged);
  std::set<std::pair<int, int>> filled;
  for (const unsigned cell : cells) {
    if (patch_of_cell(cell) == patch)
      filled.emplace(patch_cell_column(cell) >> merged, patch_cell_row(cell) >> merged);
  }
  const double margin = square.width() * width > 5 ? 0.5 : 0;
  for (const auto& [column, row] : filled) {
    const Point low = in_square(square, column * width, (row + 1) * width);
    const Point high = in_square(square, (column + 1) * width, row * width);
    sketch.fill(Box{low.x, low.y, high.x, high.y}.inset(margin, margin),
                {patch == 0 ? Ink::blue : Ink::green, 0.7});
  }
}

/// `first` is 0 for the curve's (u1, v1), and 2 for its (u2, v2).
void draw_domain_curve(Sketch& sketch, Box square, const Curve& curve, std::size_t first) {
  const auto position = [&](const Crossing& point) {
    return in_square(square, point.at[first], point.at[first + 1]);
  };
  Point from = position(curve.points.front());
  for (const Crossing& point : curve.points) {
    const Point to = position(point);
    if (std::hypot(to.x - from.x, to.y - from.y) < 2 && &point != &curve.points.back()) continue;
    sketch.line(std::exchange(from, to), to, {Ink::accent}, 2);
  }
}

void draw_domains(Sketch& sketch, const Answer& answer, int level, std::span<const unsigned> cells) {
  Box box = sketch.room().inset(8, 2);
  sketch.write(box.take_top(std::min(22.0, box.height() / 4)),
               formatted("In (u, v): the curves, and the {} cells left at level {}",
                         with_commas(static_cast<double>(cells.size())), level),
               {.size = 15});
  const auto count = static_cast<int>(answer.problem->patches.size());
  for (int patch = 0; patch < count; ++patch) {
    const Box room = box.width() > box.height() ? box.column(patch, count) : box.row(patch, count);
    const double label = std::min({18.0, room.width() / 4, room.height() / 4});
    const double side = std::min(room.width() - 1.4 * label, room.height() - 1.2 * label);
    Box square = room.inset((room.width() - side - label) / 2, (room.height() - side - label) / 2);
    const Lettering axis{.ink = Ink::quiet, .size = 14, .align = 0.5, .is_optional = true};
    const std::string suffix = count == 1 ? "" : formatted("{}", patch + 1);
    sketch.write(square.take_left(label), "v" + suffix, axis);
    sketch.write(square.take_bottom(label), "u" + suffix, axis);
    sketch.fill(square, {Ink::plate});
    draw_domain_cells(sketch, square, patch, level, cells);
    sketch.outline(square, {Ink::quiet}, 1);
    for (const Curve& curve : answer.curves.list) {
      if (patch == 0) draw_domain_curve(sketch, square, curve, 0);
      if (patch == count - 1) draw_domain_curve(sketch, square, curve, 2);
    }
  }
}

}  // namespace

Diagram levels_diagram(std::shared_ptr<const Answer> answer, int shown_level, bool is_held) {
  return {levels_plot, [answer = std::move(answer), shown_level, is_held](Sketch& sketch) {
            draw_levels(sketch, *answer, shown_level, is_held);
          }};
}

Diagram domains_diagram(std::shared_ptr<const Answer> answer, int level, std::vector<unsigned> cells) {
  return {domains_plot, [answer = std::move(answer), level, cells = std::move(cells)](Sketch& sketch) {
            draw_domains(sketch, *answer, level, cells);
          }};
}

}  // namespace warpglass::patches
