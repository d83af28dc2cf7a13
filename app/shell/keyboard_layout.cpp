// A key means what the layout prints on it. Where that is of no use, it means what a US keyboard has there.
#include "app/shell/keyboard_layout.h"

namespace warpglass {
namespace {

Key key_named(char32_t symbol) {
  if (symbol >= U'a' && symbol <= U'z') return letter_key(static_cast<char>(symbol));
  if (symbol >= U'A' && symbol <= U'Z') return letter_key(static_cast<char>(symbol - U'A' + U'a'));
  switch (symbol) {
    case U'.': return Key::period;
    case U'-': return Key::minus;
    case U'=': return Key::equal;
    case U'+': return Key::plus;
    default: return Key::other;
  }
}

/// Unicode has the Latin letters before Greek, apart from two later ranges that also hold signs such as €.
bool is_of_another_script(char32_t symbol) {
  const bool is_latin_or_sign =
      symbol < 0x370 || (symbol >= 0x1E00 && symbol < 0x1F00) || (symbol >= 0x2000 && symbol < 0x2C00);
  return !is_latin_or_sign;
}

/// The Greek and Hebrew layouts fill the letter keys that they do not need with punctuation. Other
/// punctuation on a letter key belongs to a layout such as Dvorak or AZERTY, which has that letter elsewhere.
bool is_spare_letter_key(char32_t symbol, char32_t us_symbol) {
  return (us_symbol == U'q' && (symbol == U';' || symbol == U'/')) || (us_symbol == U'w' && symbol == U'\'');
}

}  // namespace

Key printable_key(char32_t symbol, char32_t us_symbol, Modifiers held) {
  if (const Key named = key_named(symbol); named != Key::other) return named;
  if (held.ctrl && held.alt) return Key::other;  // Some systems report AltGr in this way.
  // A clicker knows nothing of layouts, and sends its full stop as the key of a US keyboard.
  if (us_symbol == U'.') return held.shift ? Key::other : Key::period;
  const bool goes_by_position =
      symbol == 0 || is_of_another_script(symbol) || is_spare_letter_key(symbol, us_symbol);
  return goes_by_position ? key_named(us_symbol) : Key::other;
}

}  // namespace warpglass
