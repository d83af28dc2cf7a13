// The labels and keys of the actions, and the reading of those keys in each frame.
#include "app/ui/actions.h"

#include <algorithm>
#include <array>

#include "app/ui/frame.h"
#include "app/ui/panels.h"

namespace warpglass {
namespace {

constexpr int key_chord(ImGuiKey modifier, ImGuiKey key) {
  return static_cast<int>(modifier) | static_cast<int>(key);
}
constexpr int with_ctrl(ImGuiKey key) { return key_chord(ImGuiMod_Ctrl, key); }

/// This resumes a talk in other programs, so clickers send it. Unlike F5, it never leaves the lecture.
constexpr int resume_chord = key_chord(ImGuiMod_Shift, ImGuiKey_F5);

constexpr auto menu_rows = std::to_array<ActionInfo>({
    {Action::open, "Scene", "Open…", "Ctrl+O", with_ctrl(ImGuiKey_O)},
    {Action::save, "Scene", "Save as…", "Ctrl+S", with_ctrl(ImGuiKey_S)},
    {Action::open_last, "Scene", "Reopen the last", "Ctrl+L", with_ctrl(ImGuiKey_L)},
    {Action::next_scene, "Scene", "Next scene", "PgDown", ImGuiKey_PageDown},
    {Action::previous_scene, "Scene", "Previous scene", "PgUp", ImGuiKey_PageUp},
    {Action::download, "Scene", "Download a file…", "", 0, true},
    {Action::quit, "Scene", "Quit", "Ctrl+Q", with_ctrl(ImGuiKey_Q)},
    {Action::play, "Run", "Play or pause", "Space", ImGuiKey_Space},
    {Action::step, "Run", "One step", "Right", ImGuiKey_RightArrow},
    {Action::rewind, "Run", "Back a checkpoint", "Left", ImGuiKey_LeftArrow},
    {Action::restart, "Run", "Reset", "R", ImGuiKey_R},
    {Action::faster, "Run", "Faster", "Up", ImGuiKey_UpArrow},
    {Action::slower, "Run", "Slower", "Down", ImGuiKey_DownArrow},
    {Action::switch_backend, "Run", "Switch GPU and CPU", "B", ImGuiKey_B},
    {Action::next_field, "View", "Next field", "F", ImGuiKey_F},
    {Action::next_colour_map, "View", "Next colour map", "C", ImGuiKey_C},
    {Action::switch_view_mode, "View", "Top view or 3D", "V", ImGuiKey_V},
    {Action::reset_camera, "View", "Reset the camera", "Home", ImGuiKey_Home},
    {Action::plots, "View", "Show or hide the plots", "P", ImGuiKey_P},
    {Action::sidebar, "View", "Show or hide the sidebar", "S", ImGuiKey_S},
    {Action::profiler, "View", "Show or hide the machine", "M", ImGuiKey_M},
    {Action::theme, "View", "Dark or light", "T", ImGuiKey_T},
    {Action::larger_text, "View", "Larger text", "Ctrl++", with_ctrl(ImGuiKey_Equal)},
    {Action::smaller_text, "View", "Smaller text", "Ctrl+-", with_ctrl(ImGuiKey_Minus)},
    {Action::full_screen, "View", "Full screen", "F11", ImGuiKey_F11},
    {Action::undo, "Explore", "Undo", "Ctrl+Z", with_ctrl(ImGuiKey_Z)},
    {Action::redo, "Explore", "Redo", "Ctrl+Y", with_ctrl(ImGuiKey_Y)},
    {Action::compare, "Explore", "Pin as A, and compare", "A", ImGuiKey_A},
    {Action::sweep, "Explore", "Sweep, or live run", "W", ImGuiKey_W},
    {Action::export_data, "Explore", "Export the pane's data…", "Ctrl+D", with_ctrl(ImGuiKey_D)},
    {Action::copy_command, "Explore", "Copy as command", "Ctrl+M", with_ctrl(ImGuiKey_M)},
    {Action::record, "Video", "Record, or stop", "F9", ImGuiKey_F9},
    {Action::record_panels, "Video", "Record with the panels", "Shift+F9",
     key_chord(ImGuiMod_Shift, ImGuiKey_F9)},
    {Action::open_take, "Video", "Open the last take", "F8", ImGuiKey_F8},
    {Action::timeline, "Video", "Timeline, or live run", "L", ImGuiKey_L},
    {Action::add_keyframe, "Video", "Add a keyframe here", "K", ImGuiKey_K},
    {Action::delete_item, "Video", "Delete what is selected", "Del", ImGuiKey_Delete},
    {Action::save_video, "Video", "Render a video…", "Ctrl+E", with_ctrl(ImGuiKey_E)},
    {Action::cancel_video, "Video", "Cancel the render", "Ctrl+K", with_ctrl(ImGuiKey_K)},
    {Action::save_picture, "Video", "Save a picture…", "Ctrl+P", with_ctrl(ImGuiKey_P)},
    {Action::copy_picture, "Video", "Copy the picture", "Ctrl+C", with_ctrl(ImGuiKey_C)},
    {Action::present, "Lecture", "Present, or explore", "F5", ImGuiKey_F5},
    {Action::edit_lecture, "Lecture", "Edit, or explore", "F6", ImGuiKey_F6},
    {Action::new_lecture, "Lecture", "New lecture…", "Ctrl+N", with_ctrl(ImGuiKey_N)},
    {Action::import_pdf, "Lecture", "Import a PDF…", "Ctrl+I", with_ctrl(ImGuiKey_I)},
    {Action::add_step, "Lecture", "Add this as a step", "Ctrl+T", with_ctrl(ImGuiKey_T)},
    {Action::save_handout, "Lecture", "Write a handout…", "", 0},
    {Action::audience_link, "Lecture", "The audience's link", "Q", ImGuiKey_Q, true},
    {Action::help, "Help", "Keys and mouse", "F1", ImGuiKey_F1},
    {Action::manual, "Help", "Manual", "F2", ImGuiKey_F2},
    {Action::about, "Help", "About Warpglass", "", 0},
});

/// A presenter's clicker sends Page Down and Page Up, or the arrow keys. Its blanking button sends B or a
/// full stop, and its play button sends Escape in turn with F5 or Shift+F5.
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
    {Action::go_to_step, "", "Go to that step", "A number, then Enter", ImGuiKey_Enter},
    {Action::overview, "", "Overview of all steps", "O", ImGuiKey_O},
    {Action::reveal, "", "Reveal the answer", "A", ImGuiKey_A},
    {Action::pen, "", "Draw with the mouse", "D", ImGuiKey_D},
    {Action::erase, "", "Erase the drawing", "E", ImGuiKey_E},
    {Action::zoom, "", "Zoom on one pane", "Z", ImGuiKey_Z},
    {Action::larger_text, "", "Larger or smaller text", "Ctrl++, Ctrl+-", with_ctrl(ImGuiKey_Equal)},
    {Action::smaller_text, "", "", "", with_ctrl(ImGuiKey_Minus)},
    {Action::blank, "", "Blank the screen", "B, full stop", ImGuiKey_B},
    {Action::blank, "", "", "", ImGuiKey_Period},
    {Action::spotlight, "", "Spotlight on the pointer", "S", ImGuiKey_S},
    {Action::presenter_view, "", "Presenter's window", "N", ImGuiKey_N},
    {Action::audience_link, "", "The audience's link", "Q", ImGuiKey_Q, true},
    {Action::play, "", "Play or pause", "P", ImGuiKey_P},
    {Action::restart, "", "Reset the run", "R", ImGuiKey_R},
    {Action::theme, "", "Dark or light", "T", ImGuiKey_T},
    {Action::present, "", "Explore this step's scene", "Esc, F5", ImGuiKey_Escape},
    {Action::present, "", "", "", ImGuiKey_F5},
    {Action::resume, "", "", "", resume_chord},
    {Action::edit_lecture, "", "Edit the lecture", "F6", ImGuiKey_F6},
    {Action::record, "", "Record, or stop", "F9", ImGuiKey_F9},
    {Action::full_screen, "", "Full screen", "F11", ImGuiKey_F11},
    {Action::quit, "", "Quit", "Ctrl+Q", with_ctrl(ImGuiKey_Q)},
    {Action::help, "", "", "", ImGuiKey_F1},
});

/// The editor and the manual hide the scene, so there only these keys work.
bool works_without_scene(const ActionInfo& info, const Frame& frame) {
  using enum Action;
  if (info.action == undo || info.action == redo || info.action == save) return frame.ui.manual_page.empty();
  return (info.menu == "Lecture" && info.action != add_step) || info.menu == "Help" ||
         std::ranges::count(std::array{open, download, quit, theme, larger_text, smaller_text, full_screen,
                                       record, record_panels, cancel_video},
                            info.action) > 0;
}

/// A browser keeps some keys for its own windows and tabs, and never gives them to a page.
ActionInfo with_browser_keys(ActionInfo info) {
  for (const auto& [key, name] :
       {std::pair(ImGuiKey_N, "Alt+N"), {ImGuiKey_T, "Alt+T"}, {ImGuiKey_Q, "Alt+Q"}}) {
    if (info.chord != with_ctrl(key)) continue;
    info.chord = key_chord(ImGuiMod_Alt, key);
    info.keys = name;
  }
  return info;
}

}  // namespace

std::vector<ActionInfo> offered_actions(const Frame& frame) {
  const bool is_in_browser = frame.screen.menus != nullptr;
  std::vector<ActionInfo> offered;
  for (const ActionInfo& info : frame.app_state.presenting ? slide_actions() : menu_actions()) {
    if (is_in_browser || !info.is_only_in_browser)
      offered.push_back(is_in_browser ? with_browser_keys(info) : info);
  }
  return offered;
}

std::span<const ActionInfo> menu_actions() { return menu_rows; }
std::span<const ActionInfo> slide_actions() { return lecture_actions; }

const ActionInfo& info_of(Action action) {
  return *std::ranges::find(menu_rows, action, &ActionInfo::action);
}

void request_action(Frame& frame, Action action) { frame.requests.actions.push_back(action); }

void read_shortcuts(Frame& frame) {
  const bool typing =
      ImGui::GetIO().WantTextInput || !frame.ui.typing_in.empty() || !frame.ui.box_to_focus.empty();
  if (!typing && !frame.app_state.presenting &&
      ImGui::IsKeyChordPressed(with_ctrl(ImGuiKey_Z) | ImGuiMod_Shift))
    request_action(frame, Action::redo);
  if (!frame.app_state.presenting && ImGui::IsKeyChordPressed(resume_chord))
    request_action(frame, Action::resume);
  const bool hides_scene =
      !frame.app_state.presenting && (frame.app_state.editing_lecture || !frame.ui.manual_page.empty());
  const bool escape_is_taken =
      frame.ui.help_open || frame.ui.audience_link_open || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  for (const ActionInfo& info : offered_actions(frame)) {
    if (info.chord == 0 || (hides_scene && !works_without_scene(info, frame))) continue;
    const int key = info.chord & ~ImGuiMod_Mask_;
    const bool is_function_key = key >= ImGuiKey_F1 && key <= ImGuiKey_F12;
    // While the user types, the text box keeps the keys that mean something in it.
    const bool is_text_key = ((info.chord & ImGuiMod_Ctrl) == 0 && !is_function_key) ||
                             info.action == Action::copy_picture || info.action == Action::undo ||
                             info.action == Action::redo;
    if ((typing && is_text_key) || (key == ImGuiKey_Escape && escape_is_taken)) continue;
    const bool repeats = (info.action == Action::step || info.action == Action::rewind) &&
                         ImGui::IsKeyPressed(static_cast<ImGuiKey>(info.chord));
    if (repeats || ImGui::IsKeyChordPressed(info.chord)) request_action(frame, info.action);
  }
}

}  // namespace warpglass
