// Projection: solves the pressure equation, and removes a velocity's divergence.
#pragma once

#include "compute/numerics/multigrid/conjugate_gradients.h"
#include "compute/simulations/fluids/navier_stokes/walls.h"

namespace warpglass::navier_stokes {

class Projection {
 public:
  Projection(Device& device, const FlowGrid& flow);
  Projection(const Projection&) = delete;
  Projection& operator=(const Projection&) = delete;
  ~Projection() = default;

  [[nodiscard]] GridLevel level() const { return multigrid_.level(); }
  [[nodiscard]] const Buffer<IterationState>& state() const { return iteration_.state(); }

  /// Builds the matrix. This waits for the device.
  void set_walls(const Fluid& fluid, const Walls& walls);
  /// Clears what a run that blew up may have left in the vectors.
  void clear();

  /// Queues the iterations, which stop once the divergence is within the tolerance, and returns φ with its
  /// ghost cells. On CUDA, inside a graph, the host takes no part.
  const Buffer<float>& queue_solve(const Fluid& fluid, const Walls& walls, const FlowSettings& settings,
                                   const Buffer<float>& velocity, Buffer<FlowScales>& scales);

  /// What one solver makes of the equation whose answer is `pressure`, starting from zero.
  struct Attempt {
    std::vector<double> sweeps;  ///< The work so far, before each iteration and after the last.
    std::vector<double> errors;  ///< In the pressure's gradient, as fractions of the first.
  };
  Attempt race(PressureSolver solver, int sweeps, Grid grid, const Buffer<float>& pressure);
  /// Writes the last attempt's answer as a field, times `scale`. In a closed domain its mean is taken out.
  void write_attempt(Grid grid, const Walls& walls, const Buffer<float>& pressure, double mean_pressure,
                     double scale, Buffer<float>& values);

 private:
  void queue_iteration(PressureSolver solver);

  Multigrid multigrid_;
  ConjugateGradients iteration_;
  Buffer<float> phi_;
  Buffer<float> correction_;
  Buffer<int> goes_on_;
};

}  // namespace warpglass::navier_stokes
