// The parameters of a registration.
#pragma once

#include "compute/core/parameter_table.h"

namespace warpglass::registration {

enum class Method : std::uint8_t { rigid, affine, deformable };
enum class Metric : std::uint8_t { squares, mutual_information };
enum class Subject : std::uint8_t { shell, pebbles };
enum class LandscapeAxes : std::uint8_t { shift_and_angle, two_shifts };

/// The built-in pictures, and the transform that is planted between them.
struct PhantomSettings {
  Subject subject = Subject::shell;
  int pixels = 480;
  bool other_contrast = false;
  double noise = 2;
  Point planted_shift{0.05, -0.04};
  double planted_angle = 12;
  double planted_stretch = 0;
  double planted_bend = 0;
  bool operator==(const PhantomSettings&) const = default;
};

struct RegistrationSettings : PhantomSettings {
  FileName fixed;
  FileName moving;
  bool ignore_frame = true;
  Method method = Method::rigid;
  Metric metric = Metric::squares;
  double smoothness = 1.5;
  bool search = false;
  Point start_shift;
  double start_angle = 0;
  LandscapeAxes landscape_axes = LandscapeAxes::shift_and_angle;
};

const ParameterTable<RegistrationSettings>& registration_parameters();

}  // namespace warpglass::registration
