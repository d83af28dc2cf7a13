// The boundaries that drive the water: inflows, levels and a wave. Each constructor assigns channels to its
// faces, counting from `first_channel`, and throws InputError.
#pragma once

#include "compute/simulations/fluids/shallow_water/forcing/forcing.h"
#include "compute/simulations/fluids/shallow_water/kernels/boundary_kernels.h"

namespace warpglass::shallow_water {

/// Each channel is a discharge through each metre of a face. That is the formula's mean over the whole face,
/// so an inlet delivers all its water however the cells fall on it.
class Inflows final : public Forcing {
 public:
  Inflows(const Ground& ground, const std::string& formula, int first_channel, std::span<SideFace> faces);

  [[nodiscard]] int channels() const override { return static_cast<int>(channels_.size()); }
  [[nodiscard]] bool depends_on_time() const override { return formula_.depends_on(variable_t); }
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

 private:
  struct Channel {
    Rectangle face;               ///< The first face that uses the channel, from end to end.
    std::vector<double> weights;  ///< The factor of each of rates_.
  };
  [[nodiscard]] std::vector<double> unseparated_at(double time) const;

  const Ground* ground_;
  Formula formula_;
  /// Whether the formula is a sum of terms, each a pattern in space times a rate in time.
  bool is_separated_ = false;
  std::vector<Formula> rates_;
  std::vector<Channel> channels_;
};

/// Each channel is a level above the datum. A wave's level is NaN once its series has ended.
class Levels final : public Forcing {
 public:
  Levels(const Ground& ground, const InitialState& initial, const std::string& formula, int first_channel,
         std::span<SideFace> faces);

  [[nodiscard]] int channels() const override { return static_cast<int>(channels_.size()); }
  [[nodiscard]] bool depends_on_time() const override;
  [[nodiscard]] bool is_level() const override { return true; }
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

 private:
  struct Channel {
    bool is_wave = false;
    Point position;
    // The minima over the cells inside the channel's faces, measured from the datum.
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
