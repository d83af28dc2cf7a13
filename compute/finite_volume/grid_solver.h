#pragma once

#include "compute/finite_volume/layout.h"
#include "compute/finite_volume/profile.h"
#include "compute/finite_volume/rounds.h"
#include "compute/finite_volume/stage_buffers.h"
#include "compute/finite_volume/step_clock.h"

namespace warpglass {

/// A scheme's Runge–Kutta stages, in order.
std::vector<Stage> stages_of(const MethodSettings& settings);

/// OpenCL has no tuned grid kernels.
inline bool runs_tuned(const MethodSettings& settings, const Device& device) {
  return settings.kernels == Kernels::tuned && device.backend() != Backend::opencl;
}

/// The host driver that the 2D solvers share: memory, boundaries, stages and time. A solver adds its physics.
class GridSolver : public Simulation {
 public:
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
  GridSolver(Device& device, const SimulationType& type, const Domain& domain, const GridSettings& settings,
             const Definitions& definitions);

  /// Sets cell i, counted row by row, to initial(i). The solver's constructor ends with this.
  void start(const std::function<Conserved(std::size_t)>& initial, double least_wave_speed);
  void set_live(const GridSettings& settings) { settings_ = settings; }
  /// Call after changing the state or the physics between steps.
  void take_changes();

  /// If so, the last stage of a step finds the fastest wave itself.
  [[nodiscard]] bool is_tuned() const { return runs_tuned(settings_, device()); }
  virtual void run_stage(Stage stage, const StageBuffers& buffers) = 0;
  /// Queues fastest = max(fastest, the state's crossing rates).
  virtual void queue_fastest(const Buffer<float>& state, Buffer<unsigned>& fastest) = 0;
  [[nodiscard]] virtual unsigned rate_of(Conserved q) const = 0;
  /// The name of what must be positive and is not, if any.
  [[nodiscard]] virtual std::string negative_part_of(Conserved q) const = 0;
  /// Boundaries of the solver's own. `at_end` of the step under way, or else at its start.
  virtual void fill_own_ghosts(Buffer<float>& /*state*/, bool /*at_end*/) {}
  /// `place` is that of the step in its round, from 1.
  virtual void queue_after_step(int /*place*/) {}
  virtual void collect_batch(int /*steps*/) {}
  /// A solver that says yes is visited at the start of each round, which costs a wait for the device.
  [[nodiscard]] virtual bool needs_visits() const { return false; }
  virtual void visit() {}

  /// Whatever else a solver must go back to.
  [[nodiscard]] virtual Checkpoint save_own() const { return {}; }
  virtual void restore_own(const Checkpoint& /*own*/) {}

  virtual Field make_field(const FieldInfo& info, const Snapshot& so_far) = 0;
  /// The sum of the first field over all cells.
  virtual double total_amount(const Field& amount) { return device().sum(*amount.values); }
  /// Adds the solver's tables, scalars and shapes.
  virtual void complete(Snapshot& snapshot) = 0;

  [[nodiscard]] std::vector<Conserved> middle_row() const { return row_of(state_, grid_.rows / 2); }
  [[nodiscard]] std::vector<double> exact_profile() const {
    return exact_.middle_row(domain_, progress().position);
  }

  [[nodiscard]] Device& device() const { return state_.device(); }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Grid grid() const { return grid_; }
  [[nodiscard]] Boundaries boundaries() const { return boundaries_; }
  [[nodiscard]] Buffer<float>& state() { return state_; }
  [[nodiscard]] const StepClock& clock() const { return clock_; }

 private:
  void fit_buffers_to_method();
  void queue_step(int place);
  BlowUp diagnosis();
  [[nodiscard]] std::vector<Conserved> row_of(const Buffer<float>& state, int y) const;

  const SimulationType* type_;
  Domain domain_;
  GridSettings settings_;
  Grid grid_;
  Boundaries boundaries_;
  ExactSolution exact_;
  float least_rate_ = 0;

  Buffer<float> state_;
  std::vector<Buffer<float>> between_;  ///< What each stage but the last writes; at least one.
  StepClock clock_;
  Rounds rounds_;
};

}  // namespace warpglass
