// One pane of a comparison: side by side, wiped, or as a difference.
#include <algorithm>

#include "app/scene/experiment_settings.h"
#include "app/ui/panes/picture_pane.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/analysis/measure/measure.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Says how one side differs from the other.
std::string description_of(const Frame& frame, bool is_a) {
  const Scene& scene = frame.scene();
  const Comparison& both = *frame.snapshot().comparison;
  std::vector<std::string> parts;
  if (const DeviceInfo& own = is_a ? both.a_device : both.b_device; both.a_device != both.b_device) {
    const bool backend_tells = both.a_device.backend != both.b_device.backend && own.partners.empty();
    parts.push_back(backend_tells ? std::string(label_of(own.backend)) : own.id());
  }
  if (scene.get("compare.race") == Value(true))
    parts.push_back(progress_text(frame, is_a ? both.a.progress : both.b_progress));
  for (const auto& [key, pinned] : scene.setup.pinned) {
    if (pinned != frame.value(key))
      parts.push_back(scene.declaration(key).label + ": " + value_text(is_a ? pinned : frame.value(key)));
  }
  return parts.empty() && !is_a && frame.screen.panels ? "Change anything" : joined(parts, "  ·  ");
}

void draw_label(const Frame& frame, Area row, bool is_a) {
  const Area badge = row.take_left(22).inset(0, 2);
  ImGui::GetWindowDrawList()->AddRectFilled(badge.low, badge.high,
                                            is_a ? frame.palette.muted_text : frame.palette.accent, 4);
  {
    const UseFont font(frame.fonts.strong, text_size::normal);
    put_text(badge.centre(), {0.5F, 0.5F}, frame.palette.backdrop, is_a ? "A" : "B");
  }
  row.take_left(8);
  fit_label(frame, row, frame.palette.text, description_of(frame, is_a));
}

void draw_difference(Frame& frame, Area area, std::size_t index, const OutputInfo& info) {
  const std::shared_ptr<const Comparison>& both = frame.snapshot().comparison;
  const PaneSource source{{both, &both->difference},
                          &difference_info(info),
                          &frame.textures,
                          &frame.pictures[index],
                          formatted("pane {}", index + 1)};
  const Field* field = both->difference.field(info.quantity.name);
  if (field == nullptr) {
    const bool races = frame.value("compare.race") == true;
    if (races || frame.snapshot().field(info.quantity.name) == nullptr) {
      put_text(area.centre(), {0.5F, 0.5F}, frame.palette.muted_text,
               races ? "In a race, A and B are at different times."
                     : "Only numbers can be subtracted. Choose a field.");
    }
    return;
  }
  std::vector<std::string> norms;
  for (const auto& [quantity, value] : both->difference.scalars) {
    if (quantity.name.starts_with(info.quantity.name + "_difference"))
      norms.push_back(quantity.label + "  " + with_unit(number_text(value.number(), 3), quantity.unit));
  }
  fit_label(frame, area.take_top(22).inset(8, 0), frame.palette.muted_text, joined(norms, "      "));
  // The few cells at a front would otherwise leave all the rest one colour.
  const ColourSettings settings{
      .clip_percent = std::max(frame.scene().colour_settings(info.quantity.name).clip_percent, 0.2)};
  ColourScale colours = settings.scale_for(*field);
  // Where the two agree, the picture should be as quiet as its surroundings. But a black surface has no
  // shape.
  if (frame.view.theme == Theme::dark && frame.scene().pane_settings(index).mode == ViewMode::flat)
    colours.map = &colour_map("glow");
  draw_output(frame, area, index, source, colours);
}

}  // namespace

void draw_side_labels(const Frame& frame, Area row) {
  draw_label(frame, row.take_left(row.width() / 2).inset(8, 0), true);
  draw_label(frame, row.inset(8, 0), false);
}

void draw_compared_pane(Frame& frame, Area area, std::size_t index) {
  const OutputInfo& info = frame.scene().type->field(frame.scene().pane_settings(index).field);
  const std::shared_ptr<const Comparison>& both = frame.snapshot().comparison;
  const PaneSource b = own_source(frame, index);
  const PaneSource a{
      {both, &both->a}, &info, &frame.secondary.textures, &frame.secondary.picture(index), b.name + " A"};
  const std::optional<Drawable> b_output = b.drawable();
  const std::optional<Drawable> a_output = a.drawable();
  if (!a_output && !b_output) return;
  // One run may lack what the other has, and then its side says why.
  const Drawable either = b_output ? *b_output : a_output.value_or(Drawable{});
  const ColourScale colours = frame.scene()
                                  .colour_settings(info.quantity.name)
                                  .scale_for(std::array{either, a_output.value_or(either)});

  // Two wide maps do not fill the height, and their labels should stay with them.
  if (frame.view.compare == CompareView::side && frame.scene().pane_settings(index).mode == ViewMode::flat) {
    const glm::dvec2 sides = Projection::proportions(either.shape());
    const auto needed =
        static_cast<float>(frame.view.zoom * (area.width() / 2 - 140) * sides.y / sides.x) + 70;
    area = area.inset(0, std::floor(std::max(area.height() - std::max(needed, 200.0F), 0.0F) / 2));
  }
  draw_side_labels(frame, area.take_top(24));
  if (frame.view.compare == CompareView::difference) return draw_difference(frame, area, index, info);
  if (frame.view.compare == CompareView::wipe) return draw_output(frame, area, index, b, colours, &a);
  draw_output(frame, area.take_left(std::floor(area.width() / 2)), index, a, colours);
  draw_output(frame, area, index, b, colours);
}

}  // namespace warpglass
