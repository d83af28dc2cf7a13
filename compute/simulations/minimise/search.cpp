// Runs a search's stages in turn, and hands each stage's results to the next.
#include "compute/simulations/minimise/search.h"

#include "compute/base/error.h"

namespace warpglass::minimise {
namespace {

double count_nodes(std::span<const GridAxis> grid_axes) {
  double nodes = 1;
  for (const GridAxis& grid_axis : grid_axes) nodes *= grid_axis.nodes;
  return nodes;
}

/// The grid of a fit's close-up. It has about as many nodes as the first grid. Each axis has an odd number,
/// so that the best fit is a node.
std::vector<GridAxis> close_up_axes(const Problem& problem, const FitErrors& errors, double nodes) {
  constexpr double half_width_in_sigmas = 4;
  const int side = static_cast<int>(std::clamp(std::pow(nodes, 1.0 / problem.dimension()), 9.0, 101.0)) | 1;
  std::vector<GridAxis> grid_axes;
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    const double best = errors.best.point[axis];
    const auto [low, high] = problem.axes[axis].bounds;
    // Nodes must be far enough apart for float32 to tell them apart.
    const double half =
        std::max({half_width_in_sigmas * errors.sigma[axis], 1e-7 * side * std::abs(best), 1e-37});
    grid_axes.push_back({{std::max(best - half, low), std::min(best + half, high)}, side});
  }
  return grid_axes;
}

}  // namespace

SearchPlan SearchPlan::of(const Problem& problem, const SearchSettings& settings, int grid) {
  const auto [first, second, third] = settings.triple;
  SearchPlan plan{
      .method = settings.method,
      .order = with_error_key(
          "triple", [&] { return axes_starting_with({first, second, third}, problem.dimension()); }),
      .starts = {settings.starts, settings.step, static_cast<unsigned>(settings.seed), settings.restart},
      .refine = settings.refine,
      .all_pairs = settings.all_pairs};
  for (const Axis& axis : problem.axes) {
    const double nodes = axis.nodes > 0 ? std::round(1.0 * axis.nodes * grid / settings.grid) : grid;
    plan.grid_axes.push_back({axis.bounds, static_cast<int>(std::clamp(nodes, 2.0, 1e7))});
  }
  return plan;
}

Search::Search(Objective objective, SearchPlan plan)
    : objective_(std::move(objective)), plan_(std::move(plan)) {
  if (plan_.method == SearchMethod::simplex) {
    stages_ = {{Stage::multi_start, 0.97}, {Stage::polish, 1}};
    multi_start_.emplace(objective_, plan_.starts, plan_.drawn);
  } else {
    const double grid_search_end = plan_.method == SearchMethod::hybrid || plan_.refine > 0 ? 0.5 : 1;
    stages_ = {{Stage::grid_search, grid_search_end},
               {Stage::top_k, grid_search_end},
               {plan_.method == SearchMethod::hybrid ? Stage::polish : Stage::refine, 1}};
    grid_search_.emplace(objective_, plan_.grid_axes, plan_.order, plan_.all_pairs, plan_.sharing);
    with_error_key("starts", [&] {
      const double kept = std::min<double>(plan_.starts.count, count_nodes(plan_.grid_axes));
      TopKSearch::require_memory(objective_.device(), plan_.grid_axes, static_cast<int>(kept));
      objective_.device().require_memory(
          0, plan_.method == SearchMethod::hybrid ? kept * sizeof(SimplexState) : 0);
    });
  }
  if (objective_.problem().data && plan_.closes_up && plan_.method != SearchMethod::brute_force) {
    for (auto& [stage, end] : stages_) end *= 0.7;
    stages_.emplace_back(Stage::close_up, 1);
  }
}

void Search::advance(double fraction, Seconds budget, Kernels kernels) {
  if (finished()) return;
  const Interval range = progress_range();
  if (advance_stage(fraction >= range.high ? unlimited : range.fraction_of(fraction), budget, kernels))
    ++stage_;
}

bool Search::advance_stage(double fraction, Seconds budget, Kernels kernels) {
  const auto is_still_running = [&](auto& part, auto... more) {
    if (part && !part->finished()) part->advance(fraction, budget, more...);
    return part && !part->finished();
  };
  switch (stages_[stage_].first) {
    case Stage::grid_search: return !is_still_running(grid_search_, kernels);
    case Stage::close_up: return !is_still_running(close_up_, kernels);
    case Stage::top_k: {
      TopKSearch& top_k = top_k_ ? *top_k_ : top_k_.emplace(grid_search()->top_k(plan_.starts.count));
      top_k.advance();
      if (top_k.finished()) after_top_k(top_k.nodes());
      return top_k.finished();
    }
    case Stage::refine:
      if (!refinement_) return true;
      refinement_->advance(objective_.problem());
      if (!refinement_->finished()) return false;
      ends_ = std::make_shared<const Clusters>(refined_ends());
      return true;
    case Stage::multi_start:
      if (is_still_running(multi_start_)) return false;
      after_multi_start(simplexes()->best_samples());
      return true;
    case Stage::polish:
      if (is_still_running(polishers_)) return false;
      after_polishing();
      return true;
  }
  return true;
}

void Search::after_top_k(std::vector<Sample> nodes) {
  lowest_ = std::make_shared<const std::vector<Sample>>(std::move(nodes));
  ends_ = std::make_shared<const Clusters>(
      cluster_minima(objective_.problem(), local_minima(*lowest_, plan_.grid_axes, false)));
  if (plan_.method == SearchMethod::hybrid) {
    Coordinates cell{};
    std::ranges::transform(plan_.grid_axes, cell.begin(), &GridAxis::spacing);
    polishers_.emplace(objective_, *lowest_, cell, plan_.drawn);
  } else if (plan_.refine > 0) {
    refinement_.emplace(local_minima(*lowest_, plan_.grid_axes, true), plan_.grid_axes, plan_.refine);
  }
}

void Search::after_multi_start(const std::vector<Sample>& samples) {
  const Problem& problem = objective_.problem();
  ends_ = std::make_shared<const Clusters>(cluster_minima(problem, samples));
  Coordinates steps{};
  std::ranges::transform(problem.axes, steps.begin(),
                         [](const Axis& axis) { return 1e-4 * axis.bounds.width(); });
  polishers_.emplace(
      objective_, std::span(ends_->minima).first(std::min(ends_->minima.size(), plan_.polished)), steps, 0);
}

/// After a multi-start, only one point of each cluster was polished. Every start then follows its cluster.
Clusters Search::polished_ends() const {
  const Problem& problem = objective_.problem();
  std::vector<Sample> samples = pointer_to(polishers_)->best_samples();
  problem.sample(samples);
  if (!multi_start_) return cluster_minima(problem, samples);
  // The unpolished minima have float32 values. Those that rounding could have put ahead of a polished one are
  // evaluated again in double.
  const std::span rest = std::span(ends_->minima).subspan(samples.size());
  const double worst = samples.empty() ? -unlimited : std::ranges::max(samples, {}, &Sample::value).value;
  const auto contenders =
      std::ranges::count_if(rest, [worst](const Sample& each) { return each.value <= worst; });
  samples.insert(samples.end(), rest.begin(), rest.end());
  problem.sample(std::span(samples).last(rest.size()).first(contenders));

  Clusters merged = cluster_minima(problem, samples);
  Clusters result{std::move(merged.minima), ends_->minimum_of};
  for (int& minimum : result.minimum_of) minimum = minimum < 0 ? -1 : merged.minimum_of[minimum];
  return result;
}

Clusters Search::refined_ends() const {
  std::vector<Sample> samples;
  for (const std::vector<Refinement::Level>& history : refinement()->histories())
    samples.push_back(history.back().best);
  return cluster_minima(objective_.problem(), samples);
}

void Search::after_polishing() {
  const Problem& problem = objective_.problem();
  ends_ = std::make_shared<const Clusters>(polished_ends());
  if (!problem.data || ends_->minima.empty()) return;
  const FitErrors& errors = errors_.emplace(errors_at(problem, ends_->minima.front()));
  if (errors.are_known() && plan_.closes_up)
    close_up_.emplace(objective_, close_up_axes(problem, errors, count_nodes(plan_.grid_axes)), plan_.order,
                      true);
}

double Search::fraction_done() const {
  if (finished()) return 1;
  const auto fraction_of = [](const auto& part) { return part ? part->fraction_done() : 0; };
  const std::array fractions{fraction_of(grid_search_), 0.0,
                             fraction_of(refinement_),  fraction_of(multi_start_),
                             fraction_of(polishers_),   fraction_of(close_up_)};
  return std::min(progress_range().at(fractions.at(static_cast<std::size_t>(stages_[stage_].first))),
                  1 - 1e-9);
}

double Search::evaluations() const {
  const auto sum = [](const auto&... parts) { return ((parts ? parts->evaluations() : 0) + ...); };
  return sum(grid_search_, refinement_, multi_start_, polishers_, close_up_);
}

double Search::bytes() const {
  const auto sum = [](const auto&... parts) { return ((parts ? parts->bytes() : 0) + ...); };
  return sum(grid_search_, multi_start_, polishers_, close_up_);
}

std::vector<Sample> Search::minima(std::size_t max_count) const {
  const auto first_of = [max_count](const Clusters& clusters) {
    const std::span first = std::span(clusters.minima).first(std::min(max_count, clusters.minima.size()));
    return std::vector(first.begin(), first.end());
  };
  if (is_at(Stage::multi_start)) {
    const std::vector<double> values = simplexes()->values();
    const Sample lowest = simplexes()->best_sample(std::ranges::min_element(values) - values.begin());
    return std::isfinite(lowest.value) ? std::vector{lowest} : std::vector<Sample>{};
  }
  if (is_at(Stage::polish) && !multi_start_)
    return first_of(cluster_minima(objective_.problem(), simplexes()->best_samples()));
  if (is_at(Stage::refine) && refinement_) return first_of(refined_ends());
  return ends_ ? first_of(*ends_) : std::vector<Sample>{};
}

std::optional<Sample> Search::settled_best() const {
  return ends_ && !ends_->minima.empty() ? std::optional(ends_->minima.front()) : std::nullopt;
}

std::vector<double> Search::values_reached() const {
  if (simplexes() == nullptr) return {};
  if (is_at(Stage::multi_start) || is_at(Stage::polish)) return simplexes()->values();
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
