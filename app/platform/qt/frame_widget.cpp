// Translates Qt's input events into the shell's, and turns the shell's requests for frames into repaints.
#include "app/platform/qt/frame_widget.h"

#include <QInputMethodEvent>
#include <QKeyEvent>
#include <QMouseEvent>
#include <QWheelEvent>
#include <map>

#include "app/shell/keyboard_layout.h"

namespace warpglass {
namespace {

/// The unshifted character that a US keyboard has on this key, or 0. X11 and Wayland number keys alike.
char32_t us_symbol_of(const QKeyEvent& event) {
  constexpr quint32 alt_gr_mask = 1U << 7;  // XKB's Mod5, which Qt does not report on Wayland.
  if ((event.nativeModifiers() & alt_gr_mask) != 0) return 0;
  // Each row of the keyboard, with the code of its first key.
  using Row = std::pair<quint32, std::u32string_view>;
  for (const auto& [first, symbols] : {Row(10, U"1234567890-="), Row(24, U"qwertyuiop[]"),
                                       Row(38, U"asdfghjkl;'"), Row(52, U"zxcvbnm,./")}) {
    const quint32 code = event.nativeScanCode();
    if (code >= first && code - first < symbols.size()) return symbols[code - first];
  }
  return 0;
}

Key key_of(const QKeyEvent& event, Modifiers held) {
  static const std::map<int, Key> named{{Qt::Key_Tab, Key::tab},
                                        {Qt::Key_Backtab, Key::tab},
                                        {Qt::Key_Left, Key::left},
                                        {Qt::Key_Right, Key::right},
                                        {Qt::Key_Up, Key::up},
                                        {Qt::Key_Down, Key::down},
                                        {Qt::Key_PageUp, Key::page_up},
                                        {Qt::Key_PageDown, Key::page_down},
                                        {Qt::Key_Home, Key::home},
                                        {Qt::Key_End, Key::end},
                                        {Qt::Key_Insert, Key::insert},
                                        {Qt::Key_Delete, Key::forward_delete},
                                        {Qt::Key_Backspace, Key::backspace},
                                        {Qt::Key_Space, Key::space},
                                        {Qt::Key_Return, Key::enter},
                                        {Qt::Key_Enter, Key::enter},
                                        {Qt::Key_Escape, Key::escape}};
  const int qt_key = event.key();
  if (qt_key >= Qt::Key_F1 && qt_key <= Qt::Key_F12) return function_key(1 + (qt_key - Qt::Key_F1));
  if (const auto found = named.find(qt_key); found != named.end()) return found->second;
  // Below Escape, Qt's number for a key is the Unicode character that it types.
  return printable_key(qt_key < Qt::Key_Escape ? static_cast<char32_t>(qt_key) : 0, us_symbol_of(event),
                       held);
}

Modifiers modifiers_of(Qt::KeyboardModifiers held) {
  return {.ctrl = held.testFlag(Qt::ControlModifier),
          .shift = held.testFlag(Qt::ShiftModifier),
          .alt = held.testFlag(Qt::AltModifier)};
}

PointerEvent pointer_event_of(const QSinglePointEvent& event, double wheel_notches = 0) {
  return {.position = {event.position().x(), event.position().y()},
          .buttons = {.left = event.buttons().testFlag(Qt::LeftButton),
                      .right = event.buttons().testFlag(Qt::RightButton),
                      .middle = event.buttons().testFlag(Qt::MiddleButton)},
          .modifiers = modifiers_of(event.modifiers()),
          .wheel_notches = wheel_notches};
}

}  // namespace

KeyEvent key_event_of(const QKeyEvent& event) {
  const bool is_down = event.type() == QEvent::KeyPress;
  // Qt gives a modifier key's own event the state from before that event.
  Modifiers held = modifiers_of(event.modifiers());
  if (event.key() == Qt::Key_Control) held.ctrl = is_down;
  if (event.key() == Qt::Key_Shift) held.shift = is_down;
  return {key_of(event, held), is_down, event.isAutoRepeat(), held};
}

FrameWidget::FrameWidget(Session& session, Platform& platform, const ShellOptions& options)
    : shell_(session, platform, options) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_InputMethodEnabled);
  next_frame_.setSingleShot(true);
  next_frame_.setTimerType(Qt::PreciseTimer);
  connect(&next_frame_, &QTimer::timeout, this, [this] { update(); });
  // The call is queued, so that the shell opens its dialogs outside of any painting.
  connect(this, &QOpenGLWidget::frameSwapped, this, [this] { shell_.frame_shown(); }, Qt::QueuedConnection);
}

void FrameWidget::request_frame(Seconds delay) {
  next_frame_.start(std::chrono::duration_cast<std::chrono::milliseconds>(delay));
}

bool FrameWidget::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if (const auto* key = dynamic_cast<const QKeyEvent*>(event);
      key != nullptr && type != QEvent::ShortcutOverride) {
    const KeyEvent translated = key_event_of(*key);
    shell_.handle(translated);
    // With Ctrl, a key of a layout such as Russian still comes with its letter.
    const bool is_shortcut = translated.modifiers.ctrl && !translated.modifiers.alt;
    if (translated.is_down && !is_shortcut && !key->text().isEmpty() && key->text().front().isPrint())
      shell_.handle(TextEvent{key->text().toStdString()});
  } else if (const auto* mouse = dynamic_cast<const QMouseEvent*>(event)) {
    shell_.handle(pointer_event_of(*mouse));
  } else if (const auto* wheel = dynamic_cast<const QWheelEvent*>(event)) {
    constexpr double angle_of_one_notch = 120;
    shell_.handle(pointer_event_of(*wheel, wheel->angleDelta().y() / angle_of_one_notch));
  } else if (const auto* composed = dynamic_cast<const QInputMethodEvent*>(event)) {
    // Dead keys, such as ^ on many layouts, arrive this way.
    shell_.handle(TextEvent{composed->commitString().toStdString()});
  } else {
    if (type == QEvent::Leave) shell_.handle(PointerLeftEvent{});
    if (type == QEvent::FocusIn || type == QEvent::FocusOut)
      shell_.handle(FocusEvent{type == QEvent::FocusIn});
    return QOpenGLWidget::event(event);
  }
  return true;
}

}  // namespace warpglass
