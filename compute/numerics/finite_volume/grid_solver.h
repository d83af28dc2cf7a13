// The base class of the finite-volume solvers: shallow water, and gas in 2D and 3D.
#pragma once

#include <array>

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/numerics/finite_volume/step_graph.h"
#include "compute/numerics/layout.h"
#include "compute/numerics/row_profile.h"

namespace warpglass {

/// The host driver of a solver on a 2D or 3D grid. It owns the state, runs the stages of each step, saves
/// checkpoints, and finds the cell at fault after a blow-up. A subclass adds its physics and its boundaries.
class GridSolver : public Simulation {
 public:
  void advance(const Goal& goal) final;
  [[nodiscard]] Progress progress() const final { return clock_.progress(); }
  Snapshot snapshot(std::span<const std::string> fields) final;
  [[nodiscard]] Checkpoint save() const final;
  void restore(const Checkpoint& checkpoint) final;

  /// Throws InputError unless a 2D solver of this size fits in memory, with its snapshots and its set-up.
  static void require_memory(const Device& device, double columns, double rows);
  /// How many cells of a 2D solver fit in memory, with room to spare.
  static double cells_that_fit(const Device& device);

 protected:
  /// The state has a plane for each conserved variable. In 3D, a plane is a stack of layers along z, each
  /// laid out as grid() is.
  struct StateShape {
    int planes = PLANES;
    int ghost_layers = GHOST_LAYERS;  ///< The width of the border on every side.
    int dimensions = 2;
    int layers = 1;  ///< Cells along z.
    Interval z;      ///< The extent along z, in 3D.
  };
  /// One cell's value in each plane. The entries past the last plane are zero.
  using CellValues = std::array<float, 5>;

  /// `domain` gives the x and y axes.
  GridSolver(Device& device, const SimulationType& type, const Domain& domain, const BoxSettings& box,
             const MethodSettings& method, const Definitions& definitions, StateShape shape);

  /// Makes the device work in these units of length and time. Call it before the first step.
  void set_units(double length, double time);
  /// Changes the scheme, the CFL number or the kernels between steps.
  void set_method(const MethodSettings& method) { method_ = method; }
  /// Call this after set_method, if the state and its wave speeds are unchanged.
  void reset_stages();
  /// Call this after changing the state or the physics between steps. A subclass's constructor ends with it.
  void apply_changes();
  /// Call this when the launches of a step have changed, and nothing else has.
  void invalidate_graph() { graph_.invalidate(); }

  /// The limits that the next batch of steps must keep to.
  struct BatchLimits {
    std::int64_t steps = StepClock::max_steps_in_batch;
    double min_rate = 0;  ///< See ClockRules.
  };
  virtual BatchLimits prepare_batch() { return {}; }
  /// Called after each batch, with the number of steps that it took.
  virtual void collect_batch(int /*steps*/) {}

  /// Queues a stage, after filling its ghost cells. The first stage of a step, whose input is
  /// `buffers.start`, also ticks the clock. The last one finds the largest crossing rate.
  virtual void run_stage(Stage stage, const StageBuffers& buffers) = 0;
  /// Queues a kernel that raises `max_rate` to the largest crossing rate in the state.
  virtual void queue_max_rate(const Buffer<float>& state, Buffer<unsigned>& max_rate) = 0;
  /// One cell's crossing rate, as a float's bits.
  [[nodiscard]] virtual unsigned rate_of(const CellValues& values) const = 0;
  /// The name of the quantity that must be positive and is not. It is empty if there is none.
  [[nodiscard]] virtual std::string negative_part_of(const CellValues& values) const = 0;

  /// Saves whatever a checkpoint needs besides the state and the clock.
  [[nodiscard]] virtual Checkpoint save_extras() const { return {}; }
  virtual void restore_extras(const Checkpoint& /*extras*/) {}

  /// `so_far` holds the fields that were made before this one.
  virtual Field make_field(const OutputInfo& info, const Snapshot& so_far) = 0;
  /// The integral of the first field, a density or a depth, over the whole grid.
  virtual double total_mass(const Field& first_field) = 0;
  /// Adds the subclass's tables, scalars and shapes.
  virtual void complete(Snapshot& snapshot) = 0;

  /// Draws the velocity of a 2D flow, with `count` arrows along the longer side. The fastest tenth of them
  /// get the full length.
  void add_flow_arrows(Shapes& shapes, int count) const;
  [[nodiscard]] std::vector<CellValues> middle_row() const;
  [[nodiscard]] std::vector<double> exact_profile() const {
    return exact_.middle_row(domain_, progress().position);
  }

  /// The largest CFL number at which the schemes are stable.
  [[nodiscard]] double stable_cfl() const { return 1.0 / shape_.dimensions; }
  /// Whether the tuned kernels run. OpenCL has none.
  [[nodiscard]] bool is_tuned() const {
    return method_.kernels == Kernels::tuned && device().backend() != Backend::opencl;
  }
  [[nodiscard]] Device& device() const { return state_.device(); }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Grid grid() const { return grid_; }
  [[nodiscard]] Buffer<float>& state() { return state_; }
  [[nodiscard]] StepClock& clock() { return clock_; }

 private:
  /// The cell with the largest crossing rate that a search has found.
  struct WorstCell {
    int x = 0;
    int y = 0;
    int z = 0;
    CellValues values{};
    unsigned rate = 0;
  };

  void queue_step();
  [[nodiscard]] WorstCell find_worst_cell(const Buffer<float>& state) const;
  [[nodiscard]] BlowUp describe_blow_up() const;

  [[nodiscard]] int z_ghost_layers() const { return shape_.dimensions == 3 ? shape_.ghost_layers : 0; }
  [[nodiscard]] Index plane_size() const { return grid_.plane_size * (shape_.layers + 2 * z_ghost_layers()); }
  /// Downloads `count` rows of layer z, from row y on. The result has no ghost cells.
  [[nodiscard]] std::vector<CellValues> download_rows(const Buffer<float>& state, int y, int z,
                                                      int count) const;

  const SimulationType* type_;
  Domain domain_;
  MethodSettings method_;
  StateShape shape_;
  Grid grid_;
  ExactSolution exact_;
  Buffer<float> state_;
  /// The output of each stage but the last. There is always at least one.
  std::vector<Buffer<float>> stage_states_;
  StepClock clock_;
  StepGraph graph_;
};

}  // namespace warpglass
