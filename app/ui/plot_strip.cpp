#include <algorithm>
#include <cmath>

#include "app/ui/numbers.h"
#include "app/ui/panels.h"
#include "app/ui/widgets.h"
#include "compute/core/text.h"

namespace warpglass {
namespace {

std::string reading_of(const Scalar& scalar) {
  if (scalar.value.is_list()) {
    std::vector<std::string> parts;
    for (const Value& part : scalar.value.list())
      parts.push_back(number_text(round_to(part.number(), 1e-6), 4));
    return parts.empty() ? "–" : joined(parts);
  }
  const double number = scalar.value.number();
  const bool is_count = number == std::floor(number) && number >= 1e6 && scalar.quantity.unit.empty();
  return is_count ? si_text(number) : with_unit(number_text(number, 6), scalar.quantity.unit);
}

void draw_readings(const Frame& frame, Area area) {
  const UseFont font(frame.fonts.text, text_size::small);
  for (const Scalar& scalar : frame.snapshot().scalars) {
    if (area.height() < 20 || scalar.quantity.name == frame.scene().type->time.name) continue;
    Area row = area.take_top(20);
    row.low.x = fit_text(row, frame.palette.quiet_text, scalar.quantity.label).high.x + 8;
    const std::string reading = reading_of(scalar);
    const float width = ImGui::CalcTextSize(reading.c_str()).x;
    if (width > row.width() && area.height() >= 18) row = area.take_top(18);
    fit_text(row.take_right(std::min(width, row.width())), frame.palette.text, reading);
  }
}

bool has_own_pane(const Scene& scene, const Table& table) {
  return std::ranges::any_of(scene.panes, [&](const Values& pane) {
    return pane.contains("plot") && pane.at("plot") == table.quantity.name;
  });
}

}  // namespace

void draw_plot_strip(Frame& frame, Area area) {
  fill_panel(frame, area);
  area = area.inset(12, 6);
  draw_readings(frame, area.take_right(196).inset(6, 0));
  area.take_right(8);

  std::vector<const Table*> tables;
  constexpr float narrowest_plot = 300;
  for (const Table& table : frame.snapshot().tables) {
    const bool has_room =
        tables.empty() || area.width() / static_cast<float>(tables.size() + 1) >= narrowest_plot;
    if (table.plot != Table::Plot::none && has_room && !has_own_pane(frame.scene(), table))
      tables.push_back(&table);
  }
  const float width = std::floor(area.width() / static_cast<float>(std::max<std::size_t>(tables.size(), 1)));
  for (const Table* table : tables) draw_plot(frame, area.take_left(width).inset(2, 0), *table);
}

}  // namespace warpglass
