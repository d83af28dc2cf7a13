#include "app/engine/worker/runner.h"

#include <malloc.h>

#include <utility>

#include "compute/base/interruption.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

Runner::Showing showing(Run& run, std::shared_ptr<const Snapshot> snapshot, bool arrived) {
  return {std::move(snapshot), run.device_of_b().info(), run.meter(), run.history(), arrived};
}

/// A run's checkpoints are many blocks of middling size, and malloc would keep their gigabytes for good.
void give_memory_back() { malloc_trim(0); }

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
    poked_ = true;
  }
  wake_.notify_one();
}

void Runner::tell(Event event) {
  post([&] { news_.events.push_back(std::move(event)); });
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

void Runner::cue(Cue cue) {
  post([&] { inbox_.cue = std::move(cue); });
}

Runner::News Runner::take_news() {
  News news;
  post([&] { news = std::exchange(news_, {}); });
  return news;
}

void Runner::work() {
  auto last_tick = std::chrono::steady_clock::now();
  for (bool behind = false;;) {
    Inbox inbox;
    std::shared_ptr<SweepRun> sweep;
    {
      std::unique_lock lock(mutex_);
      const bool moving = run_ && !broken_ && pace_.playing && !run_->at_end() && !cue_.schedule && !sweep_;
      if (!behind) wake_.wait_for(lock, moving ? 3 * LiveRun::slice : Seconds(1), [this] { return poked_; });
      if (stopping_) return;
      poked_ = false;
      inbox = std::exchange(inbox_, {});
      sweep = sweep_;
      if (!moving) last_tick = std::chrono::steady_clock::now();
    }
    const Interruptible guard([this, began = std::chrono::steady_clock::now()] { return gives_way(began); });
    if (inbox.job) load(*inbox.job);
    if (inbox.cue) take_cue(*inbox.cue);
    const auto now = std::chrono::steady_clock::now();
    behind = false;
    try {
      if (run_) behind = tend(inbox, now - std::exchange(last_tick, now), cue_.schedule || sweep);
      // Those for another device are out of date, and the workbench is about to replace them.
      const auto is_in_use = [this](const DeviceInfo& info) { return device_ && device_->info() == info; };
      if (sweep) behind = is_in_use(sweep->device()) && sweep->work(device_, 3 * LiveRun::slice);
      if (!cue_met_) behind = is_in_use(cue_.device) && follow_cue();
    } catch (const Interrupted&) {
      playback_.reset();
      if (run_ && !broken_ && !run_->is_sound()) {
        broken_ = true;
        tell(Failed{"a step was cut short, and there was no room for a copy to go back to"});
      }
    } catch (const DeviceError& fault) {
      abandon(fault);
    } catch (const std::exception& error) {
      broken_ = true;
      tell(Failed{dynamic_cast<const std::bad_alloc*>(&error) != nullptr
                      ? "the computer has run out of memory"
                      : error.what()});
    }
  }
}

/// Work that is merely slow may finish, or a dragged slider would show nothing until it stops.
bool Runner::gives_way(std::chrono::steady_clock::time_point began) {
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
      if (job.type->leaps(job.setup)) {
        // An edit shows at the same moment.
        const bool stays = same_kind && !job.restart && job.type->leaps(run_->run().setup());
        fresh->leap_to(stays ? run_->position() : 0);
      }
      // A map with no rays yet is blank, and would flash with each move of a slider.
      if (!job.type->paced && !job.type->leaps(job.setup)) fresh->play(LiveRun::slice);
      fresh->snapshot();  // If there is no room for one, the old run must still be there.
      run_ = std::move(fresh);
      device_ = std::move(device);
      broken_ = false;
    }
    pace_ = job.pace;
    publish(Accepted{job.id});
    if (job.restart) give_memory_back();
  } catch (const Interrupted&) {
    post([&] {
      if (inbox_.job && job.restart) inbox_.job->restart = true;
    });
  } catch (const InputError& error) {
    tell(Refused{job.id, error});
  } catch (const DeviceError& error) {
    tell(Refused{job.id, InputError(error.what()), error});
  } catch (const std::bad_alloc&) {
    tell(Refused{job.id, InputError("there is not enough memory for this size")});
  } catch (const std::exception& error) {
    tell(Refused{job.id, InputError(error.what())});
  }
}

/// Commands apply here, between steps. True if there is more to do at once.
bool Runner::tend(const Inbox& inbox, Seconds elapsed, bool waits) {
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
    const bool wanted = !news_.live;  // Making one that nobody will draw only slows the solver.
    lock.unlock();
    if (wanted && run_->has_news()) publish(std::nullopt);
    return behind;
  } catch (const BlowUp& failure) {
    pace_.playing = false;
    run_->set_pace(pace_);
    broken_ = !run_->is_sound();
    const Failed event{failure.what(), failure.place};
    broken_ ? tell(event) : publish(event);
    return false;
  }
}

/// All that was on the device goes, since another back end may need the same card's memory.
void Runner::abandon(const DeviceError& fault) {
  run_.reset();
  playback_.reset();
  device_.reset();
  cue_met_ = true;
  post([&] {
    sweep_.reset();
    news_.events.emplace_back(fault);
  });
}

void Runner::take_cue(const Cue& cue) {
  if (cue.schedule != cue_.schedule || cue.device != cue_.device) playback_.reset();
  if (cue_.schedule && !cue.schedule) give_memory_back();
  if (cue_met_) cue_shown_at_ = std::chrono::steady_clock::now();
  cue_ = cue;
  cue_met_ = !cue.schedule;
}

/// True if there is more to do at once.
bool Runner::follow_cue() {
  try {
    if (!playback_) playback_ = std::make_unique<Playback>(device_, *cue_.schedule);
    cue_met_ = playback_->seek(cue_.seconds, cue_.fields, LiveRun::slice);
    // A long way to go is shown as it is covered. A short one would only flicker.
    const auto now = std::chrono::steady_clock::now();
    if (!cue_met_ && now - cue_shown_at_ < Seconds(0.4)) return true;
    cue_shown_at_ = now;
    std::optional<Showing> shown = showing(playback_->run(), playback_->snapshot(), cue_met_);
    const std::scoped_lock lock(mutex_);
    news_.previewed.swap(shown);
    news_.cue = cue_;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception& error) {
    playback_.reset();
    cue_met_ = true;
    tell(CueFailed{cue_, error.what()});
  }
  return !cue_met_;
}

void Runner::publish(std::optional<Event> event) {
  std::optional<Showing> shown;
  try {
    shown = showing(run_->run(), run_->snapshot(), run_->at_end());
  } catch (const Interrupted&) {
    if (event) tell(std::move(*event));
    throw;
  }
  shown->checkpoints = run_->checkpoints().positions();
  const std::scoped_lock lock(mutex_);
  if (event) news_.events.push_back(std::move(*event));
  news_.live.swap(shown);
}

}  // namespace warpglass
