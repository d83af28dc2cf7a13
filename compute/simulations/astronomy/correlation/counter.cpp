#include "compute/simulations/astronomy/correlation/counter.h"

#include "compute/device/launch.h"

namespace warpglass::correlation {
namespace {

constexpr std::size_t max_jobs = 65'535;
constexpr std::size_t few_jobs = 1024;

std::vector<SkyPoint> in_floats(std::span<const Direction> points) {
  std::vector<SkyPoint> rounded;
  rounded.reserve(points.size());
  for (const auto& [x, y, z] : points)
    rounded.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0});
  return rounded;
}

/// Every pair of one job could be unsure.
std::size_t room_for(const Tiling& tiling) {
  return std::min<std::size_t>(Tiling::longest_run, tiling.points().size()) * Tiling::max_in_tile;
}

/// A group takes milliseconds over a whole run. So the few jobs of a paced window are cut up, to fill a GPU.
std::vector<PairJob> in_short_runs(std::span<const PairJob> jobs) {
  std::vector<PairJob> cut;
  for (const PairJob& job : jobs) {
    for (int first = job.first_other; first < job.end_other; first += Tiling::max_in_tile)
      cut.push_back(
          {job.first, job.end, first, std::min(first + Tiling::max_in_tile, job.end_other), job.histogram});
  }
  return cut;
}

}  // namespace

double pairs_in(const PairJob& job) {
  const double own = job.end - job.first;
  return own * (job.end_other - job.first_other) - (job.first == job.first_other ? own * (own + 1) / 2 : 0);
}

PairCounter::PairCounter(Device& device, const Tiling& tiling, const AngleBins& bins)
    : tiling_(&tiling),
      bins_(&bins),
      program_(device.compile(std::string(histogram_source))),
      points_(device, in_floats(tiling.points())),
      ranges_{Buffer<SureRange>(device, bins.sure_chords()), Buffer<SureRange>(device, bins.angles())},
      jobs_(device, max_jobs),
      counts_(device, 2 * static_cast<std::size_t>(tiling.histograms()) * bins.slots()),
      unsure_(device, 1 + 3 * room_for(tiling)) {}

double PairCounter::count(std::span<const PairJob> jobs, Measure measure, Kernels kernels,
                          PairCounts& counts) {
  if (!program_ && kernels == Kernels::tuned && measure == Measure::chord)
    return count_in_vectors(jobs, {points_.data(), points_.size()}, *tiling_, *bins_, counts);
  const std::vector<PairJob> cut = jobs.size() < few_jobs ? in_short_runs(jobs) : std::vector<PairJob>();
  if (!cut.empty()) jobs = cut;
  double settled = 0;

  while (!jobs.empty()) {
    std::size_t taken = 0;
    for (double pairs = 0;
         taken < std::min(jobs.size(), max_jobs) && pairs < 2 * points_.device().max_work_per_launch();
         ++taken)
      pairs += pairs_in(jobs[taken]);
    settled += count_on_device(jobs.first(taken), measure, kernels, counts);
    jobs = jobs.subspan(taken);
  }
  return settled;
}

double PairCounter::count_on_device(std::span<const PairJob> jobs, Measure measure, Kernels kernels,
                                    PairCounts& counts) {
  const PairOutput output{bins_->slots(), static_cast<unsigned>(room_for(*tiling_))};
  const auto count = static_cast<int>(jobs.size());
  const Buffer<SureRange>& ranges = ranges_.at(static_cast<std::size_t>(measure));
  counts_.zero();
  unsure_.upload(std::array{0U});
  jobs_.upload(jobs);
  if (program_ && kernels == Kernels::tuned && measure == Measure::chord) {
    launch_blocks(*program_, "count_pairs_in_groups", {count, 1}, Tiling::max_in_tile / 4, output, jobs_,
                  points_, ranges, counts_, unsure_);
  } else {
    launch<count_pairs_plainly>(points_.device(), {Tiling::max_in_tile, count}, output,
                                measure == Measure::float_acos ? 1 : 0, jobs_, points_, ranges, counts_,
                                unsure_);
  }
  const unsigned unsure = unsure_.download(0, 1).front();
  if (unsure > output.room)
    return count_on_device(jobs.first(jobs.size() / 2), measure, kernels, counts) +
           count_on_device(jobs.subspan(jobs.size() / 2), measure, kernels, counts);
  const std::vector<unsigned> words = counts_.download();
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] += words[2 * i] + (std::uint64_t{words[2 * i + 1]} << 32);
  settle(unsure_.download(1, 3 * std::size_t{unsure}), counts);
  return unsure;
}

void PairCounter::settle(std::span<const unsigned> unsure, PairCounts& counts) const {
  const std::span points = tiling_->points();
  std::vector<std::size_t> places(unsure.size() / 3);
  cpu::parallel_for(places.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      places[i] = std::size_t{unsure[3 * i + 2]} * bins_->slots() +
                  bins_->slot_of(points[unsure[3 * i]], points[unsure[3 * i + 1]]);
  });
  for (const std::size_t place : places) ++counts[place];
}

}  // namespace warpglass::correlation
