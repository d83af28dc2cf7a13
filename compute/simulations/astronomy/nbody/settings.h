// The parameters of an N-body run. settings.cpp has the meaning of each.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass::nbody {

enum class BodyModel : std::uint8_t { plummer, cold_sphere, discs };
enum class Precision : std::uint8_t { single, double_single, full_double };
enum class GravityKernel : std::uint8_t { tuned, tiled, plain };
enum class BodyStudy : std::uint8_t { none, precisions, back_ends };

struct BodySettings {
  BodyModel model = BodyModel::plummer;
  int count = 4096;
  double spin = 0;
  double tilt_degrees = 60;
  double pericentre = 2;
  double mass_ratio = 1;
  double offset = 0;
  int seed = 1;
  Rows bodies;
  std::string body_columns;

  double softening = 0.05;
  double dt = 0.01;
  double end_time = 10;
  Precision precision = Precision::single;
  GravityKernel kernel = GravityKernel::tuned;
  BodyStudy study = BodyStudy::none;

  double width = 0;
  int trails = 300;
  double trail_time = 1;
};

const ParameterTable<BodySettings>& body_parameters();
std::string name_of(Precision precision);

}  // namespace warpglass::nbody
