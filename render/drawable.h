// Drawable: the output of a snapshot that a pane shows, whatever its type, and what all types have in common.
#pragma once

#include <optional>
#include <variant>

#include "compute/data/snapshot.h"
#include "render/camera.h"
#include "render/colour_map.h"

namespace warpglass {

/// The fields that make up one map, surface or volume.
struct FieldLayers {
  const Field* colour = nullptr;
  const Field* height = nullptr;
  const Field* liquid = nullptr;  ///< The depth of water; null if there is none.

  /// The values of `height` at the floor and the top of the box.
  [[nodiscard]] Interval height_range(const ColourScale& colours) const;
  /// A field that lifts itself rises in step with its colour, unless it has a steady range.
  [[nodiscard]] bool lifted_by_colour() const {
    return colour->info->is_landscape || (height == colour && height->steady_range.empty());
  }
};

/// It points into its snapshot, which must outlive it.
struct Drawable {
  /// Nothing if the snapshot lacks the output, or a field that it needs.
  static std::optional<Drawable> find(const Snapshot& snapshot, const OutputInfo& info);

  [[nodiscard]] const FieldLayers* layers() const { return std::get_if<FieldLayers>(&output); }
  /// Null unless it is a Points, a Mesh or an Image respectively; or a Field that is made for the camera, and
  /// so is drawn as an image is.
  template <class Output>
  [[nodiscard]] const Output* as() const {
    const auto* found = std::get_if<const Output*>(&output);
    return found != nullptr ? *found : nullptr;
  }

  /// A rectangle with the proportions in which it is drawn.
  [[nodiscard]] Rectangle shape() const { return legend->shape_of(extent); }
  /// Whether it can only be seen from above, as an image or a corner plot can.
  [[nodiscard]] bool is_always_flat() const {
    return z.empty() && (layers() == nullptr || corner_plot != nullptr);
  }
  /// Whether its colours come from a colour map, and so it needs a colour bar.
  [[nodiscard]] bool has_colour_scale() const;
  /// The box coordinate of the surface over a point of the world; or, if it fills space, that of `world_z`.
  [[nodiscard]] double height_at(Point point, const ColourScale& colours,
                                 std::optional<double> world_z = {}) const;

  const OutputInfo* info = nullptr;
  std::variant<FieldLayers, const Points*, const Mesh*, const Image*, const Field*> output;
  const Legend* legend = nullptr;
  // The part of the world that the view's box holds.
  Rectangle extent;
  Interval z;      ///< Empty unless it fills space.
  Interval range;  ///< The values that an automatic colour bar should span.
  /// The Field of the same name, which probes read. Only fields are sure to have one.
  const Field* field = nullptr;
  const CornerPlot* corner_plot = nullptr;
};

/// The proportions of the snapshot's first field, or else of its first image, for laying out panes.
Rectangle typical_shape(const Snapshot& snapshot);

}  // namespace warpglass
