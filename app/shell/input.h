// The mouse and keyboard events that a platform gives to the shell.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "compute/base/geometry.h"

namespace warpglass {

/// The keys that are shortcuts or that edit text. What a key types comes separately, as a TextEvent.
enum class Key : std::uint8_t {
  other,
  tab,
  left,
  right,
  up,
  down,
  page_up,
  page_down,
  home,
  end,
  insert,
  forward_delete,
  backspace,
  space,
  enter,
  escape,
  period,
  minus,
  equal,
  plus,
  a,  ///< letter_key() gives the letters from here to z.
  z = a + 25,
  f1,  ///< function_key() gives the keys from here to f12.
  f12 = f1 + 11,
};

/// `letter` is from 'a' to 'z'.
constexpr Key letter_key(char letter) { return static_cast<Key>(static_cast<int>(Key::a) + (letter - 'a')); }
/// `number` is from 1 to 12.
constexpr Key function_key(int number) { return static_cast<Key>(static_cast<int>(Key::f1) + number - 1); }

/// The modifier keys that are down once the event has happened.
struct Modifiers {
  bool ctrl = false;
  bool shift = false;
  bool alt = false;
};

struct KeyEvent {
  Key key = Key::other;
  bool is_down = true;
  bool is_repeat = false;  ///< The keyboard sent it because the key is being held.
  Modifiers modifiers;
};

struct TextEvent {
  std::string text;  ///< UTF-8.
};

struct MouseButtons {
  bool left = false;
  bool right = false;
  bool middle = false;
};

/// The whole state of the mouse, after it has moved or a button or the wheel has been used.
struct PointerEvent {
  Point position;  ///< From the top left of the frame, in the units of Surface::size.
  MouseButtons buttons;
  Modifiers modifiers;
  double wheel_notches = 0;  ///< Positive away from the user.
};

/// The pointer has left the frame.
struct PointerLeftEvent {};

struct FocusEvent {
  bool has_keyboard = false;
};

using InputEvent = std::variant<KeyEvent, TextEvent, PointerEvent, PointerLeftEvent, FocusEvent>;

}  // namespace warpglass
