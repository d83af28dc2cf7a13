// Translates the shell's events into ImGui's, taking care that quick shortcuts are not lost.
#include "app/shell/imgui_input.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <map>

namespace warpglass {
namespace {

ImGuiKey imgui_key(Key key) {
  static const std::map<Key, ImGuiKey> named{{Key::tab, ImGuiKey_Tab},
                                             {Key::left, ImGuiKey_LeftArrow},
                                             {Key::right, ImGuiKey_RightArrow},
                                             {Key::up, ImGuiKey_UpArrow},
                                             {Key::down, ImGuiKey_DownArrow},
                                             {Key::page_up, ImGuiKey_PageUp},
                                             {Key::page_down, ImGuiKey_PageDown},
                                             {Key::home, ImGuiKey_Home},
                                             {Key::end, ImGuiKey_End},
                                             {Key::insert, ImGuiKey_Insert},
                                             {Key::forward_delete, ImGuiKey_Delete},
                                             {Key::backspace, ImGuiKey_Backspace},
                                             {Key::space, ImGuiKey_Space},
                                             {Key::enter, ImGuiKey_Enter},
                                             {Key::escape, ImGuiKey_Escape},
                                             {Key::period, ImGuiKey_Period},
                                             {Key::minus, ImGuiKey_Minus},
                                             {Key::equal, ImGuiKey_Equal},
                                             {Key::plus, ImGuiKey_Equal}};
  const auto after = [key](Key first) { return static_cast<int>(key) - static_cast<int>(first); };
  if (key >= Key::a && key <= Key::z) return static_cast<ImGuiKey>(ImGuiKey_A + after(Key::a));
  if (key >= Key::f1 && key <= Key::f12) return static_cast<ImGuiKey>(ImGuiKey_F1 + after(Key::f1));
  const auto found = named.find(key);
  return found == named.end() ? ImGuiKey_None : found->second;
}

bool is_punctuation(Key key) {
  return key == Key::period || key == Key::minus || key == Key::equal || key == Key::plus;
}

/// A visitor of InputEvent.
struct EventQueuer {
  ImGuiIO& io;
  float units_per_point;

  void operator()(const KeyEvent& event) const {
    Modifiers held = event.modifiers;
    if (is_punctuation(event.key)) held.shift = false;  // Some layouts need Shift to type it.
    queue_modifiers(held);
    const ImGuiKey key = imgui_key(event.key);
    if (key == ImGuiKey_None) return;
    if (event.is_down && (held.ctrl || held.shift || (is_punctuation(event.key) && !event.is_repeat))) {
      // A chord goes in as a tap. ImGui ends a frame's input at the release, so the modifier is still down in
      // that frame, however soon it is let go. So does punctuation: if Shift is let go first, the release
      // comes as that of another key.
      io.AddKeyEvent(key, true);
      io.AddKeyEvent(key, false);
    } else if (!event.is_repeat) {
      io.AddKeyEvent(key, event.is_down);  // ImGui repeats held keys by itself.
    }
  }

  void operator()(const TextEvent& event) const { io.AddInputCharactersUTF8(event.text.c_str()); }

  void operator()(const PointerEvent& event) const {
    queue_modifiers(event.modifiers);
    io.AddMousePosEvent(static_cast<float>(event.position.x) / units_per_point,
                        static_cast<float>(event.position.y) / units_per_point);
    io.AddMouseButtonEvent(ImGuiMouseButton_Left, event.buttons.left);
    io.AddMouseButtonEvent(ImGuiMouseButton_Right, event.buttons.right);
    io.AddMouseButtonEvent(ImGuiMouseButton_Middle, event.buttons.middle);
    if (event.wheel_notches != 0) io.AddMouseWheelEvent(0, static_cast<float>(event.wheel_notches));
  }

  void operator()(const PointerLeftEvent& /*event*/) const {
    // A drag goes on outside the frame.
    if (!ImGui::IsAnyMouseDown()) io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
  }

  void operator()(const FocusEvent& event) const { io.AddFocusEvent(event.has_keyboard); }

  void queue_modifiers(Modifiers held) const {
    io.AddKeyEvent(ImGuiMod_Ctrl, held.ctrl);
    io.AddKeyEvent(ImGuiMod_Shift, held.shift);
    io.AddKeyEvent(ImGuiMod_Alt, held.alt);
  }
};

ImGuiInput& current_input() {
  return *static_cast<ImGuiInput*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
}

}  // namespace

ImGuiInput::ImGuiInput(Platform& platform) : platform_(&platform) {
  ImGuiPlatformIO& hooks = ImGui::GetPlatformIO();
  hooks.Platform_ClipboardUserData = this;
  hooks.Platform_SetClipboardTextFn = [](ImGuiContext* /*context*/, const char* text) {
    current_input().platform_->copy_text(text);
  };
  hooks.Platform_GetClipboardTextFn = [](ImGuiContext* /*context*/) {
    ImGuiInput& input = current_input();
    input.pasted_ = input.platform_->pasted_text();
    return input.pasted_.c_str();
  };
}

ImGuiInput::~ImGuiInput() {
  ImGui::GetPlatformIO().Platform_SetClipboardTextFn = nullptr;
  ImGui::GetPlatformIO().Platform_GetClipboardTextFn = nullptr;
}

void ImGuiInput::queue(const InputEvent& event, float units_per_point) {
  std::visit(EventQueuer{ImGui::GetIO(), units_per_point}, event);
}

bool ImGuiInput::has_backlog() { return !ImGui::GetCurrentContext()->InputEventsQueue.empty(); }

Cursor ImGuiInput::cursor() {
  return ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput ? Cursor::text : Cursor::arrow;
}

int ImGuiInput::chord_without_shift(const KeyEvent& event) {
  const bool keeps_shift = event.modifiers.shift && event.key >= Key::f1 && event.key <= Key::f12;
  return imgui_key(event.key) | (event.modifiers.ctrl ? ImGuiMod_Ctrl : 0) |
         (keeps_shift ? ImGuiMod_Shift : 0) | (event.modifiers.alt ? ImGuiMod_Alt : 0);
}

}  // namespace warpglass
