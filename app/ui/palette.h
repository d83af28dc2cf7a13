// The colours of the dark and the light theme. It needs no ImGui, so Qt's menus and dialogs use it too.
#pragma once

#include <array>
#include <cstdint>

#include "app/scene/view.h"

namespace warpglass {

/// A theme's colours, packed as ImGui packs them: red in the lowest byte.
struct Palette {
  using Colour = std::uint32_t;

  Colour backdrop;  ///< The background behind the pictures.
  Colour panel;
  Colour control;
  Colour control_hovered;
  Colour line;
  Colour text;
  Colour muted_text;  ///< Text of less importance, such as units and hints.
  Colour accent;
  Colour on_accent;  ///< Text and icons that are drawn on the accent colour.
  Colour error;
  std::array<Colour, 6> curves;  ///< The colours of a plot's lines, in order.
};

const Palette& palette_of(Theme theme);

}  // namespace warpglass
