#include "app/ui/actions.h"

#include <algorithm>
#include <array>

#include "app/scene/library.h"
#include "app/ui/frame.h"
#include "app/ui/panels.h"
#include "app/ui/timeline_panel.h"

namespace warpglass {
namespace {

constexpr int with(ImGuiKey modifier, ImGuiKey key) {
  return static_cast<int>(modifier) | static_cast<int>(key);
}
constexpr int with_ctrl(ImGuiKey key) { return with(ImGuiMod_Ctrl, key); }

constexpr auto actions = std::to_array<ActionInfo>({
    {Action::open, "Scene", "Open…", "Ctrl+O", with_ctrl(ImGuiKey_O)},
    {Action::save, "Scene", "Save as…", "Ctrl+S", with_ctrl(ImGuiKey_S)},
    {Action::open_last, "Scene", "Reopen the last", "Ctrl+L", with_ctrl(ImGuiKey_L)},
    {Action::next_scene, "Scene", "Next scene", "PgDown", ImGuiKey_PageDown},
    {Action::previous_scene, "Scene", "Previous scene", "PgUp", ImGuiKey_PageUp},
    {Action::quit, "Scene", "Quit", "Ctrl+Q", with_ctrl(ImGuiKey_Q)},
    {Action::play, "Run", "Play or pause", "Space", ImGuiKey_Space},
    {Action::step, "Run", "One step", "Right", ImGuiKey_RightArrow},
    {Action::rewind, "Run", "Back a checkpoint", "Left", ImGuiKey_LeftArrow},
    {Action::restart, "Run", "Reset", "R", ImGuiKey_R},
    {Action::faster, "Run", "Faster", "Up", ImGuiKey_UpArrow},
    {Action::slower, "Run", "Slower", "Down", ImGuiKey_DownArrow},
    {Action::other_backend, "Run", "Switch GPU and CPU", "B", ImGuiKey_B},
    {Action::next_field, "View", "Next field", "F", ImGuiKey_F},
    {Action::next_colours, "View", "Next colour map", "C", ImGuiKey_C},
    {Action::other_mode, "View", "Top view or 3D", "V", ImGuiKey_V},
    {Action::home, "View", "Reset the camera", "Home", ImGuiKey_Home},
    {Action::plots, "View", "Show or hide the plots", "P", ImGuiKey_P},
    {Action::sidebar, "View", "Show or hide the sidebar", "S", ImGuiKey_S},
    {Action::machine, "View", "Show or hide the machine", "M", ImGuiKey_M},
    {Action::theme, "View", "Dark or light", "T", ImGuiKey_T},
    {Action::larger, "View", "Larger text", "Ctrl++", with_ctrl(ImGuiKey_Equal)},
    {Action::smaller, "View", "Smaller text", "Ctrl+-", with_ctrl(ImGuiKey_Minus)},
    {Action::full_screen, "View", "Full screen", "F11", ImGuiKey_F11},
    {Action::undo, "Explore", "Undo", "Ctrl+Z", with_ctrl(ImGuiKey_Z)},
    {Action::redo, "Explore", "Redo", "Ctrl+Y", with_ctrl(ImGuiKey_Y)},
    {Action::compare, "Explore", "Pin as A, and compare", "A", ImGuiKey_A},
    {Action::sweep, "Explore", "Sweep, or live run", "W", ImGuiKey_W},
    {Action::export_data, "Explore", "Export the pane's data…", "Ctrl+D", with_ctrl(ImGuiKey_D)},
    {Action::copy_command, "Explore", "Copy as command", "Ctrl+M", with_ctrl(ImGuiKey_M)},
    {Action::record, "Video", "Record, or stop", "F9", ImGuiKey_F9},
    {Action::record_panels, "Video", "Record with the panels", "Shift+F9", with(ImGuiMod_Shift, ImGuiKey_F9)},
    {Action::open_take, "Video", "Open the last take", "F8", ImGuiKey_F8},
    {Action::timeline, "Video", "Timeline, or live run", "L", ImGuiKey_L},
    {Action::add_keyframe, "Video", "Add a keyframe here", "K", ImGuiKey_K},
    {Action::delete_item, "Video", "Delete what is selected", "Del", ImGuiKey_Delete},
    {Action::save_video, "Video", "Render a video…", "Ctrl+E", with_ctrl(ImGuiKey_E)},
    {Action::cancel_video, "Video", "Cancel the render", "Ctrl+K", with_ctrl(ImGuiKey_K)},
    {Action::save_picture, "Video", "Save a picture…", "Ctrl+P", with_ctrl(ImGuiKey_P)},
    {Action::copy_picture, "Video", "Copy the picture", "Ctrl+C", with_ctrl(ImGuiKey_C)},
    {Action::present, "Lecture", "Present, or explore", "F5", ImGuiKey_F5},
    {Action::add_step, "Lecture", "Add this as a step…", "Ctrl+T", with_ctrl(ImGuiKey_T)},
    {Action::help, "Help", "Keys and mouse", "F1", ImGuiKey_F1},
});

/// Clickers send Page Down and Page Up, or arrows; B or a full stop; and F5 and Escape by turns.
constexpr auto lecture_actions = std::to_array<ActionInfo>({
    {Action::next_step, "", "Next step", "PgDown, Right, Space", ImGuiKey_PageDown},
    {Action::next_step, "", "", "", ImGuiKey_RightArrow},
    {Action::next_step, "", "", "", ImGuiKey_DownArrow},
    {Action::next_step, "", "", "", ImGuiKey_Space},
    {Action::previous_step, "", "Previous step", "PgUp, Left", ImGuiKey_PageUp},
    {Action::previous_step, "", "", "", ImGuiKey_LeftArrow},
    {Action::previous_step, "", "", "", ImGuiKey_UpArrow},
    {Action::first_step, "", "First step", "Home", ImGuiKey_Home},
    {Action::last_step, "", "Last step", "End", ImGuiKey_End},
    {Action::blank, "", "Blank the screen", "B, full stop", ImGuiKey_B},
    {Action::blank, "", "", "", ImGuiKey_Period},
    {Action::spotlight, "", "Spotlight on the pointer", "S", ImGuiKey_S},
    {Action::presenter, "", "Presenter's window", "N", ImGuiKey_N},
    {Action::play, "", "Play or pause", "P", ImGuiKey_P},
    {Action::restart, "", "Reset the run", "R", ImGuiKey_R},
    {Action::theme, "", "Dark or light", "T", ImGuiKey_T},
    {Action::present, "", "Explore this step's scene", "Esc, F5", ImGuiKey_Escape},
    {Action::present, "", "", "", ImGuiKey_F5},
    {Action::record, "", "Record, or stop", "F9", ImGuiKey_F9},
    {Action::full_screen, "", "Full screen", "F11", ImGuiKey_F11},
    {Action::quit, "", "Quit", "Ctrl+Q", with_ctrl(ImGuiKey_Q)},
    {Action::help, "", "", "", ImGuiKey_F1},
});

/// The name `distance` places on from `current`, going round.
std::string neighbour(const std::vector<std::string>& names, const std::string& current,
                      std::ptrdiff_t distance) {
  const auto found = std::ranges::find(names, current);
  if (found == names.end()) return names.front();
  return names[(found - names.begin() + distance + std::ssize(names)) % std::ssize(names)];
}

void open_neighbour(Frame& frame, std::ptrdiff_t distance) {
  std::vector<std::string> names;
  for (const Scene& scene : built_in_scenes()) names.push_back(scene.name);
  frame.send(command::Open{neighbour(names, frame.scene().name, distance)});
}

void next_field(Frame& frame, const std::string& present) {
  std::vector<std::string> names = frame.scene().type->field_names();
  std::erase_if(names, [&](const std::string& name) { return name != present && !is_offered(frame, name); });
  show_field(frame, neighbour(names, present, 1));
}

void next_colours(Frame& frame, const FieldInfo& field) {
  std::vector<std::string> names;
  for (const ColourMap& map : colour_maps()) names.push_back(map.name);
  const std::string& name = field.quantity.name;
  frame.set(colour_key(name, "colour_map"),
            neighbour(names, frame.scene().colour_settings(name).map_for(field).name, 1));
}

void go_back(Frame& frame) {
  if (const std::optional<double> now = frame.exhibit.playhead)
    return frame.send(command::Seek{*now - 1 / frame.scene().render_settings().fps});
  const std::vector<double>& checkpoints = frame.exhibit.checkpoints;
  const auto next = std::ranges::lower_bound(checkpoints, frame.snapshot().progress.position);
  if (next != checkpoints.begin()) frame.send(command::Rewind{*std::prev(next)});
}

void reset_camera(Frame& frame) {
  Values values;
  for (const char* key : camera_keys) values[key] = frame.original(key);
  for (const FieldInfo& field : frame.scene().type->fields) {
    for (const std::string& key : {field.zoom_key, field.centre_key}) {
      if (!key.empty() && frame.value(key) != frame.original(key)) values[key] = frame.original(key);
    }
  }
  frame.send(command::Set{values});
}

void turn_steps(Frame& frame, std::ptrdiff_t count) {
  // The key that brings a blank screen back does not move on as well.
  if (!std::exchange(frame.memory.blank, false)) frame.send(command::TurnSteps{count});
}

void show_or_hide_machine(Frame& frame) {
  // It takes the room of the strip of plots.
  if (frame.value("inspect.panel") == "none")
    return frame.send(command::Set{{{"inspect.panel", "kernel"}, {"view.plots", false}}});
  // Nothing that slows the run is left in force with its control out of sight.
  frame.send(command::Set{{{"inspect.panel", "none"},
                           {"inspect.overlay", "none"},
                           {"inspect.block", frame.scene().declaration("inspect.block").fallback},
                           {"inspect.interop", true},
                           {"view.plots", frame.original("view.plots")}}});
}

}  // namespace

std::span<const ActionInfo> all_actions() { return actions; }
std::span<const ActionInfo> slide_actions() { return lecture_actions; }

const ActionInfo& info_of(Action action) { return *std::ranges::find(actions, action, &ActionInfo::action); }

void perform(Frame& frame, Action action) {
  const Scene& scene = frame.scene();
  const std::size_t index = frame.memory.selected_pane;
  const PaneSettings pane = scene.pane_settings(index);
  const auto scale_speed = [&](double factor) {
    frame.send(command::Set{{{"view.speed", scene.speed() * factor}, {"view.flat_out", false}}});
  };
  switch (action) {
    case Action::next_scene: return open_neighbour(frame, 1);
    case Action::previous_scene: return open_neighbour(frame, -1);
    case Action::play: return frame.send(command::PlayOrPause{});
    case Action::step: return frame.send(command::Step{});
    case Action::restart: return frame.send(command::Restart{});
    case Action::faster: return frame.view.flat_out ? void() : scale_speed(2);
    case Action::slower: return scale_speed(0.5);
    case Action::other_backend: return frame.send(command::SwitchGpuAndCpu{});
    case Action::next_field: return next_field(frame, pane.field);
    case Action::next_colours: return next_colours(frame, scene.type->field(pane.field));
    case Action::other_mode:
      return frame.set(pane_key(index, "mode"), pane.mode == ViewMode::flat ? "surface" : "flat");
    case Action::home: return reset_camera(frame);
    case Action::plots: return frame.set("view.plots", !frame.view.plots);
    case Action::theme: return frame.set("view.theme", frame.view.theme == Theme::dark ? "light" : "dark");
    case Action::sidebar: frame.memory.sidebar_open = !frame.memory.sidebar_open; return;
    case Action::undo: return frame.send(command::Undo{});
    case Action::redo: return frame.send(command::Undo{.redoes = true});
    case Action::rewind: return go_back(frame);
    case Action::compare: return frame.send(command::Compare{!scene.compares()});
    case Action::sweep: return frame.send(command::ShowSweep{!frame.exhibit.sweep});
    case Action::export_data: return export_pane(frame);
    case Action::timeline: return frame.send(command::ShowTimeline{!frame.exhibit.editing_timeline});
    case Action::add_keyframe: return frame.send(command::AddKeyframe{});
    case Action::delete_item: return delete_selected(frame);
    case Action::machine: return show_or_hide_machine(frame);
    case Action::present: return frame.send(command::Present{!frame.exhibit.presenting});
    case Action::next_step: return turn_steps(frame, 1);
    case Action::previous_step: return turn_steps(frame, -1);
    case Action::first_step: return turn_steps(frame, -std::ptrdiff_t{Lecture::most_steps});
    case Action::last_step: return turn_steps(frame, Lecture::most_steps);
    case Action::blank: frame.memory.blank = !frame.memory.blank; return;
    case Action::spotlight: frame.memory.spotlight = !frame.memory.spotlight; return;
    case Action::help: frame.memory.help_open = !frame.memory.help_open; return;
    default: frame.requests.window_actions.push_back(action);
  }
}

void read_shortcuts(Frame& frame) {
  const bool typing = ImGui::GetIO().WantTextInput || !frame.memory.typing_in.empty();
  if (!typing && !frame.exhibit.presenting &&
      ImGui::IsKeyChordPressed(with_ctrl(ImGuiKey_Z) | ImGuiMod_Shift))
    perform(frame, Action::redo);
  const bool escape_is_taken = frame.memory.help_open || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (const ActionInfo& info : frame.exhibit.presenting ? slide_actions() : all_actions()) {
    const int key = info.chord & ~ImGuiMod_Mask_;
    const bool is_function_key = key >= ImGuiKey_F1 && key <= ImGuiKey_F12;
    const bool is_text_key = ((info.chord & ImGuiMod_Ctrl) == 0 && !is_function_key) ||
                             info.action == Action::copy_picture || info.action == Action::undo ||
                             info.action == Action::redo;
    if ((typing && is_text_key) || (key == ImGuiKey_Escape && escape_is_taken)) continue;
    const bool repeats = (info.action == Action::step || info.action == Action::rewind) &&
                         ImGui::IsKeyPressed(static_cast<ImGuiKey>(info.chord));
    if (repeats || ImGui::IsKeyChordPressed(info.chord)) perform(frame, info.action);
  }
}

}  // namespace warpglass
