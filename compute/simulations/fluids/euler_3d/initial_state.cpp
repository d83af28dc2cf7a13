#include "compute/simulations/fluids/euler_3d/initial_state.h"

#include "compute/base/format.h"
#include "compute/formula/evaluator.h"
#include "compute/numerics/layout.h"

namespace warpglass::euler_3d {
namespace {

Block block_for(const Device& device, const BlockSettings& settings, const Domain& layer) {
  const auto [columns, rows, layers] = settings.cells;
  blaming("cells", [&] {
    // The most that a scheme takes, a checkpoint, and four fields of snapshots.
    const double margin = 2 * GHOSTS;
    const double places = (columns + margin + 7) * (rows + margin) * (layers + margin);
    device.require_memory(places * (4 * sizeof(Parcel) + 4 * sizeof(float)), places * sizeof(Parcel));
    if (std::max({columns, rows, layers}) > 16'384) throw InputError("a side may have at most 16384 cells");
  });
  const double dz = settings.z.width() / layers;
  if (dz < 1e-30) throw InputError("z", "cells under 1e-30 wide are too small for float32");
  const Grid grid = grid_for(layer);
  return {grid.plane * (layers + 2 * GHOSTS),
          grid.plane,
          grid.pitch,
          columns,
          rows,
          layers,
          grid.inverse_dx,
          grid.inverse_dy,
          static_cast<float>(1 / dz),
          3};
}

}  // namespace

InitialState::InitialState(const Device& device, const BlockSettings& settings,
                           const Definitions& definitions) {
  const Domain layer{{settings.cells.x, settings.cells.y}, {settings.x, settings.y}};
  block = block_for(device, settings, layer);
  const std::array<std::pair<const char*, const FormulaText*>, 6> keys{{{"density", &settings.density},
                                                                        {"pressure", &settings.pressure},
                                                                        {"u", &settings.u},
                                                                        {"v", &settings.v},
                                                                        {"w", &settings.w},
                                                                        {"obstacle", &settings.obstacle}}};
  std::vector<Formula> formulas;
  formulas.reserve(keys.size());
  for (const auto& key : keys)
    formulas.push_back(blaming(key.first, [&] {
      return Formula(key.second->text, std::vector<std::string>{"x", "y", "z"},
                     definitions.over(layer.extent));
    }));

  planes.resize(BLOCK_PLANES * block.plane);
  const Grid grid = grid_for(layer);
  double greatest_density = 0;
  double greatest_pressure = 0;
  for (int level = -GHOSTS; level < block.layers + GHOSTS; ++level) {
    const double z = settings.z.at((clamp_index(level, block.layers) + 0.5) / block.layers);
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
    const Index first = (level + GHOSTS) * block.layer;
    for_each_place(grid, [&](Index place, std::size_t i) {
      const bool solid = values[5][i] > 0;
      const double moving = solid ? 0 : values[0][i];
      const double kinetic =
          moving * (std::pow(values[2][i], 2) + std::pow(values[3][i], 2) + std::pow(values[4][i], 2)) / 2;
      store_parcel(
          block, planes.data(), first + place,
          {static_cast<float>(values[0][i]), solid ? SOLID_MARK : static_cast<float>(moving * values[2][i]),
           static_cast<float>(moving * values[3][i]), static_cast<float>(moving * values[4][i]),
           static_cast<float>(values[1][i] / (settings.gamma - 1) + kinetic)});
      has_obstacles = has_obstacles || solid;
      greatest_density = std::max(greatest_density, values[0][i]);
      greatest_pressure = std::max({greatest_pressure, values[1][i], kinetic});
    });
  }
  if (greatest_pressure > 1e36)
    throw InputError("u", "the kinetic energy density is over 1e36, which a field cannot hold");
  change_units({std::max({settings.x.width(), settings.y.width(), settings.z.width()}), greatest_density,
                greatest_pressure});
}

void InitialState::change_units(const GasUnits& suitable) {
  units = suitable;
  for (float* inverse : {&block.inverse_dx, &block.inverse_dy, &block.inverse_dz})
    *inverse *= static_cast<float>(units.length);
  const double momentum = units.density * units.speed;
  auto value = planes.begin();
  for (const double unit : {units.density, momentum, momentum, momentum, units.pressure()}) {
    for (const auto end = value + block.plane; value != end; ++value)
      *value = is_solid_mark(*value) != 0 ? *value : static_cast<float>(*value / unit);
  }
}

}  // namespace warpglass::euler_3d
