// Evaluates the formulas u and v where the staggered grid keeps them.
#include "compute/simulations/fluids/navier_stokes/initial_flow.h"

#include "compute/base/format.h"

namespace warpglass::navier_stokes {
namespace {

/// One component of the velocity. Its positions count half cells, as the obstacles' do.
class Component {
 public:
  Component(const FlowGrid& flow, std::string key, const FormulaText& text, const Definitions& definitions,
            const Obstacles& obstacles)
      : key_(std::move(key)),
        formula_(key_, text, definitions, flow.domain.extent),
        obstacles_(&obstacles),
        xs_(points_along(flow.domain.extent.x, 2 * flow.grid.columns)),
        ys_(points_along(flow.domain.extent.y, 2 * flow.grid.rows)) {
    if (formula_.depends_on_time() && std::ranges::count(flow.sides.kind, BOUNDARY_FIXED) > 0)
      throw InputError(key_, "a fixed side holds the velocity that it has at first, so this may not use t");
  }

  /// The values at every second point from `first`, for `count` points along each axis.
  [[nodiscard]] std::vector<double> at(Size first, Size count) const {
    const auto every_second = [](const std::vector<double>& all, int from, int points) {
      std::vector<double> chosen(points);
      for (int i = 0; i < points; ++i) chosen[i] = all[from + 2 * i];
      return chosen;
    };
    std::vector<double> values =
        formula_.on(every_second(xs_, first.x, count.x), every_second(ys_, first.y, count.y));
    auto value = values.begin();
    for (int y = first.y; y < first.y + 2 * count.y; y += 2) {
      for (int x = first.x; x < first.x + 2 * count.x; x += 2, ++value) {
        // A flow round a body is often singular inside it.
        if (obstacles_->is_solid(x, y) && !is_at_side(x, y)) *value = 0;
        if (std::abs(*value) < 1e30) continue;
        if (!obstacles_->is_solid(x, y))
          throw InputError(
              key_, formatted("it is {:.6g} at x = {:.6g}, y = {:.6g}, but must be finite, and under 1e30",
                              std::isnan(*value) ? NAN : *value, xs_[x], ys_[y]));
        *value = 0;
      }
    }
    return values;
  }

 private:
  /// The value there is kept, in case the obstacle is erased.
  [[nodiscard]] bool is_at_side(int x, int y) const {
    return x == 0 || y == 0 || x + 1 == std::ssize(xs_) || y + 1 == std::ssize(ys_);
  }

  std::string key_;
  PlaneFormula formula_;
  const Obstacles* obstacles_;
  std::vector<double> xs_;
  std::vector<double> ys_;
};

/// What a fixed or an open side is given, in the scene's units. Any other side's lists are empty.
struct SideValues {
  std::vector<double> normal;
  std::vector<double> tangential;
};

SideValues values_along(const FlowGrid& flow, int side, const Component& u, const Component& v) {
  if (flow.sides.kind[side] != BOUNDARY_FIXED && flow.sides.kind[side] != BOUNDARY_OPEN) return {};
  const Size cells = flow.domain.cells;
  const bool is_upright = side < SIDE_BOTTOM;
  const int across = side % 2 * 2 * (is_upright ? cells.x : cells.y);
  SideValues values = is_upright
                          ? SideValues{u.at({across, 1}, {1, cells.y}), v.at({across, 0}, {1, cells.y + 1})}
                          : SideValues{v.at({1, across}, {cells.x, 1}), u.at({0, across}, {cells.x + 1, 1})};
  // Along a periodic axis, the side's two ends are one point.
  if (flow.sides.kind[is_upright ? SIDE_BOTTOM : SIDE_LEFT] == BOUNDARY_PERIODIC)
    values.tangential.back() = values.tangential.front();
  return values;
}

double fastest_of(std::span<const double> speeds) {
  double fastest = 0;
  for (const double speed : speeds) fastest = std::max(fastest, std::abs(speed));
  return fastest;
}

}  // namespace

InitialFlow::InitialFlow(const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions,
                         const Obstacles& obstacles, double driven_speed) {
  const Grid grid = flow.grid;
  const Component u(flow, "u", settings.u, definitions, obstacles);
  const Component v(flow, "v", settings.v, definitions, obstacles);
  const std::array<Size, 2> faces{Size{grid.columns + 1, grid.rows}, Size{grid.columns, grid.rows + 1}};
  const std::array values{u.at({0, 1}, faces[0]), v.at({1, 0}, faces[1])};
  std::array<SideValues, SIDES> on_sides;
  for (int side = 0; side < SIDES; ++side) {
    on_sides.at(side) = values_along(flow, side, u, v);
    sides.speed = std::max(sides.speed, fastest_of(on_sides.at(side).tangential));
  }
  typical_speed = std::max({driven_speed, sides.speed, fastest_of(values[0]), fastest_of(values[1])});
  // A fluid at rest can only be stirred. This speed crosses it in a unit of time.
  if (typical_speed == 0) typical_speed = std::max(settings.x.width(), settings.y.width());

  // A segment of the projection reads up to its whole length past the end of a row.
  velocity.resize(2 * grid.plane_size + SEGMENT_LENGTH);
  // On a periodic axis the last face is the first one again.
  const Size period{grid.columns + (settings.left == Side::periodic ? 0 : 1),
                    grid.rows + (settings.bottom == Side::periodic ? 0 : 1)};
  for (int axis = 0; axis < 2; ++axis) {
    const Size count = faces.at(axis);
    for (int y = 0; y < count.y; ++y) {
      const double* row = &values.at(axis)[static_cast<std::size_t>(y % period.y) * count.x];
      for (int x = 0; x < count.x; ++x)
        velocity[axis * grid.plane_size + cell_index(grid, x, y)] =
            static_cast<float>(row[x < period.x ? x : 0] / typical_speed);
    }
  }
  for (int side = 0; side < SIDES; ++side) {
    const auto& [normal, tangential] = on_sides.at(side);
    // The kernel multiplies the top wall's 1 by the lid's speed, which may change.
    const float wall = side == SIDE_TOP && settings.top == Side::wall ? 1 : 0;
    for (std::size_t i = 0; std::cmp_less(i, flow.longest_side()); ++i) {
      sides.velocities.push_back(
          {i < normal.size() ? static_cast<float>(normal[i] / typical_speed) : 0,
           i < tangential.size() ? static_cast<float>(tangential[i] / typical_speed) : wall});
    }
  }
}

}  // namespace warpglass::navier_stokes
