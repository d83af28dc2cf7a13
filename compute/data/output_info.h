// What a simulation says about an output that a pane can show: its name, its unit and how it should look.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "compute/base/geometry.h"

namespace warpglass {

/// What a number means.
struct Quantity {
  std::string name;  ///< As files and scenes spell it.
  std::string label;
  std::string unit;
};

enum class FieldScale : std::uint8_t { linear, diverging, logarithmic };

/// The declaration of a Field, Image, Points or Mesh. A scene picks one by name with `view.field`, and can
/// override its colours.
struct OutputInfo {
  Quantity quantity;
  FieldScale scale = FieldScale::linear;
  std::string colour_map = "viridis";
  std::string height;  ///< The field that lifts this one into a surface. If empty, it lifts itself.
  std::string liquid;  ///< The field with the depth of water under that surface. Where it is 0, land shows.
  /// The parameters that choose which part of Field::whole is computed. If they are named, zooming and
  /// panning set them and leave the camera alone, so that the picture never gets coarser.
  std::string zoom_key;
  std::string centre_key;
  /// Its low values are what matters: a cloud of it is densest there, and its surface rises with its colours.
  bool is_landscape = false;
  /// It is laid over the terrain that `height` names, which shows wherever this field is zero or NaN.
  bool is_draped = false;
  /// Another output, which a pane shows to the left of a wipe, with this one to the right. They share
  /// colours.
  std::string wiped_with;
  std::string wiped_label;  ///< What the wipe calls this output's own side.
  /// It is made for the set-up's Viewpoint, so a pane always orbits it. An Image then shows the ball round
  /// its extent, and stays in the middle of the pane.
  bool is_from_viewpoint = false;
  /// It is only a way to look at other outputs, so `compute` writes no file of it.
  bool is_view_only = false;
  /// If it is its simulation's first, a scene that names no mode shows it in 3D.
  bool starts_in_3d = false;
};

/// Labels and hints that can differ from one run to the next. Most outputs leave them all empty.
struct Legend {
  std::string caption;
  std::string meaning;              ///< Replaces the declared label on the colour bar.
  std::array<std::string, 3> axes;  ///< Replace the titles x, y and z.
  /// If the axes have no common scale, the picture is drawn this many times as wide as it is high.
  std::optional<double> aspect;
  /// The y axis points down, as the rows of a photograph or depths in the sea do. Row 0 is then at the top.
  bool is_y_down = false;
  /// The x axis is right ascension in degrees. It increases to the left, and is labelled from 0 to 360.
  bool is_sky = false;
  bool is_pixelated = false;  ///< Nothing lies between the cells, so their colours are not blended.
  bool is_whole = false;      ///< The values are whole numbers, such as ranks.
  bool lifts_itself = false;  ///< The declared `height` is ignored.

  /// A rectangle with the proportions in which an output with this extent is drawn.
  [[nodiscard]] Rectangle shape_of(Rectangle extent) const {
    return aspect ? Rectangle{{0, *aspect}, {0, 1}} : extent;
  }
};

}  // namespace warpglass
