// The study of restart rules: how often a simplex finds the lowest minimum under each. Each rule is tried
// from starts all over the bounds, and from their middle half.
#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {
namespace {

constexpr int rule_count = 3;
constexpr int series_count = 2 * rule_count;

class RuleStudy final : public Study {
 public:
  RuleStudy(const Objective& objective, const SearchSettings& settings)
      : problem_(objective.problem()),
        plan_(study_plan(objective.problem(), settings, SearchMethod::simplex, settings.grid)) {}

  [[nodiscard]] std::optional<StudyRun> next(std::span<const StudyRun> done) const override {
    return done.size() < series_count ? std::optional(make_run(static_cast<int>(done.size()))) : std::nullopt;
  }

  [[nodiscard]] double fraction_done(std::span<const StudyRun> done) const override {
    return static_cast<double>(done.size()) / series_count;
  }

  void report(std::span<const StudyRun> done, Snapshot& snapshot) const override {
    constexpr std::array names{"One start", "Until one fails", "Until 100 fail"};
    Table table{plots::rules,
                {{.quantity = {"success", "success", "%"}, .resolution = 0.01},
                 {.quantity = {"error", "±"}, .resolution = 0.01},
                 {.quantity = {"runs", "runs"}, .resolution = 1},
                 {.quantity = {"evaluations", "evaluations a run"}, .resolution = 1}},
                Table::Plot::text};
    const double best = best_of(done).value;
    for (int series = 0; series < series_count; ++series) {
      const StudyRun run = series < std::ssize(done) ? done[series] : make_run(series);
      const double known = series < std::ssize(done) ? 1 : NAN;
      table.row_names.push_back(std::string(names.at(series % rule_count)) +
                                (series < rule_count ? "" : ", middle half"));
      // A run may have missed the lowest minimum altogether.
      const double rate =
          known * (run.best.value <= best + problem_.success_margin(best) ? run.success_rate : 0);
      table.columns[0].values.push_back(100 * rate);
      table.columns[1].values.push_back(100 * std::sqrt(rate * (1 - rate) / run.size));
      table.columns[2].values.push_back(run.size);
      table.columns[3].values.push_back(known * run.evaluations / run.size);
    }
    snapshot.tables.push_back(std::move(table));
  }

 private:
  [[nodiscard]] StudyRun make_run(int series) const {
    StudyRun run{plan_, series};
    Starts& starts = run.plan.starts;
    starts.restart = static_cast<RestartRule>(series % rule_count);
    starts.spread = series < rule_count ? 1 : 0.5;
    // Under this rule, each simplex makes well over a hundred starts.
    if (starts.restart == RestartRule::hundred_failures) starts.count = std::max(starts.count / 50, 1);
    run.size = starts.count;
    return run;
  }

  Problem problem_;
  SearchPlan plan_;
};

}  // namespace

std::unique_ptr<Study> make_rule_study(const Objective& objective, const SearchSettings& settings) {
  return std::make_unique<RuleStudy>(objective, settings);
}

}  // namespace warpglass::minimise
