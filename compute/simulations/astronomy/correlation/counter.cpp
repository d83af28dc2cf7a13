// Launches the pair kernels on batches of jobs, and settles the ambiguous pairs in double on the host.
#include "compute/simulations/astronomy/correlation/counter.h"

#include "compute/device/launch.h"

namespace warpglass::correlation {
namespace {

constexpr std::size_t max_jobs = 65'535;
constexpr std::size_t few_jobs = 1024;
constexpr std::string_view tuned_pair_kernel = "count_pairs_tiled";
constexpr int pair_block_size = Tiling::max_in_tile / 4;

std::vector<SkyPoint> rounded_to_float(std::span<const Direction> points) {
  std::vector<SkyPoint> rounded;
  rounded.reserve(points.size());
  for (const auto& [x, y, z] : points)
    rounded.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), 0});
  return rounded;
}

/// The list must hold all the pairs of one job, since they could all be ambiguous.
std::size_t ambiguous_capacity(const Tiling& tiling) {
  return std::min<std::size_t>(Tiling::max_others_in_job, tiling.points().size()) * Tiling::max_in_tile;
}

/// A block takes milliseconds over a full-length job. The window asks for only a few jobs in each frame, so
/// those are cut up to fill a GPU.
std::vector<PairJob> split_into_short_jobs(std::span<const PairJob> jobs) {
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
      points_(device, rounded_to_float(tiling.points())),
      ranges_{Buffer<SafeRange>(device, bins.safe_squared_chords()),
              Buffer<SafeRange>(device, bins.angles())},
      jobs_(device, max_jobs),
      counts_(device, 2 * static_cast<std::size_t>(tiling.histograms()) * bins.slots()),
      ambiguous_(device, 1 + 3 * ambiguous_capacity(tiling)) {}

double PairCounter::count(std::span<const PairJob> jobs, Measure measure, Kernels kernels,
                          PairCounts& counts) {
  if (!program_ && kernels == Kernels::tuned && measure == Measure::chord)
    return count_vectorised(jobs, {points_.data(), points_.size()}, *tiling_, *bins_, counts);
  const std::vector<PairJob> cut =
      jobs.size() < few_jobs ? split_into_short_jobs(jobs) : std::vector<PairJob>();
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

std::string PairCounter::obstacle_to_tuned_kernel() const {
  return program_
             ? block_size_obstacle(points_.device().info(), *program_, tuned_pair_kernel, pair_block_size)
             : "";
}

double PairCounter::count_on_device(std::span<const PairJob> jobs, Measure measure, Kernels kernels,
                                    PairCounts& counts) {
  const PairOutputSizes sizes{bins_->slots(), static_cast<unsigned>(ambiguous_capacity(*tiling_))};
  const auto count = static_cast<int>(jobs.size());
  const Buffer<SafeRange>& ranges = ranges_.at(static_cast<std::size_t>(measure));
  counts_.zero();
  ambiguous_.upload(std::array{0U});
  jobs_.upload(jobs);
  if (program_ && kernels == Kernels::tuned && measure == Measure::chord &&
      obstacle_to_tuned_kernel().empty()) {
    launch_blocks(*program_, tuned_pair_kernel, {count, 1}, pair_block_size, sizes, jobs_, points_, ranges,
                  counts_, ambiguous_);
  } else {
    launch<count_pairs_plain>(points_.device(), {Tiling::max_in_tile, count}, sizes,
                              measure == Measure::float_acos ? 1 : 0, jobs_, points_, ranges, counts_,
                              ambiguous_);
  }
  const unsigned ambiguous = ambiguous_.download(0, 1).front();
  // If the list overflowed, this launch is discarded, and each half of the jobs is counted separately.
  if (ambiguous > sizes.capacity)
    return count_on_device(jobs.first(jobs.size() / 2), measure, kernels, counts) +
           count_on_device(jobs.subspan(jobs.size() / 2), measure, kernels, counts);
  const std::vector<unsigned> words = counts_.download();
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] += words[2 * i] + (std::uint64_t{words[2 * i + 1]} << 32);
  settle(ambiguous_.download(1, 3 * std::size_t{ambiguous}), counts);
  return ambiguous;
}

void PairCounter::settle(std::span<const unsigned> ambiguous, PairCounts& counts) const {
  const std::span points = tiling_->points();
  std::vector<std::size_t> indices(ambiguous.size() / 3);
  cpu::parallel_for(indices.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      indices[i] = std::size_t{ambiguous[3 * i + 2]} * bins_->slots() +
                   bins_->slot_of(points[ambiguous[3 * i]], points[ambiguous[3 * i + 1]]);
  });
  for (const std::size_t index : indices) ++counts[index];
}

}  // namespace warpglass::correlation
