#pragma once

#include "compute/numerics/finite_volume/rounds.h"
#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/numerics/layout.h"
#include "compute/numerics/profile.h"

namespace warpglass {

/// A scheme's stages, in order.
std::vector<Stage> stages_of(const MethodSettings& settings);

/// OpenCL has no tuned grid kernels.
inline bool runs_tuned(const MethodSettings& settings, const Device& device) {
  return settings.kernels == Kernels::tuned && device.backend() != Backend::opencl;
}

/// The host driver that the 2D solvers share: memory, stages and time. A solver adds its physics and its
/// sides.
class GridSolver : public Simulation {
 public:
  static constexpr double stable_cfl = 0.5;

  void advance(const Goal& goal) final;
  [[nodiscard]] Progress progress() const final { return clock_.progress(); }
  Snapshot snapshot(std::span<const std::string> fields) final;
  [[nodiscard]] Checkpoint save() const final;
  void restore(const Checkpoint& checkpoint) final;

  /// Throws InputError unless a solver of this size fits, with its snapshots and its set-up.
  static void require_memory(const Device& device, double columns, double rows);
  /// With room to spare.
  static double cells_that_fit(const Device& device);

 protected:
  /// The state has so many planes, each with so many layers of ghosts.
  struct StateShape {
    int planes = PLANES;
    int ghosts = GHOSTS;
  };
  GridSolver(Device& device, const SimulationType& type, const Domain& domain, const GridSettings& settings,
             const Definitions& definitions, StateShape shape);

  /// The device then works in these units of length and time. Call it before the first step.
  void set_units(double length, double time);
  void set_live(const GridSettings& settings) { settings_ = settings; }
  /// Call after changing the state or the physics between steps. A solver's constructor ends with this.
  void take_changes();

  /// What the next batch of steps must keep to.
  struct BatchLimits {
    std::int64_t steps = StepClock::max_steps_in_batch;
    double least_rate = 0;  ///< See ClockRules.
  };
  virtual BatchLimits prepare_batch() { return {}; }
  virtual void collect_batch(int /*steps*/) {}

  [[nodiscard]] bool is_tuned() const { return runs_tuned(settings_, device()); }
  /// Queues a stage and its ghosts. The first of a step, which reads the state itself, also ticks the clock;
  /// and the last finds the fastest wave.
  virtual void run_stage(Stage stage, const StageBuffers& buffers) = 0;
  /// Queues fastest = max(fastest, the state's crossing rates).
  virtual void queue_fastest(const Buffer<float>& state, Buffer<unsigned>& fastest) = 0;
  [[nodiscard]] virtual unsigned rate_of(Conserved q) const = 0;
  /// The name of what must be positive and is not, if any.
  [[nodiscard]] virtual std::string negative_part_of(Conserved q) const = 0;

  /// Whatever else a solver must go back to.
  [[nodiscard]] virtual Checkpoint save_own() const = 0;
  virtual void restore_own(const Checkpoint& own) = 0;

  virtual Field make_field(const FieldInfo& info, const Snapshot& so_far) = 0;
  /// The sum of the first field over all cells.
  virtual double total_amount(const Field& amount) = 0;
  /// Adds the solver's tables, scalars and shapes.
  virtual void complete(Snapshot& snapshot) = 0;

  [[nodiscard]] std::vector<Conserved> middle_row() const { return row_of(state_, grid_.rows / 2); }
  [[nodiscard]] std::vector<double> exact_profile() const {
    return exact_.middle_row(domain_, progress().position);
  }

  [[nodiscard]] Device& device() const { return state_.device(); }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Grid grid() const { return grid_; }
  [[nodiscard]] Buffer<float>& state() { return state_; }
  [[nodiscard]] StepClock& clock() { return clock_; }
  /// Call when a step's launches have changed, and nothing else has.
  void forget_launches() { rounds_.forget(); }

 private:
  void fit_buffers_to_method();
  void queue_step();
  BlowUp diagnosis();
  [[nodiscard]] std::vector<Conserved> row_of(const Buffer<float>& state, int y) const;

  const SimulationType* type_;
  Domain domain_;
  GridSettings settings_;
  Grid grid_;
  ExactSolution exact_;

  Buffer<float> state_;
  std::vector<Buffer<float>> between_;  ///< What each stage but the last writes; at least one.
  StepClock clock_;
  Rounds rounds_;
};

}  // namespace warpglass
