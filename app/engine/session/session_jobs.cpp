// The jobs that the workbench gives its runner, and what it makes of the answers.
#include <algorithm>

#include "app/engine/session/session.h"
#include "app/scene/lab.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {

void Session::submit(Attempt attempt, bool restart) {
  const Scene sized = attempt.state.sized();
  runner_.submit({++last_job_, attempt.state.device, sized.type, sized.setup, restart, pace_for(sized)});
  attempts_.emplace(last_job_, std::move(attempt));
  app_state_.loading = true;
}

void Session::on(const Runner::Accepted& accepted) {
  const Attempt attempt = attempts_.at(accepted.job);
  attempts_.erase(attempts_.begin(), attempts_.upper_bound(accepted.job));
  good_ = attempt.state;
  failed_ = false;
  app_state_.failed_at.reset();
  if (!attempt.after_fault.empty()) {
    if (preview_) show_timeline(Preview(preview_->seconds(), preview_->playing()));
    app_state_.notice = {.text = formatted("{}. The scene now runs from its start on {}, {}.",
                                           attempt.after_fault, label_of(good_.device.backend),
                                           good_.device.name)};
  }
  if (!attempt.opens) return;
  if (!attempt.undoes && attempt.state.opening != state_.opening) edits_.record(state_, "");
  state_ = attempt.state;
  playing_ = true;
  past_end_ = false;
  ++app_state_.scenes_opened;
  show_timeline(Preview::on_opening(state_.scene));
  sweep_.reset();
  if (!state_.scene.notes.empty() && attempt.after_fault.empty())
    app_state_.notice = {Notice::Kind::information, joined(state_.scene.notes, " ")};
}

void Session::on(const Runner::Refused& refused) {
  const Attempt attempt = attempts_.at(refused.job);
  attempts_.erase(attempts_.begin(), attempts_.upper_bound(refused.job));
  if (!attempts_.empty()) return;  // A newer job is under way, and has the last word.
  // A rehearsal may have held the memory that was missing.
  if (attempt.opens && prewarmer_.finish()) return submit(attempt, true);
  // An edit that does not fit is better refused than run ten times slower.
  if (refused.fault && !attempt.names_device &&
      (stops_device(*refused.fault) || attempt.opens || !attempt.after_fault.empty()) &&
      move_on(attempt, *refused.fault))
    return;
  refusal_of_device_ = refused.fault;
  app_state_.notice = {.text = attempt.state.scene.explain(refused.reason),
                       .edited_key = attempt.edited_key,
                       .fault = refused.reason.fault()};
  const std::string& key = refused.reason.key();
  const Scene& scene = attempt.state.scene;
  if (const auto value = scene.get(key);
      !attempt.opens && value && is_setup_key(key) &&
      (scene.declaration(key).names_file(*value) || !scene.declaration(key).reads.empty())) {
    app_state_.notice->held =
        setup_changes(*scene.type, setup_of_b(good_.scene.setup), setup_of_b(scene.setup));
    app_state_.notice->unread = {
        .key = scene.declaration(key).names_file(*value) ? key : scene.declaration(key).reads,
        .columns = refused.reason.columns()};
  }
  // The view stays as it is: it had no part in the refusal.
  state_.scene.setup = good_.scene.setup;
  state_.scene.cpu_window = good_.scene.cpu_window;
  state_.scene.gpu_window = good_.scene.gpu_window;
  state_.scene.origins = good_.scene.origins;
  state_.device = good_.device;
}

void Session::on(const Runner::Failed& failed) {
  failed_ = true;
  playing_ = false;
  app_state_.failed_at = failed.place;
  app_state_.notice = {.text = "Stopped: " + failed.reason};
}

bool Session::opening() const {
  return std::ranges::any_of(attempts_, [](const auto& entry) { return entry.second.opens; });
}

}  // namespace warpglass
