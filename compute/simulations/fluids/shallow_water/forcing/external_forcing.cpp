// Builds the forcings from the settings, keeps their table ahead of the run, and launches their kernels.
#include "compute/simulations/fluids/shallow_water/forcing/external_forcing.h"

#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/step_graph.h"

namespace warpglass::shallow_water {
namespace {

struct Saved {
  ForcingTable::Contents table;
  std::int64_t looked_at_step;
  Interval rain_times;
  std::shared_ptr<const Buffer<float>> far_field;
};

std::vector<bool> walls_of(const Ground& ground) {
  std::vector<bool> walls;
  walls.reserve(ground.initial_bed.size());
  for (const float height : ground.initial_bed) walls.push_back(std::isnan(height));
  return walls;
}

/// The forcing's impact in each of a few equal parts of the run.
std::vector<Forcing::Impact> impacts_until_end(const Forcing& forcing, const WaterSettings& settings) {
  const int parts = forcing.depends_on_time() ? 64 : 1;
  std::vector<Forcing::Impact> impacts;
  impacts.reserve(parts);
  for (int part = 0; part < parts; ++part) {
    const Interval times{settings.end_time * part / parts, settings.end_time * (part + 1) / parts};
    impacts.push_back(forcing.impact(forcing.values(times), settings.gravity));
  }
  return impacts;
}

}  // namespace

/// The friction coefficient g·n², as a factor times a map. A map of one value is uniform.
struct ExternalForcing::Friction {
  float factor = 0;
  std::vector<float> map{1.0F};
};

ExternalForcing::ExternalForcing(Device& device, const Ground& ground, const InitialState& initial,
                                 const WaterSettings& settings)
    : device_(&device),
      ground_(&ground),
      settings_(settings),
      walls_(walls_of(ground)),
      initial_far_field_(ground, initial, settings.gravity),
      inflows_(ground, settings.inflow.text, 0, initial_far_field_.faces),
      levels_(ground, initial, settings.level.text, inflows_.channels(), initial_far_field_.faces),
      rain_(std::make_unique<Rain>(device, ground, settings.rain_mm_per_hour.text, walls_)),
      sources_(std::make_unique<Sources>(device, ground, settings.sources, walls_)),
      table_(device),
      faces_(device, initial_far_field_.faces),
      inflows_on_faces_(device, std::vector<float>(faces_.size(), ANY_INFLOW)),
      far_field_(device, initial_far_field_.state),
      far_field_copy_(device, initial_far_field_.state),
      far_field_bed_(device, initial_far_field_.bed),
      far_field_friction_(device, faces_.size()) {
  set_friction(friction_of(settings));
  arrange_channels();
}

ExternalForcing::Friction ExternalForcing::friction_of(const WaterSettings& settings) const {
  constexpr Interval limits{0, 10};
  const Formula manning = water_formula("manning", settings.manning.text, ground_->definitions);
  if (manning.depends_on(variable_t))
    throw InputError("manning", "it is a formula of x, y and bed, and cannot use t");
  if (manning.nodes().back().depends_on == 0) {
    const double n = manning({});
    ground_->require("manning", n, 0, limits);
    return {static_cast<float>(settings.gravity * n * n)};
  }
  std::vector<double> values = ground_->evaluate(manning, 0);
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    if (std::isnan(ground_->initial_bed[cell])) values[cell] = 0;
    ground_->require("manning", values[cell], cell, limits);
    values[cell] *= settings.gravity * values[cell];
  }
  return {1, ground_->plane_of(values)};
}

void ExternalForcing::set_friction(const Friction& friction) {
  friction_ = friction.factor;
  friction_map_ = Buffer<float>(*device_, friction.map);
  const Grid grid = ground_->grid;
  std::vector<float> far_field(faces_.size(), friction.factor);
  for (int side = 0; side < SIDES && friction.map.size() > 1; ++side) {
    for (int along = -STENCIL_RADIUS; along < cells_along(grid, side) + STENCIL_RADIUS; ++along)
      far_field[face_index(grid, side, along)] = friction.map[index_from_side(grid, side, along, 0)];
  }
  far_field_friction_.upload(far_field);
}

void ExternalForcing::arrange_channels() {
  table_.set_forcings({&inflows_, &levels_, rain_.get(), sources_.get()});
  looked_at_step_ = -1;
}

void ExternalForcing::update(const WaterSettings& settings) {
  std::optional<Friction> friction;
  if (settings.manning.text != settings_.manning.text || settings.gravity != settings_.gravity)
    friction = friction_of(settings);
  std::unique_ptr<Rain> rain;
  if (settings.rain_mm_per_hour.text != settings_.rain_mm_per_hour.text)
    rain = std::make_unique<Rain>(*device_, *ground_, settings.rain_mm_per_hour.text, walls_);
  std::unique_ptr<Sources> sources;
  if (settings.sources.source != settings_.sources.source)
    sources = std::make_unique<Sources>(*device_, *ground_, settings.sources, walls_);
  // Evaluate them now, so that a bad value refuses the edit, and does not stop the run later.
  if (rain) rain->look_ahead({0, settings.end_time});
  if (rain) std::ignore = impacts_until_end(*rain, settings);
  if (sources) std::ignore = impacts_until_end(*sources, settings);

  if (friction) set_friction(*friction);
  settings_ = settings;
  if (!rain && !sources) return;
  if (rain) rain_ = std::move(rain);
  if (sources) sources_ = std::move(sources);
  arrange_channels();
}

void ExternalForcing::set_walls(std::vector<bool> walls) {
  if (walls == walls_) return;
  walls_ = std::move(walls);
  rain_ = std::make_unique<Rain>(*device_, *ground_, settings_.rain_mm_per_hour.text, walls_);
  sources_ = std::make_unique<Sources>(*device_, *ground_, settings_.sources, walls_);
  arrange_channels();
}

ExternalForcing::Forecast ExternalForcing::forecast() {
  Forecast total;
  for (const Forcing* forcing : std::initializer_list<const Forcing*>{&inflows_, &levels_, sources_.get()}) {
    for (const Forcing::Impact& impact : impacts_until_end(*forcing, settings_)) {
      total.depth = std::max(total.depth, impact.depth);
      total.rise = std::max(total.rise, impact.rise);
    }
  }
  rain_->look_ahead({0, settings_.end_time});
  const std::vector<Forcing::Impact> showers = impacts_until_end(*rain_, settings_);
  for (const Forcing::Impact& shower : showers)
    total.rain_depth += shower.rise * settings_.end_time / static_cast<double>(showers.size());
  return total;
}

void ExternalForcing::look_ahead(const Progress& progress, const std::function<double()>& stable_dt) {
  const bool is_due =
      depends_on_time() && progress.steps % StepGraph::steps == 0 && progress.steps != looked_at_step_;
  if (looked_at_step_ >= 0 && !is_due) return;
  const double now = progress.position;
  // A formula need not make sense after the end.
  const double last = now < settings_.end_time ? settings_.end_time : unlimited;
  // Steps may grow a little within a window. While nothing moves, they must not jump over a short storm.
  double dt = depends_on_time() ? 1.02 * stable_dt() : 1;
  if (last < unlimited) dt = std::min(dt, settings_.end_time / 256);
  ForcingTable::Contents next;
  while (true) {
    rain_times_ = {now, std::min(now + StepGraph::steps * dt, last)};
    rain_->look_ahead(rain_times_);
    next = table_.look_ahead(now, dt, last);
    // Water that is about to arrive needs shorter steps. A shorter window may end before it arrives.
    const double allowed = settings_.cfl / table_.crossing_rate(next, settings_.gravity);
    if (!depends_on_time() || allowed > 0.9 * dt) break;
    dt = std::max(allowed, dt / 4);
  }
  table_.set_contents(std::move(next));
  looked_at_step_ = progress.steps;
}

double ExternalForcing::min_rate() const {
  return std::max({settings_.cfl / table_.contents().longest_dt,
                   table_.crossing_rate(table_.contents(), settings_.gravity),
                   initial_far_field_.max_wave_speed / ground_->min_spacing()});
}

WaterConstants ExternalForcing::with_sources(WaterConstants water) const {
  water.friction = friction_;
  water.has_friction_map = friction_map_.size() > 1 ? 1 : 0;
  water.has_rain_map = rain_->has_map() ? 1 : 0;
  return water;
}

void ExternalForcing::queue_start_of_step(StepClock& clock, const Input& input) {
  const Grid grid = ground_->grid;
  launch<start_water_step>(*device_, {1, 1}, grid, clock.max_rate(), clock.on_device(), table_.times(),
                           table_.values(), first_rain_channel(), rain_->channels(), rain_->rates());
  rain_->queue_map();
  const auto source_cells = static_cast<int>(sources_->cells().size());
  launch<pour_sources>(*device_, {source_cells, 1}, grid, input.tiling, clock.on_device(), table_.times(),
                       table_.values(), first_rain_channel() + rain_->channels(), sources_->cells(),
                       source_cells, *input.state, *input.flags);
}

void ExternalForcing::queue_ghosts(const StepClock& clock, const Input& input, bool is_first) {
  const Grid grid = ground_->grid;
  const Boundaries boundaries = ground_->boundaries;
  const Size threads{side_length(grid), SIDES};
  launch<fill_water_ghosts>(*device_, threads, grid, input.water, input.stage, boundaries, input.tiling,
                            clock.on_device(), table_.times(), table_.values(), faces_, far_field_,
                            far_field_bed_, friction_map_, rain_->map(), *input.state, *input.bed,
                            inflows_on_faces_, *input.flags);
  if (!is_first || !initial_far_field_.moves) return;
  const Stage stage{.theta = input.stage.theta, .predicts = input.stage.theta > 0 ? 1 : 0};
  launch<copy_far_field>(*device_, threads, grid, boundaries, *input.state, *input.bed, far_field_,
                         far_field_copy_);
  int open_sides = 0;
  for (int side = 0; side < SIDES; ++side)
    open_sides |= (std::span(boundaries.kind)[side] == BOUNDARY_OPEN ? 1 : 0) << side;
  launch<advance_far_field>(*device_, {threads.x - 2 * STENCIL_RADIUS, SIDES}, grid, input.water, stage,
                            open_sides, clock.on_device(), faces_, far_field_bed_, far_field_friction_,
                            far_field_copy_, far_field_);
}

Checkpoint ExternalForcing::save() const {
  const bool moves = initial_far_field_.moves;
  return {Saved{table_.contents(), looked_at_step_, rain_times_, moves ? far_field_.saved() : nullptr},
          moves ? far_field_.bytes() : 0};
}

void ExternalForcing::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  if (saved.far_field) far_field_.copy_from(*saved.far_field);
  arrange_channels();
  // A run with other rain or sources must make a table of its own.
  if (saved.looked_at_step < 0 ||
      std::ssize(saved.table.rows.front()) != first_rain_channel() + rain_->channels() + sources_->channels())
    return;
  rain_times_ = saved.rain_times;
  rain_->look_ahead(rain_times_);
  table_.set_contents(saved.table);
  looked_at_step_ = saved.looked_at_step;
}

}  // namespace warpglass::shallow_water
