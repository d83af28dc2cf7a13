// Ocean: a scene's formulas or measurements, turned into the tables that the kernels read.
#pragma once

#include "compute/formula/definitions.h"
#include "compute/simulations/acoustics/ocean_kernels.h"
#include "compute/simulations/acoustics/settings.h"

namespace warpglass::acoustics {

/// Rays ignore diffraction, which matters in water that is fewer wavelengths deep than this.
inline constexpr double min_wavelengths = 20;

/// The rays that leave within `launch_angle` of the level stay in a layer that is too thin to hold a mode.
struct NarrowDuct {
  double launch_angle = 0;
  double cycle = 0;   ///< About how far they go to cross it.
  double spread = 0;  ///< How far above and below them their sound really reaches.
};

struct Ocean {
  /// Throws InputError, also if rays are not valid at the source.
  Ocean(const AcousticSettings& settings, const Definitions& definitions);

  [[nodiscard]] SeaBed bed_at(double r) const {
    return sea_bed_at(grid, depths.data(), static_cast<float>(r));
  }
  [[nodiscard]] double speed_at(Point point) const {
    return sound_speed_at(grid, speeds.data(), static_cast<float>(point.x), static_cast<float>(point.y)).c;
  }
  /// Why rays are not followed beyond `reach`, as the end of a sentence.
  [[nodiscard]] std::string shoal_text() const;

  OceanGrid grid{};
  Sediment sediment{};
  std::vector<CubicCell> speeds;
  std::vector<CubicCell> depths;
  std::vector<float> scales;  ///< For each row of `speeds`, how far a ray may climb in one step.

  Rectangle extent;                      ///< From the surface to the deepest point of the bed.
  Interval speed_range;                  ///< The least and the greatest sound speed.
  double min_depth = 0;                  ///< Rays are valid in water that is deeper than this.
  Interval reach;                        ///< The ranges round the source at which they are.
  double shallowest = 0;                 ///< The least depth within that reach.
  double bed_turning = 0;                ///< The sum of all the changes in the bed's angle, in radians.
  std::vector<NarrowDuct> narrow_ducts;  ///< Those round the source, each within the next.
  double cut_off = 0;  ///< If the source's duct holds no mode, the frequency at which it would. Otherwise 0.
  std::vector<InputReport> inputs;
};

}  // namespace warpglass::acoustics
