#include "app/engine/session/session.h"

#include "app/scene/library.h"
#include "app/scene/scene_file.h"
#include "compute/formula/parser.h"

namespace warpglass {
namespace {

/// The timeline and the render settings describe the video itself, so they can have no keyframes.
bool can_have_keyframes(const std::string& key) {
  return !key.starts_with("timeline.") && !key.starts_with("render.") && !key.starts_with("sweep.");
}

}  // namespace

Session::Session(const Scene& scene, std::shared_ptr<Device> device, bool names_device,
                 std::optional<Slide> slide)
    : state_{scene, scene, device->info(), 0, slide},
      good_(state_),
      app_state_{.scene = scene, .original = scene},
      slide_(std::move(slide)),
      presenting_(slide_.has_value()),
      runner_(std::move(device)) {
  submit({.state = state_, .opens = true, .names_device = names_device}, true);
  while (!attempts_.empty()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    refresh();
  }
  if (!app_state_.snapshot && refusal_of_device_) throw DeviceError(*refusal_of_device_);
  if (!app_state_.snapshot) throw InputError(app_state_.notice.value_or(Notice{}).text);
}

void Session::apply(const Command& command) {
  // The panels still show the old scene, and their keys may mean nothing in the new one.
  if (opening() && !std::holds_alternative<command::Open>(command) &&
      !std::holds_alternative<command::TurnSteps>(command) && !std::holds_alternative<Notice>(command))
    return;
  const auto* set = std::get_if<command::Set>(&command);
  State before = state_;
  ++app_state_.revision;
  try {
    std::visit([this](const auto& each) { on(each); }, command);
    before.device = state_.device;  // Choosing one is no edit of the scene.
    if (state_ != before && !std::holds_alternative<command::Undo>(command))
      edits_.record(before, set != nullptr ? set->values.begin()->first : "");
  } catch (const std::runtime_error& error) {
    app_state_.notice = {.text = error.what(),
                         .edited_key = set != nullptr ? set->values.begin()->first : ""};
  } catch (const std::bad_alloc&) {
    app_state_.notice = {.text = "There is not enough memory for that."};
  }
  show_state();
}

const AppState& Session::refresh() {
  Runner::News news = runner_.take_news();
  if (news.live) live_ = *news.live;
  for (const Runner::Event& event : news.events) std::visit([this](const auto& each) { on(each); }, event);
  if (news.previewed && preview_ && news.cue.schedule == cued_) {
    previewed_ = *news.previewed;
    if (previewed_.arrived) preview_->note_arrival(news.cue);
  }

  const auto now = std::chrono::steady_clock::now();
  if (preview_ && !hidden_) preview_->tick(app_state_.stated, now - last_refresh_);
  last_refresh_ = now;
  const auto on_show = [this] {
    return std::tuple(app_state_.sweep, app_state_.playhead, app_state_.playing);
  };
  const auto before = on_show();
  if (!news.events.empty() || preview_) show_state();
  show_run();
  rehearse();
  if (news.live || news.previewed || !news.events.empty() || on_show() != before) ++app_state_.revision;

  constexpr Seconds pause_before_repeat{2};
  if (!live_.arrived || !playing_ || app_state_.loading || preview_ || sweeping_ || hidden_)
    last_moved_ = now;
  if (now - last_moved_ > pause_before_repeat && app_state_.stated.view_settings().at_end == AtEnd::repeat)
    submit({state_}, true);
  return app_state_;
}

void Session::on(const command::Set& set) {
  if (set.values.empty()) return;
  Scene edited = state_.scene;
  // A pane that keyframes have brought in must be there to be edited.
  if (preview_ && app_state_.scene.panes.size() > edited.panes.size())
    edited.set("view.panes", static_cast<int>(app_state_.scene.panes.size()));
  if (const std::string& name = set.new_constant; !name.empty() && !edited.setup.definitions.defines(name)) {
    check_formula_name(name);
    edited.setup.definitions.constants.push_back({name, 1, {0, 2}, name});
  }
  if (const std::optional<Notice>& notice = app_state_.notice;
      notice && !notice->held.empty() && is_setup_key(set.values.begin()->first) &&
      !edited.declaration(set.values.begin()->first).reads.empty()) {
    for (const auto& [key, value] : notice->held) edited.set(key, value);
  }
  if (!set.for_a_too) keep_a(edited, set.values);
  if (set.values.contains("sweep.vary")) edited.set("view.sweep", true);
  for (const auto& [key, value] : set.values) edited.set(key, value);
  if (set.values.contains("sweep.vary")) SweepRun::plan_of(edited);
  const bool computes = edited.sized_for_window(state_.device.processor).setup != app_state_.stated.setup;
  state_.scene = std::move(edited);
  for (const auto& [key, value] : set.values) {
    const std::optional<Value> before = app_state_.scene.get(key);
    if (preview_ && can_have_keyframes(key) && before && before != value)
      preview_->note_edit(app_state_.scene.full_key(key), *before);
  }
  const std::string& key = set.values.begin()->first;
  if (app_state_.notice && (computes || app_state_.notice->edited_key == key)) app_state_.notice.reset();
  if (set.values.contains("end_time") || set.values.contains("view.at_end")) past_end_ = false;
  if (!computes) return;
  playing_ = playing_ || failed_;
  submit({state_, false, key}, false);
}

void Session::on(const command::Open& open) {
  if (const std::shared_ptr<const Lecture> lecture = find_lecture(open.name)) {
    presenting_ = true;
    return show_slide({lecture});
  }
  Scene scene = [&] {
    try {
      return load_scene(open.name);
    } catch (const InputError& error) {
      // No key can be set for a file that is opened by itself.
      if (!is_data_file(open.name)) throw;
      throw InputError(std::string(error.what()) +
                       ". To say how this file is read, name it in the sidebar of a scene");
    }
  }();
  if (const auto theme = state_.scene.view.find("theme"); theme != state_.scene.view.end())
    scene.view.insert(*theme);
  app_state_.notice.reset();
  submit({{scene, scene, state_.device, ++openings_}, true}, true);
}

void Session::on(const command::AddPane& /*add*/) {
  start_pane_edit();
  Scene& scene = state_.scene;
  if (scene.panes.size() == Scene::max_panes) return;
  // The same look, with the next field.
  const std::vector<std::string> fields = scene.type->field_names();
  const auto last = std::ranges::find(fields, scene.pane_settings(scene.panes.size() - 1).field);
  scene.panes.push_back(scene.panes.front());
  scene.set(pane_key(scene.panes.size() - 1, "field"),
            last + 1 == fields.end() ? fields.front() : *(last + 1));
}

void Session::on(const command::RemovePane& remove) {
  start_pane_edit();
  std::vector<Values>& panes = state_.scene.panes;
  if (panes.size() > 1 && remove.index < panes.size())
    panes.erase(panes.begin() + static_cast<std::ptrdiff_t>(remove.index));
}

void Session::on(const command::PlayOrPause& /*toggle*/) {
  if (preview_) return preview_->play_or_pause(app_state_.stated);
  if (!live_.arrived && !failed_) {
    playing_ = !playing_;
    return;
  }
  playing_ = true;
  const bool can_go_on = !failed_ && app_state_.stated.is_timed();
  if (can_go_on && app_state_.stated.view_settings().at_end == AtEnd::stop) {
    past_end_ = true;
  } else {
    on(command::Restart{});
  }
}

void Session::on(const command::Step& /*step*/) {
  if (preview_)
    return preview_->seek(app_state_.stated,
                          preview_->seconds() + 1 / app_state_.stated.render_settings().fps);
  playing_ = false;
  show_state();
  runner_.step();
}

void Session::on(const command::Restart& /*restart*/) {
  app_state_.notice.reset();
  if (preview_) {
    preview_.emplace(0, preview_->playing());
    return;
  }
  past_end_ = false;
  submit({state_}, true);
}

void Session::on(const command::DismissNotice& /*dismiss*/) { app_state_.notice.reset(); }

void Session::on(const Notice& notice) { app_state_.notice = notice; }

void Session::set_hidden(bool hidden) {
  if (std::exchange(hidden_, hidden) != hidden) show_state();
}

Pace Session::pace_for(const Scene& scene) const {
  const ViewSettings view = scene.view_settings();
  return {.playing = playing_ && !hidden_,
          .speed = view.flat_out ? unlimited : scene.speed(),
          .end_time = view.at_end == AtEnd::go_on || past_end_ ? unlimited
                                                               : scene.type->whole_run(scene.setup).end_time,
          .fields = scene.shown_fields(),
          .rewind_bytes = 1e6 * view.rewind_megabytes};
}

void Session::show_state() {
  app_state_.stated = state_.sized();
  app_state_.scene = preview_ ? preview_->shown(app_state_.stated) : app_state_.stated;
  app_state_.scene.timeline = app_state_.stated.timeline;
  app_state_.original = state_.opened.sized_for_window(state_.device.processor);
  if (preview_) app_state_.original = scene_at(app_state_.original, preview_->seconds());
  app_state_.slide = state_.slide;
  app_state_.presenting = presenting_ && state_.slide;
  app_state_.can_undo = edits_.can_undo();
  app_state_.can_redo = edits_.can_redo();
  show_sweep();
  if (!opening()) runner_.set_pace(pace_for(app_state_.stated));
  if (const auto cue = preview_ ? preview_->next_cue(app_state_.stated, good_.device) : std::nullopt) {
    cued_ = cue->schedule;
    runner_.cue(*cue);
  }
  show_run();
}

void Session::show_run() {
  const Runner::Showing& shown = previewed_.snapshot ? previewed_ : live_;
  app_state_.snapshot = shown.snapshot;
  app_state_.device = shown.device;
  app_state_.meter = shown.meter;
  app_state_.history = shown.history;
  app_state_.checkpoints = shown.checkpoints;
  app_state_.sweep = sweeping_ && sweep_ ? sweep_->results() : nullptr;
  app_state_.playing = preview_ ? preview_->playing() : playing_;
  app_state_.at_end = !preview_ && live_.arrived;
  app_state_.loading = !attempts_.empty() || (preview_ && preview_->waiting() && !preview_->playing());
  app_state_.editing_timeline = preview_.has_value();
  app_state_.playhead = preview_ ? std::optional(preview_->seconds()) : std::nullopt;
}

}  // namespace warpglass
