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
        ys_(points_along(flow.domain.extent.y, 2 * flow.grid.rows)) {}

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

std::vector<SideVelocity> side_velocities(const FlowGrid& flow, const Component& u, const Component& v,
                                          double unit) {
  std::vector<SideVelocity> given(std::size_t{SIDES} * flow.longest_side());
  const Size cells = flow.domain.cells;
  for (int side = 0; side < SIDES; ++side) {
    const std::span<SideVelocity> own =
        std::span(given).subspan(static_cast<std::size_t>(side) * flow.longest_side(), flow.longest_side());
    const int kind = flow.sides.kind[side];
    // The kernel multiplies this by the lid's speed, which may change.
    if (side == SIDE_TOP && kind == BOUNDARY_WALL) std::ranges::fill(own, SideVelocity{0, 1});
    if (kind != BOUNDARY_FIXED && kind != BOUNDARY_OPEN) continue;
    const bool is_upright = side < SIDE_BOTTOM;
    const int across = side % 2 * 2 * (is_upright ? cells.x : cells.y);
    const std::vector<double> normal =
        is_upright ? u.at({across, 1}, {1, cells.y}) : v.at({1, across}, {cells.x, 1});
    const std::vector<double> tangential =
        is_upright ? v.at({across, 0}, {1, cells.y + 1}) : u.at({0, across}, {cells.x + 1, 1});
    for (std::size_t i = 0; i < tangential.size(); ++i)
      own[i] = {static_cast<float>(i < normal.size() ? normal[i] / unit : 0),
                static_cast<float>(tangential[i] / unit)};
  }
  return given;
}

}  // namespace

InitialFlow::InitialFlow(const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions,
                         const Obstacles& obstacles, double driven_speed)
    : typical_speed(driven_speed) {
  const Grid grid = flow.grid;
  const Component u(flow, "u", settings.u, definitions, obstacles);
  const Component v(flow, "v", settings.v, definitions, obstacles);
  const std::array<Size, 2> faces{Size{grid.columns + 1, grid.rows}, Size{grid.columns, grid.rows + 1}};
  const std::array values{u.at({0, 1}, faces[0]), v.at({1, 0}, faces[1])};
  for (const std::vector<double>& component : values) {
    for (const double value : component) typical_speed = std::max(typical_speed, std::abs(value));
  }
  // A fluid at rest can only be stirred. This speed would cross it once in the run.
  if (typical_speed == 0)
    typical_speed =
        std::max(settings.x.width(), settings.y.width()) / (settings.end_time > 0 ? settings.end_time : 1);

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
  sides = side_velocities(flow, u, v, typical_speed);
}

}  // namespace warpglass::navier_stokes
