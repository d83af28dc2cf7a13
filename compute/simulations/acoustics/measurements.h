// Reads what oceanographers measure: casts of sound speed against depth, and soundings of depth against
// range.
#pragma once

#include <filesystem>

#include "compute/formula/definitions.h"
#include "compute/simulations/acoustics/settings.h"

namespace warpglass::acoustics {

/// A smooth curve through the sound speeds that were measured at one range.
class Cast {
 public:
  /// Each reading is a depth and a speed. There are at least two, in order of depth.
  Cast(double range, std::vector<Point> readings);

  [[nodiscard]] double range() const { return range_; }
  [[nodiscard]] double speed_at(double depth) const;

 private:
  double range_;
  std::vector<Point> readings_;
  std::vector<double> gradients_;
};

// These throw InputError, and add what they read from a file to `reports`.

/// The casts in order of range, for water that is `deepest` metres deep at most.
std::vector<Cast> read_casts(const AcousticSettings& settings, const Definitions& definitions, double deepest,
                             std::vector<InputReport>& reports);
/// Points of range and depth, in order of range. Land has a negative depth.
std::vector<Point> read_soundings(const AcousticSettings& settings, const Definitions& definitions,
                                  std::vector<InputReport>& reports);
std::vector<Point> read_receivers(const AcousticSettings& settings, const Definitions& definitions,
                                  std::vector<InputReport>& reports);

/// "profiles" or "bathymetry", whichever a table's header suits; or empty.
std::string key_for_table(const std::filesystem::path& path);

}  // namespace warpglass::acoustics
