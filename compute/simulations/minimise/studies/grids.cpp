// The study of grids: how long brute force takes on finer and finer grids, and how close it gets.
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/studies/printed.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

enum Series : std::uint8_t { device_series, host_series };

double nodes_of(const StudyRun& run) {
  double nodes = 1;
  for (const GridAxis& grid_axis : run.plan.grid_axes) nodes *= grid_axis.nodes;
  return nodes;
}

/// Published minima are rounded, so offsets are measured from the true minimum beside each.
std::vector<Sample> polished(const Objective& objective, const std::vector<Sample>& printed) {
  Coordinates steps{};
  std::ranges::transform(objective.problem().axes, steps.begin(),
                         [](const Axis& axis) { return 1e-3 * axis.bounds.width(); });
  MultiStart polishers(objective, printed, steps, 0);
  while (!polishers.finished()) polishers.advance(unlimited, Seconds(1));
  return polishers.best_samples();
}

class GridStudy final : public Study {
 public:
  GridStudy(const Objective& objective, const SearchSettings& settings, const Definitions& definitions)
      : objective_(objective),
        settings_(settings),
        minima_(polished(objective, read_printed_minima(objective.problem(), settings, definitions))),
        rates_(read_printed_rates(settings, definitions)) {
    constexpr int max_grids = 2000;
    if (settings.grid / settings.grid_step > max_grids)
      throw InputError("grid_step", formatted("that makes {} grids, but a study takes at most {}",
                                              settings.grid / settings.grid_step, max_grids));
    for (int size = settings.grid_step; size < settings.grid; size += settings.grid_step) {
      if (size >= 4) sizes_.push_back(size);
    }
    sizes_.push_back(settings.grid);
    // If the largest grid does not fit, it must be refused now and not at the end.
    std::ignore = Search(objective, make_run(device_series, settings.grid).plan);
  }

  /// Runs each grid on the device, and then on the host too, for as long as that is quick.
  [[nodiscard]] std::optional<StudyRun> next(std::span<const StudyRun> done) const override {
    constexpr Seconds max_host_time{0.5};
    const std::size_t on_device = std::ranges::count(done, device_series, &StudyRun::series);
    const StudyRun* const on_host = last_of(done, host_series);
    if (objective_.device().backend() != Backend::cpu && !done.empty() &&
        done.back().series == device_series &&
        (on_host == nullptr || on_host->time * nodes_of(done.back()) / nodes_of(*on_host) < max_host_time))
      return make_run(host_series, done.back().size);
    return on_device < sizes_.size() ? std::optional(make_run(device_series, sizes_[on_device]))
                                     : std::nullopt;
  }

  [[nodiscard]] double fraction_done(std::span<const StudyRun> done) const override {
    return static_cast<double>(std::ranges::count(done, device_series, &StudyRun::series)) /
           static_cast<double>(sizes_.size());
  }

  void report(std::span<const StudyRun> done, Snapshot& snapshot) const override {
    const auto column = [&](Quantity quantity, Series series,
                            const std::function<double(const StudyRun&)>& value_of) {
      Column result{std::move(quantity), std::vector<double>(sizes_.size(), NAN)};
      for (const StudyRun& run : done) {
        if (run.series == series)
          result.values[std::ranges::find(sizes_, run.size) - sizes_.begin()] = value_of(run);
      }
      return result;
    };
    const Column sizes{{"grid", "nodes an axis"}, {sizes_.begin(), sizes_.end()}};
    const auto seconds = [](const StudyRun& run) { return run.time.count(); };
    Table timing{plots::timing,
                 {sizes, column({"seconds", "this device", "s"}, device_series, seconds)},
                 Table::Plot::logarithmic_lines,
                 true,
                 true};
    if (objective_.device().backend() != Backend::cpu)
      timing.columns.push_back(column({"cpu_seconds", "its host's CPU", "s"}, host_series, seconds));
    for (const auto& [label, rate] : rates_) {
      Column& printed = timing.columns.emplace_back(Quantity{label, label, "s"});
      for (const int size : sizes_) printed.values.push_back(nodes_of(make_run(device_series, size)) / rate);
    }
    snapshot.tables.push_back(std::move(timing));
    if (!minima_.empty()) {
      snapshot.tables.push_back({plots::convergence,
                                 {sizes,
                                  column({"value", "of the value"}, device_series,
                                         [this](const StudyRun& run) { return value_offset(run.best); }),
                                  column({"position", "of the position"}, device_series,
                                         [this](const StudyRun& run) { return position_offset(run.best); })},
                                 Table::Plot::logarithmic_lines,
                                 false,
                                 true});
    }
    snapshot.tables.push_back({plots::grid_minima,
                               {sizes, column({"value", "Value"}, device_series,
                                              [](const StudyRun& run) { return run.best.value; })},
                               Table::Plot::lines,
                               false,
                               true});

    const auto rate_of = [&](Series series) {
      const StudyRun* const run = last_of(done, series);
      return run != nullptr ? run->evaluations / run->time.count() : NAN;
    };
    snapshot.scalars.push_back({{"rate", "Evaluations a second"}, std::round(rate_of(device_series))});
    snapshot.scalars.push_back(
        {{"speed_up", "Against the CPU"}, rate_of(device_series) / rate_of(host_series)});
  }

 private:
  static const StudyRun* last_of(std::span<const StudyRun> done, Series series) {
    const StudyRun* last = nullptr;
    for (const StudyRun& run : done) last = run.series == series ? &run : last;
    return last;
  }

  [[nodiscard]] StudyRun make_run(Series series, int size) const {
    StudyRun run{study_plan(objective_.problem(), settings_, SearchMethod::brute_force, size), series, size,
                 series == host_series, series == device_series};
    run.plan.starts.count = 1;
    return run;
  }

  [[nodiscard]] double value_offset(const Sample& best) const {
    const double lowest = std::ranges::min(minima_, {}, &Sample::value).value;
    return 100 * (best.value - lowest) / std::abs(lowest);
  }

  /// The distance from the nearest minimum, as a percentage of the bounds' diagonal.
  [[nodiscard]] double position_offset(const Sample& best) const {
    double nearest = unlimited;
    for (const Sample& minimum : minima_) {
      double squares = 0;
      double diagonal = 0;
      for (int axis = 0; axis < objective_.problem().dimension(); ++axis) {
        squares += std::pow(best.point[axis] - minimum.point[axis], 2);
        diagonal += std::pow(objective_.problem().axes[axis].bounds.width(), 2);
      }
      nearest = std::min(nearest, 100 * std::sqrt(squares / diagonal));
    }
    return nearest;
  }

  Objective objective_;
  SearchSettings settings_;
  std::vector<Sample> minima_;
  std::vector<std::pair<std::string, double>> rates_;
  std::vector<int> sizes_;
};

}  // namespace

std::unique_ptr<Study> make_grid_study(const Objective& objective, const SearchSettings& settings,
                                       const Definitions& definitions) {
  return std::make_unique<GridStudy>(objective, settings, definitions);
}

}  // namespace warpglass::minimise
