#pragma once

#include <array>
#include <cstdint>

#include "app/scene/view.h"

namespace warpglass {

/// A theme's colours, packed as ImGui packs them: red in the lowest byte.
struct Palette {
  using Colour = std::uint32_t;

  Colour backdrop;  ///< Behind the pictures.
  Colour panel;
  Colour control;
  Colour control_hovered;
  Colour line;
  Colour text;
  Colour quiet_text;
  Colour accent;
  Colour on_accent;
  Colour error;
  std::array<Colour, 6> curves;
};

const Palette& palette_of(Theme theme);

}  // namespace warpglass
