// What each of the user's commands does to the document, the job queue, the mode and the live run's controls.
#include <algorithm>
#include <cmath>

#include "app/engine/session/session.h"
#include "app/scene/exercise/progress.h"
#include "app/scene/library.h"
#include "app/scene/timeline/timeline_keys.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/data/listing.h"

namespace warpglass {
namespace {

/// The timeline and the render settings describe the video itself, so they can have no keyframes.
bool can_have_keyframes(const std::string& key) {
  return !key.starts_with("timeline.") && !key.starts_with("render.") && !key.starts_with("sweep.");
}

Scene load_for_window(const std::string& name) {
  try {
    return with_kept_code(load_scene(name));
  } catch (const InputError& error) {
    // No key can be set for a file that is opened by itself.
    if (!is_data_file(name)) throw;
    throw InputError(std::string(error.what()) +
                     ". To say how this file is read, name it in the sidebar of a scene");
  }
}

}  // namespace

// Editing, opening and saving.

void Session::on(const command::Set& set) {
  if (set.values.empty()) return;
  if (const Listing* listing = live_.snapshot ? live_.snapshot->listing.get() : nullptr;
      listing != nullptr && !listing->file.empty() && set.values.contains(Listing::code_key) &&
      scene().get(Listing::code_key) == Value(""))
    document_.set(Listing::checksum_key, checksum_of(*listing));
  TimelinePreview* timeline = mode_.timeline();
  std::optional<Notice>& notice = app_state_.notice;
  const bool changes_run = document_.apply(set, timeline != nullptr ? app_state_.scene.panes.size() : 0,
                                           notice ? notice->refused_values : Values{});
  for (const auto& [key, value] : set.values) {
    const std::optional<Value> before = app_state_.scene.get(key);
    if (timeline != nullptr && can_have_keyframes(key) && before && before != value)
      timeline->note_edit(app_state_.scene.full_key(key), *before);
  }
  const std::string& key = set.values.begin()->first;
  if (key == "view.theme" && mode_.lecture_view() != LectureView::none)
    room_theme_ = set.values.begin()->second;
  // A move of the camera mends nothing, even if the run follows it.
  const bool may_mend = changes_run && !is_camera_key(key);
  if (notice && (may_mend || notice->edited_key == key)) notice.reset();
  if (set.values.contains("end_time") || set.values.contains("view.at_end")) controls_.stop_at_end();
  if (!changes_run) return;
  if (may_mend) controls_.retry_if_failed();
  jobs_.submit({.state = document_.state(), .edited_key = key}, false);
}

/// On the timeline, keyframes decide how many panes there are. The edit starts from those on show.
void Session::start_pane_edit() {
  TimelinePreview* timeline = mode_.timeline();
  if (timeline == nullptr) return;
  const auto shown = static_cast<int>(app_state_.scene.panes.size());
  document_.set("view.panes", shown);
  timeline->note_edit("view.panes", shown);
}

void Session::on(const command::AddPane& /*add*/) {
  start_pane_edit();
  document_.add_pane();
}

void Session::on(const command::RemovePane& remove) {
  start_pane_edit();
  document_.remove_pane(remove.index);
}

void Session::on(const command::ResizePane& resize) {
  document_.resize_pane(resize.pixels);
  if (document_.state().sized().setup != app_state_.stated.setup) jobs_.submit({document_.state()}, false);
}

void Session::on(const command::Compare& compare) {
  if (compare.on == scene().compares()) return;
  on(document_.comparison_edit(compare.on));
  // A map or a search cannot be copied part way, and A would otherwise have to catch up unseen.
  if (compare.on && !scene().type->timing.is_resumable(scene().setup))
    jobs_.submit({document_.state()}, true);
}

void Session::on(const command::Undo& undo) {
  if (app_state_.editing_lecture) return show_changed_lecture(lecture_file_.undo(open_slide(), undo.redoes));
  const std::optional<DocumentState> state = document_.undo(undo.redoes);
  if (!state) return;
  app_state_.notice.reset();
  if (state->opening != document_.state().opening)
    return jobs_.submit({.state = *state, .opens = true, .undoes = true}, true);
  const bool changes_run = state->sized().setup != app_state_.stated.setup;
  // A was lost when the comparison ended, and only a fresh start can bring it back.
  const bool restarts = state->scene.compares() && !scene().compares();
  document_.replace(*state);
  if (TimelinePreview* timeline = mode_.timeline()) timeline->restart_at(timeline->seconds());
  if (!changes_run) return;
  controls_.retry_if_failed();
  jobs_.submit({*state}, restarts);
}

void Session::on(const command::Open& open) {
  if (const std::shared_ptr<const Lecture> lecture = open.text.empty() ? find_lecture(open.name) : nullptr)
    return open_lecture({lecture});
  DocumentState state = document_.propose(open.text.empty() ? load_for_window(open.name)
                                                            : parse_scene(open.text, open.name, {}));
  app_state_.notice.reset();
  check_deadline_.reset();
  if (mode_.slide() != nullptr) mode_.bookmark(open_slide(), LectureView::none);
  jobs_.submit({.state = std::move(state), .opens = true}, true);
}

void Session::on(const command::Save& save) {
  document_.save(save.path, mode_.lecture());
  app_state_.notice = {Notice::Kind::information, "Saved " + save.path.string()};
}

void Session::on(const command::SaveSource& save) {
  const std::shared_ptr<const Listing> listing = live_.snapshot->listing;
  const std::string code = scene().get(Listing::code_key).value_or("").typed();
  if (!listing || listing->file.empty() || code.empty()) return;
  if (!save.overwrites && has_conflict(*listing))
    throw InputError(listing->file.filename().string() +
                     " has changed since these edits began. Overwrite replaces it, and Revert shows it.");
  guard(listing->file).check(listing->file);
  const OutputLock lock(listing->file);
  save_file(listing->file, encoded_like(listing->file, code));
}

void Session::on(const command::RevertSource& /*revert*/) { on(command::Set{{{Listing::code_key, ""}}}); }

// Devices.

void Session::on(const command::UseDevice& use) {
  const DeviceInfo chosen = find_device(use.id);
  jobs_.remember_gpu(chosen);
  const DeviceInfo present = document_.state().device;
  if (scene().compares()) {
    const bool is_first = chosen == devices_of(chosen.backend).front() &&
                          (chosen.backend != present.backend || chosen == present);
    return on(
        command::Set{{{"compare.backend_b", is_first ? std::string(name_of(chosen.backend)) : chosen.id()}}});
  }
  if (chosen == present) return;
  document_.use_device(chosen);
  app_state_.notice.reset();
  controls_.retry_if_failed();
  jobs_.submit({.state = document_.state(), .device_is_chosen = true}, true);
}

void Session::on(const command::SwitchGpuAndCpu& /*toggle*/) {
  if (app_state_.device.processor != Processor::cpu) {
    jobs_.remember_gpu(app_state_.device);
    return on(command::UseDevice{"cpu"});
  }
  const std::optional<DeviceInfo>& last_gpu = jobs_.last_gpu();
  const DeviceInfo gpu = last_gpu ? *last_gpu : all_devices().front();
  if (gpu.processor == Processor::cpu)
    throw RunError("There is no GPU to switch to. `warpglass doctor` says what is missing.");
  on(command::UseDevice{gpu.id()});
}

// Playing. These act on the timeline while it is on show, and otherwise on the live run.

void Session::on(const command::PlayOrPause& /*toggle*/) {
  if (TimelinePreview* timeline = mode_.timeline()) return timeline->play_or_pause(app_state_.stated);
  if (controls_.toggle(app_state_.stated, live_.arrived)) on(command::Restart{});
}

void Session::on(const command::Step& /*step*/) {
  if (TimelinePreview* timeline = mode_.timeline())
    return timeline->seek(app_state_.stated, timeline->seconds() + 1 / scene().render_settings().fps);
  controls_.pause();
  synchronise();  // The runner must hear of the pause before the step.
  runner_.step();
}

void Session::on(const command::Restart& /*restart*/) {
  app_state_.notice.reset();
  if (TimelinePreview* timeline = mode_.timeline()) return timeline->restart_at(0);
  controls_.stop_at_end();
  jobs_.submit({document_.state()}, true);
}

void Session::on(const command::Rewind& rewind) {
  if (!mode_.is_live()) return;
  controls_.pause();
  synchronise();  // The runner must hear of the pause before the rewind.
  runner_.rewind(rewind.position);
}

void Session::on(const ToolUse& use) {
  const TimelinePreview* timeline = mode_.timeline();
  if (timeline == nullptr) return runner_.use(use);
  Timeline edited = *scene().timeline;
  edited.clicks.push_back({std::floor(1000 * timeline->seconds()) / 1000, use});
  on(command::Set{timeline_changes(*scene().timeline, edited)});
}

// The timeline and the sweep.

void Session::on(const command::ShowTimeline& show) {
  if (!show.shown) return mode_.leave_timeline();
  if (mode_.timeline() != nullptr) return;
  mode_.show_timeline(TimelinePreview::moment_of(app_state_.stated, live_.snapshot->progress.position),
                      false);
}

void Session::on(const command::Seek& seek) {
  if (TimelinePreview* timeline = mode_.timeline()) timeline->seek(app_state_.stated, seek.seconds);
}

void Session::on(const command::AddKeyframe& /*add*/) {
  on(command::ShowTimeline{true});
  on(command::Set{timeline_changes(*scene().timeline, mode_.timeline()->with_keyframes(app_state_.stated))});
}

void Session::on(const command::ShowSweep& show) {
  if (!show.shown) return document_.set("view.sweep", false);
  mode_.leave_timeline();
  document_.show_sweep();
}

void Session::on(const command::OpenTile& open) {
  if (!app_state_.sweep || open.run >= app_state_.sweep->plan.runs()) return;
  on(command::Set{.values = app_state_.sweep->plan.values_of(open.run), .for_a_too = true});
  document_.set("view.sweep", false);
  controls_.play();
  on(command::Restart{});
}

}  // namespace warpglass
