#pragma once

#include <optional>

#include "compute/core/batch_sizer.h"
#include "compute/finite_volume/domain.h"
#include "compute/finite_volume/grid_settings.h"
#include "compute/finite_volume/scheme_kernels.h"
#include "compute/finite_volume/stage_buffers.h"
#include "compute/formula/formula.h"

namespace warpglass {

/// The host driver that the 2D solvers share: memory, boundaries, stages and time. A solver adds its physics.
class GridSolver : public Simulation {
 public:
  void advance(const Goal& goal) final;
  [[nodiscard]] Progress progress() const final { return progress_; }
  Snapshot snapshot(std::span<const std::string> fields) final;
  [[nodiscard]] Checkpoint save() const final;
  void restore(const Checkpoint& checkpoint) final;

  /// Throws InputError unless a solver of this size fits, with its snapshots and its set-up.
  static void require_memory(const Device& device, double columns, double rows);

 protected:
  static constexpr int most_steps_in_batch = 256;

  GridSolver(Device& device, const SimulationType& type, const Domain& domain, const GridSettings& settings,
             const Definitions& definitions);

  /// Sets cell i, counted row by row, to initial(i). The solver's constructor ends with this.
  void start(const std::function<Conserved(std::size_t)>& initial, double least_wave_speed);
  void set_live(const GridSettings& settings) { settings_ = settings; }
  /// Call after changing the state or the physics between steps.
  void measure_again();

  /// Runs one stage, and says whether it has reduced the crossing rates itself.
  virtual bool run_stage(Stage stage, Kernels kernels, const StageBuffers& buffers) = 0;
  virtual void write_rates(const Buffer<float>& state, Buffer<unsigned>& rates) = 0;
  /// The name of what must be positive and is not, if any.
  [[nodiscard]] virtual std::string negative_part_of(Conserved q) const = 0;
  /// Boundaries of the solver's own. `at_end` of the step under way, or else at its start.
  virtual void fill_own_ghosts(Buffer<float>& /*state*/, bool /*at_end*/) {}
  virtual void queue_after_step() {}
  virtual void collect_batch(int /*steps*/) {}

  /// Whatever else a solver must go back to.
  [[nodiscard]] virtual Checkpoint save_own() const { return {}; }
  virtual void restore_own(const Checkpoint& /*own*/) {}

  virtual Field make_field(const FieldInfo& info, const Snapshot& so_far) = 0;
  /// Adds the solver's tables, scalars and shapes.
  virtual void complete(Snapshot& snapshot) = 0;

  /// A field that `fill` computes. Its range counts only cells where `mask`, if any, is positive.
  Field computed_field(const FieldInfo& info, const Field* mask,
                       const std::function<void(Buffer<float>&)>& fill);
  /// A plot along the middle row, and the values for it.
  [[nodiscard]] Table profile_table(const Quantity& quantity) const;
  [[nodiscard]] std::vector<Conserved> middle_row() const { return row_of(state_, grid_.rows / 2); }
  /// The `exact` formula along the middle row, now. Empty if there is none.
  [[nodiscard]] std::vector<double> exact_profile() const;
  [[nodiscard]] Patch patch_of(const ToolUse& use) const;
  [[nodiscard]] Size ghost_items() const {
    return {std::max(grid_.columns, grid_.rows), SIDES * int{GHOSTS}};
  }

  [[nodiscard]] Device& device() const { return state_.device(); }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Grid grid() const { return grid_; }
  [[nodiscard]] Boundaries boundaries() const { return boundaries_; }
  [[nodiscard]] Buffer<float>& state() { return state_; }
  [[nodiscard]] const Buffer<Clock>& clock() const { return device_clock_; }

 private:
  void queue_step(const ClockRules& rules);
  void queue_stage(Stage stage, Buffer<float>& from, Buffer<float>& to);
  void read_clock(const Goal& goal);
  BlowUp diagnosis();
  [[nodiscard]] std::vector<Conserved> row_of(const Buffer<float>& state, int y) const;

  const SimulationType* type_;
  Domain domain_;
  GridSettings settings_;
  Grid grid_;
  Boundaries boundaries_;
  std::optional<Formula> exact_;
  float least_rate_ = 0;

  Buffer<float> state_;
  Buffer<float> halfway_;
  Buffer<unsigned> rates_;
  Buffer<unsigned> fastest_;
  Buffer<Clock> device_clock_;
  Clock clock_{};
  Progress progress_;
  BatchSizer batches_;
};

inline double to_double(Time time) { return static_cast<double>(time.high) + time.low; }

/// Adds a computed column and its exact twin, if there is one, with their mean difference as `profile_error`.
void compare_with_exact(Snapshot& snapshot, Table& table, Column computed, std::vector<double> exact,
                        bool is_main);

}  // namespace warpglass
