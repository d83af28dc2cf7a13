// Decides from the initial state whether a sea, a river or dry land lies beyond each face of an open side.
#include "compute/simulations/fluids/shallow_water/forcing/far_field.h"

#include <cmath>

namespace warpglass::shallow_water {
namespace {

/// Slopes are taken over this many cells inwards, so that the roughness of the last two does not decide them.
constexpr int baseline_cells = 8;

/// The initial state along a line that runs inwards from a face.
class Transect {
 public:
  Transect(const Ground& ground, const InitialState& initial, int side, int along) : initial_(&initial) {
    for (int depth = 0; depth <= baseline_cells && depth < cells_across(ground.grid, side); ++depth) {
      const std::size_t cell = ground.cell_number(cell_from_side(ground.grid, side, along, depth));
      if (std::isnan(initial.bed[cell])) break;
      cells_.push_back(cell);
      if (initial.depth[cell] > 0 && wet_ == depth) ++wet_;
    }
  }

  /// How many cells in a row are wet, counting in from the face.
  [[nodiscard]] int wet() const { return wet_; }
  [[nodiscard]] double depth(int index) const { return initial_->depth[cells_[index]]; }
  [[nodiscard]] double surface(int index) const { return initial_->bed[cells_[index]] + depth(index); }

  /// The mean drop from one cell to the next, going outwards. It is that of the surface if there is enough
  /// water to show it, and otherwise that of the bed.
  [[nodiscard]] double drop() const {
    if (wet_ > 1) return (surface(wet_ - 1) - surface(0)) / (wet_ - 1);
    return cells_.size() < 2 ? 0
                             : (initial_->bed[cells_.back()] - initial_->bed[cells_.front()]) /
                                   static_cast<double>(cells_.size() - 1);
  }

 private:
  const InitialState* initial_;
  std::vector<std::size_t> cells_;
  int wet_ = 0;
};

/// Whether a stretch of water on a side runs over the land, and so is not a sea. Either its depth is more
/// even than its surface, as a film's is; or its surface is a tilted plane over an uneven bed, as a river's
/// often is at the start.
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
      bending += std::abs(rise - line.drop());
    }
  }
  const bool is_tilted = surface_change > 1e-6 * depth_change && bending < 1e-3 * surface_change &&
                         bed_change > 0.5 * surface_change;
  return depth_change < 0.5 * surface_change || is_tilted;
}

}  // namespace

FarField::FarField(const Ground& ground, const InitialState& initial, double gravity) {
  const Grid row = far_field_grid(ground.grid);
  faces.resize(row.plane_size, {0, -1});
  state.resize(3 * row.plane_size);
  bed.resize(row.plane_size);
  for (int side = 0; side < SIDES; ++side) {
    const int kind = std::span(ground.boundaries.kind)[side];
    if (kind == BOUNDARY_OPEN || kind == BOUNDARY_FIXED || kind == BOUNDARY_WAVE)
      set_up_side(ground, initial, side);
  }
  for (int side = 0; side < SIDES; ++side) {
    if (std::span(ground.boundaries.kind)[side] != BOUNDARY_OPEN) continue;
    set_up_end(ground, side, false);
    set_up_end(ground, side, true);
    check_for_motion(ground, side);
  }
  for (Index i = 0; i < row.plane_size; ++i) {
    const WaterState q = load_water(row, state.data(), i);
    if (q.h > 0)
      max_wave_speed =
          std::max(max_wave_speed, std::max(std::abs(q.hu), std::abs(q.hv)) / q.h + std::sqrt(gravity * q.h));
  }
}

void FarField::set_up_side(const Ground& ground, const InitialState& initial, int side) {
  const Grid row = far_field_grid(ground.grid);
  const int kind = std::span(ground.boundaries.kind)[side];
  const int count = cells_along(ground.grid, side);
  std::vector<Transect> lines;
  for (int along = 0; along < count; ++along) {
    const std::size_t cell = ground.cell_number(cell_from_side(ground.grid, side, along, 0));
    const double height = initial.bed[cell];
    const double h = initial.depth[cell];
    const auto [u_t, u_n] = is_vertical(side) != 0 ? std::pair(initial.v[cell], initial.u[cell])
                                                   : std::pair(initial.u[cell], initial.v[cell]);
    WaterState q{static_cast<float>(h), static_cast<float>(h * u_t),
                 static_cast<float>(h * u_n * inward_sign(side))};
    if (kind == BOUNDARY_WAVE) q = {static_cast<float>(std::fmax(initial.tables.wave.back().y - height, 0))};
    store_water(row, state.data(), face_index(ground.grid, side, along), q);
    bed[face_index(ground.grid, side, along)] =
        std::isnan(height) ? WALL_HEIGHT : static_cast<float>(height - ground.datum);
    lines.emplace_back(ground, initial, side, along);
  }
  if (kind != BOUNDARY_OPEN) return;

  for (int first = 0, end = 0; first < count; first = end) {
    const bool is_wet = lines[first].wet() > 0;
    while (end < count && (lines[end].wet() > 0) == is_wet) ++end;
    if (is_wet && !is_running_water(std::span(lines).subspan(first, end - first))) continue;
    for (int along = first; along < end; ++along) {
      const int face = face_index(ground.grid, side, along);
      const bool comes_in = load_water(row, state.data(), face).hv > 0 && lines[along].drop() < 0;
      faces[face].drop =
          static_cast<float>(comes_in ? lines[along].drop() : std::max(lines[along].drop(), 0.0));
      if (!comes_in) store_water(row, state.data(), face, {});
    }
  }
}

void FarField::set_up_end(const Ground& ground, int side, bool is_high) {
  const Grid row = far_field_grid(ground.grid);
  const int count = cells_along(ground.grid, side);
  const int adjoining = (is_vertical(side) != 0 ? SIDE_BOTTOM : SIDE_LEFT) + (is_high ? 1 : 0);
  const int kind = std::span(ground.boundaries.kind)[adjoining];
  // Beyond an open corner lies the sea of the adjoining side. A wave that starts on the corner is no part of
  // that sea, so the face with the median level stands for it.
  std::vector<int> sea;
  for (int i = 0; kind == BOUNDARY_OPEN && i < cells_along(ground.grid, adjoining); ++i) {
    const int face = face_index(ground.grid, adjoining,
                                inward_sign(side) > 0 ? i : cells_along(ground.grid, adjoining) - 1 - i);
    if (state[face] == 0 || faces[face].drop != 0) break;
    sea.push_back(face);
  }
  std::ranges::stable_sort(sea, {}, [this](int face) { return state[face] + bed[face]; });

  for (int layer = 0; layer < STENCIL_RADIUS; ++layer) {
    const int depth = source_of_ghost(kind, layer, count);
    const int source = face_index(ground.grid, side, is_high ? count - 1 - depth : depth);
    const int ghost = face_index(ground.grid, side, is_high ? count + layer : -1 - layer);
    WaterState q = load_water(row, state.data(), source);
    if (q.h > 0 && !sea.empty()) {
      const int typical = sea[sea.size() / 2];
      const WaterState there = load_water(row, state.data(), typical);
      const float h = std::max(there.h + bed[typical] - bed[source], 0.0F);
      q = {h, h / there.h * there.hv * inward_sign(adjoining), h / there.h * there.hu * inward_sign(side)};
    }
    store_water(row, state.data(), ghost, q);
    bed[ghost] = bed[source];
    moves = moves || ((kind == BOUNDARY_WAVE || kind == BOUNDARY_LEVEL) && faces[source].drop == 0);
  }
}

void FarField::check_for_motion(const Ground& ground, int side) {
  for (int along = 0; along < cells_along(ground.grid, side); ++along) {
    const int face = face_index(ground.grid, side, along);
    const WaterState q = load_water(far_field_grid(ground.grid), state.data(), face);
    if (q.h == 0 || faces[face].drop < 0) continue;
    const float lowest_beside = std::min(state[face - 1] + bed[face - 1], state[face + 1] + bed[face + 1]);
    moves = moves || q.hu != 0 || q.hv != 0 || q.h + bed[face] > lowest_beside;
  }
}

}  // namespace warpglass::shallow_water
