// Draws a Table as a plot: lines, bars or points with error bars.
#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

struct StrokeStyle {
  ImU32 colour;
  float thickness;
  float radius;
};

StrokeStyle stroke_style(Shapes::Tone tone, const Palette& palette) {
  switch (tone) {
    case Shapes::Tone::accent: return {palette.accent, 1.8F, 3.6F};
    case Shapes::Tone::faint: return {faded(palette.muted_text, 0.45F), 1, 1.6F};
    case Shapes::Tone::fine: return {palette.muted_text, 1, 1.2F};
    case Shapes::Tone::guide: return {palette.curves[2], 1.2F, 3};
    case Shapes::Tone::blue: return {palette.curves[1], 1.2F, 3};
    case Shapes::Tone::green: return {palette.curves[3], 1.2F, 3};
    case Shapes::Tone::plain: break;
  }
  return {palette.text, 1.5F, 2.2F};
}

struct Curve {
  std::vector<double> xs;
  std::vector<double> ys;
};

/// The lowest and highest point of each run of rows, so that no peak is lost. ImGui's indices have 16 bits.
Curve thinned(const std::vector<double>& xs, const std::vector<double>& ys, std::size_t runs,
              bool logarithmic) {
  Curve curve;
  const auto stride = static_cast<std::ptrdiff_t>((ys.size() + runs - 1) / runs);
  for (auto first = ys.begin(); first != ys.end();) {
    const auto end = first + std::min(stride, ys.end() - first);
    const auto [lowest, highest] = std::minmax_element(first, end);
    for (const auto kept : {std::min(lowest, highest), std::max(lowest, highest)}) {
      curve.xs.push_back(xs[kept - ys.begin()]);
      curve.ys.push_back(std::isfinite(*kept) && (!logarithmic || *kept > 0) ? *kept : NAN);
      if (lowest == highest) break;
    }
    first = end;
  }
  return curve;
}

void widen(Interval& range, const std::vector<double>& values) {
  for (const double value : values) {
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  }
}

/// A flat line gets a range around it, so that rounding noise is not drawn as a signal.
Interval with_room(Interval range, double margin, bool logarithmic) {
  if (range.low > range.high) return {logarithmic ? 0.1 : 0, 1};
  if (logarithmic) return {range.low / 1.3, range.high * 1.3};
  const double size = std::max(std::abs(range.low), std::abs(range.high));
  const double room =
      range.width() > 1e-5 * size ? margin * range.width() : std::max(0.01 * size, size > 0 ? 0 : 1.0);
  return {range.low - room, range.high + room};
}

void set_up_axis(ImAxis axis, Interval range, double max_ticks, bool logarithmic) {
  ImPlot::SetupAxis(axis, nullptr, ImPlotAxisFlags_NoHighlight);
  if (logarithmic) ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
  ImPlot::SetupAxisLimits(axis, range.low, range.high, ImPlotCond_Always);
  const std::vector<Tick> ticks = ticks_for(range, max_ticks, logarithmic);
  std::vector<double> values;
  std::vector<const char*> texts;
  for (const Tick& tick : ticks) {
    values.push_back(tick.value);
    texts.push_back(tick.text.c_str());
  }
  ImPlot::SetupAxisTicks(axis, values.data(), static_cast<int>(values.size()), texts.data());
}

/// ImPlot's own lines are not used, since their edges blur over a whole point, which may be several pixels.
void draw_curve(const Curve& curve, ImU32 colour, float thickness) {
  ImPlot::PushPlotClipRect();
  std::vector<ImVec2> line;
  const auto finish_line = [&] {
    ImPlot::GetPlotDrawList()->AddPolyline(line.data(), static_cast<int>(line.size()), colour,
                                           ImDrawFlags_None, thickness);
    line.clear();
  };
  for (std::size_t i = 0; i < curve.xs.size(); ++i) {
    if (std::isnan(curve.ys[i])) {
      finish_line();
      continue;
    }
    const ImVec2 next = ImPlot::PlotToPixels(curve.xs[i], curve.ys[i]);
    const ImVec2 last = line.empty() ? next : line.back();
    const ImVec2 turn = line.size() < 2 ? ImVec2() : (next - last) * (last - line[line.size() - 2]);
    // The mitre of a hairpin would stand out as a false peak, so the line starts afresh there.
    if (turn.x + turn.y < 0) {
      finish_line();
      line.push_back(last);
    }
    if (line.empty() || next != last) line.push_back(next);
  }
  finish_line();
  ImPlot::PopPlotClipRect();
}

/// Bars stand on zero.
void draw_dots_or_bars(const Curve& curve, ImU32 colour, bool bars) {
  ImPlot::PushPlotClipRect();
  const float half_width = 0.4F * ImPlot::GetPlotSize().x / static_cast<float>(curve.xs.size());
  for (std::size_t i = 0; i < curve.xs.size(); ++i) {
    if (std::isnan(curve.ys[i])) continue;
    const ImVec2 at = ImPlot::PlotToPixels(curve.xs[i], curve.ys[i]);
    ImDrawList& draw = *ImPlot::GetPlotDrawList();
    bars ? draw.AddRectFilled({at.x - half_width, at.y},
                              {at.x + half_width, ImPlot::PlotToPixels(curve.xs[i], 0).y}, colour)
         : draw.AddCircleFilled(at, 3.5F, colour);
  }
  ImPlot::PopPlotClipRect();
}

/// Draws measurements, with error bars if there is room. If there are very many, it draws an even selection.
void draw_measurements(const Table& table, std::size_t index, ImU32 colour) {
  constexpr std::size_t max_points = 3000;
  const bool has_errors =
      index + 1 < table.columns.size() && table.columns[index + 1].is_error && table.rows() < max_points / 3;
  ImPlot::PushPlotClipRect();
  for (std::size_t row = 0; row < table.rows(); row += 1 + table.rows() / max_points) {
    const double x = table.columns[0].values[row];
    const double y = table.columns[index].values[row];
    const double error = has_errors ? table.columns[index + 1].values[row] : 0;
    if (!std::isfinite(x + y + error) || (table.plot == Table::Plot::logarithmic_lines && y <= 0)) continue;
    ImDrawList& draw = *ImPlot::GetPlotDrawList();
    draw.AddLine(ImPlot::PlotToPixels(x, std::max(y - error, ImPlot::GetPlotLimits().Y.Min)),
                 ImPlot::PlotToPixels(x, y + error), faded(colour, 0.5F));
    draw.AddCircleFilled(ImPlot::PlotToPixels(x, y) + ImVec2(0.5F, 0.5F), table.rows() < 300 ? 2.6F : 1.3F,
                         colour, 8);
  }
  ImPlot::PopPlotClipRect();
}

void draw_shapes(const Frame& frame, const Shapes& shapes) {
  ImPlot::PushPlotClipRect();
  draw_strokes(frame, shapes, [](Point position) { return ImPlot::PlotToPixels(position.x, position.y); });
  ImPlot::PopPlotClipRect();
}

/// Upright lines, with their names one under another.
void draw_table_marks(const Frame& frame, const Table& table) {
  ImPlot::PushPlotClipRect();
  const Area plot{ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()};
  float y = plot.low.y + 2;
  for (const auto& [label, value] : table.marks) {
    const float x = ImPlot::PlotToPixels(value, 1).x;
    const ImU32 colour = &label == &table.marks.front().first ? frame.palette.text : frame.palette.muted_text;
    // A line would hide its bar.
    const float foot = table.plot == Table::Plot::bars ? y + ImGui::GetFontSize() : plot.high.y;
    ImPlot::GetPlotDrawList()->AddLine({x, plot.low.y}, {x, foot}, colour, 1.2F);
    const float width = ImGui::CalcTextSize(label.c_str()).x;
    ImPlot::GetPlotDrawList()->AddText({x + 7 + width < plot.high.x ? x + 7 : x - 7 - width, y}, colour,
                                       label.c_str());
    y += ImGui::GetFontSize();
  }
  ImPlot::PopPlotClipRect();
}

std::vector<Curve> curves_of_a(const Frame& frame, const Table& table) {
  const std::shared_ptr<const Comparison>& both = frame.snapshot().comparison;
  const Table* other = both ? both->a.table(table.quantity.name) : nullptr;
  std::vector<Curve> curves;
  for (std::size_t i = 1;
       other != nullptr && other->rows() > 0 && i < std::min<std::size_t>(other->columns.size(), 13); ++i) {
    if (!other->columns[i].reference && !other->columns[i].is_error)
      curves.push_back(thinned(other->columns[0].values, other->columns[i].values, 600,
                               table.plot == Table::Plot::logarithmic_lines));
  }
  return curves;
}

ImU32 colour_for(const Frame& frame, const Column& column, std::size_t index) {
  return column.reference ? faded(frame.palette.muted_text, 0.5F)
                          : frame.palette.curves.at(index % frame.palette.curves.size());
}

/// Draws the title and the key to the curves, and takes their height from `area`. The key has a row of its
/// own if it does not fit beside the title and the plot can spare one.
void draw_plot_title(const Frame& frame, Area& area, const Table& table) {
  constexpr float swatch_width = 18;
  const std::span curves = std::span(table.columns).subspan(1);
  const auto is_keyed = [&](const Column& curve) {
    return curves.size() > 1 && table.plot != Table::Plot::points && !curve.quantity.label.empty() &&
           !curve.is_error;
  };
  const auto key_width = [](const Column& curve) {
    return ImGui::CalcTextSize(curve.quantity.label.c_str()).x + swatch_width + 2;
  };
  const std::string title =
      axis_title(table.quantity) + " against " + axis_title(table.columns.front().quantity);
  Area row = area.take_top(20).inset(6, 0);
  if (ImGui::CalcTextSize(title.c_str()).x > row.width() && area.height() > 150) {
    fit_label(frame, row, frame.palette.text, axis_title(table.quantity));
    row = area.take_top(16).inset(6, 0);
    row.low.x =
        fit_label(frame, row, frame.palette.text, "against " + axis_title(table.columns.front().quantity))
            .high.x +
        8;
  } else {
    row.low.x = fit_label(frame, row, frame.palette.text, title).high.x + 8;
  }
  float needed = 0;
  for (const Column& curve : curves) needed += is_keyed(curve) ? key_width(curve) : 0;
  if (needed > std::max(row.width(), 0.0F) && area.height() > 110) row = area.take_top(17).inset(2, 0);
  for (std::size_t i = 0; i < curves.size(); ++i) {
    if (!is_keyed(curves[i])) continue;
    if (key_width(curves[i]) > row.width()) {
      note_cut_text(frame, curves[i].quantity.label, row);
      fit_text(row, frame.palette.muted_text, "…");
      return;
    }
    const Area swatch = row.take_left(swatch_width).inset(4, row.height() / 2 - 1.5F);
    ImGui::GetWindowDrawList()->AddRectFilled(swatch.low, swatch.high, colour_for(frame, curves[i], i), 1);
    row.low.x = fit_text(row, frame.palette.muted_text, curves[i].quantity.label).high.x + 2;
  }
}

}  // namespace

void draw_strokes(const Frame& frame, const Shapes& shapes, const std::function<ImVec2(Point)>& point_of) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (const Shapes::Stroke& stroke : shapes.strokes) {
    const ImVec2 from = point_of(stroke.from);
    const ImVec2 to = point_of(stroke.to);
    if (!(std::abs(from.x) + std::abs(from.y) + std::abs(to.x) + std::abs(to.y) < 1e6F)) continue;
    const auto [colour, thickness, radius] = stroke_style(stroke.tone, frame.palette);
    const ImVec2 centring(0.5F, 0.5F);  // AddLine adds this.
    stroke.is_dot() ? draw.AddCircleFilled(from, radius, colour)
                    : draw.AddLine(from - centring, to - centring, colour, thickness);
  }
}

void draw_plot(Frame& frame, Area area, const Table& table, PlotStyle style) {
  if (area.width() < 60 || area.height() < 50) return note_cut_text(frame, table.quantity.label, area);
  if (table.plot == Table::Plot::text) return draw_text_table(frame, area, table);
  if (table.plot == Table::Plot::spans) return draw_span_chart(frame, area, table);
  style = {style.dots || table.dots, style.logarithmic_x || table.logarithmic_x};
  const UseFont font(frame.fonts.text, text_size::small);
  draw_plot_title(frame, area, table);

  if (table.rows() == 0) {
    put_text(area.centre(), {0.5F, 0.5F}, frame.palette.muted_text, "Nothing yet");
    return;
  }

  // A scatter plot draws only its second column. The others are there for the exported file.
  const bool points = table.plot == Table::Plot::points;
  const std::size_t max_curves = points ? 1 : 12;
  const bool logarithmic = table.plot == Table::Plot::logarithmic_lines;
  const std::span columns =
      std::span(table.columns).subspan(1, std::min(table.columns.size() - 1, max_curves));
  std::vector<Curve> curves;
  Interval xs{unlimited, -unlimited};
  Interval ys = xs;
  widen(xs, table.columns.front().values);
  for (const Column& column : columns) {
    curves.push_back(
        column.is_error ? Curve{} : thinned(table.columns.front().values, column.values, 600, logarithmic));
    widen(ys, curves.back().ys);
  }
  const std::vector<Curve> behind = curves_of_a(frame, table);
  for (const Curve& curve : behind) widen(ys, curve.ys);
  const bool bars = table.plot == Table::Plot::bars;
  if (bars) ys.low = 0;

  ImGui::SetCursorScreenPos(area.low);
  const ImPlotFlags flags =
      ImPlotFlags_NoTitle | ImPlotFlags_NoLegend | ImPlotFlags_NoMenus | ImPlotFlags_NoBoxSelect;
  ImGui::PushID(static_cast<int>(area.low.x + 4096 * area.low.y));
  if (ImPlot::BeginPlot(table.quantity.name.c_str(), area.size(), flags)) {
    set_up_axis(ImAxis_X1, with_room(xs, style.dots ? 0.05 : 0.02, style.logarithmic_x), area.width() / 70,
                style.logarithmic_x);
    set_up_axis(ImAxis_Y1, with_room(ys, points ? 0.2 : 0.08, logarithmic), area.height() / 24, logarithmic);
    for (const Curve& curve : behind) draw_curve(curve, frame.palette.muted_text, 1.4F);
    if (points) draw_measurements(table, 1, frame.palette.curves[1]);
    // References come last in a table, and are drawn first, to lie behind.
    for (std::size_t i = points ? 0 : curves.size(); i-- > 0;) {
      const ImU32 colour = colour_for(frame, columns[i], i);
      if (columns[i].is_error) draw_measurements(table, i, colour_for(frame, columns[i - 1], i - 1));
      if (!bars) draw_curve(curves[i], colour, columns[i].reference ? 5.0F : 1.8F);
      if (bars || (style.dots && !columns[i].reference)) draw_dots_or_bars(curves[i], colour, bars);
    }
    draw_shapes(frame, table.shapes);
    draw_table_marks(frame, table);
    ImPlot::EndPlot();
  }
  ImGui::PopID();
}

}  // namespace warpglass
