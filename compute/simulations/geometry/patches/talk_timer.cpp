// Times each job after a warm-up. A quick job is run three times, and its best time is kept.
#include "compute/simulations/geometry/patches/talk_timer.h"

#include <algorithm>

#include "compute/device/device_list.h"
#include "compute/simulations/geometry/patches/pair_search.h"

namespace warpglass::patches {
namespace {

constexpr int max_repeats = 3;
constexpr Seconds quick_job{0.05};
constexpr int boxes_per_batch = 256;

std::vector<unsigned> all_cells(int level) {
  std::vector<unsigned> cells;
  for (int row = 0; row < 1 << level; ++row) {
    for (int column = 0; column < 1 << level; ++column) cells.push_back(patch_cell(0, column, row));
  }
  return cells;
}

}  // namespace

TalkTimer::TalkTimer(Device& device, const BezierPatch& patch, int max_pairs, const TalkTimes& times)
    : device_(&device),
      cpu_(open_device(Backend::cpu)),
      patch_{patch},
      max_pairs_(max_pairs),
      times_(times) {}

void TalkTimer::advance(Seconds budget) {
  if (times_.jobs_done == TalkTimes::job_count) return;
  TalkRow& row = times_.rows[times_.jobs_done / TalkTimes::jobs_per_row];
  const int job = times_.jobs_done % TalkTimes::jobs_per_row;
  if (job == 0 && !time_all_pairs(*cpu_, row, row.cpu_seconds, budget)) return;
  if (job == 1 && device_->backend() != Backend::cpu &&
      !time_all_pairs(*device_, row, row.device_seconds, budget))
    return;
  if (job == 2) time_refinement(row);
  ++times_.jobs_done;
}

bool TalkTimer::time_all_pairs(Device& device, TalkRow& row, double& seconds, Seconds budget) {
  if (!run_) {
    run_.emplace(CellBoxes(device, patch_, row.level, all_cells(row.level)));
    // A kernel's first launch may compile or load it.
    run_->boxes.subdivide();
    run_->boxes.test_boxes(0, boxes_per_batch);
    device.finish();
    return false;
  }
  AllPairsRun& run = *run_;
  if (run.untested == 0) {
    run.elapsed = device.time([&] { run.boxes.subdivide(); });
    run.untested = run.boxes.count();
  }
  // The last boxes have the most before them. They go first, so that no slice is slower than its estimate.
  const double fit = device.max_work_per_launch() / run.untested / boxes_per_batch;
  const auto most = static_cast<std::int64_t>(std::clamp(fit, 1.0, 1.0 * run.untested / boxes_per_batch));
  run.batches.run(budget, most, [&](std::int64_t batches) {
    const int end = std::exchange(run.untested, run.untested - static_cast<int>(batches) * boxes_per_batch);
    run.elapsed += device.time([&] { run.boxes.test_boxes(run.untested, end); });
    times_.tests += (end - run.untested) * (end + run.untested - 1.0) / 2;
  });
  if (run.untested > 0) return false;
  run.best = std::min(run.best, run.elapsed);
  ++run.repeats;
  if (run.repeats < max_repeats && (run.best < quick_job || run.boxes.count() <= 1024)) return false;

  seconds = run.best.count();
  row.overlaps = run.boxes.overlaps();
  row.degenerate_cells = static_cast<double>(
      std::ranges::count_if(run.boxes.cones(), [](const NormalCone& cone) { return cone.cosine <= 0; }));
  run_.reset();
  return true;
}

void TalkTimer::time_refinement(TalkRow& row) {
  PairSearch search(*device_, max_pairs_);
  const Refinement warm_up = search.refine(patch_, row.level);
  // A search that stopped short has not done the same job.
  if (warm_up.overflow > 0) return;
  Seconds best{unlimited};
  for (int repeat = 0; repeat < max_repeats && (repeat == 0 || best < quick_job); ++repeat)
    best = std::min(best, device_->time([&] { search.refine(patch_, row.level); }));
  row.refined_seconds = best.count();
  row.refined_tests = warm_up.tested();
}

}  // namespace warpglass::patches
