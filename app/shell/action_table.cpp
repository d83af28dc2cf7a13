// What every Action does, in one table: Shell::carry_out, at the end of this file.
#include <algorithm>

#include "app/scene/library.h"
#include "app/shell/shell.h"
#include "app/ui/lecture/lecture_ui.h"
#include "app/ui/panels.h"
#include "app/ui/timeline/timeline_panel.h"
#include "compute/data/listing.h"

namespace warpglass {
namespace {

constexpr float magnification_step = 1.125F;

/// The name that comes `distance` after `current`. The list wraps round.
std::string neighbour(const std::vector<std::string>& names, const std::string& current,
                      std::ptrdiff_t distance) {
  const auto found = std::ranges::find(names, current);
  if (found == names.end()) return names.front();
  return names[(found - names.begin() + distance + std::ssize(names)) % std::ssize(names)];
}

void open_neighbouring_scene(Frame& frame, std::ptrdiff_t distance) {
  std::vector<std::string> names;
  for (const Scene& scene : built_in_scenes()) names.push_back(scene.name);
  frame.send(command::Open{neighbour(names, frame.scene().name, distance)});
}

void next_field(Frame& frame, const std::string& current) {
  std::vector<std::string> names = frame.scene().field_names();
  std::erase_if(names,
                [&](const std::string& name) { return name != current && !is_field_available(frame, name); });
  show_field(frame, neighbour(names, current, 1));
}

void next_colour_map(Frame& frame, const OutputInfo& field) {
  std::vector<std::string> names;
  for (const ColourMap& map : colour_maps()) names.push_back(map.name);
  const std::string& name = field.quantity.name;
  frame.set(colour_key(name, "colour_map"),
            neighbour(names, frame.scene().colour_settings(name).map_for(field).name, 1));
}

/// Goes back one frame of the timeline, or else one checkpoint of the live run.
void go_back(Frame& frame) {
  if (const std::optional<double> now = frame.app_state.playhead)
    return frame.send(command::Seek{*now - 1 / frame.scene().render_settings().fps});
  const std::vector<double>& checkpoints = frame.app_state.checkpoints;
  const auto next = std::ranges::lower_bound(checkpoints, frame.snapshot().progress.position);
  if (next != checkpoints.begin()) frame.send(command::Rewind{*std::prev(next)});
}

void reset_camera(Frame& frame) {
  Values values;
  for (const char* key : camera_keys) values[key] = frame.original(key);
  if (frame.value(camera_height_key) != frame.original(camera_height_key))
    values[camera_height_key] = frame.original(camera_height_key);
  for (const OutputInfo& field : frame.scene().type->fields) {
    for (const std::string& key : {field.zoom_key, field.centre_key}) {
      if (!key.empty() && frame.value(key) != frame.original(key)) values[key] = frame.original(key);
    }
  }
  frame.send(command::Set{values});
}

void move_through_lecture(Frame& frame, std::ptrdiff_t count) {
  // The key that brings a blank screen back does not move on as well.
  if (!std::exchange(frame.ui.lecture->blank, false)) frame.send(command::MoveThroughLecture{count});
}

void toggle_profiler(Frame& frame) {
  // The profiler takes the room of the strip of plots.
  if (frame.value("inspect.panel") == "none")
    return frame.send(command::Set{{{"inspect.panel", "kernel"}, {"view.plots", false}}});
  // Settings that slow the run are undone, since their controls go out of sight.
  frame.send(command::Set{{{"inspect.panel", "none"},
                           {"inspect.overlay", "none"},
                           {"inspect.block", frame.scene().declaration("inspect.block").default_value},
                           {"inspect.interop", true},
                           {"view.plots", frame.original("view.plots")}}});
}

void scale_speed(Frame& frame, double factor) {
  frame.send(command::Set{{{"view.speed", frame.scene().speed() * factor}, {"view.flat_out", false}}});
}

bool is_typing_in_file(const Frame& frame) {
  return frame.ui.typing_in == "code" && frame.scene().get(Listing::file_key).value_or("") != "";
}

void toggle(bool& flag) { flag = !flag; }

void toggle_overview(LectureUi& tools) {
  toggle(tools.overview);
  tools.scrolls_to_step = true;
}

void toggle_zoom(UiState& ui) { ui.lecture->wants_zoom = std::exchange(ui.zoomed_part, {}).empty(); }

void show_manual(UiState& ui, const char* page) { ui.manual_page = page; }

/// Escape first puts away whatever lies over the slide.
void present_or_explore(Frame& frame) {
  LectureUi& tools = *frame.ui.lecture;
  frame.ui.manual_page.clear();
  if (ImGui::IsKeyPressed(ImGuiKey_Escape) &&
      (tools.overview || tools.pen || !tools.typed_number.empty() || !frame.ui.zoomed_part.empty())) {
    tools.overview = tools.pen = false;
    tools.typed_number.clear();
    return frame.ui.zoomed_part.clear();
  }
  frame.send(command::Present{!frame.app_state.presenting});
}

}  // namespace

/// This runs while a frame is being built. An action that needs the platform, or that draws a picture of its
/// own, therefore waits until after the frame. There is no default case, so the compiler finds an action
/// that has been left out.
// NOLINTNEXTLINE(readability-function-size): it is a table, with a line for each action.
void Shell::carry_out(Frame& frame, Action action) {
  const Scene& scene = frame.scene();
  LectureUi& tools = *frame.ui.lecture;
  const PaneSettings pane = scene.pane_settings(frame.ui.selected_pane);
  const auto toggle_recording = [this](bool with_panels) {
    after_frame([this, with_panels] { media().start_or_stop_recording(screen_.pixels, with_panels); });
  };
  const auto save_video = [this](const std::string& path) { media().save_video(path); };
  const auto save_handout = [this](const std::string& path) { media().save_handout(path); };
  const auto save_picture = [this](const std::string& path) { media().save_picture(path); };
  switch (action) {
    // The Scene menu.
    case Action::open: return after_frame([this] { files_.open_scene(); });
    case Action::save:
      if (is_typing_in_file(frame)) return frame.send(command::SaveSource{});
      return after_frame(
          [this] { session_->app_state().editing_lecture ? lectures_.save_copy() : files_.save_scene(); });
    case Action::open_last: return frame.send(command::Open{Autosave::last_scene()});
    case Action::next_scene: return open_neighbouring_scene(frame, 1);
    case Action::previous_scene: return open_neighbouring_scene(frame, -1);
    case Action::download: return after_frame([this] { files_.download(); });
    case Action::quit: return after_frame([this] { platform_->quit(); });
    // The Run menu.
    case Action::play: return frame.send(command::PlayOrPause{});
    case Action::step: return frame.send(command::Step{});
    case Action::rewind: return go_back(frame);
    case Action::restart: return frame.send(command::Restart{});
    case Action::faster: return frame.view.flat_out ? void() : scale_speed(frame, 2);
    case Action::slower: return scale_speed(frame, 0.5);
    case Action::switch_backend: return frame.send(command::SwitchGpuAndCpu{});
    // The View menu.
    case Action::next_field: return next_field(frame, pane.field);
    case Action::next_colour_map: return next_colour_map(frame, scene.type->field(pane.field));
    case Action::switch_view_mode:
      return frame.set(pane_key(frame.ui.selected_pane, "mode"),
                       pane.mode == ViewMode::flat ? "surface" : "flat");
    case Action::reset_camera: return reset_camera(frame);
    case Action::plots: return frame.set("view.plots", !frame.view.plots);
    case Action::sidebar: return toggle(frame.ui.sidebar_open);
    case Action::profiler: return toggle_profiler(frame);
    case Action::theme: return frame.set("view.theme", frame.view.theme == Theme::dark ? "light" : "dark");
    case Action::larger_text: return magnify(magnification_step);
    case Action::smaller_text: return magnify(1 / magnification_step);
    case Action::full_screen: return after_frame([this] { platform_->toggle_full_screen(); });
    // The Explore menu.
    case Action::undo: return frame.send(command::Undo{});
    case Action::redo: return frame.send(command::Undo{.redoes = true});
    case Action::compare: return frame.send(command::Compare{!scene.compares()});
    case Action::sweep: return frame.send(command::ShowSweep{!frame.app_state.sweep});
    case Action::export_data: return export_pane(frame);
    case Action::copy_command: return after_frame([this] { files_.copy_command_line(); });
    // The Video menu.
    case Action::record: return toggle_recording(scene.render_settings().panels);
    case Action::record_panels: return toggle_recording(true);
    case Action::open_take: return after_frame([this] { media().open_last_take(); });
    case Action::timeline: return frame.send(command::ShowTimeline{!frame.app_state.editing_timeline});
    case Action::add_keyframe: return frame.send(command::AddKeyframe{});
    case Action::delete_item: return delete_selected(frame);
    case Action::save_video: return after_frame([this, save_video] { files_.choose_video(save_video); });
    case Action::cancel_video: return after_frame([this] { media().cancel_video(); });
    case Action::save_picture:
      return after_frame([this, save_picture] { files_.choose_picture(save_picture); });
    case Action::copy_picture: return after_frame([this] { media().copy_picture(); });
    // The Lecture menu, and the keys that work while presenting.
    case Action::present: return present_or_explore(frame);
    case Action::resume: return frame.app_state.presenting ? void() : present_or_explore(frame);
    case Action::edit_lecture: return after_frame([this] { lectures_.toggle_editor(); });
    case Action::new_lecture: return after_frame([this] { lectures_.start_lecture(); });
    case Action::import_pdf: return after_frame([this] { lectures_.import_pdf(); });
    case Action::add_step: return after_frame([this] { lectures_.add_scene(); });
    case Action::add_picture: return after_frame([this] { lectures_.add_picture(); });
    case Action::choose_figure: return after_frame([this] { lectures_.choose_figure(); });
    case Action::save_handout:
      return after_frame([this, save_handout] { lectures_.choose_handout(save_handout); });
    case Action::next_step: return move_through_lecture(frame, 1);
    case Action::previous_step: return move_through_lecture(frame, -1);
    case Action::first_step: return move_through_lecture(frame, -std::ptrdiff_t{Lecture::max_steps});
    case Action::last_step: return move_through_lecture(frame, Lecture::max_steps);
    case Action::go_to_step: return go_to_typed_step(frame);
    case Action::overview: return toggle_overview(tools);
    case Action::reveal: return frame.send(command::Reveal{});
    case Action::pen: return toggle(tools.pen);
    case Action::erase: return tools.drawings[tools.shown.index].clear();
    case Action::zoom: return toggle_zoom(frame.ui);
    case Action::blank: return toggle(tools.blank);
    case Action::spotlight: return toggle(tools.spotlight);
    case Action::presenter_view: return after_frame([this] { platform_->toggle_presenter_view(); });
    case Action::audience_link: return toggle(frame.ui.audience_link_open);
    // The Help menu.
    case Action::help: return toggle(frame.ui.help_open);
    case Action::manual: return show_manual(frame.ui, frame.ui.manual_page.empty() ? "README.md" : "");
    case Action::about: return show_manual(frame.ui, about_page);
  }
}

}  // namespace warpglass
