// The shell's input back end for Dear ImGui, which serves every platform.
#pragma once

#include "app/shell/input.h"
#include "app/shell/platform.h"

namespace warpglass {

/// Gives the current ImGui context its input and its clipboard. It must not outlive that context.
class ImGuiInput {
 public:
  explicit ImGuiInput(Platform& platform);
  ImGuiInput(const ImGuiInput&) = delete;
  ImGuiInput& operator=(const ImGuiInput&) = delete;
  ~ImGuiInput();

  /// Queues an event for the coming frames. `units_per_point` converts the pointer's position for ImGui.
  static void queue(const InputEvent& event, float units_per_point);
  /// ImGui spreads quick input over several frames, so that no press is missed. True while some is left.
  static bool has_backlog();
  /// The cursor that the last frame asked for.
  static Cursor cursor();
  /// The ImGuiKeyChord of a key press. Shift is left out, except with a function key: a layout may need it to
  /// type the key at all.
  static int chord_without_shift(const KeyEvent& event);

 private:
  Platform* platform_;
  std::string pasted_;  ///< ImGui borrows the clipboard's text, so it is kept here.
};

}  // namespace warpglass
