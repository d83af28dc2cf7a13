// What each Action does.
#include <algorithm>

#include "app/scene/library.h"
#include "app/ui/panels.h"
#include "app/ui/timeline/timeline_panel.h"

namespace warpglass {
namespace {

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

void next_colours(Frame& frame, const OutputInfo& field) {
  std::vector<std::string> names;
  for (const ColourMap& map : colour_maps()) names.push_back(map.name);
  const std::string& name = field.quantity.name;
  frame.set(colour_key(name, "colour_map"),
            neighbour(names, frame.scene().colour_settings(name).map_for(field).name, 1));
}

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
  if (frame.value("view.centre_z") != frame.original("view.centre_z"))
    values["view.centre_z"] = frame.original("view.centre_z");
  for (const OutputInfo& field : frame.scene().type->fields) {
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
                           {"inspect.block", frame.scene().declaration("inspect.block").default_value},
                           {"inspect.interop", true},
                           {"view.plots", frame.original("view.plots")}}});
}

}  // namespace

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
    case Action::sweep: return frame.send(command::ShowSweep{!frame.app_state.sweep});
    case Action::export_data: return export_pane(frame);
    case Action::timeline: return frame.send(command::ShowTimeline{!frame.app_state.editing_timeline});
    case Action::add_keyframe: return frame.send(command::AddKeyframe{});
    case Action::delete_item: return delete_selected(frame);
    case Action::machine: return show_or_hide_machine(frame);
    case Action::present: return frame.send(command::Present{!frame.app_state.presenting});
    case Action::next_step: return turn_steps(frame, 1);
    case Action::previous_step: return turn_steps(frame, -1);
    case Action::first_step: return turn_steps(frame, -std::ptrdiff_t{Lecture::max_steps});
    case Action::last_step: return turn_steps(frame, Lecture::max_steps);
    case Action::blank: frame.memory.blank = !frame.memory.blank; return;
    case Action::spotlight: frame.memory.spotlight = !frame.memory.spotlight; return;
    case Action::help: frame.memory.help_open = !frame.memory.help_open; return;
    default: frame.requests.window_actions.push_back(action);
  }
}

}  // namespace warpglass
