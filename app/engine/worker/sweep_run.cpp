// Computes the sweep's runs one after another, and publishes a copy of the results as they grow.
#include "app/engine/worker/sweep_run.h"

#include "compute/base/format.h"
#include "compute/base/interruption.h"

namespace warpglass {

SweepPlan SweepRun::plan_of(const Scene& scene) {
  SweepPlan plan(scene, scene.varied);
  if (plan.runs() > SweepResults::max_tiles) {
    throw InputError(formatted("the window shows at most {} runs, but this sweep has {}; use warpglass sweep",
                               SweepResults::max_tiles, plan.runs()));
  }
  return plan;
}

SweepRun::SweepRun(Scene scene, DeviceInfo device)
    : scene_(std::move(scene)), device_(std::move(device)), results_(plan_of(scene_)) {
  scene_.setup.measure.clear();
  scene_.setup.inspect.clear();
  publish();
}

bool SweepRun::is_of(const Scene& scene, const DeviceInfo& device) const {
  if (device != device_ || scene.type != scene_.type || scene.varied != scene_.varied ||
      scene.setup.definitions.constants.size() != scene_.setup.definitions.constants.size())
    return false;
  // The panes' size says nothing of the tiles'.
  Viewpoint viewpoint = scene.setup.viewpoint;
  viewpoint.pixels = scene_.setup.viewpoint.pixels;
  if (viewpoint != scene_.setup.viewpoint) return false;
  // Opening a tile changes only keys that each run sets for itself.
  const Values varied = results_.plan.values_of(0);
  return std::ranges::all_of(setup_changes(*scene.type, scene_.setup, scene.setup), [&](const auto& change) {
    // A default may follow a key that is varied.
    const bool is_default = change.first.find('.') == std::string::npos &&
                            !scene.setup.parameters.contains(change.first) &&
                            !scene_.setup.parameters.contains(change.first);
    return is_default || varied.contains(change.first) || change.first.starts_with("measure.") ||
           change.first.starts_with("inspect.");
  });
}

bool SweepRun::work(const std::shared_ptr<Device>& device, Seconds budget) {
  const std::size_t index = results_.done;
  if (index == results_.plan.runs()) return false;
  const SimulationType& type = *scene_.type;
  try {
    if (!run_) {
      const Scene scene = results_.plan.applied(scene_, index);
      run_ = std::make_unique<Experiment>(device, type, scene.setup);
      goal_ = type.whole_run(scene.setup);
    }
    goal_.budget = budget;
    if (!goal_.reached_by(run_->progress())) {
      run_->advance(goal_);
      const double fraction = run_->progress().position / (goal_.end_time < unlimited ? goal_.end_time : 1);
      if (fraction < results_.fraction_of_next + 0.05) return true;
      results_.fraction_of_next = fraction;
      publish();
      return true;
    }
    results_.add(index, run_->snapshot(results_.plan.applied(scene_, index).field_names()));
  } catch (const Interrupted&) {
    run_.reset();
    throw;
  } catch (const InputError& error) {
    results_.tiles[index].failure = scene_.explain(error);
  } catch (const std::exception& error) {
    if (stops_device(error)) throw;
    results_.tiles[index].failure = error.what();
  }
  run_.reset();
  ++results_.done;
  results_.fraction_of_next = 0;
  publish();
  return true;
}

void SweepRun::publish() {
  auto copy = std::make_shared<const SweepResults>(results_);
  const std::scoped_lock lock(mutex_);
  published_ = std::move(copy);
}

std::shared_ptr<const SweepResults> SweepRun::results() const {
  const std::scoped_lock lock(mutex_);
  return published_;
}

}  // namespace warpglass
