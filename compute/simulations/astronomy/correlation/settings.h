// The parameters of a correlation run. settings.cpp has the meaning of each.
#pragma once

#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass::correlation {

enum class Statistic : std::uint8_t {
  angular,
  cross,
  spatial,
  projected,
  galaxy_shear,
  shear_shear,
  triangles,
  match,
  neighbours
};
enum class Space : std::uint8_t { sky, three_d };
enum class PairMethod : std::uint8_t { cells, brute_force };
enum class BinSpacing : std::uint8_t { logarithmic, linear };
enum class FootprintShape : std::uint8_t { box, cap };

struct CorrelationSettings : SharingSettings {
  Statistic statistic = Statistic::angular;
  Space space = Space::sky;
  Interval theta_degrees{0.01, 5};
  Interval r{0.5, 40};
  int bins = 16;
  BinSpacing spacing = BinSpacing::logarithmic;
  double pi_max = 40;
  int pi_bins = 8;
  std::vector<double> edges{0.05, 0.1, 0.2, 0.4, 0.8};
  int k = 5;
  double match_radius_arcsec = 1;
  int regions = 16;
  PairMethod method = PairMethod::cells;
  Kernels kernels = Kernels::tuned;
  bool with_acos = false;

  int galaxies = 20'000;
  double clustered = 0.6;
  double cluster_degrees = 0.6;
  double members = 40;
  Interval distances{200, 400};
  double stretch = 1;
  double missing = 0;
  double shape_noise = 0.05;
  int seed = 1;

  FileName data;
  FileName randoms;
  FileName other;
  bool weighted = true;
  std::string ra_column;
  std::string dec_column;
  std::string weight_column;
  std::string random_weight_column;
  std::string other_weight_column;
  std::string distance_column;
  std::string redshift_column;
  double omega_matter = 0.31;
  std::string g1_column;
  std::string g2_column;
  bool flip_g1 = false;
  bool flip_g2 = false;

  double random_ratio = 2;
  FootprintShape footprint = FootprintShape::box;
  Interval ra;
  Interval dec;
  Point centre{180, 0};
  double radius_degrees = 10;

  [[nodiscard]] bool is_any(std::initializer_list<Statistic> kinds) const {
    return std::ranges::count(kinds, statistic) > 0;
  }
  [[nodiscard]] bool counts_pairs() const {
    return !is_any({Statistic::triangles, Statistic::match, Statistic::neighbours});
  }
  [[nodiscard]] bool has_choice_of_space() const {
    return is_any({Statistic::triangles, Statistic::neighbours});
  }
  [[nodiscard]] bool is_in_3d() const {
    return is_any({Statistic::spatial, Statistic::projected}) ||
           (has_choice_of_space() && space == Space::three_d);
  }
  [[nodiscard]] bool uses_shears() const { return is_any({Statistic::galaxy_shear, Statistic::shear_shear}); }
  [[nodiscard]] bool uses_randoms() const { return counts_pairs() && !uses_shears(); }
  [[nodiscard]] bool uses_other() const {
    return is_any({Statistic::cross, Statistic::galaxy_shear, Statistic::match});
  }
  [[nodiscard]] bool uses_weights() const {
    return weighted && !is_any({Statistic::match, Statistic::neighbours});
  }
};

const ParameterTable<CorrelationSettings>& correlation_parameters();

}  // namespace warpglass::correlation
