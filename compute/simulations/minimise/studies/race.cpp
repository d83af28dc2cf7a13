// The race of the three methods. Each makes larger and larger searches until its budget is spent. A search
// that overruns the budget does not count. A run's series is the number of its method.
#include <ranges>

#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

constexpr int method_count = 3;

/// A method's totals after one of its runs.
struct Standing {
  double seconds = 0;
  double evaluations = 0;
  Sample best;
  int series = 0;
};

/// Values closer than this count as equal, since a log plot cannot show a gap of zero.
double resolution_at(double value) { return 1e-9 * std::max(std::abs(value), 1.0); }

class Race final : public Study {
 public:
  Race(Objective objective, SearchSettings settings)
      : objective_(std::move(objective)),
        settings_(std::move(settings)),
        by_time_(settings_.budget == RaceBudget::time),
        budget_(by_time_ ? settings_.budget_seconds : settings_.budget_evaluations) {}

  [[nodiscard]] std::optional<StudyRun> next(std::span<const StudyRun> done) const override {
    std::optional<StudyRun> chosen;
    for (int series = 0; series < method_count; ++series) {
      if (chosen && spent_by(done, chosen->series) <= spent_by(done, series)) continue;
      if (const int size = next_size(done, series); size > 0) chosen = make_run(series, size, done);
    }
    return chosen;
  }

  /// This grows with the logarithm of what has been spent, as the plots' axes do.
  [[nodiscard]] double fraction_done(std::span<const StudyRun> done) const override {
    constexpr double span = 1000;
    double sum = 0;
    for (int series = 0; series < method_count; ++series)
      sum += std::log1p(span * std::min(spent_by(done, series) / budget_, 1.0));
    return sum / method_count / std::log1p(span);
  }

  [[nodiscard]] Sample best_of(std::span<const StudyRun> done) const override {
    Sample best;
    for (const Standing& each : standings_of(done)) best = each.best.value < best.value ? each.best : best;
    return best;
  }

  void report(std::span<const StudyRun> done, Snapshot& snapshot) const override {
    const std::vector<Standing> standings = standings_of(done);
    snapshot.tables.push_back(steps_of(plots::race, standings, true));
    Table& gaps = snapshot.tables.emplace_back(steps_of(plots::race_gap, standings, by_time_));
    gaps.plot = Table::Plot::logarithmic_lines;
    const double best = best_of(done).value;
    for (Column& column : std::span(gaps.columns).subspan(1)) {
      for (double& value : column.values) value = std::max(value - best, resolution_at(best));
    }
    Table last{plots::standings,
               {{{"best_value", "best value"}},
                {{"found_at", "found at", "s"}},
                {{"seconds", "spent", "s"}},
                {{"evaluations", "evaluations"}}},
               Table::Plot::text};
    last.columns[1].resolution = last.columns[2].resolution = 1e-4;
    for (int series = 0; series < method_count; ++series) {
      Standing latest{.best = {.value = NAN}};
      for (const Standing& each : standings) latest = each.series == series ? each : latest;
      last.row_names.push_back(name_of(series));
      last.columns[0].values.push_back(latest.best.value);
      const auto first = std::ranges::find_if(standings, [&](const Standing& each) {
        return each.series == series &&
               each.best.value <= latest.best.value + resolution_at(latest.best.value);
      });
      last.columns[1].values.push_back(first != standings.end() ? first->seconds : NAN);
      last.columns[2].values.push_back(latest.seconds);
      last.columns[3].values.push_back(latest.evaluations);
    }
    snapshot.tables.push_back(std::move(last));
  }

 private:
  static SearchMethod method_of(int series) { return static_cast<SearchMethod>(series); }
  static std::string name_of(int series) {
    return find_parameter(search_parameters().parameters(), "method").choices.at(series);
  }
  [[nodiscard]] double cost_of(const StudyRun& run) const {
    return by_time_ ? run.time.count() : run.evaluations;
  }

  [[nodiscard]] double spent_by(std::span<const StudyRun> done, int series) const {
    double spent = 0;
    for (const StudyRun& run : done) spent += run.series == series ? cost_of(run) : 0;
    return spent;
  }

  [[nodiscard]] StudyRun make_run(int series, int size, std::span<const StudyRun> done) const {
    const bool is_multi_start = method_of(series) == SearchMethod::simplex;
    StudyRun run{study_plan(objective_.problem(), settings_, method_of(series),
                            is_multi_start ? settings_.grid : size),
                 series, size};
    run.is_shown = method_of(series) == SearchMethod::hybrid;
    if (method_of(series) == SearchMethod::brute_force) run.plan.starts.count = 1;
    if (is_multi_start) {
      run.plan.starts.count = size;
      run.plan.starts.seed += 7919 * std::ranges::count(done, series, &StudyRun::series);
      run.plan.polished = 1;
    }
    return run;
  }

  /// The total number of nodes in a grid, or infinity if its maps would be too large.
  [[nodiscard]] double nodes_of(int size) const {
    std::vector<GridAxis> grid_axes = SearchPlan::of(objective_.problem(), settings_, size).grid_axes;
    std::ranges::sort(grid_axes, std::greater(), &GridAxis::nodes);
    double nodes = 1;
    for (std::size_t axis = 0; axis < grid_axes.size(); ++axis) {
      nodes *= grid_axes[axis].nodes;
      if (axis < 2 && nodes > 3e7) return unlimited;
    }
    return nodes;
  }

  /// Returns zero if the budget has no room for another run. A run's cost is estimated from the one before.
  [[nodiscard]] int next_size(std::span<const StudyRun> done, int series) const {
    const bool is_multi_start = method_of(series) == SearchMethod::simplex;
    const auto backwards = std::views::reverse(done);
    const auto last = std::ranges::find(backwards, series, &StudyRun::series);
    if (last == backwards.end()) return is_multi_start ? 1 : 4;
    const double left = budget_ - spent_by(done, series);
    const double room = (by_time_ || is_multi_start ? 0.9 : 1) * left / std::max(cost_of(*last), 1e-9);
    if (is_multi_start) {
      const double max_starts = objective_.device().backend() == Backend::cpu ? 1 << 15 : 1 << 19;
      return left < 0.02 * budget_ ? 0
                                   : static_cast<int>(std::min(last->size * std::min(room, 2.0), max_starts));
    }
    // Take four times the work. If no larger run would fit after that, take all that is left.
    const double before = nodes_of(last->size);
    const auto fits = [&](double times) {
      return [=, this](int size) { return nodes_of(size) <= times * before; };
    };
    const auto sizes = std::views::iota(last->size + 1, 10'000'001);
    const int size =
        last->size +
        static_cast<int>(std::ranges::partition_point(sizes, fits(room < 20 ? room : 4)) - sizes.begin());
    if (size > last->size && std::isfinite(before)) return size;
    return !sizes.empty() && std::isfinite(before) && fits(room)(last->size + 1) ? last->size + 1 : 0;
  }

  [[nodiscard]] std::vector<Standing> standings_of(std::span<const StudyRun> done) const {
    std::array<Standing, method_count> totals{};
    std::vector<Standing> standings;
    for (const StudyRun& run : done) {
      Standing& total = totals.at(run.series);
      total = {total.seconds + run.time.count(), total.evaluations + run.evaluations,
               run.best.value < total.best.value ? run.best : total.best, run.series};
      if ((by_time_ ? total.seconds : total.evaluations) <= budget_) standings.push_back(total);
    }
    return standings;
  }

  /// Each method's best value so far, as a staircase plot.
  static Table steps_of(const Quantity& quantity, std::vector<Standing> standings, bool against_time) {
    const auto x_value = against_time ? &Standing::seconds : &Standing::evaluations;
    std::ranges::stable_sort(standings, {}, x_value);
    Table table{quantity,
                {{against_time ? Quantity{"seconds", "time", "s"} : Quantity{"evaluations", "evaluations"}}},
                Table::Plot::lines,
                true};
    for (int series = 0; series < method_count; ++series)
      table.columns.push_back({{name_of(series), name_of(series)}});
    std::array<double, method_count> best{NAN, NAN, NAN};
    for (const Standing& standing : standings) {
      for (const double value : {best.at(standing.series), standing.best.value}) {
        best.at(standing.series) = value;
        table.columns[0].values.push_back(standing.*x_value);
        for (int series = 0; series < method_count; ++series)
          table.columns[series + 1].values.push_back(best.at(series));
      }
    }
    return table;
  }

  Objective objective_;
  SearchSettings settings_;
  bool by_time_;
  double budget_;
};

}  // namespace

std::unique_ptr<Study> make_race(const Objective& objective, const SearchSettings& settings) {
  return std::make_unique<Race>(objective, settings);
}

}  // namespace warpglass::minimise
