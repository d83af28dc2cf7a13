// Dye: coloured ink that the flow carries, on a finer grid.
#pragma once

#include "compute/simulations/fluids/navier_stokes/kernels/dye_kernels.h"
#include "compute/simulations/fluids/navier_stokes/walls.h"

namespace warpglass::navier_stokes {

/// Gives a nozzle its footprint on a grid, and returns the size of the launch that covers it.
Size place_nozzle(Nozzle& nozzle, const Domain& domain, Point at, double radius);

class Dye {
 public:
  /// Throws InputError.
  Dye(Device& device, const FlowGrid& flow, const FlowSettings& settings, const Definitions& definitions);

  /// Whether the formula gave any dye. Until there is some, it need not be moved.
  [[nodiscard]] bool began_with_any() const { return strongest_ > 0; }
  [[nodiscard]] Buffer<float>& planes() { return planes_; }
  [[nodiscard]] const Buffer<float>& planes() const { return planes_; }

  /// Queues the steps that carry the dye through one step of the flow.
  void queue_step(Grid grid, const Walls& walls, const Buffer<Clock>& clock, const Buffer<FlowScales>& scales,
                  const Buffer<float>& velocity, double fade_rate);
  void queue_addition(Nozzle nozzle, Point at, double radius, const Buffer<Clock>& clock);

  [[nodiscard]] Field amounts(const OutputInfo& info) const;
  [[nodiscard]] Image picture(const OutputInfo& info, const Walls& walls) const;

 private:
  /// The amount that jets and the mouse add, and that the picture shows at full brightness.
  [[nodiscard]] double full_strength() const { return strongest_ > 1e-30 ? strongest_ : 1; }

  int refinement_;
  Domain domain_;
  Grid grid_;
  Boundaries sides_{};
  double strongest_ = 0;
  Buffer<float> planes_;
  Buffer<float> half_moved_;
  Buffer<float> courant_;
  Buffer<float> dt_;
  Buffer<int> steps_left_;
};

}  // namespace warpglass::navier_stokes
