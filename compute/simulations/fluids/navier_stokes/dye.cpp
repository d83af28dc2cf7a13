// Sets the dye up, queues its sweeps, and paints it.
#include "compute/simulations/fluids/navier_stokes/dye.h"

#include <numbers>

#include "compute/device/launch.h"
#include "compute/simulations/fluids/navier_stokes/kernels/picture_kernels.h"

namespace warpglass::navier_stokes {
namespace {

/// The first of the `count` cells that meet an interval, and how many do.
std::pair<int, int> cells_within(Interval cells, int count) {
  const auto first = static_cast<int>(std::clamp<double>(std::floor(cells.low), 0, count));
  return {first, std::max(static_cast<int>(std::clamp<double>(std::ceil(cells.high), 0, count)) - first, 0)};
}

}  // namespace

Size place_nozzle(Nozzle& nozzle, const Domain& domain, Point at, double radius) {
  const Footprint round = nozzle.footprint = footprint_of(domain, at, radius);
  Size threads;
  std::tie(nozzle.first_x, threads.x) =
      cells_within({round.x - round.radius_x, round.x + round.radius_x + 1}, domain.cells.x);
  std::tie(nozzle.first_y, threads.y) =
      cells_within({round.y - round.radius_y, round.y + round.radius_y + 1}, domain.cells.y);
  return threads;
}

Dye::Dye(Device& device, const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions)
    : refinement_(settings.dye_refinement),
      domain_{{refinement_ * settings.cells.x, refinement_ * settings.cells.y}, flow.domain.extent},
      grid_(grid_for(domain_)),
      half_moved_(device, DYE_PLANES * grid_.plane_size),
      courant_(device, 2 * grid_.plane_size),
      dt_(device, 1),
      steps_left_(device, 1) {
  std::ranges::transform(flow.sides.kind, std::begin(sides_.kind), [](int kind) {
    if (kind == BOUNDARY_OPEN) return int{BOUNDARY_FIXED};
    return kind == BOUNDARY_SLIP ? int{BOUNDARY_WALL} : kind;
  });
  const std::vector<double> amounts = domain_.evaluate("dye", settings.dye, definitions);
  const std::vector<double> hues = domain_.evaluate("hue", settings.hue, definitions);
  std::vector<float> planes(half_moved_.size());
  for_each_cell_and_ghost(grid_, [&](Index index, std::size_t cell) {
    if (amounts[cell] == 0) return;
    domain_.require("dye", amounts[cell], cell);
    domain_.require("hue", hues[cell], cell);
    strongest_ = std::max(strongest_, std::abs(amounts[cell]));
    const auto hue = static_cast<float>(std::fmod(hues[cell], 360) * std::numbers::pi / 180);
    planes[index] = static_cast<float>(amounts[cell]);
    planes[grid_.plane_size + index] = planes[index] * std::cos(hue);
    planes[2 * grid_.plane_size + index] = planes[index] * std::sin(hue);
  });
  planes_ = Buffer<float>(device, planes);
  half_moved_.copy_from(planes_);
}

void Dye::queue_step(Grid grid, const Walls& walls, const Buffer<Clock>& clock,
                     const Buffer<FlowScales>& scales, const Buffer<float>& velocity, double fade_rate) {
  Device& device = planes_.device();
  launch<start_dye_steps>(device, {1, 1}, refinement_, clock, scales, dt_, steps_left_);
  launch<refine_velocity>(device, {grid.columns + 1, grid_.rows + 1}, grid, grid_, refinement_, dt_,
                          walls.damping, velocity, courant_);
  device.repeat_while(steps_left_, [&] {
    launch<fill_dye_ghosts>(device, ghost_threads(grid_), grid_, sides_, 0, planes_, steps_left_);
    launch<move_dye_along_x>(device, domain_.cells, grid_, courant_, planes_, half_moved_);
    launch<fill_dye_ghosts>(device, ghost_threads(grid_), grid_, sides_, 1, half_moved_, steps_left_);
    launch<move_dye_along_y>(device, domain_.cells, grid_, static_cast<float>(fade_rate), dt_, courant_,
                             half_moved_, planes_);
  });
}

void Dye::queue_addition(Nozzle nozzle, Point at, double radius, const Buffer<Clock>& clock) {
  const Size threads = place_nozzle(nozzle, domain_, at, radius);
  launch<add_dye>(planes_.device(), threads, grid_, nozzle, static_cast<float>(full_strength()), clock,
                  planes_);
}

Field Dye::amounts(const OutputInfo& info) const {
  return computed_field(planes_.device(), domain_, info, nullptr, [this](Buffer<float>& values) {
    launch<dye_amounts>(planes_.device(), domain_.cells, grid_, planes_, values);
  });
}

Image Dye::picture(const OutputInfo& info, const Walls& walls) const {
  Device& device = planes_.device();
  auto pixels = std::make_shared<Buffer<std::uint32_t>>(device, domain_.cells.count());
  launch<paint_ink>(device, domain_.cells, grid_, static_cast<float>(1 / full_strength()), planes_, *pixels);
  if (walls.lattice_pitch > 0) {
    const auto refined = [this](Interval cells) {
      return Interval{refinement_ * cells.low, refinement_ * cells.high};
    };
    const auto [first_x, columns] = cells_within(refined(walls.solid_cells.x), grid_.columns);
    const auto [first_y, rows] = cells_within(refined(walls.solid_cells.y), grid_.rows);
    launch<paint_obstacles>(device, {columns, rows}, grid_, refinement_, first_x, first_y,
                            walls.lattice_pitch, walls.solid, *pixels);
  }
  device.finish();
  return {.info = &info, .size = domain_.cells, .pixels = pixels, .extent = domain_.extent};
}

}  // namespace warpglass::navier_stokes
