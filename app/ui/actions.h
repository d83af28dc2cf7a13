// Everything that has a key or a menu entry, declared once for the menus, the keys and the help overlay.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace warpglass {

enum class Action : std::uint8_t {
  open,
  save,
  next_scene,
  previous_scene,
  quit,
  play,
  step,
  restart,
  faster,
  slower,
  other_backend,
  next_field,
  next_colours,
  other_mode,
  home,
  plots,
  sidebar,
  theme,
  larger,
  smaller,
  full_screen,
  undo,
  redo,
  open_last,
  rewind,
  compare,
  sweep,
  export_data,
  copy_command,
  record,
  record_panels,
  open_take,
  timeline,
  add_keyframe,
  delete_item,
  save_video,
  cancel_video,
  save_picture,
  copy_picture,
  machine,
  present,
  add_step,
  next_step,
  previous_step,
  first_step,
  last_step,
  blank,
  spotlight,
  presenter,
  help,
};

struct ActionInfo {
  Action action;
  std::string_view menu;
  std::string_view label;
  std::string_view keys;  ///< As people write them.
  int chord;              ///< An ImGuiKeyChord.
};

std::span<const ActionInfo> all_actions();
/// The keys while a lecture is presented, in place of those. An action's further keys have no label.
std::span<const ActionInfo> slide_actions();
const ActionInfo& info_of(Action action);

}  // namespace warpglass
