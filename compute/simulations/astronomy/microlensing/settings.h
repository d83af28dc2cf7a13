// The parameters of a microlensing run. settings.cpp has the meaning of each.
#pragma once

#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass::microlensing {

enum class LensMethod : std::uint8_t { fast, tree, direct };
enum class MassFunction : std::uint8_t { equal, uniform, salpeter, kroupa };
enum class SourceShape : std::uint8_t { gaussian, disc };

/// Masses are in Suns, and lengths in Einstein radii of one Sun.
struct LensSettings : SharingSettings {
  double kappa = 0.4;
  double gamma = 0.2;
  double smooth = 0;
  int seed = 1;

  MassFunction masses = MassFunction::equal;
  double mass = 1;
  Interval mass_range{0.1, 10};
  double field_radius = 0;
  Rows stars;
  std::string star_columns;
  Rows added_stars;
  Rows moved_stars;

  Point velocity;
  double dispersion = 0;
  double end_time = 10;

  double width = 10;
  double margin = 6;
  int pixels = 512;
  double rays = 20;
  double zoom = 1;
  Point centre;
  double max_stretch = 0;
  /// Not a parameter: the shooting rectangle that listed and added stars need. StarField::fit_rectangle sets
  /// it.
  Point min_half_sides;

  Point source;
  SourceShape source_shape = SourceShape::gaussian;
  double source_size = 0.05;
  int source_sizes = 2;
  Rows track;
  double image_zoom = 1;
  Point image_centre;

  double lens_redshift = 0;
  double source_redshift = 0;
  double hubble_km_s_mpc = 70;
  double omega_matter = 0.3;
  double lens_distance_mpc = 0;
  double source_distance_mpc = 0;
  double distance_between_mpc = 0;
  double speed_km_s = 600;

  LensMethod method = LensMethod::fast;
  double accuracy_pixels = 0.05;
  double opening_angle = 0.6;
  Kernels kernels = Kernels::tuned;
  int race_stars = 0;

  [[nodiscard]] bool has_random_stars() const { return stars.source == Value::List{} || stars.source == ""; }
  [[nodiscard]] bool moves() const { return race_stars == 0 && (velocity != Point{} || dispersion > 0); }
};

const ParameterTable<LensSettings>& lens_parameters();

}  // namespace warpglass::microlensing
