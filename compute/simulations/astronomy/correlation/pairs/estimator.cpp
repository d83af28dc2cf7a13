// The Landy–Szalay estimator, (DD − 2 DR + RR) / RR or (LD − LR − DR + RR) / RR, and the jackknife.
#include "compute/simulations/astronomy/correlation/pairs/estimator.h"

#include <numeric>

namespace warpglass::correlation {

PairTotals::PairTotals(const Tiling& tiling)
    : size_(tiling.entries_in_histogram()),
      regions_(tiling.survey->regions),
      entries_(start_of(tiling.types.size() + 1, 0)) {}

void PairTotals::add(const PairCounts& counts) {
  for (const auto& histogram : counts.histograms) {
    const int number = histogram.first;
    const std::vector<HistogramEntry>& more = histogram.second;
    const int own = number / regions_ % regions_;
    const int other = number % regions_;
    const auto add_to = [&](int region) {
      add_entries(std::span(entries_).subspan(start_of(number / regions_ / regions_, region), size_), more);
    };
    add_to(regions_);
    add_to(own);
    if (other != own) add_to(other);
  }
  measured += counts.measured;
  settled += counts.settled;
}

std::vector<HistogramEntry> PairTotals::histogram(std::size_t type, std::optional<int> left_out) const {
  const std::span all = std::span(entries_).subspan(start_of(type, regions_), size_);
  std::vector<HistogramEntry> rest(all.begin(), all.end());
  if (left_out)
    std::ranges::transform(all, std::span(entries_).subspan(start_of(type, *left_out)), rest.begin(),
                           std::minus());
  return rest;
}

Estimator::Estimator(std::shared_ptr<const Tiling> tiling) : tiling_(std::move(tiling)) {
  for (std::size_t role = 0; role < in_region_.size(); ++role) {
    const SortedObjects& objects = tiling_->survey->catalogues.at(role);
    in_region_.at(role).resize(tiling_->survey->regions);
    for (int index = 0; index < objects.size(); ++index) {
      WeightSums& sums = in_region_.at(role)[objects.tree.entries()[index].region];
      sums.weights += objects.weight(index);
      sums.squares += objects.weight(index) * objects.weight(index);
    }
  }
}

Estimator::WeightSums Estimator::sums_of(Role role, std::optional<int> left_out) const {
  WeightSums all;
  for (int region = 0; const auto [weights, squares] : in_region_.at(static_cast<std::size_t>(role))) {
    if (region++ != left_out) all = {all.weights + weights, all.squares + squares};
  }
  return all;
}

Estimate Estimator::estimate(const PairTotals& totals, std::optional<int> left_out) const {
  const Tiling& tiling = *tiling_;
  const std::size_t stride = 1 + tiling.rules.sums;
  Estimate result;
  for (const auto& [name, first, second] : tiling.types) {
    const std::vector<HistogramEntry> entries = totals.histogram(result.types.size(), left_out);
    const WeightSums a = sums_of(first, left_out);
    const double all_pairs = first == second ? (a.weights * a.weights - a.squares) / 2
                                             : a.weights * sums_of(second, left_out).weights;
    const double unit = tiling.points.weight_unit(first) * tiling.points.weight_unit(second);
    BinnedPairs& binned = result.types.emplace_back();
    for (std::size_t at = 0; at < entries.size(); at += stride) {
      binned.pairs.push_back(static_cast<double>(entries[at]));
      binned.weights.push_back(stride > 1 ? unit * sum_of_entry(entries[at + 1]) : binned.pairs.back());
      binned.normalised.push_back(binned.weights.back() / all_pairs);
      for (std::size_t term = 0; term + 2 < stride; ++term)
        binned.shears.at(term).push_back(
            entries[at + 1] > 0 ? sum_of_entry(entries[at + 2 + term]) / sum_of_entry(entries[at + 1]) : NAN);
    }
  }
  if (measures_shear(tiling.rules) != 0) {
    for (const std::vector<double>& part : result.types[0].shears)
      result.values.insert(result.values.end(), part.begin(), part.end());
    return result;
  }
  const auto& types = result.types;
  for (std::size_t bin = 0; bin < types[0].pairs.size(); ++bin) {
    const double rr = types.back().normalised[bin];
    const double mixed = types[1].normalised[bin] + types[types.size() - 2].normalised[bin];
    result.xi.push_back(rr > 0 && tiling.survey->lack_of_randoms.empty()
                            ? (types[0].normalised[bin] - mixed + rr) / rr
                            : NAN);
  }
  if (tiling.rules.measure != MEASURE_PROJECTED) {
    result.values = result.xi;
    return result;
  }
  const int layers = tiling.rules.pi_bins;
  for (auto first = result.xi.begin(); first != result.xi.end(); first += layers)
    result.values.push_back(2 * std::accumulate(first, first + layers, 0.0) * tiling.survey->settings.pi_max /
                            layers);
  return result;
}

std::vector<double> Estimator::covariance(const PairTotals& totals) const {
  const int regions = tiling_->survey->regions;
  std::vector<std::vector<double>> samples(regions);
  for (int region = 0; region < regions; ++region) samples[region] = estimate(totals, region).values;
  const std::size_t size = samples[0].size();
  for (std::size_t i = 0; i < size; ++i) {
    double mean = 0;
    for (const std::vector<double>& sample : samples) mean += sample[i] / regions;
    for (std::vector<double>& sample : samples) sample[i] -= mean;
  }
  std::vector<double> matrix(size * size);
  for (const std::vector<double>& sample : samples) {
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j)
        matrix[i * size + j] += sample[i] * sample[j] * (regions - 1) / regions;
    }
  }
  return matrix;
}

}  // namespace warpglass::correlation
