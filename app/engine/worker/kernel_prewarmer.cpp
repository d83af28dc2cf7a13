// Runs each of the next two steps for an instant, which launches every kernel that it will need.
#include "app/engine/worker/kernel_prewarmer.h"

#include <utility>

#include "app/engine/run/experiment.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

void prewarm(const Scene& scene, const DeviceInfo& device) {
  Setup setup = setup_of_b(scene.setup);
  // The schedule page makes the instrumented kernels compile too. Unlike other pages it caches no timings,
  // which the step on show would spoil.
  if (inspect_parameters().read(scene.setup.inspect).is_on()) setup.inspect["panel"] = "schedule";
  try {
    Experiment experiment(open_unshared_device(device), *scene.type, setup);
    experiment.advance({.position = 1e-9, .budget = Seconds(0.001)});
    experiment.snapshot(scene.shown_fields());
  } catch (const std::exception&) {
    return;  // The step will say what is wrong when it is reached.
  }
}

}  // namespace

void KernelPrewarmer::prepare(const Slide& slide, const DeviceInfo& device) {
  constexpr std::size_t ahead = 2;
  if (device.backend == Backend::cpu) return;  // It compiles nothing.
  const std::vector<LectureStep>& steps = slide.lecture->steps;
  const std::scoped_lock lock(mutex_);
  std::erase_if(started_, [&](const Job& job) { return job.slide.lecture != slide.lecture; });
  jobs_.clear();
  for (std::size_t index = slide.index + 1; index < std::min(slide.index + 1 + ahead, steps.size());
       ++index) {
    const LectureStep& step = steps[index];
    const Job job{{slide.lecture, index}, device};
    const bool is_new = step.opening == index || step.scene.setup != steps[index - 1].scene.setup;
    // A lesson's kernels compile quickly.
    if (is_new && !step.scene.type->times_own_kernels && std::ranges::count(started_, job) == 0)
      jobs_.push_back(job);
  }
  if (jobs_.empty()) return;
  if (!worker_.joinable()) worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  wake_.notify_one();
}

void KernelPrewarmer::cancel() {
  const std::scoped_lock lock(mutex_);
  jobs_.clear();
}

bool KernelPrewarmer::finish() {
  cancel();
  return std::exchange(worker_, {}).joinable();
}

void KernelPrewarmer::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    const Job job = started_.emplace_back(jobs_.front());
    jobs_.erase(jobs_.begin());
    lock.unlock();
    prewarm(job.slide.step().scene.sized_for_window(job.device.processor), job.device);
    lock.lock();
  }
}

}  // namespace warpglass
