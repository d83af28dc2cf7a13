// Everything that has a key or a menu entry, named once for the menus, the keys, the buttons and the help
// overlay. app/shell/action_table.cpp says what each one does.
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
  download,
  quit,
  play,
  step,
  restart,
  faster,
  slower,
  switch_backend,
  next_field,
  next_colour_map,
  switch_view_mode,
  reset_camera,
  plots,
  sidebar,
  theme,
  larger_text,
  smaller_text,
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
  profiler,
  present,
  resume,
  edit_lecture,
  new_lecture,
  import_pdf,
  add_step,
  save_handout,
  add_picture,
  choose_figure,
  next_step,
  previous_step,
  first_step,
  last_step,
  go_to_step,
  overview,
  reveal,
  pen,
  erase,
  zoom,
  blank,
  spotlight,
  presenter_view,
  audience_link,
  help,
  manual,
  about,
};

struct ActionInfo {
  Action action;
  std::string_view menu;  ///< The menu that lists it.
  std::string_view label;
  std::string_view keys;  ///< As the user reads them, such as "Ctrl+O".
  int chord;              ///< The same keys, as an ImGuiKeyChord; or 0 for none.
  bool is_only_in_browser = false;
};

/// The entries of the menus, in order.
std::span<const ActionInfo> menu_actions();
/// The keys that replace those while a lecture is presented. An action with several keys has a row for each,
/// and only its first row has a label.
std::span<const ActionInfo> slide_actions();
/// The action must be one of menu_actions().
const ActionInfo& info_of(Action action);

}  // namespace warpglass
