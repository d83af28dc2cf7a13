#include <cmath>

#include "app/ui/panels.h"

namespace warpglass {
namespace {

struct Look {
  ImU32 colour;
  float thickness;
  float radius;
};

Look look_of(Shapes::Tone tone, const Palette& palette) {
  switch (tone) {
    case Shapes::Tone::accent: return {palette.accent, 1.8F, 3.6F};
    case Shapes::Tone::faint: return {faded(palette.quiet_text, 0.45F), 1, 1.6F};
    case Shapes::Tone::fine: return {palette.quiet_text, 1, 1.2F};
    case Shapes::Tone::guide: return {palette.curves[2], 1.2F, 3};
    case Shapes::Tone::plain: break;
  }
  return {palette.text, 1.5F, 2.2F};
}

}  // namespace

void draw_strokes(const Frame& frame, const Shapes& shapes, const std::function<ImVec2(Point)>& point_of) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (const Shapes::Stroke& stroke : shapes.strokes) {
    const ImVec2 from = point_of(stroke.from);
    const ImVec2 to = point_of(stroke.to);
    if (!(std::abs(from.x) + std::abs(from.y) + std::abs(to.x) + std::abs(to.y) < 1e6F)) continue;
    const auto [colour, thickness, radius] = look_of(stroke.tone, frame.palette);
    const ImVec2 centring(0.5F, 0.5F);  // AddLine adds this.
    stroke.is_dot() ? draw.AddCircleFilled(from, radius, colour)
                    : draw.AddLine(from - centring, to - centring, colour, thickness);
  }
}

}  // namespace warpglass
