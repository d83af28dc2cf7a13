// Draws a picture, a plot or a diagram in each of a scene's panes.
#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/panes/pane_layout.h"
#include "app/ui/panes/picture_pane.h"
#include "app/ui/widgets/pane_sketch.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

void draw_picture_or_say_why(Frame& frame, Area area, std::size_t index) {
  try {
    draw_picture_pane(frame, area, index);
  } catch (const RunError& error) {
    frame.ui.drawing_failure = std::current_exception();
    fit_text(area.inset(20, 0), frame.palette.error, error.what());
    // While the run is paused, nothing else would notice.
    if (const auto* fault = dynamic_cast<const DeviceError*>(&error)) frame.send(*fault);
  }
}

void draw_diagram(Frame& frame, Area area, const Diagram& diagram) {
  if (area.width() <= 150 || area.height() <= 80) {
    note_cut_text(frame, diagram.quantity.label, area);
    fit_text(area, frame.palette.muted_text, diagram.quantity.label + " needs more room.");
    return;
  }
  PaneSketch sketch(frame, area);
  diagram.draw(sketch);
}

void draw_compared_diagrams(Frame& frame, Area area, const Diagram& b) {
  draw_side_labels(frame, area.take_top(24));
  const Area left = area.take_left(std::floor(area.width() / 2));
  ImGui::GetWindowDrawList()->AddRectFilled(area.low, {area.low.x + 1, area.high.y}, frame.palette.line);
  draw_diagram(frame, left.inset(3, 0), *frame.snapshot().comparison->a.diagram(b.quantity.name));
  draw_diagram(frame, area.inset(3, 0), b);
  frame.ui.control_areas[b.quantity.name + " A"] = {{left.low.x, left.high.x}, {left.low.y, left.high.y}};
  frame.ui.control_areas[b.quantity.name + " B"] = {{area.low.x, area.high.x}, {area.low.y, area.high.y}};
}

void draw_pane(Frame& frame, const PlacedPane& pane) {
  const std::size_t index = pane.index;
  const std::optional<Area> placed = frame.place_part("pane " + std::to_string(index + 1), pane.area);
  if (!placed) return;
  Area area = *placed;
  if (frame.scene().panes.size() > 1 && frame.screen.panels) {
    if (area.contains(ImGui::GetMousePos()) && ImGui::IsWindowHovered() &&
        ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      frame.ui.selected_pane = index;
    }
    if (index == frame.ui.selected_pane && frame.scene().type->is_measurable)
      ImGui::GetWindowDrawList()->AddRect(area.low, area.high, frame.palette.line, 6);
    area = area.inset(4, 4);
  }
  const auto& absent = frame.snapshot().absent;
  if (pane.plot.empty()) {
    draw_picture_or_say_why(frame, area, index);
  } else if (const auto reason = absent.find(pane.plot); reason != absent.end()) {
    PaneSketch sketch(frame, area);
    const Box room = sketch.room();
    sketch.write({room.left + 20, room.at(0, 0.35).y, room.right - 20, room.bottom}, reason->second,
                 {.ink = Ink::quiet, .align = 0.5, .wraps = true});
  } else if (const Table* table = frame.snapshot().table(pane.plot)) {
    draw_plot(frame, area.inset(6, 2), *table);
  } else if (const Diagram* diagram = frame.snapshot().diagram(pane.plot)) {
    (compares_diagram(frame, pane.plot) ? draw_compared_diagrams : draw_diagram)(frame, area, *diagram);
  } else {
    put_text(area.centre(), {0.5F, 0.5F}, frame.palette.muted_text,
             "This run has no " + pane.plot + " to plot.");
  }
}

}  // namespace

void export_pane(Frame& frame) {
  const PaneSettings pane = frame.scene().pane_settings(frame.ui.selected_pane);
  const Snapshot& own = frame.snapshot();
  const Snapshot& shown =
      own.comparison && frame.view.compare == CompareView::difference ? own.comparison->difference : own;
  if (frame.app_state.sweep) {
    frame.requests.to_export = frame.app_state.sweep->table();
  } else if (const Table* table = own.table(pane.plot)) {
    frame.requests.to_export = *table;
  } else if (const Image* image = shown.image(pane.field)) {
    frame.requests.to_export = *image;
  } else if (const Mesh* mesh = shown.mesh(pane.field)) {
    frame.requests.to_export = *mesh;
  } else if (const Field* field = shown.field(pane.field)) {
    frame.requests.to_export = *field;
  } else {
    frame.send(Notice{Notice::Kind::information, "This pane has no field, image, mesh or table to export."});
  }
}

void draw_panes(Frame& frame, Area area) {
  // A page of the profiler may have taken all the room.
  if (area.width() <= 0) return;
  const PaneLayout layout = lay_out_panes(frame, area);
  for (const PlacedPane& pane : layout.panes) draw_pane(frame, pane);
  if (layout.left_out == 0) return;
  const std::string text = layout.left_out == 1 ? "1 more pane needs more room."
                                                : formatted("{} more panes need more room.", layout.left_out);
  const UseFont font(frame.fonts.text, text_size::small);
  const Area row = area.take_bottom(text_size::small + 3).inset(6, 0);
  note_cut_text(frame, text, row);
  fit_text(row, frame.palette.muted_text, text);
}

}  // namespace warpglass
