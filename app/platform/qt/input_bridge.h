#pragma once

#include <string>

class QEvent;
class QKeyEvent;
class QWidget;

namespace warpglass {

/// The ImGuiKeyChord of a key press. Shift is left out, since some clickers send it with F5.
int imgui_chord_of(const QKeyEvent& event);

/// Dear ImGui has no Qt back end: this gives the current context a widget's mouse, keys, typed text,
/// clipboard and cursor.
class InputBridge {
 public:
  explicit InputBridge(QWidget& widget);
  InputBridge(const InputBridge&) = delete;
  InputBridge& operator=(const InputBridge&) = delete;
  ~InputBridge();

  /// True if the event was input, and needs no more handling. `scale` is Qt's units to an ImGui point.
  bool forward(const QEvent& event, float scale);
  void update_cursor();
  /// ImGui takes quick input a little in each frame, so that no press is missed. True while some is left.
  static bool has_backlog();

 private:
  QWidget* widget_;
  std::string pasted_;
};

}  // namespace warpglass
