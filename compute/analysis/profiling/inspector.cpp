// Decides what to measure for the page on show, and measures it on a second run, so that the first is not
// disturbed.
#include "compute/analysis/profiling/inspector.h"

#include <cmath>
#include <mutex>

#include "compute/analysis/profiling/inspection.h"
#include "compute/base/format.h"
#include "compute/device/ceilings.h"

namespace warpglass {
namespace {

using Page = InspectSettings::Page;
using Overlay = InspectSettings::Overlay;

Ceilings ceilings_of(Device& device) {
  static std::mutex mutex;
  static std::map<std::string, Ceilings> known;
  const std::scoped_lock lock(mutex);
  const std::string id = device.info().id();
  if (!known.contains(id))
    known[id] = {measure_bytes_per_second(device), measure_operations_per_second(device)};
  return known.at(id);
}

double relative_difference(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size()) return unlimited;
  double gap = 0;
  double size = 0;
  bool is_empty = true;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isfinite(a[i]) != std::isfinite(b[i])) return unlimited;
    if (!std::isfinite(a[i])) continue;
    gap += std::abs(a[i] - b[i]);
    size += std::abs(a[i]);
    is_empty = false;
  }
  if (is_empty) return NAN;
  return gap > 0 ? gap / size : 0;
}

/// Runs twice and keeps the second timing. The first run loads the kernels and sizes the batches.
ProfilingRun::TimedWork warm_timing(ProfilingRun& run, Seconds time_limit) {
  run.run_for(time_limit / 2);
  return run.run_for(time_limit);
}

}  // namespace

std::optional<BlockLayout> Inspection::layout_on(const Field& field) const {
  if (!step_profile || kernel_profile.halo == 0) return std::nullopt;
  BlockLayout layout = step_profile->launch.layout;
  if (layout.elements == field.size) return layout;
  if (layout.elements != field.stacked_size()) return std::nullopt;
  layout.first_row = field.layers / 2 * field.size.y;
  return layout;
}

Inspector::Inspector(Device& device, const SimulationType& type, const Setup& setup)
    : device_(&device), type_(&type) {
  change(setup);
}

void Inspector::change(const Setup& setup) {
  const InspectSettings wanted = inspect_parameters().read(setup.inspect);
  if (!wants_recording(wanted.timings, device_->processor()) || type_->times_own_kernels) {
    recordings_.reset();
  } else if (!recordings_ || wanted.results.path != settings_.results.path) {
    recordings_ = with_error_key("inspect.results", [&] { return Recordings::load(wanted.results.path); });
  }
  const InspectSettings before = std::exchange(settings_, wanted);
  const Setup simulation_setup{with_defaults(type_->parameters, setup.parameters), setup.definitions};
  if (!settings_.is_on()) {
    profiling_run_.reset();
    error_.clear();
  }
  if (simulation_setup == setup_ && before.block == settings_.block) return;
  setup_ = simulation_setup;
  step_profile_.reset();
  trial_.reset();
  error_.clear();
  try {
    if (profiling_run_) profiling_run_->update(setup_, block_shape());
  } catch (const std::runtime_error&) {
    // The run on show has taken the change. A new profiling run will report what is wrong, if anything is.
    profiling_run_.reset();
  }
}

std::optional<std::string> Inspector::field() const {
  if (settings_.overlay != Overlay::fronts) return std::nullopt;
  const Front front = type_->kernel_profile(setup_.parameters, {}).front;
  return front == Front::none ? std::nullopt : std::optional(field_of(front));
}

void Inspector::note(Activity::Kind kind, Activity::TimePoint start) {
  constexpr std::size_t max_activities = 200;
  if (settings_.panel != Page::timeline) return;
  activities_.push_back({kind, start, std::chrono::steady_clock::now()});
  if (activities_.size() > max_activities) activities_.pop_front();
}

std::string Inspector::variant_of(const KernelProfile& kernel_profile) const {
  std::string variant =
      kernel_profile.kernel_key.empty() ? "portable" : setup_.parameters.at(kernel_profile.kernel_key).text();
  if (const std::optional<Size> shape = block_shape()) variant += formatted(", {} × {}", shape->x, shape->y);
  return variant;
}

void Inspector::add_recording(Inspection& found) const {
  if (!recordings_ || settings_.panel == Page::none) return;
  if (const Recording* recording =
          recordings_->find(type_->name, setup_.parameters, found.variant, settings_)) {
    found.recording = {recordings_, recording};
    found.subject.device = "recorded on " + recording->device;
  } else if (settings_.timings == InspectSettings::Timings::recorded) {
    found.error =
        "The results have no recording of this page for this kernel. Set inspect.timings to measured.";
  }
}

void Inspector::profile_step(const Simulation& run, const Field& shown) {
  const bool steps = type_->timing.is_always_timed();
  const auto now = std::chrono::steady_clock::now();
  // A map's profile cannot change, and the timeline page should not be filled with profiling.
  if (step_profile_ && (!steps || settings_.panel == Page::timeline || now - profiled_at_ < Seconds(1)))
    return;
  if (!profiling_run_)
    profiling_run_ = std::make_unique<ProfilingRun>(*device_, *type_, setup_, block_shape());
  profiling_run_->start_from(run);
  const ProfilingRun::TimedWork timed = step_profile_
                                            ? profiling_run_->run_for(Seconds(0.008))
                                            : warm_timing(*profiling_run_, Seconds(steps ? 0.02 : 0.05));
  step_profile_ = std::make_shared<const StepProfile>(profiling_run_->profile_step(timed, shown));
  profiled_at_ = std::chrono::steady_clock::now();
}

void Inspector::compare_with_plain_kernel(const Simulation& run, const KernelProfile& kernel_profile) {
  Setup plain = setup_;
  const bool has_choice = !kernel_profile.kernel_key.empty();
  if (has_choice) plain.parameters[kernel_profile.kernel_key] = kernel_profile.plain_kernel;
  if (!profiling_run_)
    profiling_run_ = std::make_unique<ProfilingRun>(*device_, *type_, setup_, block_shape());
  std::optional<ProfilingRun> other;
  if (has_choice && find_parameter(type_->parameters, kernel_profile.kernel_key).effect != Effect::live)
    other.emplace(*device_, *type_, plain, std::nullopt);

  ProfilingRun& reference = other ? *other : *profiling_run_;
  reference.update(plain, std::nullopt);
  reference.start_from(run);
  const ProfilingRun::TimedWork first = reference.repeat(warm_timing(reference, Seconds(0.05)));
  const std::vector<double> expected = reference.answer(kernel_profile.answers);
  profiling_run_->update(setup_, block_shape());
  profiling_run_->start_from(run);
  profiling_run_->repeat(first);
  const ProfilingRun::TimedWork second = profiling_run_->repeat(first);

  const bool steps = type_->timing.is_always_timed();
  const bool is_same_work =
      steps ? first.to.steps == second.to.steps
            : first.to.position == second.to.position && !first.to.pending && !second.to.pending;
  std::string extent = formatted("{} steps", first.to.steps - first.from.steps);
  if (!steps)
    extent = first.to.complete || type_->timing.jumps(setup_)
                 ? "a whole run"
                 : formatted("the first {:.2g}% of a run", 100 * first.to.position);
  trial_ = std::make_shared<const KernelComparison>(
      variant_of(kernel_profile), has_choice ? kernel_profile.plain_kernel : "portable",
      second.work_per_second(), first.work_per_second(), extent,
      is_same_work ? relative_difference(expected, profiling_run_->answer(kernel_profile.answers)) : NAN);
}

void Inspector::add_to(Snapshot& snapshot, const Simulation& run) {
  if (!settings_.is_on()) return;
  Inspection found{type_->kernel_profile(setup_.parameters, snapshot)};
  found.variant = variant_of(found.kernel_profile);
  found.subject = {device_->info().id(), setup_};
  found.subject.setup.parameters.erase(found.kernel_profile.kernel_key);
  found.activities.assign(activities_.begin(), activities_.end());
  const auto give_up = [this](const std::exception& error) {
    error_ = formatted("A second run, to measure, is not possible: {}.", error.what());
    profiling_run_.reset();
    step_profile_.reset();
    trial_.reset();
  };
  add_recording(found);
  const bool measures_page = !found.recording && found.error.empty();
  try {
    if (!type_->times_own_kernels && error_.empty() &&
        (measures_page || settings_.overlay != Overlay::none)) {
      if (measures_page && settings_.panel == Page::kernel && !trial_)
        compare_with_plain_kernel(run, found.kernel_profile);
      profile_step(run, found.kernel_profile.halo > 0 && !snapshot.fields.empty() ? snapshot.fields.front()
                                                                                  : Field{.size = {0, 0}});
      if (measures_page && settings_.panel == Page::roofline) found.ceilings = ceilings_of(*device_);
    }
  } catch (const DeviceError& error) {
    if (stops_device(error)) throw;
    give_up(error);
  } catch (const std::runtime_error& error) {
    give_up(error);
  }
  found.step_profile = step_profile_;
  found.trial = trial_;
  if (found.error.empty()) found.error = error_;
  const Field* with_front = snapshot.field(field().value_or(""));
  if (const auto layout = with_front != nullptr ? found.layout_on(*with_front) : std::nullopt)
    found.front_warps = find_front_warps(*with_front, found.kernel_profile.front, *layout);
  snapshot.inspection = std::make_shared<const Inspection>(std::move(found));
}

}  // namespace warpglass
