#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/fluids/shallow_water/forcing.h"
#include "compute/simulations/fluids/shallow_water/forcing_kernels.h"

namespace warpglass::shallow_water {

/// The channels of all that drives a run, for the next round of steps, on the host and on the device.
class ForcingTable {
 public:
  /// What a checkpoint needs.
  struct Contents {
    std::vector<double> knots;              ///< Times.
    std::vector<std::vector<double>> rows;  ///< One for each knot; see ForcingTimes.
    double longest_dt = unlimited;  ///< With steps no longer than this, a round does not outlast the table.
  };

  explicit ForcingTable(Device& device) : times_(device, 1), values_(device, 1) {}

  /// In the order of their channels. They must outlive the table, or the next call.
  void set_forcings(std::vector<const Forcing*> forcings);
  [[nodiscard]] bool depends_on_time() const;

  /// Fills the table for a round of steps of at most `dt` from `now`, but not past `last`. The interval that
  /// holds `now` keeps its rates, so that none of its water is delivered twice, or left out.
  [[nodiscard]] Contents look_ahead(double now, double dt, double last) const;
  /// The greatest of any row; see Forcing::Impact.
  [[nodiscard]] double crossing_rate(const Contents& contents, double gravity) const;
  /// Makes those the contents, here and on the device.
  void take(Contents contents);

  [[nodiscard]] const Contents& contents() const { return contents_; }
  /// In m³, of rain and sources.
  [[nodiscard]] double volume_in(Interval times) const;

  [[nodiscard]] const Buffer<ForcingTimes>& times() const { return times_; }
  [[nodiscard]] const Buffer<float>& values() const { return values_; }

 private:
  [[nodiscard]] int channels() const;
  [[nodiscard]] int intervals_in_round() const;
  [[nodiscard]] Forcing::Impact impact_of(std::span<const double> row, double gravity) const;

  std::vector<const Forcing*> forcings_;
  Contents contents_;
  std::vector<double> discharges_;  ///< Of each interval.
  Buffer<ForcingTimes> times_;
  Buffer<float> values_;
};

}  // namespace warpglass::shallow_water
