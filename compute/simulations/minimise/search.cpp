#include "compute/simulations/minimise/search.h"

#include "compute/base/error.h"

namespace warpglass::minimise {
namespace {

double count_nodes(std::span<const Ruler> rulers) {
  double nodes = 1;
  for (const Ruler& ruler : rulers) nodes *= ruler.nodes;
  return nodes;
}

/// About as many nodes as the first sweep had, and an odd number along each axis, so that one is the best
/// fit.
std::vector<Ruler> rulers_round(const Problem& problem, const FitErrors& errors, double nodes) {
  constexpr double reach = 4;
  const int side = static_cast<int>(std::clamp(std::pow(nodes, 1.0 / problem.dimension()), 9.0, 101.0)) | 1;
  std::vector<Ruler> rulers;
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    const double best = errors.best.point[axis];
    const auto [low, high] = problem.axes[axis].bounds;
    // No closer than floats can tell apart.
    const double half = std::max({reach * errors.sigma[axis], 1e-7 * side * std::abs(best), 1e-37});
    rulers.push_back({{std::max(best - half, low), std::min(best + half, high)}, side});
  }
  return rulers;
}

}  // namespace

Plan Plan::of(const Problem& problem, const SearchSettings& settings, int grid) {
  const auto [first, second, third] = settings.triple;
  Plan plan{
      .method = settings.method,
      .order = blaming("triple", [&] { return axes_led_by({first, second, third}, problem.dimension()); }),
      .starts = {settings.starts, settings.step, static_cast<unsigned>(settings.seed), settings.restart},
      .refine = settings.refine,
      .all_pairs = settings.all_pairs};
  for (const Axis& axis : problem.axes) {
    const double nodes = axis.nodes > 0 ? std::round(1.0 * axis.nodes * grid / settings.grid) : grid;
    plan.rulers.push_back({axis.bounds, static_cast<int>(std::clamp(nodes, 2.0, 1e7))});
  }
  return plan;
}

Search::Search(Objective objective, Plan plan) : objective_(std::move(objective)), plan_(std::move(plan)) {
  if (plan_.method == SearchMethod::simplex) {
    stages_ = {{Stage::wander, 0.97}, {Stage::polish, 1}};
    wanderers_.emplace(objective_, plan_.starts, plan_.drawn);
  } else {
    const double swept = plan_.method == SearchMethod::hybrid || plan_.refine > 0 ? 0.5 : 1;
    stages_ = {{Stage::sweep, swept},
               {Stage::descend, swept},
               {plan_.method == SearchMethod::hybrid ? Stage::polish : Stage::refine, 1}};
    sweep_.emplace(objective_, plan_.rulers, plan_.order, plan_.all_pairs);
    blaming("starts", [&] {
      const double kept = std::min<double>(plan_.starts.count, count_nodes(plan_.rulers));
      Descent::require_room(objective_.device(), plan_.rulers, static_cast<int>(kept));
      objective_.device().require_memory(0, plan_.method == SearchMethod::hybrid ? kept * sizeof(Seeker) : 0);
    });
  }
  if (objective_.problem().data && plan_.closes_up && plan_.method != SearchMethod::brute_force) {
    for (auto& [stage, end] : stages_) end *= 0.7;
    stages_.emplace_back(Stage::close_up, 1);
  }
}

void Search::advance(double fraction, Seconds budget, Kernels kernels) {
  if (finished()) return;
  const Interval shares = shares_of_stage();
  if (work(fraction >= shares.high ? unlimited : shares.fraction_of(fraction), budget, kernels)) ++stage_;
}

bool Search::work(double fraction, Seconds budget, Kernels kernels) {
  const auto goes_on = [&](auto& part, auto... more) {
    if (part && !part->finished()) part->advance(fraction, budget, more...);
    return part && !part->finished();
  };
  switch (stages_[stage_].first) {
    case Stage::sweep: return !goes_on(sweep_, kernels);
    case Stage::close_up: return !goes_on(close_up_, kernels);
    case Stage::descend: {
      Descent& descent = descent_ ? *descent_ : descent_.emplace(sweep()->descent(plan_.starts.count));
      descent.advance();
      if (descent.finished()) after_descent(descent.nodes());
      return descent.finished();
    }
    case Stage::refine:
      if (!refinement_) return true;
      refinement_->advance(objective_.problem());
      if (!refinement_->finished()) return false;
      ends_ = std::make_shared<const Grouping>(refined_ends());
      return true;
    case Stage::wander:
      if (goes_on(wanderers_)) return false;
      after_wandering(crowd()->standings());
      return true;
    case Stage::polish:
      if (goes_on(polishers_)) return false;
      after_polishing();
      return true;
  }
  return true;
}

void Search::after_descent(std::vector<Sample> nodes) {
  lowest_ = std::make_shared<const std::vector<Sample>>(std::move(nodes));
  ends_ = std::make_shared<const Grouping>(
      group_minima(objective_.problem(), local_minima(*lowest_, plan_.rulers, false)));
  if (plan_.method == SearchMethod::hybrid) {
    Coordinates cell{};
    std::ranges::transform(plan_.rulers, cell.begin(), &Ruler::spacing);
    polishers_.emplace(objective_, *lowest_, cell, plan_.drawn);
  } else if (plan_.refine > 0) {
    refinement_.emplace(local_minima(*lowest_, plan_.rulers, true), plan_.rulers, plan_.refine);
  }
}

void Search::after_wandering(const std::vector<Sample>& standings) {
  const Problem& problem = objective_.problem();
  ends_ = std::make_shared<const Grouping>(group_minima(problem, standings));
  Coordinates steps{};
  std::ranges::transform(problem.axes, steps.begin(),
                         [](const Axis& axis) { return 1e-4 * axis.bounds.width(); });
  polishers_.emplace(
      objective_, std::span(ends_->minima).first(std::min(ends_->minima.size(), plan_.polished)), steps, 0);
}

/// Where polishers began from ends that were already grouped, each start goes with its group.
Grouping Search::polished_ends() const {
  const Problem& problem = objective_.problem();
  std::vector<Sample> samples = pointer_to(polishers_)->standings();
  problem.sample(samples);
  if (!wanderers_) return group_minima(problem, samples);
  // The rest have float32's values, whose rounding must not put them ahead of a polished one.
  const std::span rest = std::span(ends_->minima).subspan(samples.size());
  const double worst = samples.empty() ? -unlimited : std::ranges::max(samples, {}, &Sample::value).value;
  const auto rivals =
      std::ranges::count_if(rest, [worst](const Sample& each) { return each.value <= worst; });
  samples.insert(samples.end(), rest.begin(), rest.end());
  problem.sample(std::span(samples).last(rest.size()).first(rivals));

  Grouping merged = group_minima(problem, samples);
  Grouping result{std::move(merged.minima), ends_->minimum_of};
  for (int& minimum : result.minimum_of) minimum = minimum < 0 ? -1 : merged.minimum_of[minimum];
  return result;
}

Grouping Search::refined_ends() const {
  std::vector<Sample> samples;
  for (const std::vector<Refinement::Level>& trail : refinement()->trails())
    samples.push_back(trail.back().best);
  return group_minima(objective_.problem(), samples);
}

void Search::after_polishing() {
  const Problem& problem = objective_.problem();
  ends_ = std::make_shared<const Grouping>(polished_ends());
  if (!problem.data || ends_->minima.empty()) return;
  const FitErrors& errors = errors_.emplace(errors_at(problem, ends_->minima.front()));
  if (errors.are_known() && plan_.closes_up)
    close_up_.emplace(objective_, rulers_round(problem, errors, count_nodes(plan_.rulers)), plan_.order,
                      true);
}

double Search::fraction_done() const {
  if (finished()) return 1;
  const auto fraction_of = [](const auto& part) { return part ? part->fraction_done() : 0; };
  const std::array shares{fraction_of(sweep_),      0.0,
                          fraction_of(refinement_), fraction_of(wanderers_),
                          fraction_of(polishers_),  fraction_of(close_up_)};
  return std::min(shares_of_stage().at(shares.at(static_cast<std::size_t>(stages_[stage_].first))), 1 - 1e-9);
}

double Search::evaluations() const {
  const auto sum = [](const auto&... parts) { return ((parts ? parts->evaluations() : 0) + ...); };
  return sum(sweep_, refinement_, wanderers_, polishers_, close_up_);
}

double Search::bytes() const {
  const auto sum = [](const auto&... parts) { return ((parts ? parts->bytes() : 0) + ...); };
  return sum(sweep_, wanderers_, polishers_, close_up_);
}

std::vector<Sample> Search::minima(std::size_t most) const {
  const auto first_of = [most](const Grouping& grouping) {
    const std::span first = std::span(grouping.minima).first(std::min(most, grouping.minima.size()));
    return std::vector(first.begin(), first.end());
  };
  if (is_at(Stage::wander)) {
    const std::vector<double> values = crowd()->values();
    const Sample lowest = crowd()->standing(std::ranges::min_element(values) - values.begin());
    return std::isfinite(lowest.value) ? std::vector{lowest} : std::vector<Sample>{};
  }
  if (is_at(Stage::polish) && !wanderers_)
    return first_of(group_minima(objective_.problem(), crowd()->standings()));
  if (is_at(Stage::refine) && refinement_) return first_of(refined_ends());
  return ends_ ? first_of(*ends_) : std::vector<Sample>{};
}

std::optional<Sample> Search::settled_best() const {
  return ends_ && !ends_->minima.empty() ? std::optional(ends_->minima.front()) : std::nullopt;
}

std::vector<double> Search::values_reached() const {
  if (crowd() == nullptr) return {};
  if (is_at(Stage::wander) || is_at(Stage::polish)) return crowd()->values();
  std::vector<double> values;
  values.reserve(ends_->minimum_of.size());
  for (const int minimum : ends_->minimum_of)
    values.push_back(minimum < 0 ? unlimited : ends_->minima[minimum].value);
  return values;
}

double success_rate_of(const Problem& problem, std::span<const double> values) {
  const double best = values.empty() ? unlimited : std::ranges::min(values);
  const auto successes = std::ranges::count_if(
      values, [limit = best + problem.success_margin(best)](double value) { return value <= limit; });
  return std::isfinite(best) ? static_cast<double>(successes) / static_cast<double>(values.size()) : NAN;
}

}  // namespace warpglass::minimise
