// Icons are drawn from lines and triangles, so they are sharp at any scale.
#include <algorithm>

#include "app/ui/widgets/widgets.h"

namespace warpglass {

void draw_icon(Icon icon, ImVec2 centre, float size, ImU32 colour) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto at = [&](float x, float y) { return centre + ImVec2(x, y) * (size / 2); };
  const float thickness = std::max(1.3F, size / 8);
  const auto line = [&](std::initializer_list<ImVec2> points) {
    draw.AddPolyline(points.begin(), static_cast<int>(points.size()), colour, ImDrawFlags_None, thickness);
  };
  switch (icon) {
    case Icon::play: draw.AddTriangleFilled(at(-0.65F, -1), at(1, 0), at(-0.65F, 1), colour); break;
    case Icon::pause:
      for (const float x : {-0.75F, 0.2F}) draw.AddRectFilled(at(x, -0.9F), at(x + 0.55F, 0.9F), colour, 1);
      break;
    case Icon::step:
      draw.AddTriangleFilled(at(-0.8F, -0.85F), at(0.45F, 0), at(-0.8F, 0.85F), colour);
      draw.AddRectFilled(at(0.5F, -0.85F), at(0.85F, 0.85F), colour);
      break;
    case Icon::reset:
      draw.PathArcTo(centre, 0.42F * size, -2.3F, 2.9F, 20);
      draw.PathStroke(colour, ImDrawFlags_None, thickness);
      draw.AddTriangleFilled(at(-1.0F, -1.1F), at(-0.15F, -0.25F), at(-1.0F, -0.2F), colour);
      break;
    case Icon::close:
      for (const float x : {-0.7F, 0.7F}) line({at(x, -0.7F), at(-x, 0.7F)});
      break;
    case Icon::plots: line({at(-1, 0.7F), at(-0.4F, -0.5F), at(0.25F, 0.35F), at(1, -0.8F)}); break;
    case Icon::timeline:
      line({at(-1.15F, 0), at(1.15F, 0)});
      draw.AddNgonFilled(centre, 0.38F * size, colour, 4);
      break;
    case Icon::download:
      line({at(0, -1), at(0, 0.35F)});
      line({at(-0.55F, -0.2F), at(0, 0.35F), at(0.55F, -0.2F)});
      line({at(-0.9F, 0.9F), at(0.9F, 0.9F)});
      break;
    case Icon::undo:
    case Icon::redo: {
      const float mirror = icon == Icon::undo ? 1 : -1;
      line({at(-0.35F * mirror, -0.95F), at(-0.95F * mirror, -0.35F), at(-0.35F * mirror, 0.25F)});
      draw.AddBezierCubic(at(-0.9F * mirror, -0.35F), at(1.5F * mirror, -0.7F), at(1.3F * mirror, 1),
                          at(-0.1F * mirror, 0.9F), colour, thickness);
      break;
    }
    case Icon::help: put_text(centre, {0.5F, 0.5F}, colour, "?"); break;
    case Icon::more:
      for (const float x : {-0.7F, 0.0F, 0.7F}) draw.AddCircleFilled(at(x, 0), thickness, colour);
      break;
    case Icon::chevron_down: line({at(-0.8F, -0.4F), at(0, 0.4F), at(0.8F, -0.4F)}); break;
    case Icon::chevron_right: line({at(-0.4F, -0.8F), at(0.4F, 0), at(-0.4F, 0.8F)}); break;
  }
}

}  // namespace warpglass
