// Sources: springs, or rivers that are poured in at a point.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/fluids/shallow_water/forcing/forcing.h"
#include "compute/simulations/fluids/shallow_water/kernels/forcing_kernels.h"

namespace warpglass::shallow_water {

/// Circles in which water wells up. Each is a channel, in m³/s, and the cells that it covers receive all of
/// that.
class Sources final : public Forcing {
 public:
  /// Throws InputError. `walls` has a value for each cell, and those get nothing.
  Sources(Device& device, const Ground& ground, const Rows& rows, const std::vector<bool>& walls);

  [[nodiscard]] int channels() const override { return static_cast<int>(discharges_.size()); }
  [[nodiscard]] bool depends_on_time() const override;
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

  [[nodiscard]] const Buffer<SourceCell>& cells() const { return cells_; }
  void draw(Shapes& shapes) const;

 private:
  struct Circle {
    Point centre;
    double radius = 0;
    /// The largest value in any of its cells. It is zero if walls cover them all.
    double depth_per_volume = 0;
    std::string label;
  };
  void add_covered_cells(Circle& circle, Point given, const std::vector<bool>& walls,
                         std::vector<SourceCell>& cells) const;

  const Ground* ground_;
  std::vector<Circle> circles_;
  std::vector<Formula> discharges_;
  Buffer<SourceCell> cells_;
};

}  // namespace warpglass::shallow_water
