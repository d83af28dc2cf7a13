// Classifies the faces, finds the regions of fluid, and balances what flows into the closed ones.
#include "compute/simulations/fluids/navier_stokes/walls.h"

namespace warpglass::navier_stokes {
namespace {

constexpr float held = -1;

/// With the wall at a distance δ, the viscous term should see the velocity fall to zero there, and not at the
/// solid face a whole cell h away. The difference is a damping of ν(1/δ − 1/h)/h.
float damping_at(const Obstacles& obstacles, Grid grid, int half_x, int half_y) {
  constexpr double nearest_wall = 0.02;
  double damping = 0;
  for (const auto& [x, y] : {std::pair(-2, 0), std::pair(2, 0), std::pair(0, -2), std::pair(0, 2)}) {
    const double inverse_h = x != 0 ? grid.inverse_dx : grid.inverse_dy;
    const auto wall_within = [&](int step_x, int step_y) {
      return obstacles.wall_fraction(half_x, half_y, step_x, step_y);
    };
    if (obstacles.is_solid(half_x + x, half_y + y)) {
      damping += (1 / std::max(wall_within(x, y), nearest_wall) - 1) * inverse_h * inverse_h;
    } else if (obstacles.is_solid(half_x + x / 2, half_y + y / 2)) {
      // A thin plate lies between two faces of fluid, so the viscous term has none of its friction.
      damping += inverse_h * inverse_h / std::max(wall_within(x / 2, y / 2) / 2, nearest_wall);
    }
  }
  return static_cast<float>(damping);
}

/// Fills in the faces of u if `axis` is 0, or of v, and returns those that feel an obstacle.
std::vector<int> classify_faces(const FlowGrid& flow, const Obstacles& obstacles, int axis,
                                std::span<float> damping) {
  const Grid grid = flow.grid;
  const int last = axis == 0 ? grid.columns : grid.rows;
  const int low_side = flow.sides.kind[axis == 0 ? SIDE_LEFT : SIDE_BOTTOM];
  const int high_side = flow.sides.kind[axis == 0 ? SIDE_RIGHT : SIDE_TOP];
  std::vector<int> felt;
  for (int y = 0; y < grid.rows + axis; ++y) {
    for (int x = 0; x < grid.columns + 1 - axis; ++x) {
      const int position = axis == 0 ? x : y;
      const int side = position == 0 ? low_side : (position == last ? high_side : BOUNDARY_PERIODIC);
      if (side != BOUNDARY_PERIODIC && side != BOUNDARY_OPEN) continue;
      const int half_x = 2 * x + axis;
      const int half_y = 2 * y + 1 - axis;
      float& own = damping[axis * grid.plane_size + cell_index(grid, x, y)];
      // A thin plate may pass through a cell's centre and miss both of its faces. It then takes the first.
      const bool is_pierced = obstacles.is_solid(half_x + 1 - axis, half_y + axis) &&
                              !obstacles.is_solid(half_x + 2 - 2 * axis, half_y + 2 * axis);
      own = obstacles.is_solid(half_x, half_y) || is_pierced
                ? held
                : (obstacles.is_empty() ? 0 : damping_at(obstacles, grid, half_x, half_y));
      if (own != 0 && side == BOUNDARY_PERIODIC && position < last)
        felt.push_back(static_cast<int>(cell_index(grid, x, y)));
    }
  }
  return felt;
}

/// A connected body of fluid.
struct FluidRegion {
  Size anchor;
  bool is_open = false;
  double inflow = 0;
  double outflow = 0;
};

/// Gives each cell the number of its region, by flood fill. A cell whose faces are all held is a region
/// alone.
std::vector<FluidRegion> find_regions(const FlowGrid& flow, std::span<const float> damping,
                                      std::span<int> numbers) {
  const Grid grid = flow.grid;
  std::vector<FluidRegion> regions;
  std::vector<Size> waiting;
  const auto visit = [&](int x, int y) {
    int& number = numbers[field_index(grid, {x, y})];
    if (number >= 0) return;
    number = static_cast<int>(regions.size()) - 1;
    waiting.push_back({x, y});
  };
  const auto cross = [&](Index face, int side, int x, int y) {
    if (is_held(damping[face]) != 0) return;
    const bool is_inside = x >= 0 && x < grid.columns && y >= 0 && y < grid.rows;
    if (is_inside) return visit(x, y);
    if (flow.sides.kind[side] == BOUNDARY_PERIODIC)
      return visit((x + grid.columns) % grid.columns, (y + grid.rows) % grid.rows);
    regions.back().is_open = true;
  };
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      if (numbers[field_index(grid, {column, row})] >= 0) continue;
      regions.push_back({{column, row}});
      for (visit(column, row); !waiting.empty();) {
        const auto [x, y] = waiting.back();
        waiting.pop_back();
        const Index u = cell_index(grid, x, y);
        cross(u + grid.plane_size, SIDE_BOTTOM, x, y - 1);
        cross(u + grid.plane_size + grid.pitch, SIDE_TOP, x, y + 1);
        cross(u, SIDE_LEFT, x - 1, y);
        cross(u + 1, SIDE_RIGHT, x + 1, y);
      }
    }
  }
  return regions;
}

/// Where an obstacle covers a side, the side imposes nothing.
void cover_sides(const FlowGrid& flow, const Obstacles& obstacles, std::span<SideVelocity> given) {
  for (int side = 0; side < SIDES; ++side) {
    const bool is_upright = side < SIDE_BOTTOM;
    const int across = side % 2 * 2 * (is_upright ? flow.grid.columns : flow.grid.rows);
    const auto is_solid = [&](int half) {
      return is_upright ? obstacles.is_solid(across, half) : obstacles.is_solid(half, across);
    };
    for (int along = 0; along < flow.longest_side(); ++along) {
      SideVelocity& velocity = given[static_cast<std::size_t>(side) * flow.longest_side() + along];
      if (is_solid(2 * along + 1)) velocity.normal = 0;
      if (is_solid(2 * along)) velocity.tangential = 0;
    }
  }
}

/// In each closed region, scales the greater of the inflow and the outflow down to the other. Without that
/// the pressure equation has no solution. Returns the fraction of the flow that this holds back.
double balance_sides(const FlowGrid& flow, std::span<FluidRegion> regions, std::span<const int> numbers,
                     std::span<SideVelocity> given) {
  const Grid grid = flow.grid;
  const auto for_each_fixed_face = [&](const std::function<void(FluidRegion&, float&, double)>& visit) {
    for (int side = 0; side < SIDES; ++side) {
      if (flow.sides.kind[side] != BOUNDARY_FIXED) continue;
      const bool is_upright = side < SIDE_BOTTOM;
      const int edge = side % 2 * ((is_upright ? grid.columns : grid.rows) - 1);
      const double inward_area =
          (side % 2 == 0 ? 1 : -1) * (is_upright ? flow.domain.dy() : flow.domain.dx());
      for (int along = 0; along < (is_upright ? grid.rows : grid.columns); ++along) {
        float& normal = given[static_cast<std::size_t>(side) * flow.longest_side() + along].normal;
        const ThreadIndex cell = is_upright ? ThreadIndex{edge, along} : ThreadIndex{along, edge};
        visit(regions[numbers[field_index(grid, cell)]], normal, inward_area * normal);
      }
    }
  };
  for_each_fixed_face([](FluidRegion& region, float& /*normal*/, double inflow) {
    (inflow > 0 ? region.inflow : region.outflow) += std::abs(inflow);
  });
  double total = 0;
  double blocked = 0;
  for_each_fixed_face([&](FluidRegion& region, float& normal, double inflow) {
    total += std::abs(inflow);
    if (region.is_open || inflow == 0) return;
    const double kept =
        std::min(region.inflow, region.outflow) / (inflow > 0 ? region.inflow : region.outflow);
    normal = static_cast<float>(kept * normal);
    blocked += (1 - kept) * std::abs(inflow);
  });
  return total > 0 ? blocked / total : 0;
}

}  // namespace

Walls::Walls(Device& device, const FlowGrid& flow, const Obstacles& obstacles,
             std::vector<SideVelocity> given, GridLevel level) {
  const Grid grid = flow.grid;
  std::vector<float> dampings(2 * grid.plane_size, held);
  for (int axis = 0; axis < 2; ++axis)
    force_faces.at(axis) = Buffer<int>(device, classify_faces(flow, obstacles, axis, dampings));
  damping = Buffer<float>(device, dampings);

  std::vector<int> numbers(flow.domain.cells.count(), -1);
  std::vector<FluidRegion> regions = find_regions(flow, dampings, numbers);
  cover_sides(flow, obstacles, given);
  blocked_fraction = balance_sides(flow, regions, numbers, given);
  sides = Buffer<SideVelocity>(device, given);
  is_closed = std::ranges::none_of(regions, &FluidRegion::is_open);
  for (int& number : numbers) {
    const FluidRegion& region = regions[number];
    number = region.is_open ? 0 : static_cast<int>(level_index(level, 0, region.anchor.x, region.anchor.y));
  }
  anchors = Buffer<int>(device, numbers);

  const Size lattice = obstacles.is_empty() ? Size{} : obstacles.lattice();
  std::vector<float> samples(lattice.count());
  fluid_cells = numbers.size();
  solid_cells = {{unlimited, 0}, {unlimited, 0}};
  for (int y = 0; y < lattice.y; ++y) {
    for (int x = 0; x < lattice.x; ++x) {
      if (!obstacles.is_solid(x, y)) continue;
      samples[static_cast<std::size_t>(y) * lattice.x + x] = 1;
      if (x % 2 == 1 && y % 2 == 1) --fluid_cells;
      solid_cells = {{std::min(solid_cells.x.low, x / 2.0 - 1), std::max(solid_cells.x.high, x / 2.0 + 1)},
                     {std::min(solid_cells.y.low, y / 2.0 - 1), y / 2.0 + 1}};
    }
  }
  solid = Buffer<float>(device, samples);
  lattice_pitch = obstacles.is_empty() ? 0 : lattice.x;
}

}  // namespace warpglass::navier_stokes
