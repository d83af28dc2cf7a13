// The settings of marine acoustics. Lengths are in metres, and depths and angles are positive downwards.
#pragma once

#include "compute/core/parameter_table.h"

namespace warpglass::acoustics {

enum class BedKind : std::uint8_t { fluid, rigid, absorbing };
enum class BeamSum : std::uint8_t { coherent, incoherent };
enum class Absorption : std::uint8_t { none, thorp };

struct AcousticSettings {
  double source_depth = 1000;
  double source_range = 0;
  double frequency = 50;

  double range = 100'000;
  FormulaText sound_speed{"1500 * (1 + 0.00737 * ((z - 1300) / 650 - 1 + exp(-(z - 1300) / 650)))"};
  Rows profiles;
  std::string profile_columns;
  Absorption absorption = Absorption::none;

  FormulaText depth{"5000"};
  Rows bathymetry;
  std::string bathymetry_columns;
  BedKind bed = BedKind::fluid;
  double bed_speed = 1600;
  double bed_density = 1.8;
  double bed_attenuation = 0.8;

  double fan = 90;
  int beams = 0;
  BeamSum sum = BeamSum::coherent;
  Size pixels{800, 400};

  Rows receivers;
  std::string receiver_columns;
  double plot_depth = 0;
  bool show_rays = true;
  double ray_fan = 20;
  double ray_spacing = 1;
};

/// A warp's loop over all the rays must stay within Device::max_work_per_thread.
inline constexpr int max_beams = 250'000;

const ParameterTable<AcousticSettings>& acoustic_parameters();

/// Whether a parameter that holds rows has any, or names a file.
inline bool has_rows(const Value& rows) { return rows != Value::List{} && rows != ""; }

}  // namespace warpglass::acoustics
