// A simulation whose every step times one method at one number of stars, and measures its error.
#include "compute/simulations/astronomy/microlensing/race.h"

#include "compute/base/error.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"

namespace warpglass::microlensing {
namespace {

/// The fast method goes first, since its map is the one that is shown.
constexpr std::array methods{LensMethod::fast, LensMethod::tree, LensMethod::direct};

Seconds since(std::chrono::steady_clock::time_point start) {
  return std::chrono::steady_clock::now() - start;
}

class Race final : public Simulation {
 public:
  Race(Device& device, const LensSettings& settings) : device_(&device), settings_(settings) {
    if (!settings.has_random_stars())
      throw InputError("race_stars", "the race needs random stars, so empty the list of stars");
    if (settings.kappa * (1 - settings.smooth) == 0)
      throw InputError("race_stars", "the race needs stars, so kappa must be above 0 and smooth below 1");
    for (int stars = 4; stars < settings.race_stars; stars *= 4) star_counts_.push_back(stars);
    star_counts_.push_back(settings.race_stars);
    // If the largest map cannot be made, say so now and not at the end of the race.
    const LensSettings largest = settings_for(settings.race_stars, LensMethod::direct);
    require_shootable(largest, LensPlane(largest));
    with_error_key("race_stars", [&] { StarField::require_room(device, settings.race_stars); });
    const LensSettings first = settings_for(star_counts_.front(), methods.front());

    state_.shown = std::make_shared<ProgressiveMap>(device, first, StarField(device, first, {}).at(0), 0);
  }

  /// Runs one trial: one method at one number of stars.
  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const std::size_t trial = state_.results.size();
    const LensSettings settings =
        settings_for(star_counts_[trial / methods.size()], methods.at(trial % methods.size()));
    const Stars stars =
        trial % methods.size() == 0
            ? with_error_key("race_stars", [&] { return StarField(*device_, settings, {}).at(0); })
            : state_.shown->stars();
    state_.results.push_back(measure(settings, stars));
    if (settings.method != LensMethod::fast) return;
    auto map = std::make_shared<ProgressiveMap>(*device_, settings, stars, 0);
    for (double seconds_per_pair = 0; !map->is_complete();)
      map->advance(1, Seconds(1), settings.kernels, seconds_per_pair);
    state_.shown = map;
  }

  [[nodiscard]] Progress progress() const override {
    const std::size_t trials = methods.size() * star_counts_.size();
    const std::size_t done = state_.results.size();
    return {static_cast<double>(done) / static_cast<double>(trials), static_cast<std::int64_t>(done),
            state_.rays_shot, done == trials};
  }

  void update(const Setup& setup) override { settings_ = lens_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> fields) override {
    const ProgressiveMap& shown = *state_.shown;
    const int stars = star_counts_[(std::max<std::size_t>(state_.results.size(), 1) - 1) / methods.size()];
    const MapDetails details{settings_for(stars, LensMethod::fast),
                             shown.stars(),
                             shown.stars()->size(),
                             true,
                             0,
                             shown.fraction()};
    Snapshot snapshot = make_snapshot(shown, details, fields, image_plane_);
    snapshot.progress = progress();
    snapshot.tables.insert(snapshot.tables.begin(), {table_of(race_time_plot, &Result::seconds),
                                                     table_of(race_error_plot, &Result::error_pixels)});
    snapshot.tables.push_back(
        table_of({"race_share", "Share of the rays that were timed"}, &Result::fraction_timed));
    snapshot.tables.back().plot = Table::Plot::none;
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override { return {state_, state_.shown->bytes()}; }
  void restore(const Checkpoint& checkpoint) override {
    state_ = std::any_cast<const State&>(checkpoint.state);
  }

 private:
  static constexpr Seconds time_limit{0.2};

  struct Result {
    double seconds;
    double error_pixels;
    double fraction_timed;
  };
  struct State {
    std::vector<Result> results;
    std::shared_ptr<const ProgressiveMap> shown;

    double rays_shot = 0;
  };

  /// The margin is a fixed fraction of the width, which keeps the number of rays the same.
  [[nodiscard]] LensSettings settings_for(int stars, LensMethod method) const {
    LensSettings settings = settings_;
    settings.method = method;
    settings.added_stars = settings.moved_stars = {};
    settings.field_radius = 0;
    settings.zoom = settings.width = 1;
    settings.margin = 0.25;
    const Point corner = LensPlane(settings).half_sides;
    settings.width =
        std::sqrt(stars * MassDistribution(settings).mean() / (settings.kappa * (1 - settings.smooth))) /
        std::hypot(corner.x, corner.y);
    settings.margin *= settings.width;
    return settings;
  }

  /// Times all the work from stars on the host to counts on the device.
  Result measure(const LensSettings& settings, const Stars& stars) {
    const LensPlane plane(settings);
    auto start = std::chrono::steady_clock::now();
    const std::unique_ptr<Shooter> shooter = make_shooter(*device_, settings, plane, *stars);
    const Seconds set_up = since(start);
    RayCounts counts(*device_, settings.pixels);
    // The time is extrapolated from the largest batch that ends within the limit, which is the fairest. A
    // batch that took little longer than the previous one has not filled the device.
    Seconds batch_time{0};
    Seconds previous_time{0};
    double fraction = 0;
    const auto should_grow = [&] {
      return 3 * batch_time < time_limit || (batch_time < 3 * previous_time && batch_time < 3 * time_limit);
    };
    for (std::int64_t passes = 1; passes <= shooter->passes() && should_grow(); passes *= 4) {
      previous_time = passes > 1 ? batch_time : time_limit;
      start = std::chrono::steady_clock::now();
      shooter->shoot(0, passes, settings.kernels, counts);
      device_->finish();
      batch_time = since(start);
      fraction = static_cast<double>(passes) / static_cast<double>(shooter->passes());
      state_.rays_shot += fraction * shooter->rays();
    }
    constexpr int checked_rays = 400;
    return {(set_up + batch_time / fraction).count(),
            deflection_error(*shooter, plane, *stars, checked_rays).rms, fraction};
  }

  [[nodiscard]] Table table_of(const Quantity& quantity, double Result::* member) const {
    Table table{quantity,
                {{{"stars", "stars"}, {star_counts_.begin(), star_counts_.end()}}},
                Table::Plot::logarithmic_lines,
                true,
                true};
    for (std::size_t k = 0; k < methods.size(); ++k) {
      const std::string& name = find_parameter(lens_parameters().parameters(), "method").choices.at(k);
      Column& column = table.columns.emplace_back(Quantity{name, name, quantity.unit},
                                                  std::vector<double>(star_counts_.size(), NAN));
      for (std::size_t trial = k; trial < state_.results.size(); trial += methods.size())
        column.values[trial / methods.size()] = state_.results[trial].*member;
    }
    return table;
  }

  Device* device_;
  LensSettings settings_;
  std::vector<int> star_counts_;
  State state_;
  std::unique_ptr<ImagePlane> image_plane_;
};

}  // namespace

std::unique_ptr<Simulation> make_race(Device& device, const LensSettings& settings) {
  return std::make_unique<Race>(device, settings);
}

}  // namespace warpglass::microlensing
