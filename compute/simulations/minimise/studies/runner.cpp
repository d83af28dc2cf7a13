// Warms the device up, and then times each of a study's searches by the wall clock.
#include "compute/simulations/minimise/studies/runner.h"

#include "compute/device/device_list.h"

namespace warpglass::minimise {
namespace {

std::unique_ptr<Study> make_study(const Objective& objective, const SearchSettings& settings,
                                  const Definitions& definitions) {
  if (settings.study == StudyKind::race) return make_race(objective, settings);
  return settings.study == StudyKind::grids ? make_grid_study(objective, settings, definitions)
                                            : make_rule_study(objective, settings);
}

/// Some drivers compile a kernel only when it is first launched. No timed run should pay for that.
void warm_up(const Objective& objective, const SearchSettings& settings) {
  const Problem& problem = objective.problem();
  if (settings.study != StudyKind::rules) {
    SearchPlan plan = study_plan(problem, settings, SearchMethod::brute_force, 2);
    for (GridAxis& grid_axis : plan.grid_axes) grid_axis.nodes = 2;
    for (Search search(objective, plan); !search.finished();) search.advance(1, Seconds(1), settings.kernels);
  }
  if (settings.study != StudyKind::grids && objective.device().backend() != Backend::cpu)
    DeviceSimplexBatch(objective, simplex_config(problem, {}, 1), {}, 0, 1).run(1);
}

}  // namespace

StudyRunner::StudyRunner(const Objective& objective, const SearchSettings& settings,
                         const Definitions& definitions)
    : objective_(objective), study_(make_study(objective, settings, definitions)) {
  warm_up(objective, settings);
  begin_next();
}

void StudyRunner::begin_next() {
  search_.reset();
  const std::optional<StudyRun> next = study_->next(done_);
  if (!next) return;
  current_ = *next;
  const Objective objective =
      current_.on_host
          ? Objective(*open_device(Backend::cpu), std::make_shared<const Problem>(objective_.problem()))
          : objective_;
  const auto start = std::chrono::steady_clock::now();
  search_.emplace(objective, current_.plan);
  current_.time = std::chrono::steady_clock::now() - start;
}

void StudyRunner::advance(Seconds budget, Kernels kernels) {
  if (!search_) return;
  const auto start = std::chrono::steady_clock::now();
  search_->advance(unlimited, budget, kernels);
  current_.time += std::chrono::steady_clock::now() - start;
  if (!search_->finished()) return;
  current_.evaluations = search_->evaluations();
  current_.best = search_->settled_best().value_or(Sample{});
  current_.success_rate = success_rate_of(objective_.problem(), search_->values_reached());
  done_.push_back(current_);
  if (current_.is_shown) shown_ = std::make_shared<const Search>(std::move(*search_));
  begin_next();
}

double StudyRunner::evaluations() const {
  double total = search_ ? search_->evaluations() : 0;
  for (const StudyRun& run : done_) total += run.evaluations;
  return total;
}

}  // namespace warpglass::minimise
