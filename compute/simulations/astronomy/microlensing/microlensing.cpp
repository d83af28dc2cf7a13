// The microlensing simulation, which makes a map for each time, and the type that registers it.
#include "compute/simulations/astronomy/microlensing/microlensing.h"

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/core/sharing/shared_run.h"
#include "compute/io/table/table.h"
#include "compute/simulations/astronomy/microlensing/lens/units.h"
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"
#include "compute/simulations/astronomy/microlensing/race.h"

namespace warpglass::microlensing {
namespace {

std::vector<Point> track_of(const LensSettings& settings, const Definitions& definitions) {
  return with_error_key("track", [&] {
    const std::vector<std::vector<double>> rows = evaluate_rows(settings.track, definitions);
    if (!rows.empty() && rows.size() != 2)
      throw InputError(formatted("expected two ends, but found {}", rows.size()));
    std::vector<Point> ends;
    for (const std::vector<double>& row : rows) {
      if (std::hypot(row[0], row[1]) > 1e6) throw InputError("an end is over 1e6 from the origin");
      ends.push_back({row[0], row[1]});
    }
    return ends;
  });
}

/// Stars at rest make one map, which is shown as it fills in. Moving stars make a map for each time that is
/// asked for, and the last complete one is shown meanwhile.
class Lens final : public Simulation {
 public:
  Lens(Device& device, const LensSettings& settings, const Definitions& definitions)
      : device_(&device),
        settings_(settings),
        track_(track_of(settings, definitions)),
        star_field_(device, settings, definitions),
        unstarted_(device, {1, settings}) {
    start_map(0);
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    if (settings_.moves() && (!state_.in_progress || state_.in_progress->fraction() == 0)) {
      constexpr double frames_per_run = 300;
      const double next =
          state_.finished ? state_.finished->time() + std::max(settings_.end_time, 1e-3) / frames_per_run : 0;
      const double time = std::min(goal.position < unlimited ? goal.position : next, goal.end_time);
      if (!state_.in_progress || state_.in_progress->time() != time) start_map(time);
    }
    ProgressiveMap& map = *state_.in_progress;
    const double rays_before = map.rays_shot();
    map.advance(settings_.moves() ? 1 : goal.position, goal.budget, settings_.kernels, seconds_per_pair_);
    state_.rays_shot += map.rays_shot() - rays_before;
    if (!map.is_complete()) return;
    state_.maps += state_.finished ? 1 : 0;
    state_.finished = std::move(state_.in_progress);
  }

  [[nodiscard]] Progress progress() const override {
    if (settings_.moves()) return {shown().time(), state_.maps, state_.rays_shot, false, !state_.finished};
    return {shown().fraction(), shown().passes_done(), state_.rays_shot, shown().is_complete()};
  }

  void update(const Setup& setup) override {
    const LensSettings settings = lens_parameters().read(setup.parameters);
    track_ = track_of(settings, setup.definitions);
    settings_ = settings;
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    settings_.min_half_sides = shown().min_half_sides();
    const MapDetails details{settings_,
                             shown().stars(),
                             star_field_.field_star_count(),
                             star_field_.is_random(),
                             shown().time(),
                             shown().fraction(),
                             track_};
    Snapshot snapshot = make_snapshot(shown(), details, fields, image_plane_);
    snapshot.progress = progress();
    snapshot.inputs = star_field_.inputs();
    // The devices are listed even before the first ray.
    (shown().queue() != nullptr ? *shown().queue() : unstarted_).add_to(snapshot);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    State saved = state_;
    saved.in_progress = state_.finished ? nullptr : std::make_shared<ProgressiveMap>(*state_.in_progress);
    return {saved, shown().bytes()};
  }

  void restore(const Checkpoint& checkpoint) override {
    state_ = std::any_cast<const State&>(checkpoint.state);
    if (state_.in_progress) state_.in_progress = std::make_shared<ProgressiveMap>(*state_.in_progress);
  }

 private:
  struct State {
    std::shared_ptr<const ProgressiveMap> finished;
    std::shared_ptr<ProgressiveMap> in_progress;
    std::int64_t maps = 0;  ///< How many maps have been finished since the first.
    double rays_shot = 0;
  };

  [[nodiscard]] const ProgressiveMap& shown() const {
    return state_.finished ? *state_.finished : *state_.in_progress;
  }
  void start_map(double time) {
    const Stars stars = star_field_.at(time);
    const LensSettings settings = star_field_.fit_rectangle(settings_, *stars);
    require_shootable(settings, LensPlane(settings));
    state_.in_progress = std::make_shared<ProgressiveMap>(*device_, settings, stars, time, settings_);
  }

  Device* device_;
  LensSettings settings_;
  std::vector<Point> track_;
  StarField star_field_;
  WorkQueue unstarted_;
  State state_;
  double seconds_per_pair_ = 0;
  std::unique_ptr<ImagePlane> image_plane_;
};

std::unique_ptr<Simulation> create(Device& device, const Setup& setup) {
  const LensSettings settings = lens_parameters().read(setup.parameters);
  const double map_bytes = std::pow(settings.pixels, 2) * sizeof(float);
  with_error_key("pixels", [&] {
    // The counts, and the fields of snapshots.
    device.require_memory((settings.moves() ? 8 : 6) * map_bytes, 3 * map_bytes);
    if (settings.pixels > 65'535) throw InputError("a side may have at most 65535");
  });
  if (settings.race_stars > 0) return make_race(device, settings);
  require_shootable(settings, LensPlane(settings));
  return std::make_unique<Lens>(device, settings, setup.definitions);
}

OutputInfo map_field(Quantity quantity, FieldScale scale, std::string colour_map) {
  return {.quantity = std::move(quantity),
          .scale = scale,
          .colour_map = std::move(colour_map),
          .zoom_key = "zoom",
          .centre_key = "centre"};
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  KernelProfile kernel_profile{.answers = {"magnification"},
                               .bytes = 8 / std::max(values.at("rays").number(), 1.0)};
  const Value* stars = snapshot.scalar("star_count");
  if (values.at("method") == "direct" && stars != nullptr) {
    kernel_profile.kernel_key = "kernels";
    kernel_profile.operations = 13 * std::max(stars->number(), 1.0);
  } else {
    kernel_profile.cost_note =
        "A ray's work depends on the stars near it, so only the direct method has a count.";
  }
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "microlensing",
      .label = "Microlensing",
      .timing = Timing(Timing::Kind::map,
                       [](const Setup& setup) { return lens_parameters().read(setup.parameters).moves(); }),
      .time = {"time", "Time"},
      .length_unit = "θE",
      .work_unit = "rays",
      .results_version = 2,
      .parameters = lens_parameters().parameters(),
      .fields = {map_field({"magnification", "Magnification"}, FieldScale::logarithmic, "inferno"),
                 map_field({"magnitudes", "Magnitudes", "mag"}, FieldScale::diverging, "balance"),
                 map_field({"convolved", "Seen by the source"}, FieldScale::logarithmic, "inferno"),
                 {.quantity = {"image_plane", "Image plane |μ|"},
                  .scale = FieldScale::logarithmic,
                  .colour_map = "ice",
                  .zoom_key = "image_zoom",
                  .centre_key = "image_centre"}},
      .plots = {light_curve_plot, magnifications_plot, race_time_plot, race_error_plot, devices_plot,
                pieces_plot},
      .tools = lens_tools(),
      .exports = lens_exports(),
      .benchmarks = lens_benchmarks(),
      .kernel_profile = kernel_profile_of,
      .check_before_compute =
          [](const Setup& setup) {
            if (const std::string cause = missing_distance(lens_parameters().read(setup.parameters));
                !cause.empty())
              throw InputError(cause);
          },
      .create =
          [](Device& device, const Setup& setup) {
            return create_shared(device, setup, lens_parameters().read(setup.parameters), create);
          }};
  return type;
}

}  // namespace warpglass::microlensing
