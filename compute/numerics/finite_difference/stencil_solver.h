// The base class and the common parameters of explicit finite-difference solvers, such as heat and wave.
#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/numerics/layout.h"
#include "compute/numerics/row_profile.h"

namespace warpglass {

struct StencilSettings : BoxSettings {
  Size cells{256, 256};
  FormulaText initial{"0"};
  double cfl = 0.9;
  double brush = 1;
};

/// Adds the parameters that every stencil solver has. The three strings go into their help: `quantity` names
/// what is solved for, `limit` describes the longest stable step, and `wall_does` completes "A wall".
template <class Settings>
void add_stencil_parameters(ParameterTable<Settings>& table, const std::string& quantity,
                            const std::string& limit, const std::string& wall_does) {
  const GridWording wording{.quantity = quantity,
                            .boundary_help = "A wall " + wall_does +
                                             ", an open side lets things out, a periodic one wraps to the "
                                             "opposite side, and a fixed one holds its initial state."};
  table.add(&StencilSettings::cfl,
            {.name = "cfl",
             .label = "Time step",
             .help = "As a share of the longest stable step, " + limit + ". Go past 1, and watch.",
             .effect = Effect::live,
             .limits = {0.001, 2},
             .slider = {0.1, 1.2}});
  table.add(&StencilSettings::brush, {.name = "brush",
                                      .label = "Brush",
                                      .help = "How much the brush adds. It may be negative.",
                                      .effect = Effect::live,
                                      .limits = {-1e30, 1e30},
                                      .slider = {-2, 2}});
  table.add(&StencilSettings::initial,
            {.name = "initial", .label = "Initial " + quantity, .help = "A formula of x and y."});
  add_extent_parameters(table, wording);
  add_exact_parameter(table, wording);
  add_end_and_sides(table, wording);
}

/// The host driver of an explicit scheme whose time step is known in advance. So, unlike GridSolver, it keeps
/// the time on the host. The SimulationType's fields show the planes, in order.
class StencilSolver : public Simulation {
 public:
  void advance(const Goal& goal) final;
  [[nodiscard]] Progress progress() const final { return state_.progress; }
  Snapshot snapshot(std::span<const std::string> fields) final;
  /// Paints plane 0, whatever the tool's name is.
  void use(const ToolUse& use) override;
  [[nodiscard]] Checkpoint save() const final;
  void restore(const Checkpoint& checkpoint) final;

 protected:
  /// Throws InputError.
  StencilSolver(Device& device, const SimulationType& type, const StencilSettings& settings,
                const Definitions& definitions);

  [[nodiscard]] virtual double longest_stable_step() const = 0;
  /// Queues one step. `previous_dt` is zero for the first.
  virtual void step(double dt, double previous_dt) = 0;
  /// The fields are NaN where this plane is zero. By default it is empty, and masks nothing.
  [[nodiscard]] virtual const Buffer<float>& mask() const { return no_mask_; }

  void set_live(const StencilSettings& settings) { settings_ = settings; }
  /// Adds a plane to the state, and returns its index. Plane 0 is the solution.
  std::size_t add_plane(const char* key, const FormulaText& formula, const Definitions& definitions);
  [[nodiscard]] Buffer<float>& plane(std::size_t plane_index) { return planes_[plane_index]; }
  [[nodiscard]] const Buffer<float>& plane(std::size_t plane_index) const { return planes_[plane_index]; }
  [[nodiscard]] double max_abs_in(std::size_t plane_index) const;

  /// A step fills the solution's ghosts, writes next(), and swaps the two. Any other plane whose neighbours
  /// are read needs its ghosts filled too, and a second plane to write and swap with.
  void fill_ghosts(std::size_t plane_index = 0);
  [[nodiscard]] Buffer<float>& next() { return next_; }
  void swap_in_next() { std::swap(planes_.front(), next_); }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Grid grid() const { return grid_; }
  [[nodiscard]] Boundaries boundaries() const { return boundaries_; }

 private:
  struct State {
    Progress progress;
    double previous_dt = 0;
    double checked_at = 0;  ///< The last time at which the solution was seen to be of a sane size.
  };
  struct Saved {
    std::vector<std::shared_ptr<const Buffer<float>>> planes;
    State state;
  };

  Field field_of(std::size_t plane_index);
  void check_growth();
  void check_finite(double last_good);
  [[nodiscard]] Point centre_of(std::size_t cell) const;

  std::shared_ptr<Device> device_;
  const SimulationType* type_;
  StencilSettings settings_;
  Domain domain_;
  Grid grid_;
  Boundaries boundaries_;
  ExactSolution exact_;
  std::vector<Buffer<float>> planes_;
  Buffer<float> next_;
  Buffer<float> no_mask_;
  Interval initial_range_;
  State state_;
  BatchSizer batches_;
};

inline const Quantity stencil_profile{"profile", "Mid-row value"};

}  // namespace warpglass
