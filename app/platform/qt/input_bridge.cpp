#include "app/platform/qt/input_bridge.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QWidget>
#include <map>

namespace warpglass {
namespace {

ImGuiKey key_of(int key) {
  static const std::map<int, ImGuiKey> named{{Qt::Key_Tab, ImGuiKey_Tab},
                                             {Qt::Key_Backtab, ImGuiKey_Tab},
                                             {Qt::Key_Left, ImGuiKey_LeftArrow},
                                             {Qt::Key_Right, ImGuiKey_RightArrow},
                                             {Qt::Key_Up, ImGuiKey_UpArrow},
                                             {Qt::Key_Down, ImGuiKey_DownArrow},
                                             {Qt::Key_PageUp, ImGuiKey_PageUp},
                                             {Qt::Key_PageDown, ImGuiKey_PageDown},
                                             {Qt::Key_Home, ImGuiKey_Home},
                                             {Qt::Key_End, ImGuiKey_End},
                                             {Qt::Key_Insert, ImGuiKey_Insert},
                                             {Qt::Key_Delete, ImGuiKey_Delete},
                                             {Qt::Key_Backspace, ImGuiKey_Backspace},
                                             {Qt::Key_Space, ImGuiKey_Space},
                                             {Qt::Key_Return, ImGuiKey_Enter},
                                             {Qt::Key_Enter, ImGuiKey_Enter},
                                             {Qt::Key_Escape, ImGuiKey_Escape},
                                             {Qt::Key_Period, ImGuiKey_Period},
                                             {Qt::Key_Minus, ImGuiKey_Minus},
                                             {Qt::Key_Equal, ImGuiKey_Equal},
                                             {Qt::Key_Plus, ImGuiKey_Equal}};
  if (key >= Qt::Key_A && key <= Qt::Key_Z) return static_cast<ImGuiKey>(ImGuiKey_A + (key - Qt::Key_A));
  if (key >= Qt::Key_F1 && key <= Qt::Key_F12) return static_cast<ImGuiKey>(ImGuiKey_F1 + (key - Qt::Key_F1));
  const auto found = named.find(key);
  return found == named.end() ? ImGuiKey_None : found->second;
}

void forward_modifiers(ImGuiIO& io, Qt::KeyboardModifiers held) {
  io.AddKeyEvent(ImGuiMod_Ctrl, held.testFlag(Qt::ControlModifier));
  io.AddKeyEvent(ImGuiMod_Shift, held.testFlag(Qt::ShiftModifier));
  io.AddKeyEvent(ImGuiMod_Alt, held.testFlag(Qt::AltModifier));
}

void forward_key(ImGuiIO& io, const QKeyEvent& event) {
  const bool down = event.type() == QEvent::KeyPress;
  // A modifier's own event reports the state before it; the next input carries the new one.
  Qt::KeyboardModifiers held = event.modifiers();
  if (event.key() == Qt::Key_Control) held.setFlag(Qt::ControlModifier, down);
  if (event.key() == Qt::Key_Shift) held.setFlag(Qt::ShiftModifier, down);
  if (event.key() == Qt::Key_Plus)
    held.setFlag(Qt::ShiftModifier, false);  // Most layouts need Shift to type it.
  forward_modifiers(io, held);
  const ImGuiKey key = key_of(event.key());
  if (key != ImGuiKey_None && down && held.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
    // A chord goes in as a tap. ImGui ends a frame's input at the release, so the modifier is still
    // down in that frame, however soon it is let go.
    io.AddKeyEvent(key, true);
    io.AddKeyEvent(key, false);
  } else if (key != ImGuiKey_None && !event.isAutoRepeat()) {
    io.AddKeyEvent(key, down);  // ImGui repeats held keys by itself.
  }
  if (down && !event.text().isEmpty() && event.text().front().isPrint())
    io.AddInputCharactersUTF8(event.text().toUtf8().constData());
}

void forward_pointer(ImGuiIO& io, const QSinglePointEvent& event, float scale) {
  forward_modifiers(io, event.modifiers());
  io.AddMousePosEvent(static_cast<float>(event.position().x()) / scale,
                      static_cast<float>(event.position().y()) / scale);
  io.AddMouseButtonEvent(ImGuiMouseButton_Left, event.buttons().testFlag(Qt::LeftButton));
  io.AddMouseButtonEvent(ImGuiMouseButton_Right, event.buttons().testFlag(Qt::RightButton));
  io.AddMouseButtonEvent(ImGuiMouseButton_Middle, event.buttons().testFlag(Qt::MiddleButton));
}

}  // namespace

int imgui_chord_of(const QKeyEvent& event) {
  return key_of(event.key()) | (event.modifiers().testFlag(Qt::ControlModifier) ? ImGuiMod_Ctrl : 0) |
         (event.modifiers().testFlag(Qt::AltModifier) ? ImGuiMod_Alt : 0);
}

InputBridge::InputBridge(QWidget& widget) : widget_(&widget) {
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = &pasted_;
  platform.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) {
    QGuiApplication::clipboard()->setText(text);
  };
  platform.Platform_GetClipboardTextFn = [](ImGuiContext* /*context*/) {
    auto& pasted = *static_cast<std::string*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
    pasted = QGuiApplication::clipboard()->text().toStdString();
    return pasted.c_str();
  };
}

InputBridge::~InputBridge() { ImGui::GetPlatformIO().Platform_GetClipboardTextFn = nullptr; }

bool InputBridge::forward(const QEvent& event, float scale) {
  ImGuiIO& io = ImGui::GetIO();
  if (const auto* key = dynamic_cast<const QKeyEvent*>(&event);
      key != nullptr && event.type() != QEvent::ShortcutOverride) {
    forward_key(io, *key);
  } else if (const auto* mouse = dynamic_cast<const QMouseEvent*>(&event)) {
    forward_pointer(io, *mouse, scale);
  } else if (const auto* wheel = dynamic_cast<const QWheelEvent*>(&event)) {
    constexpr float one_notch = 120;
    forward_pointer(io, *wheel, scale);
    io.AddMouseWheelEvent(0, static_cast<float>(wheel->angleDelta().y()) / one_notch);
  } else if (const auto* composed = dynamic_cast<const QInputMethodEvent*>(&event)) {
    // Dead keys, such as ^ on many layouts, arrive this way.
    io.AddInputCharactersUTF8(composed->commitString().toUtf8().constData());
  } else {
    if (event.type() == QEvent::Leave && !ImGui::IsAnyMouseDown()) io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
    if (event.type() == QEvent::FocusIn || event.type() == QEvent::FocusOut)
      io.AddFocusEvent(event.type() == QEvent::FocusIn);
    return false;
  }
  return true;
}

bool InputBridge::has_backlog() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

void InputBridge::update_cursor() {
  const Qt::CursorShape shape =
      ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput ? Qt::IBeamCursor : Qt::ArrowCursor;
  if (widget_->cursor().shape() != shape) widget_->setCursor(shape);
}

}  // namespace warpglass
