// Times stretches of work from a saved state, and logs the launches of one of them.
#include "compute/analysis/profiling/profiling_run.h"

#include <algorithm>

namespace warpglass {
namespace {

constexpr int max_steps = 96;

StepProfile summary_of(std::span<const Launch> launches, const Field& shown) {
  StepProfile profile;
  for (const Launch& launch : launches) {
    auto kernel = std::ranges::find(profile.kernels, launch.kernel, &StepProfile::Kernel::name);
    if (kernel == profile.kernels.end()) kernel = profile.kernels.insert(kernel, {launch.kernel});
    ++kernel->launches;
    kernel->time += launch.time;
  }
  std::ranges::sort(profile.kernels, std::greater(), &StepProfile::Kernel::time);
  // A library's call has no blocks or source to show.
  std::ranges::stable_partition(profile.kernels, [&](const StepProfile::Kernel& kernel) {
    return std::ranges::find(launches, kernel.name, &Launch::kernel)->layout.threads > 0;
  });
  // On a small grid, filling the boundaries can take as long as the physics.
  std::ranges::stable_partition(profile.kernels, [&](const StepProfile::Kernel& kernel) {
    const Size grid = std::ranges::find(launches, kernel.name, &Launch::kernel)->layout.elements;
    return grid == shown.size || grid == shown.stacked_size();
  });
  return profile;
}

}  // namespace

ProfilingRun::ProfilingRun(Device& device, const SimulationType& type, const Setup& setup,
                           std::optional<Size> block)
    : device_(&device),
      type_(&type),
      jumps_(type.timing.jumps(setup)),
      block_(block),
      simulation_(type.create(device, setup)) {
  if (!steps()) start_ = simulation_->save();
}

void ProfilingRun::update(const Setup& setup, std::optional<Size> block) {
  block_ = block;
  simulation_->update(setup);
}

void ProfilingRun::start_from(const Simulation& run) {
  if (!steps()) return;
  start_ = run.save();
  simulation_->restore(start_);
}

ProfilingRun::TimedWork ProfilingRun::run(Goal goal, Seconds time_limit) {
  const BlockShape shape(block_);
  const auto deadline = std::chrono::steady_clock::now() + time_limit;
  TimedWork timed{simulation_->progress()};
  if (jumps_) goal = type_->run_until(0);
  goal.budget = std::min(time_limit / 2, goal.budget);
  timed.time = device_->time([&] {
    do {
      simulation_->advance(goal);
    } while (!goal.reached_by(simulation_->progress()) && std::chrono::steady_clock::now() < deadline);
  });
  timed.to = simulation_->progress();
  return timed;
}

ProfilingRun::TimedWork ProfilingRun::run_for(Seconds time_limit) {
  simulation_->restore(start_);
  return run(steps() ? Goal{.steps = simulation_->progress().steps + max_steps} : Goal{}, time_limit);
}

ProfilingRun::TimedWork ProfilingRun::repeat(const TimedWork& timed) {
  constexpr Seconds time_limit{2};
  simulation_->restore(start_);
  if (steps()) return run({.steps = timed.to.steps}, time_limit);
  // The goal is a hair short, or rounding could ask for one more batch.
  return run({.position = timed.to.complete ? unlimited : timed.to.position * (1 - 1e-12)}, time_limit);
}

StepProfile ProfilingRun::profile_step(const TimedWork& timed, const Field& shown) {
  LaunchLog log;
  repeat(steps() ? TimedWork{.to = {.steps = timed.from.steps + 1}} : timed);
  StepProfile profile = summary_of(log.launches, shown);
  profile.work_per_second = timed.work_per_second();
  for (Launch& launch : log.launches) {
    if (launch.kernel == profile.kernels.front().name && launch.time >= profile.launch.time)
      profile.launch = std::move(launch);
  }
  profile.layout_is_modelled = device_->backend() == Backend::cpu;
  profile.schedule_is_modelled = profile.launch.blocks.empty();
  profile.sm_count = profile.schedule_is_modelled ? modelled_sm_count : device_->sm_count();
  if (profile.schedule_is_modelled) profile.launch.blocks = modelled_schedule(profile.launch.layout.blocks);
  return profile;
}

std::vector<double> ProfilingRun::answer(std::span<const std::string> names) {
  std::vector<std::string> fields = type_->field_names();
  std::erase_if(fields, [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
  const Snapshot snapshot = simulation_->snapshot(fields);
  std::vector<double> values;
  const auto append = [&values](const auto& more) { values.insert(values.end(), more.begin(), more.end()); };
  for (const std::string& name : names) {
    if (const Field* field = snapshot.field(name)) {
      append(field->values->download());
    } else if (const Table* table = snapshot.table(name)) {
      for (const Column& column : table->columns) append(column.values);
    } else if (const Value* scalar = snapshot.scalar(name)) {
      values.push_back(scalar->number());
    }
  }
  return values;
}

}  // namespace warpglass
