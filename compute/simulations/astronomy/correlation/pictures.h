// The pictures of a survey: each catalogue on the sky, and the galaxies in 3D.
#pragma once

#include "compute/simulations/astronomy/correlation/analysis.h"

namespace warpglass::correlation {

/// A catalogue is shown as Points, coloured by how crowded they are. On the sky it is also a Field of that
/// density.
class Pictures {
 public:
  Pictures(Device& device, const Survey& survey);

  /// That fraction of the points are lit, and the rest are dim. The marks are drawn over the galaxies.
  void add_to(Snapshot& snapshot, double lit_fraction, std::span<const Mark> marks) const;

 private:
  void add_sky(Device& device, const OutputInfo& info, std::span<const SkyPosition> positions);
  void add_space(Device& device, const Survey& survey);
  void add_whiskers(const SortedObjects& galaxies, std::span<const SkyPosition> positions);
  [[nodiscard]] Point on_sky(SkyPosition position) const;
  [[nodiscard]] Point3 in_space(Point3 position) const;

  Rectangle box_;
  /// The 3D picture's x, y and z: to the west, away from the observer, and to the north.
  std::array<Point3, 3> axes_;
  std::vector<Field> fields_;
  std::vector<Points> points_;
  std::vector<Mark> fixed_marks_;
  std::string caption_;
};

}  // namespace warpglass::correlation
