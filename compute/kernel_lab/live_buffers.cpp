// Keeps the buffers on the GPU between steps, and brings back only those that are asked for.
#include "compute/kernel_lab/live_buffers.h"

#include <cmath>
#include <numeric>

#include "compute/base/format.h"
#include "compute/base/interruption.h"

namespace warpglass::kernel_lab {

LiveBuffers::LiveBuffers(const Buffers& buffers, Contents contents, std::optional<Gpu> gpu)
    : buffers_(buffers.infos),
      swaps_(buffers.swaps),
      gpu_(std::move(gpu)),
      state_{std::move(contents)},
      last_whole_(state_) {}

void LiveBuffers::follow(std::shared_ptr<const Evaluation> evaluation, const Definitions& definitions,
                         double time_limit_seconds) {
  whole_state();
  session_.reset();
  evaluation_ = std::move(evaluation);
  definitions_ = definitions;
  time_limit_seconds_ = time_limit_seconds;
  report_ = {};
  seconds_per_step_.reset();
  halt_.reset();
  const Ending ending = evaluation_->ending();
  const bool gpu_may_finish =
      evaluation_->for_gpu && (ending == Ending::undecided || ending == Ending::too_long);
  if (ending != Ending::finished && !gpu_may_finish)
    halt_ = "The run is held, since this kernel does not finish.";
  halt_of_code_ = halt_;
}

void LiveBuffers::guard(const std::function<void()>& work) {
  try {
    work();
  } catch (const WorkerError& error) {
    halt_ = explain_gpu_failure(error, report_);
    restore(last_whole_);
  } catch (const InputError& error) {
    halt_ = formatted("The run is held, since its next launch cannot be made: {}.", error.what());
  } catch (const Interrupted&) {
    restore(last_whole_);
    throw;
  }
}

void LiveBuffers::step(std::int64_t count) {
  const Build& build = *evaluation_->build;
  const bool varies = std::ranges::any_of(
      build.launches, [&](const LaunchLine& line) { return line.may_use_time(definitions_); });
  if (!state_.ptx || state_.ptx->code != build.ptx->code) state_.contents.variables.clear();
  state_.ptx = build.ptx;
  std::vector<Launch> launches;
  const auto launches_at = [&](std::int64_t step) {
    if (varies || launches.empty()) launches = build.bind(definitions_, static_cast<double>(step));
    for (const Launch& launch : launches)
      threads_run_ += static_cast<double>(launch.grid.count()) * static_cast<double>(launch.block.count());
    return launches;
  };
  guard([&] {
    if (evaluation_->for_gpu) return step_on_gpu(count, launches_at);
    for (std::int64_t i = 0; i < count && !halt_; ++i) step_in_tracer(launches_at(state_.steps));
  });
}

void LiveBuffers::start_session(const std::vector<Launch>& next_step) {
  const int device = gpu_.value_or(Gpu{}).index;
  const TraceSetup& setup = evaluation_->build->setup;
  // The run's own steps are no measure: they have guards, and they take turns on the GPU with the window.
  if (!seconds_per_step_) {
    try_with_guards(device, *evaluation_->guarded, setup, time_limit_seconds_, state_.contents, next_step);
    GpuSession unguarded(device, {evaluation_->for_gpu->code}, setup, time_limit_seconds_);
    unguarded.upload(state_.contents);
    seconds_per_step_ = unguarded.time(next_step);
  }
  session_ = std::make_unique<GpuSession>(device, *evaluation_->guarded, setup, time_limit_seconds_);
  session_->upload(state_.contents);
  gpu_indices_.resize(buffers_.size());
  std::iota(gpu_indices_.begin(), gpu_indices_.end(), 0);
}

void LiveBuffers::step_on_gpu(std::int64_t count,
                              const std::function<std::vector<Launch>(std::int64_t)>& launches_at) {
  if (!session_) start_session(evaluation_->build->bind(definitions_, static_cast<double>(state_.steps)));
  std::vector<Launch> batch;
  std::vector<std::size_t> indices = gpu_indices_;
  for (std::int64_t i = 0; i < count; ++i) {
    for (Launch& launch : launches_at(state_.steps + i)) {
      for (Launch::Pointer& pointer : launch.pointers) pointer.buffer = indices[pointer.buffer];
      batch.push_back(std::move(launch));
    }
    for (const auto& [a, b] : swaps_) std::swap(indices[a], indices[b]);
  }
  session_->run(batch, report_);
  has_newer_variables_ = true;
  gpu_indices_ = indices;
  state_.steps += count;
  std::ranges::fill(state_.contents.buffers, nullptr);
}

void LiveBuffers::step_in_tracer(const std::vector<Launch>& launches) {
  const Build& build = *evaluation_->build;
  last_whole_ = state_;
  for (const Launch& launch : launches) {
    if (run_blocks(build.setup, launch, state_.contents, report_) == Ending::finished) continue;
    halt_ = "The run is held, since this step does not finish.";
    return restore(last_whole_);
  }
  for (const auto& [a, b] : swaps_) std::swap(state_.contents.buffers[a], state_.contents.buffers[b]);
  ++state_.steps;
}

void LiveBuffers::paint(const BufferFormula& paint, Point centre, double radius) {
  const BufferInfo& info = buffers_[paint.buffer];
  const Size size = picture_size(info);
  const auto bytes = std::make_shared<ByteVector>(*buffer(paint.buffer));
  radius = std::max(radius, 0.71);  // It reaches at least the nearest cell.
  const auto first_of = [radius](double middle, int count) {
    return static_cast<int>(std::clamp(middle - radius, 0.0, 1.0 * count));
  };
  for (int y = first_of(centre.y, size.y); y < size.y && y <= centre.y + radius; ++y) {
    for (int x = first_of(centre.x, size.x); x < size.x && x <= centre.x + radius; ++x) {
      const std::size_t element = static_cast<std::size_t>(y) * size.x + x;
      if (element < info.count() && std::hypot(x - centre.x, y - centre.y) <= radius)
        assign(*bytes, info, element, paint.formula, static_cast<double>(state_.steps));
    }
  }
  state_.contents.buffers[paint.buffer] = bytes;
  if (session_) guard([&] { session_->upload(gpu_indices_[paint.buffer], *bytes); });
}

std::shared_ptr<ByteVector> LiveBuffers::buffer(std::size_t index) {
  if (!state_.contents.buffers[index])
    guard([&] { state_.contents.buffers[index] = session_->download(gpu_indices_[index]); });
  return state_.contents.buffers[index];
}

const LiveBuffers::State& LiveBuffers::whole_state() {
  for (std::size_t index = 0; index < buffers_.size(); ++index) buffer(index);
  if (std::exchange(has_newer_variables_, false))
    guard([&] { session_->download_variables(state_.contents); });
  return last_whole_ = state_;
}

void LiveBuffers::rewind(const State& state) {
  restore(state);
  halt_ = halt_of_code_;
}

void LiveBuffers::restore(const State& state) {
  session_.reset();
  has_newer_variables_ = false;
  state_ = state;
  last_whole_ = state_;
}

}  // namespace warpglass::kernel_lab
