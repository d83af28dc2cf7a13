// Each method makes larger and larger searches, until its budget is spent. A search that overruns does not
// count.
#include <ranges>

#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

constexpr int lanes = 3;

/// A lane after one of its heats.
struct Standing {
  double seconds = 0;
  double evaluations = 0;
  Sample best;
  int lane = 0;
};

/// Closer than this to a value counts as there: a log axis has no zero.
double resolution_at(double value) { return 1e-9 * std::max(std::abs(value), 1.0); }

class Race final : public Study {
 public:
  Race(Objective objective, SearchSettings settings)
      : objective_(std::move(objective)),
        settings_(std::move(settings)),
        by_time_(settings_.budget == RaceBudget::time),
        budget_(by_time_ ? settings_.budget_seconds : settings_.budget_evaluations) {}

  [[nodiscard]] std::optional<Heat> next(std::span<const Heat> done) const override {
    std::optional<Heat> chosen;
    for (int lane = 0; lane < lanes; ++lane) {
      if (chosen && spent_by(done, chosen->lane) <= spent_by(done, lane)) continue;
      if (const int size = next_size(done, lane); size > 0) chosen = heat_of(lane, size, done);
    }
    return chosen;
  }

  /// As the plots' axes do, it grows with the logarithm of what has been spent.
  [[nodiscard]] double fraction_done(std::span<const Heat> done) const override {
    constexpr double span = 1000;
    double sum = 0;
    for (int lane = 0; lane < lanes; ++lane)
      sum += std::log1p(span * std::min(spent_by(done, lane) / budget_, 1.0));
    return sum / lanes / std::log1p(span);
  }

  [[nodiscard]] Sample best_of(std::span<const Heat> done) const override {
    Sample best;
    for (const Standing& each : standings_of(done)) best = each.best.value < best.value ? each.best : best;
    return best;
  }

  void report(std::span<const Heat> done, Snapshot& snapshot) const override {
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
    for (int lane = 0; lane < lanes; ++lane) {
      Standing latest{.best = {.value = NAN}};
      for (const Standing& each : standings) latest = each.lane == lane ? each : latest;
      last.row_names.push_back(name_of(lane));
      last.columns[0].values.push_back(latest.best.value);
      const auto first = std::ranges::find_if(standings, [&](const Standing& each) {
        return each.lane == lane && each.best.value <= latest.best.value + resolution_at(latest.best.value);
      });
      last.columns[1].values.push_back(first != standings.end() ? first->seconds : NAN);
      last.columns[2].values.push_back(latest.seconds);
      last.columns[3].values.push_back(latest.evaluations);
    }
    snapshot.tables.push_back(std::move(last));
  }

 private:
  static SearchMethod method_of(int lane) { return static_cast<SearchMethod>(lane); }
  static std::string name_of(int lane) {
    return find_parameter(search_parameters().parameters(), "method").choices.at(lane);
  }
  [[nodiscard]] double cost_of(const Heat& heat) const {
    return by_time_ ? heat.time.count() : heat.evaluations;
  }

  [[nodiscard]] double spent_by(std::span<const Heat> done, int lane) const {
    double spent = 0;
    for (const Heat& heat : done) spent += heat.lane == lane ? cost_of(heat) : 0;
    return spent;
  }

  [[nodiscard]] Heat heat_of(int lane, int size, std::span<const Heat> done) const {
    const bool wanders = method_of(lane) == SearchMethod::simplex;
    Heat heat{lean_plan(objective_.problem(), settings_, method_of(lane), wanders ? settings_.grid : size),
              lane, size};
    heat.is_shown = method_of(lane) == SearchMethod::hybrid;
    if (method_of(lane) == SearchMethod::brute_force) heat.plan.starts.count = 1;
    if (wanders) {
      heat.plan.starts.count = size;
      heat.plan.starts.seed += 7919 * std::ranges::count(done, lane, &Heat::lane);
      heat.plan.polished = 1;
    }
    return heat;
  }

  /// The nodes of a grid; infinite, if its maps would be too large.
  [[nodiscard]] double nodes_of(int size) const {
    std::vector<Ruler> rulers = Plan::of(objective_.problem(), settings_, size).rulers;
    std::ranges::sort(rulers, std::greater(), &Ruler::nodes);
    double nodes = 1;
    for (std::size_t axis = 0; axis < rulers.size(); ++axis) {
      nodes *= rulers[axis].nodes;
      if (axis < 2 && nodes > 3e7) return unlimited;
    }
    return nodes;
  }

  /// Zero if there is no room for another heat. What one will cost is judged from the last.
  [[nodiscard]] int next_size(std::span<const Heat> done, int lane) const {
    const bool wanders = method_of(lane) == SearchMethod::simplex;
    const auto backwards = std::views::reverse(done);
    const auto last = std::ranges::find(backwards, lane, &Heat::lane);
    if (last == backwards.end()) return wanders ? 1 : 4;
    const double left = budget_ - spent_by(done, lane);
    const double room = (by_time_ || wanders ? 0.9 : 1) * left / std::max(cost_of(*last), 1e-9);
    if (wanders) {
      const double most = objective_.device().backend() == Backend::cpu ? 1 << 15 : 1 << 19;
      return left < 0.02 * budget_ ? 0 : static_cast<int>(std::min(last->size * std::min(room, 2.0), most));
    }
    // Four times the work; or all that is left, if there would not be room for a larger one after that.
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

  [[nodiscard]] std::vector<Standing> standings_of(std::span<const Heat> done) const {
    std::array<Standing, lanes> totals{};
    std::vector<Standing> standings;
    for (const Heat& heat : done) {
      Standing& total = totals.at(heat.lane);
      total = {total.seconds + heat.time.count(), total.evaluations + heat.evaluations,
               heat.best.value < total.best.value ? heat.best : total.best, heat.lane};
      if ((by_time_ ? total.seconds : total.evaluations) <= budget_) standings.push_back(total);
    }
    return standings;
  }

  /// Each lane's best value so far, as a staircase.
  static Table steps_of(const Quantity& quantity, std::vector<Standing> standings, bool against_time) {
    const auto place = against_time ? &Standing::seconds : &Standing::evaluations;
    std::ranges::stable_sort(standings, {}, place);
    Table table{quantity,
                {{against_time ? Quantity{"seconds", "time", "s"} : Quantity{"evaluations", "evaluations"}}},
                Table::Plot::lines,
                true};
    for (int lane = 0; lane < lanes; ++lane) table.columns.push_back({{name_of(lane), name_of(lane)}});
    std::array<double, lanes> best{NAN, NAN, NAN};
    for (const Standing& standing : standings) {
      for (const double value : {best.at(standing.lane), standing.best.value}) {
        best.at(standing.lane) = value;
        table.columns[0].values.push_back(standing.*place);
        for (int lane = 0; lane < lanes; ++lane) table.columns[lane + 1].values.push_back(best.at(lane));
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
