// Plots one scalar over a sweep's runs: a curve for one axis, and a heat map for more.
#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/panes/viewport.h"
#include "app/ui/sweep/sweep_view.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

Interval range_of(const std::vector<double>& values) {
  Interval range{unlimited, -unlimited};
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
  return range;
}

/// If x is logarithmic then y is too, where it can be, so that a power law is a straight line.
void draw_curve(Frame& frame, Area area, const Quantity& scalar, const std::vector<double>& values) {
  const SweepPlan::Axis& axis = frame.app_state.sweep->plan.axes().front();
  const bool is_size_axis = axis.parameter.kind == ParameterKind::size;
  const bool is_numeric = is_size_axis || std::ranges::all_of(axis.values, &Value::is_number);
  Column x_column{is_numeric ? Quantity{axis.key, axis.parameter.label, axis.parameter.unit}
                             : Quantity{"run", "run"}};
  for (const Value& value : axis.values) {
    x_column.values.push_back(!is_numeric ? static_cast<double>(x_column.values.size() + 1)
                                          : (is_size_axis ? value.list()[0] : value).number());
  }
  const bool logarithmic_x = axis.logarithmic || is_size_axis;
  const Table table{
      scalar,
      {x_column, {scalar, values}},
      logarithmic_x && range_of(values).low > 0 ? Table::Plot::logarithmic_lines : Table::Plot::lines};
  draw_plot(frame, area.inset(0, std::max(area.height() - 0.9F * area.width(), 0.0F) / 2), table,
            {.dots = true, .logarithmic_x = logarithmic_x});
}

void draw_heat_map(Frame& frame, Area area, const Quantity& scalar, const std::vector<double>& values) {
  Interval range = range_of(values);
  if (range.low > range.high) return;
  if (range.empty()) range = {range.low - 1, range.low + 1};
  const ColourScale scale{&colour_map("viridis"), range, range.low > 0 && range.high > 50 * range.low};
  const float bar_width = area.take_right(92).width();
  const SweepResults& results = *frame.app_state.sweep;
  const SweepGrid grid(
      frame, area,
      std::clamp(static_cast<float>(results.rows()) / static_cast<float>(results.columns()), 0.4F, 2.5F));
  grid.draw_labels();
  for (std::size_t run = 0; run < values.size(); ++run) {
    const Area cell = grid.cell_of(run);
    const bool known = std::isfinite(values[run]);
    const glm::vec3 colour = scale.map->at(known ? scale.fraction_of(values[run]) : 0);
    ImGui::GetWindowDrawList()->AddRectFilled(cell.low, cell.high,
                                              known ? colour_of(colour) : frame.palette.panel);
    const std::string text = number_text(values[run], 3);
    if (const UseFont font(frame.fonts.text, text_size::small);
        known && cell.height() > 15 && ImGui::CalcTextSize(text.c_str()).x < cell.width() - 2)
      put_text(cell.centre(), {0.5F, 0.5F}, lightness(colour) > 0.6F ? IM_COL32_BLACK : IM_COL32_WHITE, text);
    run_button(frame, cell, run, "cell", scalar.name + " = " + number_text(values[run], 6));
  }
  const Area whole = grid.whole();
  const float half = std::max(whole.height(), 100.0F) / 2;
  draw_colour_bar(
      frame,
      {{whole.high.x + 10, whole.centre().y - half}, {whole.high.x + bar_width, whole.centre().y + half}},
      scale, scalar);
}

}  // namespace

std::optional<Quantity> swept_scalar(const Frame& frame) {
  const SweepResults& results = *frame.app_state.sweep;
  const std::vector<Quantity> scalars = results.scalars();
  auto found = std::ranges::find(scalars, frame.scene().swept_scalar, &Quantity::name);
  if (found == scalars.end()) {
    found = std::ranges::find_if(scalars, [&](const Quantity& each) {
      const Interval range = range_of(results.values_of(each.name));
      const bool is_conserved = std::ranges::count(frame.scene().type->conserved, each.name) > 0;
      return each.name != "steps" && range.width() > (is_conserved ? 1e-2 : 1e-5) * std::abs(range.high);
    });
  }
  if (found == scalars.end()) found = std::ranges::find(scalars, "steps", &Quantity::name);
  if (scalars.empty()) return std::nullopt;
  return found != scalars.end() ? *found : scalars.front();
}

void draw_sweep_scalar(Frame& frame, Area area) {
  const std::optional<Quantity> scalar = swept_scalar(frame);
  if (!scalar) return;
  const std::vector<double> values = frame.app_state.sweep->values_of(scalar->name);
  (frame.app_state.sweep->plan.axes().size() == 1 ? draw_curve : draw_heat_map)(frame, area, *scalar, values);
}

}  // namespace warpglass
