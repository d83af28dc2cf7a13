// The tables and the marks that go with the picture of the loss.
#pragma once

#include "compute/data/snapshot.h"
#include "compute/simulations/acoustics/tracer.h"

namespace warpglass::acoustics {

inline const Quantity level_plot{"level", "Level", "dB"};
inline const Quantity profile_plot{"profile", "Sound speed", "m/s"};
inline const Quantity receivers_plot{"receivers", "Receivers"};

/// The loss along one row of the picture. In uniform water with no bed, the exact answer goes beside it.
Table transect_table(const AcousticSettings& settings, const Ocean& ocean, double depth,
                     std::span<const float> losses);
/// Minus the transect's loss. This is what is plotted, so that the loss grows downwards as is the custom.
Table level_table(Table transect, double depth);
/// The sound speed beneath the source.
Table profile_table(const AcousticSettings& settings, const Ocean& ocean);
Table receivers_table(std::span<const Point> receivers, std::span<const double> losses);
/// A sweep keeps only scalars, so these repeat the first few receivers' losses, and average them all.
std::vector<Scalar> receiver_scalars(std::span<const double> losses);
Table rays_table(const AcousticSettings& settings, const Ocean& ocean, std::span<const RayPath> paths);

void draw_rays(Shapes& shapes, const Ocean& ocean, std::span<const RayPath> paths);
/// Draws the bed, the source, the receivers, and the ends of the row that is plotted.
void draw_scenery(Shapes& shapes, const AcousticSettings& settings, const Ocean& ocean,
                  std::span<const Point> receivers, double plotted_depth);

}  // namespace warpglass::acoustics
