// Goes forward from one of the timeline's changes to the next, and starts the run again to go back.
#include "app/engine/worker/playback.h"

#include <algorithm>
#include <cmath>

namespace warpglass {

bool Playback::seek(double seconds, const std::vector<std::string>& fields, Seconds budget) {
  try {
    if (!run_ || seconds != target_seconds_) aim_at(seconds);
    run_->show(fields);
    return catch_up(std::chrono::steady_clock::now() + budget);
  } catch (const InputError& error) {
    run_.reset();
    throw InputError(schedule_.explain(error, seconds));
  }
}

void Playback::aim_at(double seconds) {
  const double start = schedule_.started_at(seconds);
  double position = schedule_.position_at(seconds);
  // A map with no rays yet is blank.
  if (schedule_.type().timing.runs_flat_out()) position = std::max(position, 1e-9);
  const bool goes_on = run_ && start == started_at_ && seconds >= changed_at_ &&
                       position >= target_position_ &&
                       run_->update(schedule_.setup_at(seconds, std::max(changed_at_, start)));
  target_seconds_ = seconds;
  target_position_ = position;
  if (goes_on) return;
  run_.reset();
  run_ = std::make_unique<Run>(device_, schedule_.type(), schedule_.setup_at(seconds, start));
  started_at_ = start;
  changed_at_ = std::nextafter(start, -unlimited);  // A click at the very start is still to come.
}

bool Playback::catch_up(Deadline deadline) {
  for (;;) {
    const double change = schedule_.next_change_after(changed_at_);
    if (change > target_seconds_) return reach(target_position_, deadline);
    if (!reach(std::min(schedule_.position_at(change), target_position_), deadline)) return false;
    run_->update(schedule_.setup_at(target_seconds_, change));
    for (const Click& click : schedule_.clicks_at(change)) run_->use(click.use);
    changed_at_ = change;
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
}

bool Playback::reach(double position, Deadline deadline) {
  return run_->reach(position, target_position_, schedule_.end_time(),
                     deadline - std::chrono::steady_clock::now());
}

std::shared_ptr<const Snapshot> Playback::snapshot() { return run_->snapshot_at(target_position_); }

}  // namespace warpglass
