// How a scene is shown. Each struct has a parameter table, like a simulation's settings.
#pragma once

#include <array>

#include "compute/core/parameter_table.h"
#include "render/drawable.h"
#include "render/picture_style.h"

namespace warpglass {

enum class AtEnd : std::uint8_t { stop, repeat, go_on };
enum class CompareView : std::uint8_t { side, wipe, difference };
enum class Theme : std::uint8_t { dark, light };

inline constexpr std::array camera_keys{"view.centre", "view.zoom", "view.azimuth", "view.elevation"};
/// Only an orbit camera moves this, so scenes and timelines gain it only when it has moved.
inline constexpr const char* camera_height_key = "view.centre_z";
bool is_camera_key(const std::string& key);

/// What all panes share.
struct ViewSettings : Camera {
  double speed = 0;
  bool flat_out = false;
  AtEnd at_end = AtEnd::stop;
  bool plots = true;
  bool labels = true;
  double lead = 0;
  bool stack = false;
  Theme theme = Theme::dark;
  CompareView compare = CompareView::side;
  double wipe = 0.5;
  bool sweep = true;
  double rewind_megabytes = 2000;
};

struct PaneSettings {
  std::string field;
  std::string plot;  ///< If set, the pane shows this table in place of a field.
  ViewMode mode = ViewMode::flat;
  double relief = 0.15;
  int contours = 0;
  double ripples = 3;
  double glow = 1;
  Interval ground_range;
  VolumeStyle::Kind volume = VolumeStyle::Kind::cloud;
  Rows transfer;
  double opacity = 1;
  double edges = 0.5;
  double iso = 0.5;
  double slice_x = 0.5;
  double slice_y = 0.5;
  double slice_z = 0.5;

  [[nodiscard]] VolumeStyle volume_style(const OutputInfo& shown) const;
  /// These settings, changed where the output allows only one choice: what fills space is as tall as it
  /// really is, and an image or a corner plot lies flat.
  [[nodiscard]] PaneSettings fitted_to(const Drawable& shown) const;
};

/// Colours belong to a field, not to a pane: so panes that show one field share its scale.
struct ColourSettings {
  enum class MapChoice : std::uint8_t { automatic };  ///< Further values count through colour_maps().
  enum class Scale : std::uint8_t { automatic, linear, logarithmic };

  MapChoice colour_map = MapChoice::automatic;
  Scale scale = Scale::automatic;
  Interval range;
  double clip_percent = 0;

  // These make every automatic choice.
  [[nodiscard]] const ColourMap& map_for(const OutputInfo& info) const;
  [[nodiscard]] ColourScale scale_for(const Field& field) const;
  /// One scale for several runs of the same output.
  [[nodiscard]] ColourScale scale_for(std::span<const Drawable> outputs) const;
};

const ParameterTable<ViewSettings>& view_parameters();
const ParameterTable<PaneSettings>& pane_parameters();
const ParameterTable<ColourSettings>& colour_parameters();
void add_volume_parameters(ParameterTable<PaneSettings>& table);

}  // namespace warpglass
