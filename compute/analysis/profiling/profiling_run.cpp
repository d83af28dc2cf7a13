#include "compute/analysis/profiling/profiling_run.h"

#include <algorithm>

namespace warpglass {
namespace {

constexpr int max_steps = 96;

Probe summary_of(std::span<const Launch> launches, const Field& shown) {
  Probe probe;
  for (const Launch& launch : launches) {
    auto kernel = std::ranges::find(probe.kernels, launch.kernel, &Probe::Kernel::name);
    if (kernel == probe.kernels.end()) kernel = probe.kernels.insert(kernel, {launch.kernel});
    ++kernel->launches;
    kernel->time += launch.time;
  }
  std::ranges::sort(probe.kernels, std::greater(), &Probe::Kernel::time);
  // On a small grid, filling the boundaries can take as long as the physics.
  std::ranges::stable_partition(probe.kernels, [&](const Probe::Kernel& kernel) {
    const Size items = std::ranges::find(launches, kernel.name, &Launch::kernel)->layout.items;
    return items == shown.size || items == shown.sheet();
  });
  return probe;
}

}  // namespace

ProfilingRun::ProfilingRun(Device& device, const SimulationType& type, const Setup& setup,
                           std::optional<Size> block)
    : device_(&device),
      type_(&type),
      leaps_(type.leaps(setup)),
      block_(block),
      simulation_(type.create(device, setup)) {
  if (!steps()) start_ = simulation_->save();
}

void ProfilingRun::update(const Setup& setup, std::optional<Size> block) {
  block_ = block;
  simulation_->update(setup);
}

void ProfilingRun::follow(const Simulation& run) {
  if (!steps()) return;
  start_ = run.save();
  simulation_->restore(start_);
}

ProfilingRun::Lap ProfilingRun::run(Goal goal, Seconds patience) {
  const BlockShape shape(block_);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  Lap lap{simulation_->progress()};
  if (leaps_) goal = type_->run_until(0);
  goal.budget = std::min(patience / 2, goal.budget);
  lap.time = device_->time([&] {
    do {
      simulation_->advance(goal);
    } while (!goal.reached_by(simulation_->progress()) && std::chrono::steady_clock::now() < deadline);
  });
  lap.to = simulation_->progress();
  return lap;
}

ProfilingRun::Lap ProfilingRun::run_for(Seconds patience) {
  simulation_->restore(start_);
  return run(steps() ? Goal{.steps = simulation_->progress().steps + max_steps} : Goal{}, patience);
}

ProfilingRun::Lap ProfilingRun::repeat(const Lap& lap) {
  constexpr Seconds patience{2};
  simulation_->restore(start_);
  if (steps()) return run({.steps = lap.to.steps}, patience);
  // A hair less, or rounding could ask for one more batch.
  return run({.position = lap.to.complete ? unlimited : lap.to.position * (1 - 1e-12)}, patience);
}

Probe ProfilingRun::probe(const Lap& lap, const Field& shown) {
  LaunchLog log;
  repeat(steps() ? Lap{.to = {.steps = lap.from.steps + 1}} : lap);
  Probe probe = summary_of(log.launches, shown);
  probe.work_per_second = lap.work_per_second();
  for (Launch& launch : log.launches) {
    if (launch.kernel == probe.kernels.front().name && launch.time >= probe.launch.time)
      probe.launch = std::move(launch);
  }
  probe.layout_is_modelled = device_->backend() == Backend::cpu;
  probe.schedule_is_modelled = probe.launch.blocks.empty();
  probe.multiprocessors = probe.schedule_is_modelled ? modelled_sm_count : device_->sm_count();
  if (probe.schedule_is_modelled) probe.launch.blocks = modelled_schedule(probe.launch.layout.blocks);
  return probe;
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
