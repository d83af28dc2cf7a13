#include "compute/finite_volume/grid_solver.h"

#include <format>

#include "compute/core/error.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

constexpr double stable_cfl = 0.5;

Grid grid_for(const Domain& domain) {
  const int pitch = (domain.cells.x + 2 * GHOSTS + 7) / 8 * 8;  // Rows start on a 32-byte sector.
  return {.plane = Index{pitch} * (domain.cells.y + 2 * GHOSTS),
          .pitch = pitch,
          .columns = domain.cells.x,
          .rows = domain.cells.y,
          .inverse_dx = static_cast<float>(1 / domain.dx()),
          .inverse_dy = static_cast<float>(1 / domain.dy())};
}

Boundaries boundaries_for(const GridSettings& settings) {
  const auto require_pair = [](Boundary one, const char* one_name, Boundary other, const char* other_name) {
    if (one == Boundary::periodic && other != Boundary::periodic) {
      throw InputError(
          one_name,
          std::format("a periodic side wraps to its opposite, so {} must be periodic too", other_name));
    }
  };
  require_pair(settings.left, "left", settings.right, "right");
  require_pair(settings.right, "right", settings.left, "left");
  require_pair(settings.bottom, "bottom", settings.top, "top");
  require_pair(settings.top, "top", settings.bottom, "bottom");
  return {{static_cast<int>(settings.left), static_cast<int>(settings.right),
           static_cast<int>(settings.bottom), static_cast<int>(settings.top)}};
}

/// The halfway state is left out: a step overwrites all of it that can change.
struct Saved {
  std::shared_ptr<const Buffer<float>> state;
  std::vector<unsigned> fastest;
  Clock clock;
  Progress progress;
  Checkpoint own;
};

Time to_time(double time) {
  time = std::min(time, 1e30);
  const auto high = static_cast<float>(time);
  return {high, static_cast<float>(time - high)};
}

}  // namespace

void GridSolver::require_memory(const Device& device, double columns, double rows) {
  constexpr double solver_bytes = 2 * sizeof(Conserved) + sizeof(unsigned);
  constexpr double snapshot_bytes = 10 * sizeof(float);
  constexpr double setup_bytes = 4 * sizeof(double) + sizeof(Conserved);
  const double cells = (columns + 2 * GHOSTS + 7) * (rows + 2 * GHOSTS);
  device.require_memory(cells * (solver_bytes + snapshot_bytes), cells * setup_bytes);
}

GridSolver::GridSolver(Device& device, const SimulationType& type, const Domain& domain,
                       const GridSettings& settings, const Definitions& definitions)
    : type_(&type),
      domain_(domain),
      settings_(settings),
      grid_(grid_for(domain)),
      boundaries_(boundaries_for(settings)) {
  if (std::min(domain.dx(), domain.dy()) < 1e-15) {
    throw InputError(domain.dx() < domain.dy() ? "x" : "y",
                     "cells under 1e-15 wide are too small for float32");
  }
  if (!settings.exact.text.empty()) {
    blaming("exact", [&] {
      exact_.emplace(settings.exact.text, std::vector<std::string>{"x", "y", "t"}, definitions);
    });
  }
  state_ = Buffer<float>(device, PLANES * grid_.plane);
  halfway_ = Buffer<float>(device, state_.size());
  rates_ = Buffer<unsigned>(device, domain.cells.count());
  fastest_ = Buffer<unsigned>(device, 1);
  device_clock_ = Buffer<Clock>(device, std::span(&clock_, 1));
}

void GridSolver::start(const std::function<Conserved(std::size_t)>& initial, double least_wave_speed) {
  least_rate_ = static_cast<float>(least_wave_speed / std::min(domain_.dx(), domain_.dy()));
  // Ghosts start as their nearest cell, which is what a fixed boundary then keeps.
  std::vector<float> planes(state_.size());
  for (int y = -GHOSTS; y < grid_.rows + GHOSTS; ++y) {
    const std::size_t row = static_cast<std::size_t>(clamp_index(y, grid_.rows)) * grid_.columns;
    for (int x = -GHOSTS; x < grid_.columns + GHOSTS; ++x) {
      store(grid_, planes.data(), cell_index(grid_, x, y), initial(row + clamp_index(x, grid_.columns)));
    }
  }
  state_.upload(planes);
  halfway_.copy_from(state_);
  measure_again();
}

void GridSolver::measure_again() {
  write_rates(state_, rates_);
  device().maximum(rates_, fastest_);
  device().finish();
}

void GridSolver::queue_stage(Stage stage, Buffer<float>& from, Buffer<float>& to) {
  launch<fill_ghosts>(device(), ghost_items(), grid_, boundaries_, from);
  fill_own_ghosts(from, stage.averages != 0);
  const bool reduced = run_stage(stage, settings_.kernels, {&device_clock_, &from, &to, &rates_, &fastest_});
  if (stage.measures != 0 && !reduced) device().maximum(rates_, fastest_);
}

void GridSolver::queue_step(const ClockRules& rules) {
  launch<start_step>(device(), {1, 1}, grid_, rules, fastest_, device_clock_);
  if (settings_.scheme == Scheme::lax_friedrichs) {
    queue_stage({.theta = 0, .averages = 0, .measures = 1}, state_, halfway_);
    std::swap(state_, halfway_);
  } else {
    const auto theta = static_cast<float>(settings_.theta);
    queue_stage({.theta = theta, .averages = 0, .measures = 0}, state_, halfway_);
    queue_stage({.theta = theta, .averages = 1, .measures = 1}, halfway_, state_);
  }
  queue_after_step();
}

void GridSolver::advance(const Goal& goal) {
  if (goal.reached_by(progress_)) return;
  const ClockRules rules{.pause = to_time(goal.position),
                         .end = to_time(goal.end_time),
                         .cfl = static_cast<float>(settings_.cfl),
                         .least_rate = least_rate_,
                         .lax_friedrichs = settings_.scheme == Scheme::lax_friedrichs ? 1 : 0};
  // The device would turn a step too many into an idle one, but that still takes time. So guess.
  const double time_left = std::min(goal.position, goal.end_time) - progress_.position;
  const double likely = clock_.stable_dt > 0 ? std::ceil(time_left / clock_.stable_dt) : 1;
  const auto most = static_cast<std::int64_t>(std::clamp<double>(likely, 1, most_steps_in_batch));
  batches_.run(goal.budget, std::min(most, goal.steps - progress_.steps), [&](std::int64_t steps) {
    for (std::int64_t step = 0; step < steps; ++step) queue_step(rules);
    read_clock(goal);
    if (can_go_on(clock_, rules, fastest_.download().front()) == 0) throw diagnosis();
  });
}

void GridSolver::read_clock(const Goal& goal) {
  clock_ = device_clock_.download().front();
  progress_.steps += clock_.steps;
  progress_.work = static_cast<double>(progress_.steps) * static_cast<double>(domain_.cells.count());
  progress_.position = clock_.landed != 0 ? goal.end_time : to_double(clock_.time);
  // The device rounds times to 48 bits, so it may pause a hair before the goal.
  if (clock_.steps == 0 && clock_.step.dt == 0)
    progress_.position =
        std::max(progress_.position, std::min(goal.position, progress_.position * (1 + 1e-13)));
  collect_batch(clock_.steps);
  clock_.steps = 0;
  clock_.landed = 0;
  device_clock_.upload(std::span(&clock_, 1));
}

BlowUp GridSolver::diagnosis() {
  // A cell that goes wrong in the first stage has spread its NaN to its neighbours by the end of the second.
  std::size_t worst = 0;
  Conserved q{};
  bool is_finite = true;
  for (const Buffer<float>* planes : {&halfway_, &state_}) {
    write_rates(*planes, rates_);
    const std::vector<unsigned> rates = rates_.download();
    worst = std::ranges::max_element(rates) - rates.begin();
    q = row_of(*planes, static_cast<int>(worst / grid_.columns)).at(worst % grid_.columns);
    is_finite = is_physical(rates[worst]) != 0;
    if (!is_finite) break;
  }
  const Point place{domain_.centres_x()[worst % grid_.columns], domain_.centres_y()[worst / grid_.columns]};
  const std::string part = negative_part_of(q);
  std::string symptom = part.empty() ? "a value overflowed" : std::format("the {} became negative", part);
  if (is_finite) symptom = "a wave became so fast that the time step collapsed";
  const std::string cause =
      settings_.cfl > stable_cfl
          ? std::format("The CFL number {} is over the stable limit of {}", settings_.cfl, stable_cfl)
          : "Try a lower cfl or theta";
  return {std::format("the solution blew up at t = {:.6g}, step {}: {} at x = {:.4g}, y = {:.4g}. {}",
                      progress_.position, progress_.steps, symptom, place.x, place.y, cause),
          place, to_double(clock_.began)};
}

Snapshot GridSolver::snapshot(std::span<const std::string> fields) {
  Snapshot snapshot{.progress = progress_};
  snapshot.fields.push_back(make_field(type_->fields.front(), snapshot));
  for (const std::string& name : fields) {
    if (snapshot.field(name) == nullptr) snapshot.fields.push_back(make_field(type_->field(name), snapshot));
  }
  const double mass = device().sum(*snapshot.fields.front().values) * domain_.dx() * domain_.dy();
  snapshot.scalars = {{type_->time, progress_.position},
                      {{"steps", "Steps"}, static_cast<double>(progress_.steps)},
                      {{"mass", "Mass", type_->length_unit.empty() ? "" : type_->length_unit + "³"}, mass}};
  if (settings_.cfl > stable_cfl) {
    snapshot.notes.push_back(std::format(
        "The CFL number is over the stable limit of {}, so the results may be wrong.", stable_cfl));
  }
  complete(snapshot);
  return snapshot;
}

Checkpoint GridSolver::save() const {
  const Checkpoint own = save_own();
  return {Saved{state_.saved(), fastest_.download(), clock_, progress_, own}, state_.bytes() + own.bytes};
}

void GridSolver::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  state_.copy_from(*saved.state);
  fastest_.upload(saved.fastest);
  clock_ = saved.clock;
  device_clock_.upload(std::span(&clock_, 1));
  progress_ = saved.progress;

  restore_own(saved.own);
}

Field GridSolver::computed_field(const FieldInfo& info, const Field* mask,
                                 const std::function<void(Buffer<float>&)>& fill) {
  auto values = std::make_shared<Buffer<float>>(device(), domain_.cells.count());
  fill(*values);
  const Interval range = device().range(*values, mask != nullptr ? mask->values.get() : nullptr);
  return {.info = &info, .size = domain_.cells, .extent = domain_.extent, .values = values, .range = range};
}

Table GridSolver::profile_table(const Quantity& quantity) const {
  return {quantity, {{{"x", "x", type_->length_unit}, domain_.centres_x()}}, Table::Plot::lines};
}

std::vector<Conserved> GridSolver::row_of(const Buffer<float>& state, int y) const {
  std::array<std::vector<float>, PLANES> planes;
  for (int plane = 0; plane < PLANES; ++plane) {
    planes.at(plane) = state.download(plane * grid_.plane + cell_index(grid_, 0, y), grid_.columns);
  }
  std::vector<Conserved> row(grid_.columns);
  for (int x = 0; x < grid_.columns; ++x) row[x] = {planes[0][x], planes[1][x], planes[2][x], planes[3][x]};
  return row;
}

std::vector<double> GridSolver::exact_profile() const {
  if (!exact_) return {};
  std::vector<double> values = domain_.centres_x();
  const double y = domain_.centres_y()[grid_.rows / 2];
  for (double& value : values) value = (*exact_)(std::array{value, y, progress_.position});
  return values;
}

Patch GridSolver::patch_of(const ToolUse& use) const {
  const Point share = domain_.extent.share_of(use.at);
  const auto in_cells = [&](double spacing) {
    return static_cast<float>(std::max(use.radius / spacing, 3.0));
  };
  return {static_cast<float>(share.x * grid_.columns - 0.5), static_cast<float>(share.y * grid_.rows - 0.5),
          in_cells(domain_.dx()), in_cells(domain_.dy())};
}

void compare_with_exact(Snapshot& snapshot, Table& table, Column computed, std::vector<double> exact,
                        bool is_main) {
  const Quantity quantity = computed.quantity;
  if (is_main && !exact.empty()) {
    double error = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) error += std::abs(computed.values[i] - exact[i]);
    snapshot.scalars.push_back(
        {{"profile_error", "Mean error", quantity.unit}, error / static_cast<double>(exact.size())});
  }
  table.columns.push_back(std::move(computed));
  if (!exact.empty()) table.columns.push_back({{"exact", "Exact", quantity.unit}, std::move(exact), true});
}

}  // namespace warpglass
