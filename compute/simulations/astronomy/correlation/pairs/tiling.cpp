// Chooses what each statistic counts, finds a tile's jobs by descending the trees, and settles pairs in
// double.
#include "compute/simulations/astronomy/correlation/pairs/tiling.h"

namespace warpglass::correlation {
namespace {

std::vector<PairType> types_for(Statistic statistic) {
  using enum Role;
  switch (statistic) {
    case Statistic::cross:
      return {{"LD", other, galaxies},
              {"LR", other, randoms},
              {"DR", galaxies, randoms},
              {"RR", randoms, randoms}};
    case Statistic::galaxy_shear: return {{"pairs", galaxies, other}};
    case Statistic::shear_shear: return {{"pairs", galaxies, galaxies}};
    default: return {{"DD", galaxies, galaxies}, {"DR", galaxies, randoms}, {"RR", randoms, randoms}};
  }
}

int measure_for(Statistic statistic) {
  switch (statistic) {
    case Statistic::projected: return MEASURE_PROJECTED;
    case Statistic::galaxy_shear: return MEASURE_GALAXY_SHEAR;
    case Statistic::shear_shear: return MEASURE_SHEAR_SHEAR;
    default: return MEASURE_SEPARATION;
  }
}

/// Extends the last job to those points where it can, and adds more where it cannot.
void add_range(PairJob job, std::vector<PairJob>& jobs) {
  if (PairJob* const last = jobs.empty() ? nullptr : &jobs.back();
      last != nullptr && last->first == job.first && last->end_other == job.first_other &&
      last->histogram == job.histogram) {
    job.first_other = last->first_other;
    jobs.pop_back();
  }
  for (int first = job.first_other; first < job.end_other; first += Tiling::max_others_in_job)
    jobs.push_back({job.first, job.end, first, std::min(first + Tiling::max_others_in_job, job.end_other),
                    job.histogram});
}

}  // namespace

double pairs_in(const PairJob& job) {
  const double own = job.end - job.first;
  return own * (job.end_other - job.first_other) - (job.first == job.first_other ? own * (own + 1) / 2 : 0);
}

Tiling::Tiling(std::shared_ptr<const Survey> whole_survey, int tile_size)
    : survey(std::move(whole_survey)),
      bins(Bins::of(survey->settings)),
      points(*survey),
      types(types_for(survey->settings.statistic)),
      ranges(bins.safe_ranges(survey->max_distance)),
      tile_points(tile_size) {
  const CorrelationSettings& settings = survey->settings;
  rules = {.measure = measure_for(settings.statistic),
           .sums = settings.uses_shears() ? 3 : (points.has_weights ? 1 : 0),
           .bins = bins.count(),
           .pi_bins = 1,
           .squared_reach = ranges.back().from};
  double longest = bins.reach();
  if (rules.measure == MEASURE_PROJECTED) {
    longest = std::hypot(longest, settings.pi_max);
    const double scaled = std::min(longest / survey->max_distance, 4.0);
    // Rounding also turns the line of sight, and the arithmetic is longer.
    const double margin = rounding_of(0) + 2e-6 * scaled;
    ranges = bins.safe_ranges(survey->max_distance, margin);
    rules.pi_bins = settings.pi_bins;
    rules.pi_bins_per_length = static_cast<float>(
        std::clamp(settings.pi_bins * survey->max_distance / settings.pi_max, 1e-30, 1e30));
    rules.pi_margin = static_cast<float>(rounding_of(0) + margin);
    rules.squared_reach = static_cast<float>(std::pow(scaled + rounding_of(scaled), 2));
  }
  // Rounding in acos can make a pair seem 100″ closer, so its jobs must reach further.
  if (settings.method == PairMethod::cells)
    reach = longest * (1 + 1e-9) + (settings.with_acos && !settings.is_in_3d() ? 1e-3 : 0);

  for (int region = 0; region < survey->regions; ++region) {
    std::vector<std::pair<double, Tile>> turns;
    for (const Role role : all_roles) {
      // The shears are those of a job's own tile, so lenses take no turns.
      if (role == Role::other && settings.uses_shears()) continue;
      const KdTree& tree = (*survey)[role].tree;
      const KdTree::Node& root = tree.nodes()[tree.root(region)];
      tree.descend(tree.root(region), [&](const KdTree::Node& node) {
        if (node.size() > tile_points) return true;
        turns.emplace_back((node.first - root.first + 0.5 * node.size()) / root.size(),
                           Tile{role, region, &node});
        return false;
      });
    }
    std::ranges::stable_sort(turns, {}, &std::pair<double, Tile>::first);
    for (const auto& [place, tile] : turns) tiles.push_back(tile);
  }
}

// A pair is counted in the earlier of its regions. Every type of pair then covers the same part of the sky at
// each moment, so the estimate is fair long before the end.
void Tiling::add_jobs(const Tile& tile, std::vector<PairJob>& jobs) const {
  const int own_offset = points.first_of(tile.role);
  for (std::size_t type = 0; type < types.size(); ++type) {
    const bool is_first = tile.role == types[type].first;
    if (!is_first && tile.role != types[type].second) continue;
    const Role role = is_first ? types[type].second : types[type].first;
    const KdTree& tree = (*survey)[role].tree;
    const int offset = points.first_of(role);
    const int from = role == tile.role ? tile.node->first : 0;
    const int first_region = rules.measure == MEASURE_GALAXY_SHEAR ? 0 : tile.region + (is_first ? 0 : 1);
    for (int region = first_region; region < survey->regions; ++region) {
      tree.descend(tree.root(region), [&](const KdTree::Node& node) {
        if (node.end <= from || squared_distance(node.box, tile.node->box) > reach * reach) return false;
        if (node.size() > tile_points / 4 && reach < unlimited && &node != tile.node) return true;
        add_range(
            {own_offset + tile.node->first, own_offset + tile.node->end, offset + std::max(node.first, from),
             offset + node.end, histogram_of(type, tile.region, region)},
            jobs);
        return false;
      });
    }
  }
}

void Tiling::settle(int first, int second, std::span<HistogramEntry> histogram) const {
  const auto position_of = [this](int index) {
    const Role role = points.role_of(index);
    return (*survey)[role].position(index - points.first_of(role));
  };
  const Point3 apart = position_of(first) - position_of(second);
  double squared = dot(apart, apart);
  double pi_bin = 0;
  const Point3 sight = position_of(first) + position_of(second);
  if (rules.measure == MEASURE_PROJECTED && dot(sight, sight) > 0) {
    const Point3 across = cross(apart, sight);
    squared = dot(across, across) / dot(sight, sight);
    pi_bin =
        std::floor(std::abs(dot(apart, sight)) / length(sight) * rules.pi_bins / survey->settings.pi_max);
  }
  const int bin = bins.bin_of(squared);
  if (!bins.contains(bin) || pi_bin >= rules.pi_bins) return;
  const std::span entries =
      histogram.subspan(static_cast<std::size_t>(bin * rules.pi_bins + pi_bin) * (1 + rules.sums));
  const PairPoint a = points.points[first];
  const PairPoint b = points.points[second];
  const double weight = static_cast<double>(a.weight) * b.weight;
  ++entries[0];
  if (rules.sums > 0) entries[1] += entry_of_sum(weight);
  if (measures_shear(rules) == 0) return;
  const ShearTerms terms = shear_terms(rules.measure, a, points.shears[first], b, points.shears[second]);
  entries[2] += entry_of_sum(weight * terms.first);
  entries[3] += entry_of_sum(weight * terms.second);
}

}  // namespace warpglass::correlation
