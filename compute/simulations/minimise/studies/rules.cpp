// How often a simplex finds the lowest minimum under each restart rule, from starts all over the bounds and
// from their middle half.
#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

constexpr int rules = 3;
constexpr int rule_lanes = 2 * rules;

class RuleStudy final : public Study {
 public:
  RuleStudy(const Objective& objective, const SearchSettings& settings)
      : problem_(objective.problem()),
        plan_(lean_plan(objective.problem(), settings, SearchMethod::simplex, settings.grid)) {}

  [[nodiscard]] std::optional<Heat> next(std::span<const Heat> done) const override {
    return done.size() < rule_lanes ? std::optional(heat_of(static_cast<int>(done.size()))) : std::nullopt;
  }

  [[nodiscard]] double fraction_done(std::span<const Heat> done) const override {
    return static_cast<double>(done.size()) / rule_lanes;
  }

  void report(std::span<const Heat> done, Snapshot& snapshot) const override {
    constexpr std::array names{"One start", "Until one fails", "Until 100 fail"};
    Table table{plots::rules,
                {{.quantity = {"success", "success", "%"}, .resolution = 0.01},
                 {.quantity = {"error", "±"}, .resolution = 0.01},
                 {.quantity = {"runs", "runs"}, .resolution = 1},
                 {.quantity = {"evaluations", "evaluations a run"}, .resolution = 1}},
                Table::Plot::text};
    const double best = best_of(done).value;
    for (int lane = 0; lane < rule_lanes; ++lane) {
      const Heat heat = lane < std::ssize(done) ? done[lane] : heat_of(lane);
      const double known = lane < std::ssize(done) ? 1 : NAN;
      table.row_names.push_back(std::string(names.at(lane % rules)) + (lane < rules ? "" : ", middle half"));
      // A heat may have missed the lowest minimum altogether.
      const double rate =
          known * (heat.best.value <= best + problem_.success_margin(best) ? heat.success_rate : 0);
      table.columns[0].values.push_back(100 * rate);
      table.columns[1].values.push_back(100 * std::sqrt(rate * (1 - rate) / heat.size));
      table.columns[2].values.push_back(heat.size);
      table.columns[3].values.push_back(known * heat.evaluations / heat.size);
    }
    snapshot.tables.push_back(std::move(table));
  }

 private:
  [[nodiscard]] Heat heat_of(int lane) const {
    Heat heat{plan_, lane};
    Starts& starts = heat.plan.starts;
    starts.restart = static_cast<RestartRule>(lane % rules);
    starts.spread = lane < rules ? 1 : 0.5;
    // Each of these runs makes well over a hundred starts.
    if (starts.restart == RestartRule::hundred_failures) starts.count = std::max(starts.count / 50, 1);
    heat.size = starts.count;
    return heat;
  }

  Problem problem_;
  Plan plan_;
};

}  // namespace

std::unique_ptr<Study> make_rule_study(const Objective& objective, const SearchSettings& settings) {
  return std::make_unique<RuleStudy>(objective, settings);
}

}  // namespace warpglass::minimise
