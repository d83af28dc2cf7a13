// The fields and plots that a minimisation offers.
#pragma once

#include "compute/simulations/minimise/minimise.h"

namespace warpglass::minimise {

/// In the order of the simulation's fields.
enum class SearchField : std::uint8_t {
  landscape,
  sweep,
  corner,
  volume,
  reached,
  basins,
  data,
  model,
  residual
};

inline const FieldInfo& info_of(SearchField field) {
  return simulation_type().fields.at(static_cast<std::size_t>(field));
}

namespace plots {

inline const Quantity profile{"profile", "Profile"};
inline const Quantity minima{"minima", "Distinct minima"};
inline const Quantity found{"found", "Share of starts"};
inline const Quantity lowest{"lowest", "Lowest nodes"};
inline const Quantity levels{"levels", "Finer grids round the best"};
inline const Quantity moves{"moves", "Moves"};
inline const Quantity fit{"fit", "Data and model"};
inline const Quantity residuals{"residuals", "Residuals"};
inline const Quantity parameters{"parameters", "Best fit"};
inline const Quantity race{"race", "Best value"};
inline const Quantity race_gap{"race_gap", "Height above the best"};
inline const Quantity standings{"standings", "Standings"};
inline const Quantity timing{"timing", "Measured time", "s"};
inline const Quantity convergence{"convergence", "Offset", "%"};
inline const Quantity grid_minima{"grid_minima", "Lowest node"};
inline const Quantity rules{"rules", "Restart rules"};
inline const Quantity printed{"printed", "Printed and measured"};
inline const Quantity printed_minima{"printed_minima", "Printed and measured minima"};

}  // namespace plots
}  // namespace warpglass::minimise
