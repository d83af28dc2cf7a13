// The parameters of a correlation run. settings.cpp has the meaning of each.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass::correlation {

enum class PairMethod : std::uint8_t { cells, brute_force };
enum class BinSpacing : std::uint8_t { logarithmic, linear };
enum class FootprintShape : std::uint8_t { box, cap };

struct CorrelationSettings {
  Interval theta_degrees{0.01, 5};
  int bins = 16;
  BinSpacing spacing = BinSpacing::logarithmic;
  int regions = 16;
  PairMethod method = PairMethod::cells;
  Kernels kernels = Kernels::tuned;
  bool with_acos = false;

  int galaxies = 20'000;
  double clustered = 0.6;
  double cluster_degrees = 0.6;
  double members = 40;
  int seed = 1;

  FileName data;
  FileName randoms;
  std::string ra_column;
  std::string dec_column;

  double random_ratio = 2;
  FootprintShape footprint = FootprintShape::box;
  Interval ra;
  Interval dec;
  Point centre{180, 0};
  double radius_degrees = 10;
};

const ParameterTable<CorrelationSettings>& correlation_parameters();

}  // namespace warpglass::correlation
