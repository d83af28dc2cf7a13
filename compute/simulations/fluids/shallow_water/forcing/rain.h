// Rain, which may vary in space and in time.
#pragma once

#include "compute/device/buffer.h"
#include "compute/simulations/fluids/shallow_water/forcing/forcing.h"

namespace warpglass::shallow_water {

/// Rain as a sum of parts, each a fixed pattern times a rate. Each rate is a channel, in m/s. A formula that
/// cannot be taken apart like that, such as a moving storm, is one part, whose pattern is evaluated afresh
/// for each window of steps.
class Rain final : public Forcing {
 public:
  /// Throws InputError. No rain falls on `walls`, which has a value for each cell.
  Rain(Device& device, const Ground& ground, const std::string& formula, const std::vector<bool>& walls);

  [[nodiscard]] int channels() const override { return static_cast<int>(parts_.size()); }
  [[nodiscard]] bool depends_on_time() const override { return formula_.depends_on(variable_t); }
  [[nodiscard]] std::vector<double> values(Interval times) const override;
  [[nodiscard]] Impact impact(std::span<const double> values, double gravity) const override;

  /// Sets a moving pattern to its mean over `times`. Call it before `values`.
  void look_ahead(Interval times);

  /// The device's copy of this step's rates; see start_water_step.
  [[nodiscard]] Buffer<float>& rates() { return rates_on_device_; }
  [[nodiscard]] bool has_map() const { return map_.size() > 1; }
  [[nodiscard]] const Buffer<float>& map() const { return map_; }
  /// Queues the kernel that sums the parts into the map, if there are several.
  void queue_map();

 private:
  struct Part {
    Interval range;   ///< The range of its pattern's values.
    double area = 0;  ///< The pattern's integral, in m².
  };
  Part upload_pattern(std::vector<double> pattern, std::size_t index);

  const Ground* ground_;
  const std::vector<bool>* walls_;
  Formula formula_;
  bool moves_ = false;
  std::vector<Formula> rates_;
  std::vector<Part> parts_;
  Buffer<float> rates_on_device_;
  Buffer<float> patterns_;  ///< Empty unless there are several parts.
  Buffer<float> map_;
};

}  // namespace warpglass::shallow_water
