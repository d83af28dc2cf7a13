#include "compute/simulations/minimise/studies/series.h"

#include "compute/device/device_list.h"

namespace warpglass::minimise {
namespace {

std::unique_ptr<Study> make_study(const Objective& objective, const SearchSettings& settings,
                                  const Definitions& definitions) {
  if (settings.study == StudyKind::race) return make_race(objective, settings);
  return settings.study == StudyKind::grids ? make_grid_study(objective, settings, definitions)
                                            : make_rule_study(objective, settings);
}

/// Some drivers compile a kernel only when it is first launched, and no heat should pay for that.
void warm_up(const Objective& objective, const SearchSettings& settings) {
  const Problem& problem = objective.problem();
  if (settings.study != StudyKind::rules) {
    Plan plan = lean_plan(problem, settings, SearchMethod::brute_force, 2);
    for (Ruler& ruler : plan.rulers) ruler.nodes = 2;
    for (Search search(objective, plan); !search.finished();) search.advance(1, Seconds(1), settings.kernels);
  }
  if (settings.study != StudyKind::grids && objective.device().backend() != Backend::cpu)
    DeviceSwarm(objective, arena_of(problem, {}, 1), {}, 0, 1).run(1);
}

}  // namespace

Series::Series(const Objective& objective, const SearchSettings& settings, const Definitions& definitions)
    : objective_(objective), study_(make_study(objective, settings, definitions)) {
  warm_up(objective, settings);
  begin_next();
}

void Series::begin_next() {
  search_.reset();
  const std::optional<Heat> next = study_->next(done_);
  if (!next) return;
  heat_ = *next;
  const Objective objective = heat_.on_host ? Objective(*open_device(Backend::cpu),
                                                        std::make_shared<const Problem>(objective_.problem()))
                                            : objective_;
  const auto start = std::chrono::steady_clock::now();
  search_.emplace(objective, heat_.plan);
  heat_.time = std::chrono::steady_clock::now() - start;
}

void Series::advance(Seconds budget, Kernels kernels) {
  if (!search_) return;
  const auto start = std::chrono::steady_clock::now();
  search_->advance(unlimited, budget, kernels);
  heat_.time += std::chrono::steady_clock::now() - start;
  if (!search_->finished()) return;
  heat_.evaluations = search_->evaluations();
  heat_.best = search_->settled_best().value_or(Sample{});
  heat_.success_rate = success_rate_of(objective_.problem(), search_->values_reached());
  done_.push_back(heat_);
  if (heat_.is_shown) shown_ = std::make_shared<const Search>(std::move(*search_));
  begin_next();
}

double Series::evaluations() const {
  double total = search_ ? search_->evaluations() : 0;
  for (const Heat& heat : done_) total += heat.evaluations;
  return total;
}

}  // namespace warpglass::minimise
