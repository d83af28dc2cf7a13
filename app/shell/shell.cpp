// The frame loop. Each frame takes the session's news, draws it, and gives the user's commands back.
#include "app/shell/shell.h"

#include <algorithm>
#include <cmath>

#include "app/scene/library.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

WindowState window_state_of(const AppState& app_state, Cursor cursor, bool is_typing) {
  const std::optional<Slide>& slide = app_state.slide;
  const bool shows_lecture = slide && (app_state.presenting || app_state.editing_lecture);
  std::string private_notice = app_state.notice && app_state.notice->is_private ? app_state.notice->text : "";
  // The presenter hears of the next step's problem too, in time to pass over it.
  for (std::size_t ahead = 0; shows_lecture && app_state.step_problems && ahead < 2; ++ahead) {
    const auto found = app_state.step_problems->find(slide->index + ahead);
    if (found != app_state.step_problems->end() && private_notice.empty())
      private_notice = formatted("Step {} cannot be shown whole: {}", found->first + 1, found->second);
  }
  return {.title = (shows_lecture ? slide->lecture->title : app_state.scene.title) + " – Warpglass",
          .theme = app_state.scene.view_settings().theme,
          .cursor = cursor,
          .is_typing = is_typing,
          .slide = slide,
          .presenting = app_state.presenting,
          .is_revealed = app_state.is_revealed,
          .private_notice = private_notice};
}

}  // namespace

Shell::Graphics::Graphics(Session& session, Platform& platform, const ShellOptions& options)
    : composer(options.interop ? DisplayPath::interop : DisplayPath::host_copy, Quality::lively),
      input(platform),
      media(session, platform, composer, options.recordings, options.render_program),
      step_pictures(session, platform, options.interop ? DisplayPath::interop : DisplayPath::host_copy) {}

Shell::Shell(Session& session, Platform& platform, ShellOptions options)
    : session_(&session),
      platform_(&platform),
      options_(std::move(options)),
      files_(session, platform),
      lectures_(session, platform),
      pacer_(platform.now()),
      window_state_(window_state_of(session.app_state(), Cursor::arrow, false)) {
  magnification_ = std::clamp(Preferences::load().magnification, 0.6F, 2.5F);
}

void Shell::handle(const InputEvent& event) {
  if (!graphics_) return;
  ImGuiInput::queue(event, units_per_point_);
  if (!std::holds_alternative<FocusEvent>(event)) stay_awake();
}

void Shell::handle_presenter_key(const KeyEvent& event) {
  if (!event.is_down || event.is_repeat) return;
  // What Esc does depends on what lies over the slide, so the frame must see the key itself.
  if (event.key == Key::escape) {
    for (const bool is_down : {true, false}) handle(KeyEvent{Key::escape, is_down});
    return;
  }
  const std::span<const ActionInfo> keys = slide_actions();
  const auto found = std::ranges::find(keys, ImGuiInput::chord_without_shift(event), &ActionInfo::chord);
  if (found != keys.end()) choose(found->action);
}

void Shell::choose(Action action) {
  chosen_.push_back(action);
  stay_awake();
}

void Shell::open(const std::string& path) {
  guarded([&] {
    if (!lectures_.add_dropped_file(path)) session_->apply(command::Open{path});
  });
  stay_awake();
}

void Shell::drop(std::span<const std::string> paths) {
  if (paths.empty()) return;
  stay_awake();
  const AppState& app_state = session_->app_state();
  Values values;
  try {
    if (app_state.shows_scene && !app_state.editing_lecture)
      values = dropped_parameters(app_state.scene, paths);
  } catch (const std::runtime_error& error) {
    return session_->apply(Notice{.text = error.what()});
  }
  if (values.empty()) return open(paths.front());
  // A file that is dropped again has probably been edited, and only a new run reads it.
  const bool is_same = std::ranges::all_of(
      values, [&](const auto& each) { return app_state.scene.get(each.first) == each.second; });
  guarded([&] { session_->apply(is_same ? Command(command::Restart{}) : command::Set{values}); });
}

void Shell::draw_frame() {
  guarded([this] {
    if (!graphics_) graphics_ = std::make_unique<Graphics>(*session_, *platform_, options_);
    compose_frame();
    explain_interop_failure();
  });
}

void Shell::compose_frame() {
  const TimePoint now = platform_->now();
  const Surface surface = platform_->surface();
  const AppState& app_state = session_->refresh();
  screen_.recording = graphics_->media.status();
  const bool has_news = std::exchange(drawn_revision_, app_state.revision) != app_state.revision;
  screen_.step_pictures = &graphics_->step_pictures;
  screen_.menus = platform_->drawn_menus();
  screen_.audience = platform_->audience();
  const bool has_pictures_to_make = graphics_->step_pictures.update();
  if (has_news || has_pictures_to_make || surface.pixels() != screen_.pixels || app_state.loading ||
      screen_.recording.recorded || ImGuiInput::has_backlog())
    pacer_.note_activity(now);
  screen_.since_last_frame = pacer_.start_frame(now);
  screen_.frames_drawn = pacer_.frames_drawn();
  screen_.frames_per_second = pacer_.frames_per_second();
  screen_.idle = pacer_.is_idle();
  screen_.pixels = surface.pixels();
  screen_.scale = pixels_per_point(surface);
  units_per_point_ = screen_.scale / static_cast<float>(surface.pixel_ratio);

  // The frame's own commands may change the mode, so this is noted before it is drawn.
  is_frame_private_ = app_state.editing_lecture || (screen_.menus != nullptr && screen_.menus->has_dialog());

  const Requests requests =
      graphics_->composer.compose(app_state, screen_, std::exchange(chosen_, {}),
                                  [this](Frame& frame, Action action) { carry_out(frame, action); });
  graphics_->media.capture_frame();
  if (requests.is_incomplete) pacer_.note_activity(now);
  for (const Command& command : requests.commands) session_->apply(command);
  if (requests.to_export) after_frame([this, data = *requests.to_export] { files_.export_data(data); });
  if (!requests.file_for_key.empty())
    after_frame([this, key = requests.file_for_key] { files_.choose_input(key); });
}

bool Shell::draw_for_audience(Canvas& canvas) {
  if (failure_ || is_frame_private_) return false;
  graphics_->composer.repeat_for_recording(canvas);
  return true;
}

void Shell::explain_interop_failure() {
  const AppState& app_state = session_->app_state();
  const std::string& reason = graphics_->composer.interop_failure();
  if (reason.empty() || app_state.notice || app_state.loading || app_state.device.backend != Backend::cuda ||
      std::exchange(interop_failure_explained_, true))
    return;
  session_->apply(
      Notice{Notice::Kind::information,
             reason + ". Fields now go through the host, which is slower. `warpglass doctor` says more."});
}

void Shell::frame_shown() {
  if (!graphics_) return;
  guarded([this] {
    remember_user_choices();
    update_window_state();
    for (const std::function<void()>& work : std::exchange(after_frame_, {})) work();
    if (platform_->now() - reported_at_ > tick_interval) write_report_file();
    if (!is_resting())
      platform_->request_frame(pacer_.delay_before_next_frame(platform_->now(), graphics_->is_software));
  });
}

/// It compares with `window_state_`, so it must run before that is brought up to date.
void Shell::remember_user_choices() {
  const AppState& app_state = session_->app_state();
  const Theme theme = app_state.stated.view_settings().theme;
  // A lecture counts as one file, however many scenes its steps open.
  const std::string lecture = app_state.slide ? app_state.slide->lecture->name : "";
  if (!lecture.empty() && lecture != last_lecture_) add_recent_file(lecture);
  if (std::exchange(scenes_opened_, app_state.scenes_opened) != app_state.scenes_opened) {
    if (lecture.empty()) add_recent_file(app_state.stated.name);
  } else if (theme != window_state_.theme && lecture.empty() && last_lecture_.empty() &&
             !app_state.editing_timeline) {
    // A lecture or a timeline may change the theme too, but that is not the user's choice.
    Preferences::change([theme](Preferences& saved) { saved.theme = theme; });
  }
  last_lecture_ = lecture;
}

void Shell::update_window_state() {
  const WindowState state =
      window_state_of(session_->app_state(), ImGuiInput::cursor(), graphics_->composer.is_typing());
  if (std::exchange(window_state_, state) != state) platform_->show_state(state);
}

void Shell::tick() {
  guarded([this] {
    if (!graphics_) return;
    const RecordingStatus status = graphics_->media.status();
    const bool media_is_busy = status.recorded || status.saving || status.job;
    if (media_is_busy) media().collect_finished();
    const bool was_hidden = std::exchange(is_hidden_, !platform_->surface().is_visible);
    session_->set_hidden(is_hidden_ && !status.recorded);
    // A platform may hold frames back for long, as it does for a link that has stalled.
    if (platform_->now() - reported_at_ > 5 * tick_interval) write_report_file();
    if (!is_resting() && !was_hidden) return;
    // While no frames are drawn, nothing else hears from the run.
    if (session_->refresh().revision != drawn_revision_ || was_hidden) stay_awake();
    if (!is_hidden_ && (media_is_busy || was_hidden)) platform_->request_frame(Seconds(0));
    if (is_resting()) write_report_file();
  });
  if (!session_->app_state().loading) autosave_.save(session_->scene());
  if (failure_ || options_.should_quit()) platform_->quit();
}

void Shell::finish(std::optional<WindowSize> size) {
  Preferences::change([&](Preferences& saved) {
    saved.magnification = magnification_;
    if (!size) return;
    saved.window.maximised = size->maximised;
    if (!size->maximised) saved.window.size = size->size;
  });
  // After a failure the autosave stays, so that the next start recovers the scene.
  if (!failure_) autosave_.close(session_->scene());
  if (graphics_) media().finish();
  if (failure_) std::rethrow_exception(failure_);
}

void Shell::guarded(const std::function<void()>& work) {
  if (failure_) return;
  try {
    work();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void Shell::stay_awake() {
  if (pacer_.note_activity(platform_->now())) platform_->request_frame(Seconds(0));
}

void Shell::magnify(float factor) {
  if (session_->app_state().presenting) {
    slide_magnification_ = std::clamp(slide_magnification_ * factor, 0.7F, 1.5F);
  } else {
    magnification_ = std::clamp(magnification_ * factor, 0.6F, 2.5F);
  }
}

/// A large window gets larger text even when the desktop asks for none, but the panels must always fit.
float Shell::pixels_per_point(const Surface& surface) const {
  const auto pixel_ratio = static_cast<float>(surface.pixel_ratio);
  if (session_->app_state().presenting) return slide_scale(surface.size) * slide_magnification_ * pixel_ratio;
  const auto scale_to_fit = [&surface](float width, float height) {
    return std::min(static_cast<float>(surface.size.x) / width, static_cast<float>(surface.size.y) / height);
  };
  const float automatic = std::max(std::floor(4 * scale_to_fit(1500, 830)) / 4, 1.0F);
  return std::min(automatic * magnification_, scale_to_fit(900, 520)) * pixel_ratio;
}

MediaExporter& Shell::media() {
  platform_->make_opengl_current();
  return graphics_->media;
}

}  // namespace warpglass
