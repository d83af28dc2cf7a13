// The workbench's commands for previewing and editing a timeline.
#include "app/engine/session/session.h"
#include "app/scene/timeline_keys.h"

namespace warpglass {

void Session::on(const command::ShowTimeline& show) {
  if (show.shown == preview_.has_value()) return;
  show_timeline(show.shown
                    ? std::optional(Preview(
                          Preview::moment_of(app_state_.stated, live_.snapshot->progress.position), false))
                    : std::nullopt);
}

void Session::on(const command::Seek& seek) {
  if (preview_) preview_->seek(app_state_.stated, seek.seconds);
}

void Session::on(const command::AddKeyframe& /*add*/) {
  on(command::ShowTimeline{true});
  if (preview_)
    on(command::Set{
        timeline_changes(*app_state_.stated.timeline, preview_->with_keyframes(app_state_.stated))});
}

void Session::on(const ToolUse& use) {
  if (!preview_) return runner_.use(use);
  Timeline timeline = *app_state_.stated.timeline;
  timeline.clicks.push_back({std::floor(1000 * preview_->seconds()) / 1000, use});
  on(command::Set{timeline_changes(*app_state_.stated.timeline, timeline)});
}

void Session::start_pane_edit() {
  if (!preview_) return;
  const auto shown = static_cast<int>(app_state_.scene.panes.size());
  state_.scene.set("view.panes", shown);
  preview_->note_edit("view.panes", shown);
}

void Session::on(const Runner::CueFailed& failed) {
  if (!preview_ || failed.cue.schedule != cued_) return;
  preview_->note_failure();
  // An edit that the live run has refused too is better explained by that.
  if (!app_state_.notice || app_state_.notice->edited_key.empty())
    app_state_.notice = {.text = "Stopped: " + failed.reason};
}

void Session::show_timeline(std::optional<Preview> preview) {
  preview_ = std::move(preview);
  previewed_ = {};
  cued_.reset();
  runner_.cue({});
}

}  // namespace warpglass
