// Evaluates the formulas one layer at a time, so that only one layer is ever held in double precision.
#include "compute/simulations/fluids/euler_3d/initial_state.h"

#include "compute/base/format.h"
#include "compute/formula/evaluator.h"
#include "compute/numerics/layout.h"

namespace warpglass::euler_3d {
namespace {

Grid3D grid_3d_for(const Device& device, const Gas3DSettings& settings, const Domain& layer) {
  const auto [columns, rows, layers] = settings.cells;
  with_error_key("cells", [&] {
    // Allow for the three states of the largest scheme, a checkpoint, and four fields of snapshots.
    const double margin = 2 * GHOST_LAYERS;
    const double cells_with_ghosts = (columns + margin + 7) * (rows + margin) * (layers + margin);
    device.require_memory(cells_with_ghosts * (4 * sizeof(Conserved3D) + 4 * sizeof(float)),
                          cells_with_ghosts * sizeof(Conserved3D));
    if (std::max({columns, rows, layers}) > 16'384) throw InputError("a side may have at most 16384 cells");
  });
  const double dz = settings.z.width() / layers;
  if (dz < 1e-30) throw InputError("z", "cells under 1e-30 wide are too small for float32");
  const Grid layer_grid = grid_for(layer);
  return {layer_grid.plane_size * (layers + 2 * GHOST_LAYERS),
          layer_grid.plane_size,
          layer_grid.pitch,
          columns,
          rows,
          layers,
          layer_grid.inverse_dx,
          layer_grid.inverse_dy,
          static_cast<float>(1 / dz),
          3};
}

}  // namespace

InitialState::InitialState(const Device& device, const Gas3DSettings& settings,
                           const Definitions& definitions) {
  const Domain layer{{settings.cells.x, settings.cells.y}, {settings.x, settings.y}};
  grid = grid_3d_for(device, settings, layer);
  const std::array<std::pair<const char*, const FormulaText*>, 6> keys{{{"density", &settings.density},
                                                                        {"pressure", &settings.pressure},
                                                                        {"u", &settings.u},
                                                                        {"v", &settings.v},
                                                                        {"w", &settings.w},
                                                                        {"obstacle", &settings.obstacle}}};
  std::vector<Formula> formulas;
  formulas.reserve(keys.size());
  for (const auto& key : keys)
    formulas.push_back(with_error_key(key.first, [&] {
      return Formula(key.second->text, std::vector<std::string>{"x", "y", "z"},
                     definitions.over(layer.extent));
    }));

  planes.resize(GAS_3D_PLANES * grid.plane_size);
  const Grid layer_grid = grid_for(layer);
  double max_density = 0;
  double max_pressure = 0;
  for (int level = -GHOST_LAYERS; level < grid.layers + GHOST_LAYERS; ++level) {
    const double z = settings.z.at((clamp_index(level, grid.layers) + 0.5) / grid.layers);
    std::array<std::vector<double>, keys.size()> values;
    for (std::size_t k = 0; k < keys.size(); ++k) {
      values.at(k) = evaluate_on_grid<double>(formulas[k], layer.centres_x(), layer.centres_y(),
                                              std::array{std::span<const double>(&z, 1)});
      try {
        for (std::size_t i = 0; i < values.at(k).size(); ++i)
          layer.require(keys.at(k).first, values.at(k)[i], i,
                        k < 2 ? Domain::Sign::positive : Domain::Sign::any);
      } catch (const InputError& error) {
        throw InputError(error.key(), formatted("where z = {:.6g}, {}", z, error.what()));
      }
    }
    const Index first = (level + GHOST_LAYERS) * grid.layer_size;
    for_each_cell_and_ghost(layer_grid, [&](Index index, std::size_t i) {
      const bool solid = values[5][i] > 0;
      const double moving_density = solid ? 0 : values[0][i];
      const double kinetic =
          moving_density *
          (std::pow(values[2][i], 2) + std::pow(values[3][i], 2) + std::pow(values[4][i], 2)) / 2;
      store_3d(grid, planes.data(), first + index,
               {static_cast<float>(values[0][i]),
                solid ? SOLID_MARK : static_cast<float>(moving_density * values[2][i]),
                static_cast<float>(moving_density * values[3][i]),
                static_cast<float>(moving_density * values[4][i]),
                static_cast<float>(values[1][i] / (settings.gamma - 1) + kinetic)});
      has_obstacles = has_obstacles || solid;
      max_density = std::max(max_density, values[0][i]);
      max_pressure = std::max({max_pressure, values[1][i], kinetic});
    });
  }
  if (max_pressure > 1e36)
    throw InputError("u", "the kinetic energy density is over 1e36, which a field cannot hold");
  change_units(
      {std::max({settings.x.width(), settings.y.width(), settings.z.width()}), max_density, max_pressure});
}

void InitialState::change_units(const GasUnits& suitable) {
  units = suitable;
  for (float* inverse : {&grid.inverse_dx, &grid.inverse_dy, &grid.inverse_dz})
    *inverse *= static_cast<float>(units.length);
  const double momentum = units.density * units.speed;
  auto value = planes.begin();
  for (const double unit : {units.density, momentum, momentum, momentum, units.pressure()}) {
    for (const auto end = value + grid.plane_size; value != end; ++value)
      *value = is_solid_mark(*value) != 0 ? *value : static_cast<float>(*value / unit);
  }
}

}  // namespace warpglass::euler_3d
