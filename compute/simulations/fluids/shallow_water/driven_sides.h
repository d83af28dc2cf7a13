// The sides that drive the water: inflows, levels and a wave. Each gives its faces their channels, counted
// from `first_channel`. The constructors throw InputError.
#pragma once

#include "compute/simulations/fluids/shallow_water/forcing.h"
#include "compute/simulations/fluids/shallow_water/side_kernels.h"

namespace warpglass::shallow_water {

/// A channel is a discharge through each metre of a face. That is the formula's mean over the whole face, so
/// an inlet delivers its water however the cells fall on it.
class Inflows final : public Forcing {
 public:
  Inflows(const Ground& ground, const std::string& formula, int first_channel, std::span<SideFace> faces);

  [[nodiscard]] int channels() const override { return static_cast<int>(channels_.size()); }
  [[nodiscard]] bool depends_on_time() const override { return formula_.depends_on(variable_t); }
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

 private:
  struct Channel {
    Rectangle face;               ///< The first of its faces, from one end to the other.
    std::vector<double> weights;  ///< Of each of the rates.
  };
  [[nodiscard]] std::vector<double> unseparated_at(double time) const;

  const Ground* ground_;
  Formula formula_;
  bool is_separated_ = false;
  std::vector<Formula> rates_;
  std::vector<Channel> channels_;
};

/// A channel is a level above the datum. A wave's is NaN once its series has ended.
class Levels final : public Forcing {
 public:
  Levels(const Ground& ground, const Basin& basin, const std::string& formula, int first_channel,
         std::span<SideFace> faces);

  [[nodiscard]] int channels() const override { return static_cast<int>(channels_.size()); }
  [[nodiscard]] bool depends_on_time() const override;
  [[nodiscard]] bool is_level() const override { return true; }
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

 private:
  struct Channel {
    bool is_wave = false;
    Point place;
    // Of the cells inside its faces, above the datum.
    double lowest_bed = unlimited;
    double lowest_surface = unlimited;
  };
  [[nodiscard]] double wave_at(double time) const;

  const Ground* ground_;
  Formula formula_;
  std::vector<Point> wave_;
  std::vector<Channel> channels_;
};

}  // namespace warpglass::shallow_water
