// The step loop of the stencil solvers, with its checks for instability, its snapshots and its checkpoints.
#include "compute/numerics/finite_difference/stencil_solver.h"

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/numerics/finite_difference/stencil_kernels.h"

namespace warpglass {

StencilSolver::StencilSolver(Device& device, const SimulationType& type, const StencilSettings& settings,
                             const Definitions& definitions)
    : device_(device.shared_from_this()),
      type_(&type),
      settings_(settings),
      domain_{settings.cells, {settings.x, settings.y}},
      grid_(grid_for(domain_)),
      boundaries_(boundaries_for(settings)),
      exact_(settings.exact, definitions.over({settings.x, settings.y})) {
  const auto floats = static_cast<double>(grid_.plane_size);
  with_error_key("cells",
                 [&] { device.require_memory(floats * 10 * sizeof(float), floats * 3 * sizeof(float)); });
  add_plane("initial", settings.initial, definitions);
  next_ = Buffer<float>(device, grid_.plane_size);
  next_.copy_from(plane(0));
  initial_range_ = device.range(plane(0), nullptr);
}

std::size_t StencilSolver::add_plane(const char* key, const FormulaText& formula,
                                     const Definitions& definitions) {
  const std::vector<double> values = domain_.evaluate(key, formula, definitions);
  std::vector<float> with_ghosts(grid_.plane_size);
  for_each_cell_and_ghost(grid_, [&](Index index, std::size_t cell) {
    domain_.require(key, values[cell], cell);
    with_ghosts[index] = static_cast<float>(values[cell]);
  });
  planes_.emplace_back(device(), with_ghosts);
  return planes_.size() - 1;
}

double StencilSolver::max_abs_in(std::size_t plane_index) const {
  const Interval range = device().range(plane(plane_index), nullptr);
  return std::max(-range.low, range.high);
}

void StencilSolver::fill_ghosts(std::size_t plane_index) {
  launch<fill_scalar_ghosts>(device(), ghost_threads(grid_), grid_, boundaries_, plane(plane_index));
}

void StencilSolver::advance(const Goal& goal) {
  Progress& now = state_.progress;
  if (goal.reached_by(now)) return;
  const double usual_dt = settings_.cfl * longest_stable_step();
  const double start = now.position;
  batches_.run(goal.budget, 4096, [&](std::int64_t steps) {
    for (; steps > 0 && !goal.reached_by(now); --steps) {
      const bool reaches_end = usual_dt * (1 + 1e-9) >= goal.end_time - now.position;
      const double dt = reaches_end ? goal.end_time - now.position : usual_dt;
      step(dt, std::exchange(state_.previous_dt, dt));
      now.position = reaches_end ? goal.end_time : now.position + dt;
      now.work = static_cast<double>(++now.steps) * static_cast<double>(domain_.cells.count());
      check_growth();
    }
    device().finish();
  });
  check_finite(start);
}

Point StencilSolver::centre_of(std::size_t cell) const {
  return {domain_.centres_x()[cell % grid_.columns], domain_.centres_y()[cell / grid_.columns]};
}

/// A linear equation is safe within the stable limit, but one with a reaction term can still overflow.
void StencilSolver::check_finite(double last_good) {
  if (std::isfinite(device().sum(plane(0)))) return;
  const std::vector<float> values = field_of(0).values->download();
  const auto bad_cell = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad_cell == values.end()) return;
  const Point position = centre_of(bad_cell - values.begin());
  throw BlowUp(
      formatted("the solution blew up before t = {:.6g}: it is no longer finite at x = {:.4g}, y = {:.4g}",
                state_.progress.position, position.x, position.y),
      position, last_good);
}

/// Past the stable limit, rounding errors grow by a fixed factor in each step. So that this can be watched,
/// the run goes on until they are a thousand times the size of the solution.
void StencilSolver::check_growth() {
  constexpr int steps_between_checks = 8;
  const Progress& now = state_.progress;
  if (settings_.cfl > 1 && now.steps % steps_between_checks != 0) return;
  const double growth_limit =
      1000 * std::max({-initial_range_.low, initial_range_.high, std::abs(settings_.brush), 1e-30});
  if (settings_.cfl <= 1 || max_abs_in(0) < growth_limit) {
    state_.checked_at = now.position;
    return;
  }
  const std::vector<float> values = field_of(0).values->download();
  const std::size_t worst =
      std::ranges::max_element(values, {},
                               [](float value) { return std::isnan(value) ? 0 : std::abs(value); }) -
      values.begin();
  const Point position = centre_of(worst);
  throw BlowUp(
      formatted(
          "the solution blew up at t = {:.6g}, step {}: it has grown to {:.3g} at x = {:.4g}, y = {:.4g}. "
          "The time step is {} times the stable limit",
          now.position, now.steps, values[worst], position.x, position.y, settings_.cfl),
      position, state_.checked_at);
}

Field StencilSolver::field_of(std::size_t plane_index) {
  return computed_field(device(), domain_, type_->fields[plane_index], nullptr, [&](Buffer<float>& values) {
    launch<plane_to_field>(device(), domain_.cells, grid_, planes_.at(plane_index), mask(), values);
  });
}

Snapshot StencilSolver::snapshot(std::span<const std::string> fields) {
  Snapshot snapshot{.progress = progress(), .fields = {field_of(0)}};
  for (std::size_t plane_index = 1; plane_index < type_->fields.size(); ++plane_index) {
    if (std::ranges::count(fields, type_->fields[plane_index].quantity.name) > 0)
      snapshot.fields.push_back(field_of(plane_index));
  }
  const Field& field = snapshot.fields.front();
  snapshot.scalars = {{type_->time, progress().position},
                      {{"steps", "Steps"}, static_cast<double>(progress().steps)},
                      {{"lowest", "Lowest"}, field.range.low},
                      {{"highest", "Highest"}, field.range.high}};
  if (mask().size() == 0)
    snapshot.scalars.push_back(
        {{"total", "Total"}, device().sum(*field.values) * domain_.dx() * domain_.dy()});
  const std::size_t columns = grid_.columns;
  const std::vector<float> row = field.values->download(grid_.rows / 2 * columns, columns);
  Table table = profile_table(domain_, stencil_profile);
  compare_with_exact(snapshot, table, {{field.info->quantity.name, "Computed"}, {row.begin(), row.end()}},
                     exact_.middle_row(domain_, progress().position), true);
  snapshot.tables.push_back(std::move(table));
  if (settings_.cfl > 1)
    snapshot.notes.emplace_back("The time step is past the stable limit, so rounding errors will grow.");
  return snapshot;
}

void StencilSolver::use(const ToolUse& use) {
  launch<paint>(device(), domain_.cells, grid_, footprint_of(domain_, use.at, use.radius),
                static_cast<float>(settings_.brush * (use.tool == "paint" ? 0.25 : 1)), plane(0));
  device().finish();
}

Checkpoint StencilSolver::save() const {
  Saved saved{.state = state_};
  for (const Buffer<float>& each : planes_) saved.planes.push_back(each.saved());
  return {saved, planes_.size() * next_.bytes()};
}

void StencilSolver::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  for (std::size_t i = 0; i < planes_.size(); ++i) planes_[i].copy_from(*saved.planes[i]);
  next_.copy_from(plane(0));
  state_ = saved.state;
  device().finish();
}

}  // namespace warpglass
