// Brute force on finer and finer grids: how long it takes, and how close it gets.

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/studies/printed.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

enum Lane : std::uint8_t { device_lane, host_lane };

double nodes_of(const Heat& heat) {
  double nodes = 1;
  for (const Ruler& ruler : heat.plan.rulers) nodes *= ruler.nodes;
  return nodes;
}

/// Printed digits are rounded, so offsets are measured from the true minimum beside each.
std::vector<Sample> polished(const Objective& objective, const std::vector<Sample>& printed) {
  Coordinates steps{};
  std::ranges::transform(objective.problem().axes, steps.begin(),
                         [](const Axis& axis) { return 1e-3 * axis.bounds.width(); });
  Crowd crowd(objective, printed, steps, 0);
  while (!crowd.finished()) crowd.advance(unlimited, Seconds(1));
  return crowd.standings();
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
    // The largest must be refused now, if at all.
    std::ignore = Search(objective, heat_of(device_lane, settings.grid).plan);
  }

  /// Each grid on the device; and on the host too, for as long as that is quick.
  [[nodiscard]] std::optional<Heat> next(std::span<const Heat> done) const override {
    constexpr Seconds patience{0.5};
    const std::size_t on_device = std::ranges::count(done, device_lane, &Heat::lane);
    const Heat* const on_host = last_of(done, host_lane);
    if (objective_.device().backend() != Backend::cpu && !done.empty() && done.back().lane == device_lane &&
        (on_host == nullptr || on_host->time * nodes_of(done.back()) / nodes_of(*on_host) < patience))
      return heat_of(host_lane, done.back().size);
    return on_device < sizes_.size() ? std::optional(heat_of(device_lane, sizes_[on_device])) : std::nullopt;
  }

  [[nodiscard]] double fraction_done(std::span<const Heat> done) const override {
    return static_cast<double>(std::ranges::count(done, device_lane, &Heat::lane)) /
           static_cast<double>(sizes_.size());
  }

  void report(std::span<const Heat> done, Snapshot& snapshot) const override {
    const auto column = [&](Quantity quantity, Lane lane,
                            const std::function<double(const Heat&)>& value_of) {
      Column made{std::move(quantity), std::vector<double>(sizes_.size(), NAN)};
      for (const Heat& heat : done) {
        if (heat.lane == lane)
          made.values[std::ranges::find(sizes_, heat.size) - sizes_.begin()] = value_of(heat);
      }
      return made;
    };
    const Column sizes{{"grid", "nodes an axis"}, {sizes_.begin(), sizes_.end()}};
    const auto seconds = [](const Heat& heat) { return heat.time.count(); };
    Table timing{plots::timing,
                 {sizes, column({"seconds", "this device", "s"}, device_lane, seconds)},
                 Table::Plot::logarithmic_lines,
                 true,
                 true};
    if (objective_.device().backend() != Backend::cpu)
      timing.columns.push_back(column({"cpu_seconds", "its host's CPU", "s"}, host_lane, seconds));
    for (const auto& [label, rate] : rates_) {
      Column& printed = timing.columns.emplace_back(Quantity{label, label, "s"});
      for (const int size : sizes_) printed.values.push_back(nodes_of(heat_of(device_lane, size)) / rate);
    }
    snapshot.tables.push_back(std::move(timing));
    if (!minima_.empty()) {
      snapshot.tables.push_back({plots::convergence,
                                 {sizes,
                                  column({"value", "of the value"}, device_lane,
                                         [this](const Heat& heat) { return value_offset(heat.best); }),
                                  column({"position", "of the position"}, device_lane,
                                         [this](const Heat& heat) { return position_offset(heat.best); })},
                                 Table::Plot::logarithmic_lines,
                                 false,
                                 true});
    }
    snapshot.tables.push_back(
        {plots::grid_minima,
         {sizes, column({"value", "Value"}, device_lane, [](const Heat& heat) { return heat.best.value; })},
         Table::Plot::lines,
         false,
         true});

    const auto rate_of = [&](Lane lane) {
      const Heat* const heat = last_of(done, lane);
      return heat != nullptr ? heat->evaluations / heat->time.count() : NAN;
    };
    snapshot.scalars.push_back({{"rate", "Evaluations a second"}, std::round(rate_of(device_lane))});
    snapshot.scalars.push_back({{"speed_up", "Against the CPU"}, rate_of(device_lane) / rate_of(host_lane)});
  }

 private:
  static const Heat* last_of(std::span<const Heat> done, Lane lane) {
    const Heat* last = nullptr;
    for (const Heat& heat : done) last = heat.lane == lane ? &heat : last;
    return last;
  }

  [[nodiscard]] Heat heat_of(Lane lane, int size) const {
    Heat heat{lean_plan(objective_.problem(), settings_, SearchMethod::brute_force, size), lane, size,
              lane == host_lane, lane == device_lane};
    heat.plan.starts.count = 1;
    return heat;
  }

  [[nodiscard]] double value_offset(const Sample& best) const {
    const double lowest = std::ranges::min(minima_, {}, &Sample::value).value;
    return 100 * (best.value - lowest) / std::abs(lowest);
  }

  /// From the nearest minimum, as a percentage of the bounds' diagonal.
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
