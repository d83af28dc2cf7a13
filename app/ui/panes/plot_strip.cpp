// The strip under the picture, with small plots and the scalar readings.
#include <algorithm>
#include <cmath>

#include "app/scene/experiment_settings.h"
#include "app/ui/panels.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::string reading_of(const Scalar& scalar) {
  if (scalar.value.is_list()) {
    double largest = 1e-6;
    for (const Value& part : scalar.value.list()) largest = std::max(largest, std::abs(part.number()));
    std::vector<std::string> parts;
    for (const Value& part : scalar.value.list())
      parts.push_back(number_text(round_to(part.number(), 1e-3 * largest), 4));
    return parts.empty() ? "–" : joined(parts);
  }
  const double number = scalar.value.number();
  const bool is_count =
      std::isfinite(number) && number == std::floor(number) && number >= 1e6 && scalar.quantity.unit.empty();
  return is_count ? si_text(number) : with_unit(number_text(number, 6), scalar.quantity.unit);
}

void draw_readings(const Frame& frame, Area area) {
  const UseFont font(frame.fonts.text, text_size::small);
  for (const Scalar& scalar : frame.snapshot().scalars) {
    if (area.height() < 20 || scalar.quantity.name == frame.scene().type->time.name) continue;
    Area row = area.take_top(20);
    row.low.x = fit_text(row, frame.palette.muted_text, scalar.quantity.label).high.x + 8;
    const std::string reading = reading_of(scalar);
    const float width = ImGui::CalcTextSize(reading.c_str()).x;
    if (width > row.width() && area.height() >= 18) row = area.take_top(18);
    fit_text(row.take_right(std::min(width, row.width())), frame.palette.text, reading);
  }
}

bool has_own_pane(const Scene& scene, const Table& table) {
  return std::ranges::any_of(scene.panes, [&](const Values& pane) {
    return pane.contains("plot") && table.is_called(pane.at("plot").typed());
  });
}

void draw_readings_in_line(const Frame& frame, Area row) {
  for (const Scalar& scalar : frame.snapshot().scalars) {
    if (scalar.quantity.name == frame.scene().type->time.name) continue;
    Area cell = row.take_left(std::min(200.0F, row.width()));
    cell.low.x = fit_text(cell, frame.palette.muted_text, scalar.quantity.label).high.x + 8;
    fit_text(cell, frame.palette.text, reading_of(scalar));
  }
}

}  // namespace

void draw_plot_strip(Frame& frame, Area& area) {
  std::vector<const Table*> tables;
  for (const Table& table : frame.snapshot().tables) {
    if (table.plot != Table::Plot::none && !has_own_pane(frame.scene(), table)) tables.push_back(&table);
  }
  // A listing's pages show its scalars already.
  if (tables.empty() && frame.snapshot().listing) return;
  Area strip = area.take_bottom(tables.empty() ? 34 : std::clamp(0.21F * area.height(), 118.0F, 200.0F));
  fill_panel(frame, strip);
  strip = strip.inset(12, 6);
  if (tables.empty()) {
    draw_readings_in_line(frame, strip.inset(6, 0));
    return;
  }
  draw_readings(frame, strip.take_right(216).inset(6, 0));
  strip.take_right(8);

  constexpr float narrowest_plot = 300;
  // The plots that the user asked for come first, and are always shown.
  const auto asked_for = std::ranges::count_if(tables, [](const Table* table) {
    return std::ranges::count(measured_plots, table->quantity.name) > 0;
  });
  const auto room = std::max(static_cast<std::ptrdiff_t>(strip.width() / narrowest_plot), asked_for);
  tables.resize(std::clamp<std::size_t>(room, 1, tables.size()));
  const float width = std::floor(strip.width() / static_cast<float>(tables.size()));
  for (const Table* table : tables) draw_plot(frame, strip.take_left(width).inset(2, 0), *table);
}

}  // namespace warpglass
