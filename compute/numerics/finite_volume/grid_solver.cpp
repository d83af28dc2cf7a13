// The step loop that all finite-volume solvers share, with its snapshots, its checkpoints and its search for
// the cell that blew up.
#include "compute/numerics/finite_volume/grid_solver.h"

#include <algorithm>

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/numerics/flow_arrows.h"

namespace warpglass {
namespace {

/// Allows for the three states of the largest 2D scheme, and ten fields of snapshots.
constexpr double device_bytes_per_cell = 3 * sizeof(Conserved) + 10 * sizeof(float);
constexpr double setup_bytes_per_cell = 4 * sizeof(double) + sizeof(Conserved);

struct SavedRun {
  std::shared_ptr<const Buffer<float>> state;
  StepClock::Saved clock;
  Checkpoint extras;
};

/// A scheme's stages, in order.
std::vector<Stage> stages_of(const MethodSettings& method) {
  const auto theta = static_cast<float>(method.theta);
  if (method.scheme == Scheme::hancock) return {{.theta = theta, .finds_max_rate = 1, .predicts = 1}};
  if (method.scheme == Scheme::lax_friedrichs) return {{.finds_max_rate = 1}};
  if (method.scheme == Scheme::minmod)
    return {{.theta = theta}, {.theta = theta, .averages = 1, .start_weight = 0.5F, .finds_max_rate = 1}};
  return {{.theta = theta},
          {.theta = theta, .start_weight = 0.75F},
          {.theta = theta, .start_weight = 1.0F / 3, .finds_max_rate = 1}};
}

}  // namespace

void GridSolver::require_memory(const Device& device, double columns, double rows) {
  // A row is padded to a multiple of 8 floats, which adds at most 7.
  const double cells = (columns + 2 * GHOST_LAYERS + 7) * (rows + 2 * GHOST_LAYERS);
  device.require_memory(cells * device_bytes_per_cell, cells * setup_bytes_per_cell);
}

double GridSolver::cells_that_fit(const Device& device) {
  const auto free = static_cast<double>(std::min(device.free_bytes(), free_host_bytes()));
  return std::max(0.5 * free / (device_bytes_per_cell + setup_bytes_per_cell), 1.0);
}

GridSolver::GridSolver(Device& device, const SimulationType& type, const Domain& domain,
                       const BoxSettings& box, const MethodSettings& method, const Definitions& definitions,
                       StateShape shape)
    : type_(&type),
      domain_(domain),
      method_(method),
      shape_(shape),
      grid_(grid_for(domain, shape.ghost_layers)),
      exact_(box.exact, definitions.over(domain.extent)),
      state_(device, shape.planes * plane_size()),
      clock_(device, static_cast<double>(domain.cells.count()) * shape.layers) {}

void GridSolver::set_units(double length, double time) {
  grid_.inverse_dx = static_cast<float>(length / domain_.dx());
  grid_.inverse_dy = static_cast<float>(length / domain_.dy());
  clock_.set_time_unit(time);
}

void GridSolver::reset_stages() {
  graph_.invalidate();
  stage_states_.resize(std::max<std::size_t>(stages_of(method_).size() - 1, 1));
  // Each starts as a copy of the state, since a stage writes neither fixed ghost cells nor dry land.
  for (Buffer<float>& planes : stage_states_) {
    if (planes.size() == 0) planes = Buffer<float>(device(), state_.size());
    planes.copy_from(state_);
  }
}

void GridSolver::apply_changes() {
  reset_stages();
  clock_.max_rate().zero();
  queue_max_rate(state_, clock_.max_rate());
  device().finish();
}

void GridSolver::queue_step() {
  const std::vector<Stage> stages = stages_of(method_);
  Buffer<float>* from = &state_;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    Buffer<float>* to = i < stage_states_.size() ? &stage_states_[i] : &state_;
    run_stage(stages[i], {&clock_.on_device(), &state_, from, to, &clock_.max_rate()});
    from = to;
  }
  // A scheme of one stage cannot write over its own input.
  if (from != &state_) std::swap(state_, *from);
}

void GridSolver::advance(const Goal& goal) {
  if (goal.reached_by(progress())) return;
  const BatchLimits limits = prepare_batch();
  const ClockRules rules{.cfl = static_cast<float>(method_.cfl),
                         .min_rate = static_cast<float>(limits.min_rate),
                         .lax_friedrichs_courant =
                             method_.scheme == Scheme::lax_friedrichs ? static_cast<float>(stable_cfl()) : 0};
  // A full batch ends where a graph does, so that the next one can start with a replay.
  const std::int64_t max_steps =
      std::min(limits.steps, StepClock::max_steps_in_batch - progress().steps % StepGraph::steps);
  collect_batch(clock_.run_batch(goal, rules, max_steps, [this](int steps) {
    graph_.queue(progress().steps, steps, state_, [this] { queue_step(); });
  }));
  if (clock_.has_failed()) throw describe_blow_up();
}

/// The search stops after the first row with a rate that is not finite.
GridSolver::WorstCell GridSolver::find_worst_cell(const Buffer<float>& state) const {
  // Rows are fetched many at a time, since each download waits for the device.
  const int rows_per_download = std::max(1, (1 << 20) / grid_.columns);
  WorstCell worst;
  for (int z = 0; z < shape_.layers; ++z) {
    for (int first_row = 0; first_row < grid_.rows; first_row += rows_per_download) {
      const std::vector<CellValues> cells =
          download_rows(state, first_row, z, std::min(rows_per_download, grid_.rows - first_row));
      for (int i = 0; i < std::ssize(cells); ++i) {
        const int x = i % grid_.columns;
        if (const unsigned rate = rate_of(cells[i]); rate > worst.rate)
          worst = {x, first_row + i / grid_.columns, z, cells[i], rate};
        if (x + 1 == grid_.columns && is_finite_rate(worst.rate) == 0) return worst;
      }
    }
  }
  return worst;
}

BlowUp GridSolver::describe_blow_up() const {
  // A cell that goes wrong in one stage has spread its NaN to its neighbours by the end of the next. So the
  // stages' outputs are searched in order.
  WorstCell worst;
  for (std::size_t i = 0; i <= stage_states_.size() && is_finite_rate(worst.rate) != 0; ++i) {
    const WorstCell found = find_worst_cell(i < stage_states_.size() ? stage_states_[i] : state_);
    if (found.rate > 0) worst = found;
  }
  const Point position{domain_.centres_x()[worst.x], domain_.centres_y()[worst.y]};
  std::string where = formatted("x = {:.4g}, y = {:.4g}", position.x, position.y);
  if (shape_.dimensions == 3)
    where += formatted(", z = {:.4g}", shape_.z.at((worst.z + 0.5) / shape_.layers));
  return clock_.blow_up(negative_part_of(worst.values), is_finite_rate(worst.rate) != 0, where, position,
                        stable_cfl());
}

Snapshot GridSolver::snapshot(std::span<const std::string> fields) {
  Snapshot snapshot{.progress = progress()};
  snapshot.fields.push_back(make_field(type_->fields.front(), snapshot));
  for (const std::string& name : fields) {
    if (snapshot.field(name) == nullptr) snapshot.fields.push_back(make_field(type_->field(name), snapshot));
  }
  const double mass = total_mass(snapshot.fields.front());
  snapshot.scalars = {{type_->time, progress().position},
                      {{"steps", "Steps"}, static_cast<double>(progress().steps)},
                      {{"mass", "Mass", type_->length_unit.empty() ? "" : type_->length_unit + "³"}, mass}};
  if (method_.cfl > stable_cfl()) {
    snapshot.notes.push_back(
        formatted("The CFL number is over the stable limit of {}, so the results may be wrong.",
                  shape_.dimensions == 3 ? "1/3" : "0.5"));
  }
  complete(snapshot);
  return snapshot;
}

Checkpoint GridSolver::save() const {
  const Checkpoint extras = save_extras();
  return {SavedRun{state_.saved(), clock_.save(), extras}, state_.bytes() + extras.bytes};
}

void GridSolver::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const SavedRun&>(checkpoint.state);
  state_.copy_from(*saved.state);
  clock_.restore(saved.clock);
  restore_extras(saved.extras);
  reset_stages();
  device().finish();
}

void GridSolver::add_flow_arrows(Shapes& shapes, int count) const {
  warpglass::add_flow_arrows(
      shapes, device(), domain_.extent, count, [this](Size lattice, Buffer<float>& pairs) {
        launch<sample_velocities>(device(), lattice, grid_, lattice.x, lattice.y, state_, pairs);
      });
}

std::vector<GridSolver::CellValues> GridSolver::middle_row() const {
  return download_rows(state_, grid_.rows / 2, shape_.layers / 2, 1);
}

std::vector<GridSolver::CellValues> GridSolver::download_rows(const Buffer<float>& state, int y, int z,
                                                              int count) const {
  const std::size_t columns = grid_.columns;
  const std::size_t pitch = grid_.pitch;
  const Index first = (z + z_ghost_layers()) * grid_.plane_size + cell_index(grid_, 0, y);
  std::vector<CellValues> cells(count * columns);
  for (int plane = 0; plane < shape_.planes; ++plane) {
    const std::vector<float> values =
        state.download(plane * plane_size() + first, (count - 1) * pitch + columns);
    for (std::size_t i = 0; i < cells.size(); ++i)
      cells[i].at(plane) = values[i / columns * pitch + i % columns];
  }
  return cells;
}

}  // namespace warpglass
