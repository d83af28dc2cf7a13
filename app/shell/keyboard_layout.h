// The rule that makes shortcuts work on any keyboard layout. Every platform uses it.
#pragma once

#include "app/shell/input.h"

namespace warpglass {

/// The shortcut key that a letter or punctuation key stands for, or Key::other.
/// `symbol` is the character that the layout gives the key with the modifiers held (Ctrl aside), or 0.
/// `us_symbol` is the unshifted character of the same physical key on a US keyboard, or 0.
/// Pass 0 for `us_symbol` while AltGr is held, since the user then means the character and not the key.
Key printable_key(char32_t symbol, char32_t us_symbol, Modifiers held);

}  // namespace warpglass
