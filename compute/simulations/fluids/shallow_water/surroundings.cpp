#include "compute/simulations/fluids/shallow_water/surroundings.h"

#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/rounds.h"

namespace warpglass::shallow_water {
namespace {

struct Saved {
  ForcingTable::Contents table;
  std::int64_t looked_at_step;
  Interval rain_times;
  std::shared_ptr<const Buffer<float>> outside;
};

std::vector<bool> walls_of(const Ground& ground) {
  std::vector<bool> walls;
  walls.reserve(ground.first_bed.size());
  for (const float height : ground.first_bed) walls.push_back(std::isnan(height));
  return walls;
}

/// In each of a few equal parts of the run.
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

/// g·n², as a factor and a map.
struct Surroundings::Friction {
  float factor = 0;
  std::vector<float> map{1.0F};
};

Surroundings::Surroundings(Device& device, const Ground& ground, const Basin& basin,
                           const WaterSettings& settings)
    : device_(&device),
      ground_(&ground),
      settings_(settings),
      walls_(walls_of(ground)),
      first_outside_(ground, basin, settings.gravity),
      inflows_(ground, settings.inflow.text, 0, first_outside_.faces),
      levels_(ground, basin, settings.level.text, inflows_.channels(), first_outside_.faces),
      rain_(std::make_unique<Rain>(device, ground, settings.rain_mm_per_hour.text, walls_)),
      sources_(std::make_unique<Sources>(device, ground, settings.sources, walls_)),
      table_(device),
      faces_(device, first_outside_.faces),
      inflows_on_faces_(device, std::vector<float>(faces_.size(), ANY_INFLOW)),
      outside_(device, first_outside_.state),
      outside_copy_(device, first_outside_.state),
      outside_bed_(device, first_outside_.bed),
      outside_friction_(device, faces_.size()) {
  take(friction_of(settings));
  arrange_channels();
}

Surroundings::Friction Surroundings::friction_of(const WaterSettings& settings) const {
  constexpr Interval limits{0, 10};
  const Formula manning = place_formula("manning", settings.manning.text, ground_->definitions);
  if (manning.depends_on(variable_t))
    throw InputError("manning", "it is a formula of x, y and bed, and cannot use t");
  if (manning.nodes().back().depends_on == 0) {
    const double n = manning({});
    ground_->require("manning", n, 0, limits);
    return {static_cast<float>(settings.gravity * n * n)};
  }
  std::vector<double> values = ground_->evaluate(manning, 0);
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    if (std::isnan(ground_->first_bed[cell])) values[cell] = 0;
    ground_->require("manning", values[cell], cell, limits);
    values[cell] *= settings.gravity * values[cell];
  }
  return {1, ground_->plane_of(values)};
}

void Surroundings::take(const Friction& friction) {
  friction_ = friction.factor;
  friction_map_ = Buffer<float>(*device_, friction.map);
  const Grid grid = ground_->grid;
  std::vector<float> outside(faces_.size(), friction.factor);
  for (int side = 0; side < SIDES && friction.map.size() > 1; ++side) {
    for (int along = -REACH; along < cells_along(grid, side) + REACH; ++along)
      outside[face_index(grid, side, along)] = friction.map[index_from_side(grid, side, along, 0)];
  }
  outside_friction_.upload(outside);
}

void Surroundings::arrange_channels() {
  table_.set_forcings({&inflows_, &levels_, rain_.get(), sources_.get()});
  looked_at_step_ = -1;
}

void Surroundings::update(const WaterSettings& settings) {
  std::optional<Friction> friction;
  if (settings.manning.text != settings_.manning.text || settings.gravity != settings_.gravity)
    friction = friction_of(settings);
  std::unique_ptr<Rain> rain;
  if (settings.rain_mm_per_hour.text != settings_.rain_mm_per_hour.text)
    rain = std::make_unique<Rain>(*device_, *ground_, settings.rain_mm_per_hour.text, walls_);
  std::unique_ptr<Sources> sources;
  if (settings.sources.source != settings_.sources.source)
    sources = std::make_unique<Sources>(*device_, *ground_, settings.sources, walls_);
  // A fault shows now, while the edit can still be refused, and not in the middle of the run.
  if (rain) rain->look_ahead({0, settings.end_time});
  if (rain) std::ignore = impacts_until_end(*rain, settings);
  if (sources) std::ignore = impacts_until_end(*sources, settings);

  if (friction) take(*friction);
  settings_ = settings;
  if (!rain && !sources) return;
  if (rain) rain_ = std::move(rain);
  if (sources) sources_ = std::move(sources);
  arrange_channels();
}

void Surroundings::set_walls(std::vector<bool> walls) {
  if (walls == walls_) return;
  walls_ = std::move(walls);
  rain_ = std::make_unique<Rain>(*device_, *ground_, settings_.rain_mm_per_hour.text, walls_);
  sources_ = std::make_unique<Sources>(*device_, *ground_, settings_.sources, walls_);
  arrange_channels();
}

Surroundings::Expectation Surroundings::expectation() {
  Expectation total;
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

void Surroundings::look_ahead(const Progress& progress, const std::function<double()>& stable_dt) {
  const bool is_due =
      depends_on_time() && progress.steps % Rounds::steps == 0 && progress.steps != looked_at_step_;
  if (looked_at_step_ >= 0 && !is_due) return;
  const double now = progress.position;
  // A formula need not make sense after the end.
  const double last = now < settings_.end_time ? settings_.end_time : unlimited;
  // Steps may grow a little within a round. While nothing moves, they must not stride over a short storm.
  double dt = depends_on_time() ? 1.02 * stable_dt() : 1;
  if (last < unlimited) dt = std::min(dt, settings_.end_time / 256);
  ForcingTable::Contents next;
  while (true) {
    rain_times_ = {now, std::min(now + Rounds::steps * dt, last)};
    rain_->look_ahead(rain_times_);
    next = table_.look_ahead(now, dt, last);
    // Water that is about to arrive needs shorter steps. A shorter round may end before it does.
    const double allowed = settings_.cfl / table_.crossing_rate(next, settings_.gravity);
    if (!depends_on_time() || allowed > 0.9 * dt) break;
    dt = std::max(allowed, dt / 4);
  }
  table_.take(std::move(next));
  looked_at_step_ = progress.steps;
}

double Surroundings::least_rate() const {
  return std::max({settings_.cfl / table_.contents().longest_dt,
                   table_.crossing_rate(table_.contents(), settings_.gravity),
                   first_outside_.fastest_speed / ground_->least_spacing()});
}

Water Surroundings::with_sources(Water water) const {
  water.friction = friction_;
  water.has_friction_map = friction_map_.size() > 1 ? 1 : 0;
  water.has_rain_map = rain_->has_map() ? 1 : 0;
  return water;
}

void Surroundings::queue_start_of_step(StepClock& clock, const Input& input) {
  const Grid grid = ground_->grid;
  launch<start_water_step>(*device_, {1, 1}, grid, clock.fastest(), clock.on_device(), table_.times(),
                           table_.values(), first_of_rain(), rain_->channels(), rain_->rates());
  rain_->queue_map();
  const auto shares = static_cast<int>(sources_->shares().size());
  launch<pour_sources>(*device_, {shares, 1}, grid, input.tiling, clock.on_device(), table_.times(),
                       table_.values(), first_of_rain() + rain_->channels(), sources_->shares(), shares,
                       *input.state, *input.flags);
}

void Surroundings::queue_ghosts(const StepClock& clock, const Input& input, bool is_first) {
  const Grid grid = ground_->grid;
  const Boundaries boundaries = ground_->boundaries;
  const Size items{side_length(grid), SIDES};
  launch<fill_water_ghosts>(*device_, items, grid, input.water, input.stage, boundaries, input.tiling,
                            clock.on_device(), table_.times(), table_.values(), faces_, outside_,
                            outside_bed_, friction_map_, rain_->map(), *input.state, *input.bed,
                            inflows_on_faces_, *input.flags);
  if (!is_first || !first_outside_.moves) return;
  const Stage stage{.theta = input.stage.theta, .predicts = input.stage.theta > 0 ? 1 : 0};
  launch<copy_outside>(*device_, items, grid, boundaries, *input.state, *input.bed, outside_, outside_copy_);
  int open_sides = 0;
  for (int side = 0; side < SIDES; ++side)
    open_sides |= (std::span(boundaries.kind)[side] == BOUNDARY_OPEN ? 1 : 0) << side;
  launch<advance_outside>(*device_, {items.x - 2 * REACH, SIDES}, grid, input.water, stage, open_sides,
                          clock.on_device(), faces_, outside_bed_, outside_friction_, outside_copy_,
                          outside_);
}

Checkpoint Surroundings::save() const {
  const bool moves = first_outside_.moves;
  return {Saved{table_.contents(), looked_at_step_, rain_times_, moves ? outside_.saved() : nullptr},
          moves ? outside_.bytes() : 0};
}

void Surroundings::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  if (saved.outside) outside_.copy_from(*saved.outside);
  arrange_channels();
  // A run with other rain or sources must make a table of its own.
  if (saved.looked_at_step < 0 ||
      std::ssize(saved.table.rows.front()) != first_of_rain() + rain_->channels() + sources_->channels())
    return;
  rain_times_ = saved.rain_times;
  rain_->look_ahead(rain_times_);
  table_.take(saved.table);
  looked_at_step_ = saved.looked_at_step;
}

}  // namespace warpglass::shallow_water
