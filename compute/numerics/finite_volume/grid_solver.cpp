#include "compute/numerics/finite_volume/grid_solver.h"

#include "compute/base/format.h"
#include "compute/numerics/finite_volume/arrows.h"

namespace warpglass {
namespace {

/// The most that a solver takes, and ten fields of snapshots.
constexpr double device_bytes_a_cell = 3 * sizeof(Conserved) + 10 * sizeof(float);
constexpr double setup_bytes_a_cell = 4 * sizeof(double) + sizeof(Conserved);

struct Saved {
  std::shared_ptr<const Buffer<float>> state;
  StepClock::Saved clock;
  Checkpoint own;
};

}  // namespace

std::vector<Stage> stages_of(const MethodSettings& settings) {
  const auto theta = static_cast<float>(settings.theta);
  if (settings.scheme == Scheme::hancock) return {{.theta = theta, .measures = 1, .predicts = 1}};
  if (settings.scheme == Scheme::lax_friedrichs) return {{.measures = 1}};
  if (settings.scheme == Scheme::minmod)
    return {{.theta = theta}, {.theta = theta, .averages = 1, .kept = 0.5F, .measures = 1}};
  return {
      {.theta = theta}, {.theta = theta, .kept = 0.75F}, {.theta = theta, .kept = 1.0F / 3, .measures = 1}};
}

void GridSolver::require_memory(const Device& device, double columns, double rows) {
  const double cells = (columns + 2 * GHOSTS + 7) * (rows + 2 * GHOSTS);
  device.require_memory(cells * device_bytes_a_cell, cells * setup_bytes_a_cell);
}

double GridSolver::cells_that_fit(const Device& device) {
  const auto free = static_cast<double>(std::min(device.free_bytes(), free_host_bytes()));
  return std::max(0.5 * free / (device_bytes_a_cell + setup_bytes_a_cell), 1.0);
}

GridSolver::GridSolver(Device& device, const SimulationType& type, const Domain& domain,
                       const GridSettings& settings, const Definitions& definitions, StateShape shape)
    : type_(&type),
      domain_(domain),
      settings_(settings),
      grid_(grid_for(domain, shape.ghosts)),
      exact_(settings.exact, definitions.over(domain.extent)),
      state_(device, shape.planes * grid_.plane),
      clock_(device, static_cast<double>(domain.cells.count())) {}

void GridSolver::set_units(double length, double time) {
  grid_.inverse_dx = static_cast<float>(length / domain_.dx());
  grid_.inverse_dy = static_cast<float>(length / domain_.dy());
  clock_.set_time_unit(time);
}

void GridSolver::fit_buffers_to_method() {
  rounds_.forget();
  fit_between_stages(between_, stages_of(settings_).size(), state_);
}

void GridSolver::take_changes() {
  fit_buffers_to_method();
  clock_.fastest().zero();
  queue_fastest(state_, clock_.fastest());
  device().finish();
}

void GridSolver::queue_step() {
  const std::vector<Stage> stages = stages_of(settings_);
  Buffer<float>* from = &state_;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    Buffer<float>* to = i < between_.size() ? &between_[i] : &state_;
    run_stage(stages[i], {&clock_.on_device(), &state_, from, to, &clock_.fastest()});
    from = to;
  }
  if (from != &state_) std::swap(state_, *from);
}

void GridSolver::advance(const Goal& goal) {
  if (goal.reached_by(progress())) return;
  const BatchLimits limits = prepare_batch();
  const ClockRules rules{.cfl = static_cast<float>(settings_.cfl),
                         .least_rate = static_cast<float>(limits.least_rate),
                         .blur = settings_.scheme == Scheme::lax_friedrichs ? 0.5F : 0};
  const std::int64_t most =
      std::min(limits.steps, StepClock::max_steps_in_batch - progress().steps % Rounds::steps);
  collect_batch(clock_.run_batch(goal, rules, most, [this](int steps) {
    rounds_.queue(progress().steps, steps, state_, [this] { queue_step(); });
  }));
  if (clock_.has_failed()) throw diagnosis();
}

BlowUp GridSolver::diagnosis() {
  // A cell that goes wrong in one stage has spread its NaN to its neighbours by the end of the next.
  ThreadIndex worst{};
  Conserved q{};
  bool is_finite = true;
  for (std::size_t i = 0; i <= between_.size() && is_finite; ++i) {
    unsigned fastest = 0;
    for (int y = 0; y < grid_.rows && is_finite; ++y) {
      const std::vector<Conserved> row = row_of(i < between_.size() ? between_[i] : state_, y);
      const auto found = std::ranges::max_element(row, {}, [this](Conserved each) { return rate_of(each); });
      if (rate_of(*found) <= fastest) continue;
      q = *found;
      worst = {static_cast<int>(found - row.begin()), y};
      fastest = rate_of(q);
      is_finite = is_physical(fastest) != 0;
    }
  }
  const Point place{domain_.centres_x()[worst.x], domain_.centres_y()[worst.y]};
  return clock_.blow_up(negative_part_of(q), is_finite, formatted("x = {:.4g}, y = {:.4g}", place.x, place.y),
                        place, stable_cfl);
}

Snapshot GridSolver::snapshot(std::span<const std::string> fields) {
  Snapshot snapshot{.progress = progress()};
  snapshot.fields.push_back(make_field(type_->fields.front(), snapshot));
  for (const std::string& name : fields) {
    if (snapshot.field(name) == nullptr) snapshot.fields.push_back(make_field(type_->field(name), snapshot));
  }
  const double mass = total_amount(snapshot.fields.front()) * domain_.dx() * domain_.dy();
  snapshot.scalars = {{type_->time, progress().position},
                      {{"steps", "Steps"}, static_cast<double>(progress().steps)},
                      {{"mass", "Mass", type_->length_unit.empty() ? "" : type_->length_unit + "³"}, mass}};
  if (settings_.cfl > stable_cfl) {
    snapshot.notes.push_back(
        formatted("The CFL number is over the stable limit of {}, so the results may be wrong.", stable_cfl));
  }
  add_flow_arrows(snapshot.shapes, domain_, grid_, state_, settings_.arrows);
  complete(snapshot);
  return snapshot;
}

Checkpoint GridSolver::save() const {
  const Checkpoint own = save_own();
  return {Saved{state_.saved(), clock_.save(), own}, state_.bytes() + own.bytes};
}

void GridSolver::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  state_.copy_from(*saved.state);
  clock_.restore(saved.clock);
  restore_own(saved.own);
  fit_buffers_to_method();
  device().finish();
}

std::vector<Conserved> GridSolver::row_of(const Buffer<float>& state, int y) const {
  std::array<std::vector<float>, PLANES> planes;
  for (int plane = 0; plane < PLANES; ++plane) {
    const std::size_t first = plane * grid_.plane + cell_index(grid_, 0, y);
    planes.at(plane) =
        first < state.size() ? state.download(first, grid_.columns) : std::vector<float>(grid_.columns);
  }
  std::vector<Conserved> row(grid_.columns);
  for (int x = 0; x < grid_.columns; ++x) row[x] = {planes[0][x], planes[1][x], planes[2][x], planes[3][x]};
  return row;
}

}  // namespace warpglass
