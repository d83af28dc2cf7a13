// Divides each source's discharge among the cells that its circle covers, by area.
#include "compute/simulations/fluids/shallow_water/forcing/sources.h"

#include <numbers>

#include "compute/base/format.h"

namespace warpglass::shallow_water {
namespace {

constexpr std::size_t max_sources = 1000;

/// The area that a circle about the origin shares with a rectangle, summed in strips.
double covered_area(double radius, Rectangle cell) {
  constexpr int strips = 16;
  const Interval across{std::max(cell.x.low, -radius), std::min(cell.x.high, radius)};
  double area = 0;
  for (int strip = 0; strip < strips && !across.empty(); ++strip) {
    const double half_chord =
        std::sqrt(std::max(radius * radius - std::pow(across.at((strip + 0.5) / strips), 2), 0.0));
    area += across.width() / strips *
            std::max(std::min(cell.y.high, half_chord) - std::max(cell.y.low, -half_chord), 0.0);
  }
  return area;
}

}  // namespace

Sources::Sources(Device& device, const Ground& ground, const Rows& rows, const std::vector<bool>& walls)
    : ground_(&ground) {
  if (rows.source.list().size() > max_sources)
    throw InputError("sources", formatted("there may be at most {}", max_sources));
  std::vector<SourceCell> cells;
  for (const Value& row : rows.source.list()) {
    try {
      const auto number = [&](int column) {
        return evaluate_constant(row.list()[column].typed(), ground.definitions);
      };
      const Value& discharge = row.list()[3];
      const Point given{number(0), number(1)};
      Circle circle{.centre = to_simulation_position(given, ground.georeference().get()),
                    .radius = number(2),
                    .label = discharge.is_number() ? formatted("{:g} m³/s", discharge.number()) : ""};
      if (std::isnan(circle.radius) || circle.radius < 0 || circle.radius >= 1e12)
        throw InputError("its radius must be finite, and not negative");
      const Formula formula = water_formula("sources", discharge.typed(), ground.definitions);
      if (formula.depends_on(variable_x) || formula.depends_on(variable_y) ||
          formula.depends_on(variable_bed))
        throw InputError("its discharge is that of the whole source, so it may depend on t alone");
      add_covered_cells(circle, given, walls, cells);
      circles_.push_back(circle);
      discharges_.push_back(formula);
    } catch (const InputError& error) {
      if (!error.key().empty() && error.key() != "sources") throw;
      throw InputError("sources", formatted("row {}: {}", circles_.size() + 1, error.what()));
    }
  }
  std::ranges::stable_sort(cells, {}, [&](SourceCell cell) { return ground.cell_number({cell.x, cell.y}); });
  cells_ = Buffer<SourceCell>(device, cells);
}

void Sources::add_covered_cells(Circle& circle, Point given, const std::vector<bool>& walls,
                                std::vector<SourceCell>& cells) const {
  const Domain& domain = ground_->domain;
  const auto& [xs, ys] = domain.extent;
  const Point centre = circle.centre;
  // A point is a circle far smaller than a cell.
  const double radius = std::max(circle.radius, 1e-3 * ground_->min_spacing());
  const auto nearest = [&](double x, double y) {
    return Point{std::clamp(x, xs.low, xs.high), std::clamp(y, ys.low, ys.high)};
  };
  if (const Point inside = nearest(centre.x, centre.y);
      !(std::hypot(inside.x - centre.x, inside.y - centre.y) < radius)) {
    throw InputError(formatted("the source at ({}, {}) {}", given.x, given.y,
                               outside_text(given, {domain.extent, ground_->georeference()})));
  }
  const Size first = domain.cell_at(nearest(centre.x - radius, centre.y - radius));
  const Size last = domain.cell_at(nearest(centre.x + radius, centre.y + radius));
  const std::size_t first_own = cells.size();
  if (first_own + Size{last.x - first.x + 1, last.y - first.y + 1}.count() >
      4 * domain.cells.count() + 1'000'000)
    throw InputError("the sources cover the grid over four times; use rain for that");
  double total = 0;
  bool has_data = false;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const Point corner{xs.low + x * domain.dx() - centre.x, ys.low + y * domain.dy() - centre.y};
      const double fraction =
          covered_area(radius, {{corner.x, corner.x + domain.dx()}, {corner.y, corner.y + domain.dy()}}) /
          ground_->cell_area();
      has_data =
          has_data || (fraction > 0 && !std::isnan(ground_->initial_bed[ground_->cell_number({x, y})]));
      if (fraction == 0 || walls[ground_->cell_number({x, y})]) continue;
      total += cells.emplace_back(x, y, static_cast<int>(circles_.size()), static_cast<float>(fraction))
                   .depth_per_volume;
    }
  }
  if (!has_data)
    throw InputError(formatted("the source at ({}, {}) is on cells with no data", given.x, given.y));
  for (SourceCell& cell : std::span(cells).subspan(first_own)) {
    cell.depth_per_volume = static_cast<float>(cell.depth_per_volume / total / ground_->cell_area());
    circle.depth_per_volume = std::max<double>(circle.depth_per_volume, cell.depth_per_volume);
  }
}

bool Sources::depends_on_time() const {
  return std::ranges::any_of(discharges_, [](const Formula& each) { return each.depends_on(variable_t); });
}

std::vector<double> Sources::values(Interval times) const {
  std::vector<double> discharges = means_of(discharges_, times);
  for (std::size_t i = 0; i < discharges.size(); ++i) {
    if (Interval{0, 1e15}.contains(discharges[i])) continue;
    throw InputError(
        "sources",
        formatted("row {}: its discharge is {:.6g} at t = {:.6g}, but must be finite and not negative", i + 1,
                  discharges[i], times.at(0.5)));
  }
  return discharges;
}

Forcing::Impact Sources::impact(std::span<const double> values, double gravity) const {
  Impact impact;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (circles_[i].depth_per_volume == 0) continue;
    impact.discharge += values[i];
    impact.crossing_rate = std::max(
        impact.crossing_rate, filling_rate(*ground_, values[i] * circles_[i].depth_per_volume, gravity));
    // The critical depth at its rim.
    const double rim = 2 * std::numbers::pi * std::max(circles_[i].radius, ground_->min_spacing() / 2);
    impact.rise = std::max(impact.rise, std::cbrt(std::pow(values[i] / rim, 2) / gravity));
  }
  impact.depth = 4 * impact.rise;
  return impact;
}

void Sources::draw(Shapes& shapes) const {
  constexpr int sides = 32;
  for (const Circle& circle : circles_) {
    const auto corner = [&](int number) {
      const double angle = 2 * std::numbers::pi * number / sides;
      return Point{circle.centre.x + circle.radius * std::cos(angle),
                   circle.centre.y + circle.radius * std::sin(angle)};
    };
    for (int side = 0; side < sides; ++side) shapes.strokes.push_back({corner(side), corner(side + 1)});
    if (!circle.label.empty()) shapes.labels.push_back({corner(sides / 4), circle.label});
  }
}

}  // namespace warpglass::shallow_water
