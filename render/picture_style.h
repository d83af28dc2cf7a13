#pragma once

#include <cstdint>

#include "compute/data/snapshot.h"
#include "render/camera.h"
#include "render/colour_map.h"

namespace warpglass {

enum class ViewMode : std::uint8_t { flat, surface };

/// How a 3D field is shown in perspective. Values are shares of the colour bar.
struct VolumeStyle {
  enum class Kind : std::uint8_t { cloud, isosurface, slices };

  Kind kind = Kind::cloud;
  std::vector<Point> transfer;  ///< The opacity of each value, joined by straight lines.
  double opacity = 1;
  double edges = 0;
  double iso = 0.5;
  glm::vec3 slices{0.5F};
  bool gaps_are_high = false;  ///< NaN is the top of the colour bar, and no obstacle.

  [[nodiscard]] double opacity_at(double fraction) const;
  bool operator==(const VolumeStyle&) const = default;
};

/// How one field should look.
struct PictureStyle {
  ViewMode mode = ViewMode::flat;
  ColourScale colours;
  int contours = 0;
  double ripples = 1;     ///< Steepens a liquid's waves for the light only.
  Interval ground_range;  ///< The heights from beach to peak. Empty: all of them.
  glm::vec3 background{};
  glm::vec3 accent{};
  float line_scale = 1;  ///< Pixels to a point.
  VolumeStyle volume;
  double glow = 1;  ///< Of sprites.
  bool operator==(const PictureStyle&) const = default;
};

/// The fields that make up one picture.
struct Layers {
  /// Nothing if the snapshot lacks one of them.
  static std::optional<Layers> find(const Snapshot& snapshot, const FieldInfo& info);

  /// The values of `height` that span the stage's height.
  [[nodiscard]] Interval height_range(const ColourScale& colours) const;
  /// The height, as a place, of the surface over a point of the world; in a volume, of `z`.
  [[nodiscard]] double height_at(Point point, const ColourScale& colours, std::optional<double> z = {}) const;
  /// A field that lifts itself rises in step with its colour, unless it names a range that stays put.
  [[nodiscard]] bool lifted_by_colour() const {
    return colour->info->is_landscape || (height == colour && height->steady_range.empty());
  }

  const Field* colour = nullptr;
  const Field* height = nullptr;
  const Field* liquid = nullptr;  ///< Null for none.
};

}  // namespace warpglass
