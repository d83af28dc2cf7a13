#include "app/engine/rehearsal.h"

#include "app/engine/experiment.h"
#include "compute/device/roster.h"

namespace warpglass {
namespace {

void rehearse(const Scene& scene, const DeviceInfo& device) {
  Setup setup = setup_of_b(scene.setup);
  // Instrumented kernels are compiled too. Nothing is timed for keeps, since the step on show is running.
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

void Rehearsal::prepare(const Slide& slide, const DeviceInfo& device) {
  constexpr std::size_t ahead = 2;
  // The CPU compiles nothing. A lesson's kernels compile quickly, and must be timed with the GPU to
  // themselves.
  if (device.backend == Backend::cpu || slide.step().scene.type->is_lesson) return;
  const std::size_t end = std::min(slide.index + 1 + ahead, slide.lecture->steps.size());
  const bool goes_on = latest_.lecture == slide.lecture && latest_.index > slide.index && latest_.index < end;
  const std::scoped_lock lock(mutex_);
  if (!goes_on) jobs_.clear();
  for (std::size_t index = (goes_on ? latest_ : slide).index + 1; index < end; ++index) {
    const LectureStep& step = slide.lecture->steps[index];
    if (step.scene.type->is_lesson) break;
    if (step.opening == index) jobs_.push_back({step.scene.sized_for_window(device.processor), device});
    latest_ = {slide.lecture, index};
  }
  if (!worker_.joinable()) worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  wake_.notify_one();
}

void Rehearsal::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
    const Job job = jobs_.front();
    jobs_.erase(jobs_.begin());
    lock.unlock();
    rehearse(job.scene, job.device);
    lock.lock();
  }
}

}  // namespace warpglass
