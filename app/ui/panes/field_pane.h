#pragma once

#include "app/ui/panels.h"

namespace warpglass {

/// A field to draw, and what to draw it with.
struct FieldSource {
  std::shared_ptr<const Snapshot> snapshot;
  const FieldInfo* info;
  FieldTextures* textures;
  Picture* picture;
  std::string name;  ///< As scripts know it.
};
FieldSource own_source(const Frame& frame, std::size_t index);

PictureStyle style_of(const Frame& frame, const PaneSettings& pane, const Layers& layers,
                      const ColourScale& colours);

/// The picture with its axes and colour bar, in the way of pane `index`. `wiped` covers its left part.
void draw_field(Frame& frame, Area area, std::size_t index, const FieldSource& source,
                const ColourScale& colours, const FieldSource* wiped = nullptr);

void draw_compared_pane(Frame& frame, Area area, std::size_t index);

}  // namespace warpglass
