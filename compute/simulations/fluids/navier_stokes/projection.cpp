// Queues the pressure solver's loop, and races the three solvers.
#include "compute/simulations/fluids/navier_stokes/projection.h"

#include "compute/simulations/fluids/navier_stokes/kernels/picture_kernels.h"

namespace warpglass::navier_stokes {
namespace {

Multigrid::GroundedSides open_sides_of(Boundaries sides) {
  Multigrid::GroundedSides open{};
  std::ranges::transform(sides.kind, open.begin(), [](int kind) { return kind == BOUNDARY_OPEN; });
  return open;
}

/// An iteration's passes over the grid, with Jacobi's as one. A V-cycle makes six on each level, and all the
/// levels together are 4/3 of the finest.
int sweeps_per_iteration(PressureSolver solver) {
  if (solver == PressureSolver::jacobi) return 1;
  return solver == PressureSolver::multigrid ? 10 : 2;
}

}  // namespace

Projection::Projection(Device& device, const FlowGrid& flow)
    : multigrid_(device, flow.domain.cells, 1, open_sides_of(flow.sides)),
      iteration_(multigrid_),
      phi_(multigrid_.make_vector()),
      correction_(device, flow.grid.plane_size),
      goes_on_(device, 1) {}

void Projection::set_walls(const Fluid& fluid, const Walls& walls) {
  launch<pressure_weights>(phi_.device(), {fluid.grid.columns, fluid.grid.rows}, fluid, level(),
                           walls.damping, multigrid_.weights());
  multigrid_.coarsen();
  clear();
}

void Projection::clear() {
  iteration_.reset();
  phi_.zero();
  correction_.zero();
}

void Projection::queue_iteration(PressureSolver solver) {
  iteration_.queue_precondition([&](const Buffer<float>& r, Buffer<float>& z) {
    solver == PressureSolver::multigrid ? multigrid_.queue_v_cycle(r, z) : multigrid_.queue_jacobi(r, z);
  });
  iteration_.queue_update(std::bind_front(&Multigrid::queue_product, &multigrid_), phi_);
}

const Buffer<float>& Projection::queue_solve(const Fluid& fluid, const Walls& walls,
                                             const FlowSettings& settings, const Buffer<float>& velocity,
                                             Buffer<FlowScales>& scales) {
  Device& device = phi_.device();
  const Grid grid = fluid.grid;
  Buffer<float>& residual = iteration_.residual();
  launch<start_projection>(device, multigrid_.threads(), grid, level(), multigrid_.segments(),
                           multigrid_.weights(), velocity, residual, phi_);
  iteration_.queue_restart(settings.solver != PressureSolver::jacobi);
  launch<begin_iterating>(device, {1, 1}, goes_on_);
  device.repeat_while(goes_on_, [&] {
    queue_iteration(settings.solver);
    launch<test_divergence>(device, {1, 1}, static_cast<float>(settings.tolerance), settings.max_iterations,
                            iteration_.queue_dot(residual, residual), iteration_.state(), scales, goes_on_);
  });
  launch<anchor_correction>(device, {grid.columns, grid.rows}, grid, level(), walls.anchors, phi_,
                            correction_);
  launch<fill_pressure_ghosts>(device, ghost_threads(grid), fluid, correction_);
  return correction_;
}

Projection::Attempt Projection::race(PressureSolver solver, int sweeps, Grid grid,
                                     const Buffer<float>& pressure) {
  Device& device = phi_.device();
  Buffer<float>& residual = iteration_.residual();
  launch<copy_pressure>(device, {grid.columns, grid.rows}, grid, level(), 1.0F, pressure, phi_);
  multigrid_.queue_product(phi_, residual);
  // The right answer is known, so φ can hold the error itself. A start from zero is wrong by all of it.
  launch<copy_pressure>(device, {grid.columns, grid.rows}, grid, level(), -1.0F, pressure, phi_);
  iteration_.queue_restart(solver != PressureSolver::jacobi);

  // After six iterations, multigrid has only rounding errors left to chase.
  const int iterations =
      std::min(sweeps / sweeps_per_iteration(solver), solver == PressureSolver::multigrid ? 6 : sweeps);
  Buffer<float> history(device, iterations + 1);
  Attempt attempt;
  for (int done = 0; done <= iterations; ++done) {
    if (done > 0) queue_iteration(solver);
    launch<record_race_error>(device, {1, 1}, done, iteration_.queue_dot(phi_, residual), history);
    attempt.sweeps.push_back(done * sweeps_per_iteration(solver));
  }
  const std::vector<float> norms = history.download();
  for (const float norm : norms) attempt.errors.push_back(norms.front() > 0 ? norm / norms.front() : NAN);
  return attempt;
}

void Projection::write_attempt(Grid grid, const Walls& walls, const Buffer<float>& pressure,
                               double mean_pressure, double scale, Buffer<float>& values) {
  Device& device = phi_.device();
  const double mean_error = walls.is_closed ? device.sum(phi_) / static_cast<double>(walls.fluid_cells) : 0;
  launch<race_field>(device, {grid.columns, grid.rows}, grid, level(), static_cast<float>(scale),
                     static_cast<float>(mean_pressure + mean_error), multigrid_.weights(), pressure, phi_,
                     values);
}

}  // namespace warpglass::navier_stokes
