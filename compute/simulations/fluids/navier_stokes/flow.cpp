// The time step of the incompressible solver, and what happens between steps.
#include "compute/simulations/fluids/navier_stokes/flow.h"

#include <numbers>

#include "compute/base/format.h"
#include "compute/io/table/table.h"

namespace warpglass::navier_stokes {
namespace {

constexpr std::size_t max_recent_steps = 1 << 15;

float radians(double degrees) {
  return static_cast<float>(std::remainder(degrees, 360) * std::numbers::pi / 180);
}

std::shared_ptr<const Silhouette> picture_of(const FlowSettings& settings) {
  if (settings.obstacle_picture.path.empty()) return nullptr;
  return with_error_key("obstacle_picture",
                        [&] { return std::make_shared<const Silhouette>(settings.obstacle_picture.path); });
}

Size rate_threads(Grid grid) { return {grid.columns, ceil_div(grid.rows, ROWS_PER_RATE)}; }

}  // namespace

Flow::Lists::Lists(const FlowSettings& settings, const Definitions& definitions)
    : jets(jets_of(settings, definitions)),
      tables{with_error_key("table_u", [&] { return evaluate_rows(settings.table_u, definitions); }),
             with_error_key("table_v", [&] { return evaluate_rows(settings.table_v, definitions); })} {
  if (settings.lid != 0 && settings.top != Side::wall)
    throw InputError("lid", "only a wall can be a lid, so set top to wall");
}

Flow::Flow(Device& device, const FlowSettings& settings, const Definitions& definitions)
    : settings_(settings),
      lists_(settings, definitions),
      flow_(settings),
      exact_(settings.exact, definitions.over(flow_.domain.extent)),
      obstacles_(settings, definitions, picture_of(settings)),
      pressure_(device, flow_.grid.plane_size),
      projection_(device, flow_),
      dye_(device, flow_, settings, definitions),
      clock_(device, static_cast<double>(settings.cells.count())),
      steps_left_(device, 1),
      scales_(device, std::array{FlowScales{}}),
      records_(device, StepClock::max_steps_in_batch),
      rates_(device, rate_threads(flow_.grid).count()) {
  obstacles_.sample();
  const InitialFlow initial(flow_, settings, definitions, obstacles_, driven_speed());
  flow_.speed_unit = initial.typical_speed;
  clock_.set_time_unit(flow_.time_unit());
  given_sides_ = initial.sides;
  velocity_ = Buffer<float>(device, initial.velocity);
  for (Buffer<float>& stage : stages_) stage = Buffer<float>(device, initial.velocity);
  pressure_.zero();
  state_.has_dye = dye_.began_with_any() || !lists_.jets.empty();

  build_walls();
  if (walls_.fluid_cells == 0) throw InputError("obstacle", "the obstacles fill the whole domain");
  // A wall that was drawn across a running stream must not stop the scene from starting again.
  if (walls_.blocked_fraction > 0.02 && !obstacles_.has_strokes()) {
    throw InputError(
        obstacles_.is_empty() ? "u" : "obstacle",
        "the fixed sides put more fluid into a closed region than they take out, or less, and this "
        "fluid cannot be compressed. Make a side open, and leave a way to it");
  }
  settle();
  find_initial_pressure();
}

Fluid Flow::fluid() const {
  // Central differences serve up to this cell Reynolds number, and from twice it the flux is wholly upwind.
  constexpr double central_reynolds = 20;
  const double viscosity = settings_.viscosity / (flow_.speed_unit * flow_.length_unit);
  const double acceleration_unit = flow_.speed_unit / flow_.time_unit();
  const bool blends = settings_.scheme == Advection::automatic;
  return {.grid = flow_.grid,
          .sides = flow_.sides,
          .viscosity = static_cast<float>(viscosity),
          .lid = static_cast<float>(settings_.lid / flow_.speed_unit),
          .force_x = static_cast<float>(settings_.force.x / acceleration_unit),
          .force_y = static_cast<float>(settings_.force.y / acceleration_unit),
          .upwind_slope = blends ? static_cast<float>(1 / std::max(central_reynolds * viscosity, 1e-20)) : 0,
          .upwind_offset = settings_.scheme == Advection::upwind ? 1.0F : -1.0F};
}

/// The greatest speed that a side, a jet or the body force may give a fluid at rest within one cell.
double Flow::driven_speed() const {
  double speed = std::max({std::abs(settings_.lid), given_sides_.speed,
                           std::sqrt(std::hypot(settings_.force.x, settings_.force.y) * flow_.length_unit)});
  for (const Jet& jet : lists_.jets) speed = std::max(speed, std::abs(jet.speed));
  return speed;
}

/// The walls follow from the settings alone, so it does not matter when this is called.
void Flow::build_walls() {
  if (are_walls_current_) return;
  batch_graph_ = nullptr;
  obstacles_.sample();
  walls_ = Walls(device(), flow_, obstacles_, given_sides_.velocities, projection_.level());
  projection_.set_walls(fluid(), walls_);
  for (int axis = 0; axis < 2; ++axis)
    forces_.at(axis) = Reduction(device(), walls_.force_faces.at(axis).size());
  are_walls_current_ = true;
}

/// Makes the velocity fit the walls and the settings. A sudden push is projected by itself, since the impulse
/// that it takes is no part of the pressure from then on.
void Flow::settle() {
  build_walls();
  if (std::exchange(state_.is_disturbed, false)) {
    launch<impose_walls>(device(), flow_.faces(), flow_.grid, flow_.longest_side(), walls_.sides,
                         walls_.damping, velocity_, pressure_);
    launch<fill_pressure_ghosts>(device(), ghost_threads(flow_.grid), fluid(), pressure_);
    queue_max_rate();
    queue_projection(velocity_, clock_.on_device(), false);
  }
  queue_ghosts(velocity_);
  queue_max_rate();
}

/// The pressure is what a step would have to subtract, so one is tried and thrown away.
void Flow::find_initial_pressure() {
  const auto dt = static_cast<float>(1 / std::max(clock_.read_max_rate(), 1e-3));
  const Buffer<Clock> trial(device(), std::array{Clock{.step = {.dt = dt}, .stable_dt = dt}});
  launch<momentum_stage>(device(), flow_.faces(), fluid(), 1.0F, trial, walls_.damping, pressure_, velocity_,
                         velocity_, stages_[0]);
  queue_projection(stages_[0], trial, true);
  device().finish();
}

void Flow::queue_ghosts(Buffer<float>& velocity) {
  launch<fill_velocity_ghosts>(device(), {flow_.longest_side(), int{SIDES} * int{VELOCITY_GHOSTS}}, fluid(),
                               flow_.longest_side(), walls_.sides, velocity);
}

void Flow::queue_max_rate() {
  launch<crossing_rate_terms>(device(), rate_threads(flow_.grid), flow_.grid, velocity_, rates_.terms());
  rates_.queue();
  launch<set_max_rate>(device(), {1, 1}, fluid(),
                       static_cast<float>(std::max(driven_speed() / flow_.speed_unit, 1e-6)), rates_.result(),
                       scales_, clock_.max_rate());
}

void Flow::queue_projection(Buffer<float>& velocity, const Buffer<Clock>& clock, bool feeds_pressure) {
  const Buffer<float>& phi = projection_.queue_solve(fluid(), walls_, settings_, velocity, scales_);
  launch<subtract_gradient>(device(), {flow_.grid.columns + 2, flow_.grid.rows + 2}, flow_.grid,
                            feeds_pressure ? 1.0F : 0.0F, clock, walls_.damping, phi, velocity, pressure_);
}

void Flow::queue_jets() {
  for (const Jet& jet : lists_.jets) {
    // Fluid is brought most of the way to the jet's speed and colour in the time that it takes to cross it.
    const double speed = jet.speed != 0 ? std::abs(jet.speed) : flow_.speed_unit;
    Nozzle nozzle{.speed = static_cast<float>(jet.speed / flow_.speed_unit),
                  .angle = radians(jet.angle_degrees),
                  .swing = static_cast<float>(jet.swing_degrees * std::numbers::pi / 180),
                  .period = static_cast<float>(jet.swing_degrees != 0 ? jet.period / flow_.time_unit() : 1),
                  .hue = radians(jet.hue_degrees),
                  .rate = static_cast<float>(3 * speed / jet.radius * flow_.time_unit())};
    dye_.queue_addition(nozzle, jet.at, jet.radius, clock_.on_device());
    if (jet.speed == 0) continue;
    const Size threads = place_nozzle(nozzle, flow_.domain, jet.at, jet.radius);
    launch<push_fluid>(device(), threads, fluid(), nozzle, clock_.on_device(), walls_.damping, velocity_);
  }
}

void Flow::queue_step() {
  const Buffer<Clock>& clock = clock_.on_device();
  const auto stage = [&](float weight, const Buffer<float>& from, Buffer<float>& to) {
    launch<momentum_stage>(device(), flow_.faces(), fluid(), weight, clock, walls_.damping, pressure_,
                           velocity_, from, to);
  };
  stage(1, velocity_, stages_[0]);
  queue_ghosts(stages_[0]);
  stage(1.0F / 4, stages_[0], stages_[1]);
  queue_ghosts(stages_[1]);
  stage(2.0F / 3, stages_[1], velocity_);
  queue_jets();
  queue_projection(velocity_, clock, true);
  queue_ghosts(velocity_);
  queue_max_rate();

  for (int axis = 0; axis < 2; ++axis) {
    const Buffer<int>& faces = walls_.force_faces.at(axis);
    launch<wall_force_terms>(device(), {static_cast<int>(faces.size()), 1}, fluid(), axis, faces,
                             walls_.damping, velocity_, pressure_, forces_.at(axis).terms());
    forces_.at(axis).queue();
  }
  launch<record_step>(device(), {1, 1}, clock, forces_[0].result(), forces_[1].result(), scales_,
                      projection_.state(), records_);
  if (state_.has_dye)
    dye_.queue_step(flow_.grid, walls_, clock, scales_, velocity_,
                    settings_.fade_time > 0 ? flow_.time_unit() / settings_.fade_time : 0);
}

void Flow::queue_batch() {
  const auto start_next = [this](int finished) {
    launch<start_next_step>(device(), {1, 1}, flow_.grid, finished, clock_.max_rate(), clock_.on_device(),
                            steps_left_);
  };
  start_next(0);
  device().repeat_while(steps_left_, [&] {
    queue_step();
    start_next(1);
  });
}

void Flow::advance(const Goal& goal) {
  if (goal.reached_by(progress())) return;
  if (state_.is_disturbed || !are_walls_current_ || !batch_graph_) settle();
  if (!batch_graph_) batch_graph_ = device().capture_graph([this] { queue_batch(); });
  // A fluid at rest still takes steps of some length, so that it can be stirred.
  const ClockRules rules{.cfl = static_cast<float>(settings_.cfl), .min_rate = 0.02F};
  collect_records(clock_.run_batch(goal, rules, StepClock::max_steps_in_batch, [this](int steps) {
    steps_left_.upload(std::array{steps});
    batch_graph_();
  }));
  if (clock_.has_failed()) throw describe_blow_up();
}

void Flow::collect_records(int steps) {
  const double force_unit = flow_.speed_unit / flow_.time_unit() * flow_.domain.dx() * flow_.domain.dy();
  for (const StepRecord& record : records_.download(0, steps)) {
    const double time = to_double(record.time) * flow_.time_unit();
    state_.forces.add({time, record.drag * force_unit, record.lift * force_unit});
    if (!obstacles_.is_empty()) state_.recent_lift.push_back({time, record.lift * force_unit});
    if (state_.recent_lift.size() > max_recent_steps) state_.recent_lift.pop_front();
    state_.iterations = record.iterations;
    state_.worst_divergence = std::max<double>(state_.worst_divergence, record.divergence);
  }
}

void Flow::update(const Setup& setup) {
  const FlowSettings settings = flow_parameters().read(setup.parameters);
  Lists lists(settings, setup.definitions);
  const bool has_same_picture = settings.obstacle_picture.path == settings_.obstacle_picture.path;
  Obstacles obstacles(settings, setup.definitions,
                      has_same_picture ? obstacles_.picture() : picture_of(settings));
  exact_ = ExactSolution(settings.exact, setup.definitions.over(flow_.domain.extent));
  if (obstacles_.change_to(std::move(obstacles))) {
    are_walls_current_ = false;
    state_.is_disturbed = true;
  }
  const auto solving = [](const FlowSettings& each) {
    return std::tuple(each.solver, each.tolerance, each.max_iterations);
  };
  if (solving(settings) != solving(settings_)) state_.worst_divergence = 0;
  settings_ = settings;
  lists_ = std::move(lists);
  state_.has_dye = state_.has_dye || !lists_.jets.empty();
  batch_graph_ = nullptr;
}

/// Stirring is the only tool that acts on the run itself.
void Flow::use(const ToolUse& use) {
  constexpr double fastest = 3;
  const double full_speed = settings_.stir_speed > 0 ? settings_.stir_speed / flow_.speed_unit : 1;
  const double crossings_per_second =
      std::hypot(use.velocity.x, use.velocity.y) / std::max(settings_.x.width(), settings_.y.width());
  // A pen's dabs overlap about ten times, so each does only part of the work.
  Nozzle nozzle{.speed = static_cast<float>(full_speed * fastest * std::tanh(crossings_per_second / fastest)),
                .angle = static_cast<float>(std::atan2(use.velocity.y, use.velocity.x)),
                .period = 1,
                .hue = radians(state_.stirring_hue_degrees += 1.5),
                .strength = 0.5F};
  dye_.queue_addition(nozzle, use.at, 2 * use.radius, clock_.on_device());
  if (!std::exchange(state_.has_dye, true)) batch_graph_ = nullptr;
  if (nozzle.speed > 0) {
    build_walls();
    const Size threads = place_nozzle(nozzle, flow_.domain, use.at, 2.5 * use.radius);
    launch<push_fluid>(device(), threads, fluid(), nozzle, clock_.on_device(), walls_.damping, velocity_);
    state_.is_disturbed = true;
  }
  device().finish();
}

Checkpoint Flow::save() const {
  const Saved saved{velocity_.saved(),
                    pressure_.saved(),
                    state_.has_dye ? dye_.planes().saved() : nullptr,
                    clock_.save(),
                    state_,
                    flow_.speed_unit,
                    given_sides_};
  return {saved, velocity_.bytes() + pressure_.bytes() + (saved.dye ? saved.dye->bytes() : 0) +
                     state_.forces.bytes() + state_.recent_lift.size() * sizeof(Point)};
}

void Flow::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  velocity_.copy_from(*saved.velocity);
  // The stages never write the corners, where a run that blew up may have left a NaN.
  for (Buffer<float>& stage : stages_) stage.copy_from(velocity_);
  pressure_.copy_from(*saved.pressure);
  saved.dye ? dye_.planes().copy_from(*saved.dye) : dye_.planes().zero();
  clock_.restore(saved.clock);
  are_walls_current_ = are_walls_current_ && flow_.speed_unit == saved.speed_unit;
  flow_.speed_unit = saved.speed_unit;
  clock_.set_time_unit(flow_.time_unit());
  given_sides_ = saved.sides;
  state_ = saved.state;
  projection_.clear();
  batch_graph_ = nullptr;
  device().finish();
}

}  // namespace warpglass::navier_stokes
