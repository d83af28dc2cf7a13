#include "compute/simulations/fluids/shallow_water/outside.h"

#include <cmath>

namespace warpglass::shallow_water {
namespace {

/// Slopes are taken over this many cells inwards, so that the roughness of the last two does not decide them.
constexpr int baseline_cells = 8;

/// The initial state along a line that runs inwards from a face.
class Transect {
 public:
  Transect(const Ground& ground, const Basin& basin, int side, int along) : basin_(&basin) {
    for (int depth = 0; depth <= baseline_cells && depth < cells_across(ground.grid, side); ++depth) {
      const std::size_t cell = ground.cell_number(cell_from_side(ground.grid, side, along, depth));
      if (std::isnan(basin.bed[cell])) break;
      cells_.push_back(cell);
      if (basin.depth[cell] > 0 && wet_ == depth) ++wet_;
    }
  }

  /// How many cells from the face are wet.
  [[nodiscard]] int wet() const { return wet_; }
  [[nodiscard]] double depth(int index) const { return basin_->depth[cells_[index]]; }
  [[nodiscard]] double surface(int index) const { return basin_->bed[cells_[index]] + depth(index); }

  /// The mean drop with each cell outwards: of the water, if it is there to show it, or else of the land.
  [[nodiscard]] double fall() const {
    if (wet_ > 1) return (surface(wet_ - 1) - surface(0)) / (wet_ - 1);
    return cells_.size() < 2 ? 0
                             : (basin_->bed[cells_.back()] - basin_->bed[cells_.front()]) /
                                   static_cast<double>(cells_.size() - 1);
  }

 private:
  const Basin* basin_;
  std::vector<std::size_t> cells_;
  int wet_ = 0;
};

/// Whether a stretch of water on a side runs over the land, and is no sea. Either its depth is more even than
/// its surface, as that of a film is; or its surface is a tilted plane over an uneven bed, as a river's often
/// starts.
bool is_running_water(std::span<const Transect> stretch) {
  double depth_change = 0;
  double surface_change = 0;
  double bed_change = 0;
  double bending = 0;
  for (const Transect& line : stretch) {
    for (int i = 1; i < line.wet(); ++i) {
      const double rise = line.surface(i) - line.surface(i - 1);
      depth_change += std::abs(line.depth(i) - line.depth(i - 1));
      bed_change += std::abs(rise - (line.depth(i) - line.depth(i - 1)));
      surface_change += std::abs(rise);
      bending += std::abs(rise - line.fall());
    }
  }
  const bool is_tilted = surface_change > 1e-6 * depth_change && bending < 1e-3 * surface_change &&
                         bed_change > 0.5 * surface_change;
  return depth_change < 0.5 * surface_change || is_tilted;
}

}  // namespace

Outside::Outside(const Ground& ground, const Basin& basin, double gravity) {
  const Grid row = outside_grid(ground.grid);
  faces.resize(row.plane, {0, -1});
  state.resize(3 * row.plane);
  bed.resize(row.plane);
  for (int side = 0; side < SIDES; ++side) {
    const int kind = std::span(ground.boundaries.kind)[side];
    if (kind == BOUNDARY_OPEN || kind == BOUNDARY_FIXED || kind == BOUNDARY_WAVE)
      lay_side(ground, basin, side);
  }
  for (int side = 0; side < SIDES; ++side) {
    if (std::span(ground.boundaries.kind)[side] != BOUNDARY_OPEN) continue;
    lay_end(ground, side, false);
    lay_end(ground, side, true);
    check_rest(ground, side);
  }
  for (Index i = 0; i < row.plane; ++i) {
    const Flow q = load_flow(row, state.data(), i);
    if (q.h > 0)
      fastest_speed =
          std::max(fastest_speed, std::max(std::abs(q.hu), std::abs(q.hv)) / q.h + std::sqrt(gravity * q.h));
  }
}

void Outside::lay_side(const Ground& ground, const Basin& basin, int side) {
  const Grid row = outside_grid(ground.grid);
  const int kind = std::span(ground.boundaries.kind)[side];
  const int count = cells_along(ground.grid, side);
  std::vector<Transect> lines;
  for (int along = 0; along < count; ++along) {
    const std::size_t cell = ground.cell_number(cell_from_side(ground.grid, side, along, 0));
    const double height = basin.bed[cell];
    const double h = basin.depth[cell];
    const auto [sliding, normal] = is_upright(side) != 0 ? std::pair(basin.v[cell], basin.u[cell])
                                                         : std::pair(basin.u[cell], basin.v[cell]);
    Flow q{static_cast<float>(h), static_cast<float>(h * sliding),
           static_cast<float>(h * normal * inwards(side))};
    if (kind == BOUNDARY_WAVE) q = {static_cast<float>(std::fmax(basin.tables.wave.back().y - height, 0))};
    store_flow(row, state.data(), face_index(ground.grid, side, along), q);
    bed[face_index(ground.grid, side, along)] =
        std::isnan(height) ? WALL_HEIGHT : static_cast<float>(height - ground.datum);
    lines.emplace_back(ground, basin, side, along);
  }
  if (kind != BOUNDARY_OPEN) return;

  for (int first = 0, end = 0; first < count; first = end) {
    const bool is_wet = lines[first].wet() > 0;
    while (end < count && (lines[end].wet() > 0) == is_wet) ++end;
    if (is_wet && !is_running_water(std::span(lines).subspan(first, end - first))) continue;
    for (int along = first; along < end; ++along) {
      const int face = face_index(ground.grid, side, along);
      const bool comes_in = load_flow(row, state.data(), face).hv > 0 && lines[along].fall() < 0;
      faces[face].fall =
          static_cast<float>(comes_in ? lines[along].fall() : std::max(lines[along].fall(), 0.0));
      if (!comes_in) store_flow(row, state.data(), face, {});
    }
  }
}

void Outside::lay_end(const Ground& ground, int side, bool is_high) {
  const Grid row = outside_grid(ground.grid);
  const int count = cells_along(ground.grid, side);
  const int met = (is_upright(side) != 0 ? SIDE_BOTTOM : SIDE_LEFT) + (is_high ? 1 : 0);
  const int kind = std::span(ground.boundaries.kind)[met];
  // Beyond an open corner lies the sea of the side that is met there. A wave that starts on the corner is no
  // part of that, so it is the face of the median level that counts.
  std::vector<int> sea;
  for (int i = 0; kind == BOUNDARY_OPEN && i < cells_along(ground.grid, met); ++i) {
    const int face =
        face_index(ground.grid, met, inwards(side) > 0 ? i : cells_along(ground.grid, met) - 1 - i);
    if (state[face] == 0 || faces[face].fall != 0) break;
    sea.push_back(face);
  }
  std::ranges::stable_sort(sea, {}, [this](int face) { return state[face] + bed[face]; });

  for (int layer = 0; layer < REACH; ++layer) {
    const int depth = source_of_ghost(kind, layer, count);
    const int source = face_index(ground.grid, side, is_high ? count - 1 - depth : depth);
    const int ghost = face_index(ground.grid, side, is_high ? count + layer : -1 - layer);
    Flow q = load_flow(row, state.data(), source);
    if (q.h > 0 && !sea.empty()) {
      const int typical = sea[sea.size() / 2];
      const Flow there = load_flow(row, state.data(), typical);
      const float h = std::max(there.h + bed[typical] - bed[source], 0.0F);
      q = {h, h / there.h * there.hv * inwards(met), h / there.h * there.hu * inwards(side)};
    }
    store_flow(row, state.data(), ghost, q);
    bed[ghost] = bed[source];
    moves = moves || ((kind == BOUNDARY_WAVE || kind == BOUNDARY_LEVEL) && faces[source].fall == 0);
  }
}

void Outside::check_rest(const Ground& ground, int side) {
  for (int along = 0; along < cells_along(ground.grid, side); ++along) {
    const int face = face_index(ground.grid, side, along);
    const Flow q = load_flow(outside_grid(ground.grid), state.data(), face);
    if (q.h == 0 || faces[face].fall < 0) continue;
    const float lowest_beside = std::min(state[face - 1] + bed[face - 1], state[face + 1] + bed[face + 1]);
    moves = moves || q.hu != 0 || q.hv != 0 || q.h + bed[face] > lowest_beside;
  }
}

}  // namespace warpglass::shallow_water
