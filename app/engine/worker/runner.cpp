// The worker's loop: it takes its inbox, does a few milliseconds of the live run, a timeline or a sweep, and
// publishes the result.
#include "app/engine/worker/runner.h"

#include <malloc.h>

#include <utility>

#include "compute/base/interruption.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

Runner::Result result_of(Run& run, std::shared_ptr<const Snapshot> snapshot, bool arrived) {
  return {std::move(snapshot), run.device_of_b().info(), run.meter(), run.history(), arrived};
}

/// A run's checkpoints are many blocks of middling size, and malloc would keep their gigabytes for good.
void trim_heap() { malloc_trim(0); }

}  // namespace

Runner::Runner(std::shared_ptr<Device> device) : device_(std::move(device)), worker_([this] { work(); }) {}

Runner::~Runner() {
  post([this] { stopping_ = true; });
  worker_.join();
}

void Runner::post(const std::function<void()>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change();
    notified_ = true;
  }
  wake_.notify_one();
}

void Runner::post_event(Event event) {
  post([&] { updates_.events.push_back(std::move(event)); });
}

void Runner::submit(Job job) {
  post([&] {
    job.restart = job.restart || (inbox_.job && inbox_.job->restart);
    inbox_.job = std::move(job);
    inbox_.pace.reset();
  });
}

void Runner::set_pace(Pace pace) {
  post([&] { inbox_.pace = std::move(pace); });
}

void Runner::use(ToolUse use) {
  post([&] { inbox_.uses.push_back(std::move(use)); });
}

void Runner::step() {
  post([&] { ++inbox_.steps; });
}

void Runner::rewind(double position) {
  post([&] { inbox_.rewind = position; });
}

void Runner::sweep(std::shared_ptr<SweepRun> sweep) {
  post([&] { sweep_.swap(sweep); });
}

void Runner::seek(SeekRequest request) {
  post([&] { inbox_.seek = std::move(request); });
}

Runner::Updates Runner::take_updates() {
  Updates updates;
  post([&] { updates = std::exchange(updates_, {}); });
  return updates;
}

void Runner::work() {
  auto last_tick = std::chrono::steady_clock::now();
  for (bool behind = false;;) {
    Inbox inbox;
    std::shared_ptr<SweepRun> sweep;
    {
      std::unique_lock lock(mutex_);
      const bool moving = run_ && !broken_ && pace_.playing && !run_->at_end() && !seek_.schedule && !sweep_;
      if (!behind)
        wake_.wait_for(lock, moving ? 3 * LiveRun::slice : Seconds(1), [this] { return notified_; });
      if (stopping_) return;
      notified_ = false;
      inbox = std::exchange(inbox_, {});
      sweep = sweep_;
      if (!moving) last_tick = std::chrono::steady_clock::now();
    }
    const Interruptible guard(
        [this, began = std::chrono::steady_clock::now()] { return should_interrupt(began); });
    if (inbox.job) load(*inbox.job);
    if (inbox.seek) start_seek(*inbox.seek);
    const auto now = std::chrono::steady_clock::now();
    behind = false;
    try {
      if (run_)
        behind = advance_live_run(inbox, now - std::exchange(last_tick, now), seek_.schedule || sweep);
      // A sweep or a seek for another device is out of date, and the session is about to replace it.
      const auto is_in_use = [this](const DeviceInfo& info) { return device_ && device_->info() == info; };
      if (sweep) behind = is_in_use(sweep->device()) && sweep->work(device_, 3 * LiveRun::slice);
      if (!seek_is_done_) behind = is_in_use(seek_.device) && continue_seek();
    } catch (const Interrupted&) {
      playback_.reset();
      if (run_ && !broken_ && !run_->is_valid()) {
        broken_ = true;
        post_event(Failed{"a step was cut short, and there was no room for a copy to go back to"});
      }
    } catch (const DeviceError& fault) {
      drop_device(fault);
    } catch (const std::exception& error) {
      broken_ = true;
      post_event(Failed{dynamic_cast<const std::bad_alloc*>(&error) != nullptr
                            ? "the computer has run out of memory"
                            : error.what()});
    }
  }
}

/// A new job interrupts only work that has taken over a second. Otherwise a dragged slider would show nothing
/// until it stops.
bool Runner::should_interrupt(std::chrono::steady_clock::time_point began) {
  const std::scoped_lock lock(mutex_);
  return stopping_ || (inbox_.job && std::chrono::steady_clock::now() - began > Seconds(1));
}

void Runner::load(const Job& job) {
  try {
    const bool same_kind =
        run_ && !broken_ && &run_->run().type() == job.type && device_->info() == job.device;
    if (same_kind && !job.restart && run_->update(job.setup)) {
      run_->set_pace(job.pace);
    } else {
      std::shared_ptr<Device> device =
          device_ && device_->info() == job.device ? device_ : open_device(job.device);
      auto fresh = std::make_unique<LiveRun>(device, *job.type, job.setup);
      fresh->set_pace(job.pace);
      if (job.type->timing.jumps(job.setup)) {
        // After an edit, the new run shows the moment that the old one had reached.
        const bool stays = same_kind && !job.restart && job.type->timing.jumps(run_->run().setup());
        fresh->leap_to(stays ? run_->position() : 0);
      }
      // A map with no rays yet is blank, and would flash with each move of a slider.
      if (job.type->timing.runs_flat_out() && !job.type->timing.jumps(job.setup)) fresh->play(LiveRun::slice);
      fresh->snapshot();  // If there is no room for a snapshot, this throws while the old run is still there.
      run_ = std::move(fresh);
      device_ = std::move(device);
      broken_ = false;
    }
    pace_ = job.pace;
    publish(Accepted{job.id});
    if (job.restart) trim_heap();
  } catch (const Interrupted&) {
    post([&] {
      if (inbox_.job && job.restart) inbox_.job->restart = true;
    });
  } catch (const InputError& error) {
    post_event(Refused{job.id, error});
  } catch (const DeviceError& error) {
    post_event(Refused{job.id, InputError(error.what()), error});
  } catch (const std::bad_alloc&) {
    post_event(Refused{job.id, InputError("there is not enough memory for this size")});
  } catch (const std::exception& error) {
    post_event(Refused{job.id, InputError(error.what())});
  }
}

/// Applies the inbox between steps, and plays on unless the run `waits`. Returns whether there is more to do
/// at once.
bool Runner::advance_live_run(const Inbox& inbox, Seconds elapsed, bool waits) {
  if (inbox.pace) {
    pace_ = *inbox.pace;
    if (!broken_) run_->set_pace(pace_);
  }
  if (inbox.rewind && !run_->checkpoints().positions().empty()) {
    run_->rewind(*inbox.rewind);
    broken_ = false;
    run_->set_pace(pace_);
    publish(Rewound{run_->run().setup()});
  }
  if (broken_) return false;
  try {
    for (const ToolUse& use : inbox.uses) run_->use(use);
    for (int i = 0; i < inbox.steps; ++i) run_->step();
    const bool behind = (pace_.playing || run_->is_pending()) && !waits && run_->play(elapsed);

    std::unique_lock lock(mutex_);
    const bool wanted = !updates_.live;  // A snapshot that nobody will draw only slows the solver.
    lock.unlock();
    if (wanted && run_->has_changed()) publish(std::nullopt);
    return behind;
  } catch (const BlowUp& failure) {
    pace_.playing = false;
    run_->set_pace(pace_);
    broken_ = !run_->is_valid();
    const Failed event{failure.what(), failure.position};
    broken_ ? post_event(event) : publish(event);
    return false;
  }
}

/// All that was on the device goes, since another back end may need the same card's memory.
void Runner::drop_device(const DeviceError& fault) {
  run_.reset();
  playback_.reset();
  device_.reset();
  seek_is_done_ = true;
  post([&] {
    sweep_.reset();
    updates_.events.emplace_back(fault);
  });
}

void Runner::start_seek(const SeekRequest& request) {
  if (request.schedule != seek_.schedule || request.device != seek_.device) playback_.reset();
  if (seek_.schedule && !request.schedule) trim_heap();
  if (seek_is_done_) seek_published_at_ = std::chrono::steady_clock::now();
  seek_ = request;
  seek_is_done_ = !request.schedule;
}

/// Returns whether there is more to do at once.
bool Runner::continue_seek() {
  try {
    if (!playback_) playback_ = std::make_unique<Playback>(device_, *seek_.schedule);
    seek_is_done_ = playback_->seek(seek_.seconds, seek_.fields, LiveRun::slice);
    // A long seek shows its progress. For a short one, that would only flicker.
    const auto now = std::chrono::steady_clock::now();
    if (!seek_is_done_ && now - seek_published_at_ < Seconds(0.4)) return true;
    seek_published_at_ = now;
    std::optional<Result> shown = result_of(playback_->run(), playback_->snapshot(), seek_is_done_);
    const std::scoped_lock lock(mutex_);
    updates_.previewed.swap(shown);
    updates_.request = seek_;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& error) {
    playback_.reset();
    seek_is_done_ = true;
    post_event(SeekFailed{seek_, error.what()});
  }
  return !seek_is_done_;
}

void Runner::publish(std::optional<Event> event) {
  std::optional<Result> shown;
  try {
    shown = result_of(run_->run(), run_->snapshot(), run_->at_end());
  } catch (const Interrupted&) {
    if (event) post_event(std::move(*event));
    throw;
  }
  shown->checkpoints = run_->checkpoints().positions();
  const std::scoped_lock lock(mutex_);
  if (event) updates_.events.push_back(std::move(*event));
  updates_.live.swap(shown);
}

}  // namespace warpglass
