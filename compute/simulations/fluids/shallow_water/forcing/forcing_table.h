// The host's copy of the table that forcing_kernels.h reads.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/fluids/shallow_water/forcing/forcing.h"
#include "compute/simulations/fluids/shallow_water/kernels/forcing_kernels.h"

namespace warpglass::shallow_water {

/// The values of every channel over one window of time, on the host and on the device. A window lasts for
/// StepGraph::steps steps.
class ForcingTable {
 public:
  /// What a checkpoint needs.
  struct Contents {
    std::vector<double> knots;              ///< The time of each row.
    std::vector<std::vector<double>> rows;  ///< One for each knot; see ForcingTimes.
    /// With steps no longer than this, the table lasts for the whole window.
    double longest_dt = unlimited;
  };

  explicit ForcingTable(Device& device) : times_(device, 1), values_(device, 1) {}

  /// Takes the forcings in the order of their channels. They must stay alive until the table goes, or until
  /// the next call.
  void set_forcings(std::vector<const Forcing*> forcings);
  [[nodiscard]] bool depends_on_time() const;

  /// Computes the contents for a window of steps of at most `dt`, from `now` but not past `last`. The
  /// interval that holds `now` keeps its rates, so that none of its water is delivered twice, or left out.
  [[nodiscard]] Contents look_ahead(double now, double dt, double last) const;
  /// The largest crossing rate of any row; see Forcing::Impact.
  [[nodiscard]] double crossing_rate(const Contents& contents, double gravity) const;
  /// Replaces the contents, here and on the device.
  void set_contents(Contents contents);

  [[nodiscard]] const Contents& contents() const { return contents_; }
  /// The volume that rain and sources add during `times`, in m³.
  [[nodiscard]] double volume_in(Interval times) const;

  [[nodiscard]] const Buffer<ForcingTimes>& times() const { return times_; }
  [[nodiscard]] const Buffer<float>& values() const { return values_; }

 private:
  [[nodiscard]] int channels() const;
  [[nodiscard]] int intervals_per_window() const;
  [[nodiscard]] Forcing::Impact impact_of(std::span<const double> row, double gravity) const;

  std::vector<const Forcing*> forcings_;
  Contents contents_;
  std::vector<double> discharges_;  ///< The total of rain and sources in each interval.
  Buffer<ForcingTimes> times_;
  Buffer<float> values_;
};

}  // namespace warpglass::shallow_water
