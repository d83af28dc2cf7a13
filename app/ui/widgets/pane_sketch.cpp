// Maps a Sketch's inks to the theme's colours, snaps its boxes to pixels, and shrinks its text until it fits.
#include "app/ui/widgets/pane_sketch.h"

#include <cmath>

#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

ImVec2 vector_of(Point point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

bool is_drawable(Box box) { return box.width() > 0 && box.height() > 0 && box.width() + box.height() < 1e6; }

}  // namespace

PaneSketch::PaneSketch(Frame& frame, Area area, double text_scale)
    : frame_(&frame), area_(area), text_scale_(text_scale) {
  draw_->PushClipRect(area.low, area.high, true);
}
PaneSketch::~PaneSketch() { draw_->PopClipRect(); }

Area PaneSketch::area_of(Box box) { return {vector_of(box.at(0, 0)), vector_of(box.at(1, 1))}; }

ImU32 PaneSketch::colour_of(Paint paint) const {
  return faded(warpglass::colour_of(paint.ink, frame_->palette), static_cast<float>(paint.opacity));
}

void PaneSketch::fill(Box box, Paint paint) {
  if (!is_drawable(box)) return;
  // Whole pixels keep a row of small cells crisp.
  const float scale = frame_->screen.scale;
  Area area = snapped(area_of(box), scale);
  area.high = {std::max(area.high.x, area.low.x + 1 / scale), std::max(area.high.y, area.low.y + 1 / scale)};
  draw_->AddRectFilled(area.low, area.high, colour_of(paint),
                       std::min(area.width(), area.height()) >= 12 ? 2.5F : 0);
}

void PaneSketch::outline(Box box, Paint paint, double thickness) {
  if (is_drawable(box))
    draw_->AddRect(area_of(box).low, area_of(box).high, colour_of(paint), 0, 0,
                   static_cast<float>(thickness));
}

void PaneSketch::line(Point from, Point to, Paint paint, double thickness) {
  const ImVec2 centring(0.5F, 0.5F);  // AddLine shifts both ends by this much.
  if (std::abs(from.x) + std::abs(from.y) + std::abs(to.x) + std::abs(to.y) < 1e6)
    draw_->AddLine(vector_of(from) - centring, vector_of(to) - centring, colour_of(paint),
                   static_cast<float>(thickness));
}

void PaneSketch::dot(Point centre, double radius, Paint paint) {
  if (std::abs(centre.x) + std::abs(centre.y) < 1e6)
    draw_->AddCircleFilled(vector_of(centre), static_cast<float>(radius), colour_of(paint));
}

Box PaneSketch::write(Box box, const std::string& text, Lettering lettering) {
  constexpr int min_size = 10;
  const Fonts& fonts = frame_->fonts;
  ImFont* const font =
      std::array{fonts.text, fonts.strong, fonts.code}.at(static_cast<std::size_t>(lettering.face));
  const Area area = area_of(box);
  const float wrap_width = lettering.wraps ? area.width() : 0;
  for (auto size = static_cast<int>(text_scale_ * lettering.size); size >= min_size && is_drawable(box);
       --size) {
    const UseFont use(font, static_cast<float>(size));
    const ImVec2 extent = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap_width);
    const bool fits = extent.x <= area.width() + 1 && extent.y <= area.height() + 2;
    // Part of a paragraph is better than none.
    const bool may_overflow = lettering.wraps && size == min_size;
    if (!fits && !may_overflow) continue;
    // In a box this narrow, ImGui would wrap within words, a letter or two to a line.
    if (lettering.wraps && wrap_width < 3 * static_cast<float>(size)) continue;
    const ImVec2 corner = area.low + (area.size() - extent) * ImVec2(static_cast<float>(lettering.align),
                                                                     lettering.wraps ? 0 : 0.5F);
    draw_->AddText(nullptr, 0, snapped({corner, corner}, frame_->screen.scale).low,
                   colour_of({lettering.ink}), text.c_str(), nullptr, wrap_width);
    return box_of({corner, corner + extent});
  }
  return {box.left, box.top, box.left, box.top};
}

void PaneSketch::link(Box box, const std::string& name, const Values& values) {
  if (!is_drawable(box)) return;
  // Two panes may show the same diagram.
  ImGui::PushID(static_cast<int>(area_.low.x + 10'000 * area_.low.y));
  if (invisible_button(*frame_, name, area_of(box))) frame_->send(command::Set{values});
  if (ImGui::IsItemHovered()) fill(box, {Ink::text, 0.1});
  ImGui::PopID();
}

void PaneSketch::button(Box box, const std::string& label, const Values& values) {
  const std::string& key = values.begin()->first;
  const std::optional<Slide>& slide = frame_->app_state.slide;
  const bool is_named =
      frame_->app_state.presenting && slide && std::ranges::count(slide->step().controls, key) > 0;
  if ((frame_->screen.panels || is_named) &&
      text_button(*frame_, key + " button", label, area_of(box), true, ""))
    frame_->send(command::Set{values});
}

}  // namespace warpglass
