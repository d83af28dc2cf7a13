// Launches the pair kernels on batches of jobs, and gathers their histograms on the host.
#include "compute/simulations/astronomy/correlation/pairs/counter.h"

#include <set>

#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/correlation/pairs/plain_pair_kernels.h"

namespace warpglass::correlation {
namespace {

constexpr std::size_t max_jobs = 65'535;
constexpr std::size_t few_jobs = 1024;
constexpr std::size_t max_histogram_words = 1 << 22;
constexpr std::string_view tuned_pair_kernel = "count_pairs_tiled";
constexpr int pair_block_size = Tiling::max_in_tile / 4;

/// The room for a block's copies of its histogram. With its points, that stays within OpenCL's least, 32 kB.
int shared_words_for(const PairRules& rules) {
  if (rules.measure == MEASURE_PROJECTED) return 6784;
  return rules.sums > 0 ? 4096 : 2048;
}

/// The list must hold all the pairs of one job, since they could all be ambiguous.
std::size_t ambiguous_capacity(const Tiling& tiling) {
  return std::min<std::size_t>(Tiling::max_others_in_job, tiling.points.points.size()) * tiling.tile_points;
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

void PairCounts::add(const PairCounts& more) {
  for (const auto& [number, entries] : more.histograms)
    add_entries(histograms.try_emplace(number, entries.size()).first->second, entries);
  measured += more.measured;
  settled += more.settled;
}

std::vector<HistogramEntry> download_entries(const Buffer<unsigned>& words, std::size_t count) {
  std::vector<HistogramEntry> entries(count);
  words.device().download(words.data(), 0, std::as_writable_bytes(std::span(entries)), Queue::solver);
  return entries;
}

std::string histogram_source(const PairRules& rules) {
  return formatted(
      "#define PAIR_MEASURE {}\n#define PAIR_SUMS {}\n#define SHARED_WORDS {}\n"
      "#include \"compute/simulations/astronomy/correlation/pairs/histogram_kernels.h\"\n",
      rules.measure, rules.sums, shared_words_for(rules));
}

PairCounter::PairCounter(Device& device, std::shared_ptr<const Tiling> tiling)
    : tiling_(std::move(tiling)),
      program_(device.compile(histogram_source(tiling_->rules))),
      points_(device, tiling_->points.points),
      shears_(device, tiling_->points.shears),
      ranges_(device, tiling_->ranges),
      angles_(device, tiling_->bins.angles()),
      jobs_(device, max_jobs),
      histograms_(device, max_histogram_words),
      ambiguous_(device, 1 + 3 * ambiguous_capacity(*tiling_)) {
  if (!program_) return;
  obstacle_ = words_in_histogram(tiling_->rules) >= shared_words_for(tiling_->rules)
                  ? "this many bins do not fit in a block's shared memory"
                  : block_size_obstacle(device.info(), *program_, tuned_pair_kernel, pair_block_size);
}

PairCounts PairCounter::count(Piece tiles, Kernels kernels) {
  const Tiling& tiling = *tiling_;
  std::vector<PairJob> jobs;
  for (const Tiling::Tile& tile : std::span(tiling.tiles).subspan(tiles.first, tiles.size()))
    tiling.add_jobs(tile, jobs);
  PairCounts counts;
  if (!program_ && kernels == Kernels::tuned) {
    counts = count_vectorised(jobs, tiling);
  } else {
    count_in_launches(jobs, tiling.rules, obstacle_.empty() ? kernels : Kernels::portable, counts);
    for (const PairJob& job : jobs) counts.measured += pairs_in(job);
  }
  if (const CorrelationSettings& settings = tiling.survey->settings;
      settings.with_acos && settings.statistic == Statistic::angular) {
    std::erase_if(jobs, [&](const PairJob& job) { return job.histogram >= tiling.histogram_of(1, 0, 0); });
    for (PairJob& job : jobs) job.histogram = tiling.histogram_of(tiling.types.size(), 0, 0);
    PairRules by_acos = tiling.rules;
    by_acos.measure = MEASURE_BY_ACOS;
    count_in_launches(jobs, by_acos, Kernels::portable, counts);
  }
  return counts;
}

void PairCounter::count_in_launches(std::span<const PairJob> jobs, PairRules rules, Kernels kernels,
                                    PairCounts& counts) {
  const std::vector<PairJob> cut =
      jobs.size() < few_jobs ? split_into_short_jobs(jobs) : std::vector<PairJob>();
  if (!cut.empty()) jobs = cut;
  const bool is_light = kernels == Kernels::tuned && rules.measure == MEASURE_SEPARATION;
  const double max_pairs = points_.device().max_work_per_launch() * (is_light ? 4 : 0.5);
  const std::size_t max_histograms = max_histogram_words / words_in_histogram(rules);
  for (; !jobs.empty(); throw_if_cancelled()) {
    std::size_t taken = 0;
    std::set<int> numbers;
    for (double pairs = 0;
         taken < std::min(jobs.size(), max_jobs) && pairs < max_pairs && numbers.size() < max_histograms;
         ++taken) {
      pairs += pairs_in(jobs[taken]);
      if (taken == 0 || jobs[taken].histogram != jobs[taken - 1].histogram)
        numbers.insert(jobs[taken].histogram);
    }
    count_in_one_launch(jobs.first(taken), rules, kernels, counts);
    jobs = jobs.subspan(taken);
  }
}

void PairCounter::count_in_one_launch(std::span<const PairJob> jobs, PairRules rules, Kernels kernels,
                                      PairCounts& counts) {
  Device& device = points_.device();
  // The device holds only the histograms that these jobs need, so it numbers them afresh.
  std::map<int, int> on_device;
  std::vector<PairJob> renumbered(jobs.begin(), jobs.end());
  auto last = on_device.end();
  for (PairJob& job : renumbered) {
    if (last == on_device.end() || last->first != job.histogram)
      last = on_device.try_emplace(job.histogram, on_device.size()).first;
    job.histogram = last->second;
  }
  const std::size_t size = tiling_->entries_in_histogram();
  device.zero(histograms_.data(), on_device.size() * size * sizeof(HistogramEntry));
  device.zero(ambiguous_.data(), sizeof(unsigned));
  jobs_.upload(renumbered);
  rules.capacity = static_cast<unsigned>(ambiguous_capacity(*tiling_));
  const auto count = static_cast<int>(jobs.size());
  if (kernels == Kernels::tuned) {
    launch_blocks(*program_, tuned_pair_kernel, {count, 1}, pair_block_size, rules, jobs_, points_, shears_,
                  ranges_, histograms_, ambiguous_);
  } else {
    launch<count_pairs_plain>(device, {tiling_->tile_points, count}, rules, jobs_, points_, shears_,
                              rules.measure == MEASURE_BY_ACOS ? angles_ : ranges_, histograms_, ambiguous_);
  }
  const unsigned ambiguous = ambiguous_.download(0, 1).front();
  // If the list overflowed, this launch is discarded, and each half of the jobs is counted separately.
  if (ambiguous > rules.capacity) {
    count_in_one_launch(jobs.first(jobs.size() / 2), rules, kernels, counts);
    return count_in_one_launch(jobs.subspan(jobs.size() / 2), rules, kernels, counts);
  }
  std::vector<HistogramEntry> entries = download_entries(histograms_, on_device.size() * size);
  const std::vector<unsigned> list = ambiguous_.download(1, 3 * std::size_t{ambiguous});
  std::mutex mutex;
  cpu::parallel_for(ambiguous, std::max<std::size_t>(4096, entries.size()),
                    [&](std::size_t begin, std::size_t end) {
                      std::vector<HistogramEntry> settled(entries.size());
                      for (std::size_t i = begin; i < end; ++i)
                        tiling_->settle(static_cast<int>(list[3 * i]), static_cast<int>(list[3 * i + 1]),
                                        std::span(settled).subspan(list[3 * i + 2] * size, size));
                      const std::scoped_lock lock(mutex);
                      add_entries(entries, settled);
                    });
  for (const auto [number, place] : on_device)
    add_entries(counts.histogram(number, *tiling_), std::span(entries).subspan(place * size, size));
  counts.settled += ambiguous;
}

}  // namespace warpglass::correlation
