// The title over the picture, and the choice of what the selected pane shows.
#include "app/ui/panels.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

void draw_content_list(Frame& frame, Area area, const PaneSettings& pane) {
  const SimulationType& type = *frame.scene().type;
  const std::size_t index = frame.ui.selected_pane;
  if (!begin_dropdown(frame, "field", area,
                      pane.plot.empty() ? type.field(pane.field).quantity.label : "Plot",
                      "What the pane shows  (F)"))
    return;
  for (const std::string& field : frame.scene().field_names()) {
    const auto& [name, label, unit] = type.field(field).quantity;
    if (is_field_available(frame, name) &&
        option(frame, "field=" + name, label, pane.plot.empty() && name == pane.field))
      show_field(frame, name);
  }
  ImGui::Separator();
  for (const Table& table : frame.snapshot().tables) {
    const auto& [name, label, unit] = table.quantity;
    if (table.plot == Table::Plot::none) continue;
    if (option(frame, "plot=" + name, label, name == pane.plot)) frame.set(pane_key(index, "plot"), name);
  }
  for (const Diagram& diagram : frame.snapshot().diagrams) {
    const auto& [name, label, unit] = diagram.quantity;
    if (option(frame, "plot=" + name, label, name == pane.plot)) frame.set(pane_key(index, "plot"), name);
  }
  ImGui::EndPopup();
}

void draw_colour_map_list(Frame& frame, Area area, const std::string& field) {
  const ColourSettings settings = frame.scene().colour_settings(field);
  const ColourMap& current = settings.map_for(frame.scene().type->field(field));
  if (begin_dropdown(frame, "colours", area, "", "The colour map  (C)")) {
    for (const ColourMap& map : colour_maps()) {
      if (option(frame, "colours=" + map.name, map.name, &map == &current))
        frame.set(colour_key(field, "colour_map"), map.name);
      ImGui::SameLine(76);
      ImGui::Dummy({110, ImGui::GetFontSize() + 3});
      draw_gradient(Area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.inset(0, 2), map, false);
    }
    ImGui::EndPopup();
  }
  area.take_right(18);
  draw_gradient(area.inset(8, 8), current, false);
}

void draw_tool_list(Frame& frame, Area area) {
  const std::vector<Tool> tools = tools_of(frame.scene());
  if (!begin_dropdown(frame, "tool", area, tools[frame.ui.tool].label, tools[frame.ui.tool].help)) return;
  for (std::size_t i = 0; i < tools.size(); ++i) {
    if (option(frame, "tool=" + tools[i].name, tools[i].label, i == frame.ui.tool)) frame.ui.tool = i;
    tooltip(tools[i].help);
  }
  ImGui::EndPopup();
}

/// An image, a corner plot or a map of the sky cannot be shown in 3D.
bool can_be_surface(const Frame& frame, const PaneSettings& pane) {
  const std::optional<Drawable> drawable =
      Drawable::find(frame.snapshot(), frame.scene().type->field(pane.field));
  return !drawable || !(drawable->is_always_flat() || drawable->info->is_from_viewpoint);
}

/// Takes the room for the controls from the right of `row`.
void draw_view_controls(Frame& frame, Area& row) {
  const std::size_t index = frame.ui.selected_pane;
  const PaneSettings pane = frame.scene().pane_settings(index);
  const auto next = [&row](float width) {
    const Area control = row.take_right(width);
    row.take_right(6);
    return control;
  };
  // An animation with no picture shows its diagrams instead.
  const bool is_picture = pane.plot.empty() && (!frame.scene().type->timing.is_animation() ||
                                                is_field_available(frame, pane.field));
  if (is_picture && can_be_surface(frame, pane)) {
    if (text_button(frame, "mode=surface", "3D", row.take_right(40), pane.mode == ViewMode::surface,
                    "A lit surface  (V)")) {
      frame.set(pane_key(index, "mode"), "surface");
    }
    row.take_right(2);
    if (text_button(frame, "mode=flat", "Top", next(40), pane.mode == ViewMode::flat,
                    "A map, seen from above  (V)")) {
      frame.set(pane_key(index, "mode"), "flat");
    }
  }
  if (is_picture && frame.snapshot().image(pane.field) == nullptr)
    draw_colour_map_list(frame, next(78), pane.field);
  const std::string& label = frame.scene().type->field(pane.field).quantity.label;
  draw_content_list(frame, next(std::max(ImGui::CalcTextSize(label.c_str()).x + 36, 104.0F)), pane);
  if (!frame.app_state.sweep && frame.scene().type->is_measurable)
    draw_tool_list(frame, next(frame.scene().type->tools.size() > 1 ? 112 : 76));
}

/// A video shows no sliders, so the heading shows the values that its keyframes change. Each has a slot that
/// fits all of its values, so that nothing shifts as they change.
void draw_keyframed_values(const Frame& frame, Area row) {
  for (const auto& [key, track] : frame.scene().timeline->tracks) {
    if (key == position_track || !is_setup_key(key)) continue;
    const Parameter parameter = frame.scene().declaration(key);
    const bool is_choice = parameter.kind == ParameterKind::choice;
    const auto is_numeric = [&](const Keyframe& each) { return parameter.is_numeric(each.value); };
    if (parameter.is_view || (!is_choice && !std::ranges::all_of(track, is_numeric))) continue;
    double largest = 1e-30;
    for (const Keyframe& each : track)
      largest = std::max(largest, is_choice ? 0 : std::abs(each.value.number()));
    const auto text_of = [&](const Value& value) {
      if (!value.is_number() || parameter.kind == ParameterKind::integer) return value.typed();
      return with_unit(number_text_to(value.number(), largest / 100), parameter.unit);
    };
    float widest = 0;
    for (const Keyframe& each : track)
      widest = std::max(widest, ImGui::CalcTextSize(text_of(each.value).c_str()).x);
    const float width = ImGui::CalcTextSize(parameter.label.c_str()).x + widest + 30;
    if (width > row.width()) return;
    Area slot = row.take_right(width);
    slot.take_left(20);
    slot.low.x = fit_text(slot, frame.palette.muted_text, parameter.label).high.x + 7;
    fit_text(slot, frame.palette.text, text_of(frame.value(key)));
  }
}

}  // namespace

void draw_heading(Frame& frame, Area area) {
  area.take_top(4);
  Area row = area.inset(18, (area.height() - 28) / 2);
  if (frame.screen.panels) draw_view_controls(frame, row);
  {
    const UseFont font(frame.fonts.strong, text_size::title);
    row.low.x = fit_text(row, frame.palette.text, frame.scene().title).high.x + 14;
  }
  std::string caption = frame.scene().type->label;
  if (!frame.screen.panels && !frame.app_state.sweep && frame.scene().is_timed() &&
      !frame.scene().type->timing.is_animation())
    caption += ",  " + progress_text(frame, frame.snapshot().progress);
  row.take_top(5);
  if (caption != frame.scene().title && ImGui::CalcTextSize(caption.c_str()).x < row.width())
    fit_text(row, frame.palette.muted_text, caption);
  row.take_left(ImGui::CalcTextSize(frame.scene().type->label.c_str()).x +
                (caption.size() > frame.scene().type->label.size() ? 100 : 0));
  if (!frame.screen.panels && frame.app_state.playhead) draw_keyframed_values(frame, row);
}

}  // namespace warpglass
