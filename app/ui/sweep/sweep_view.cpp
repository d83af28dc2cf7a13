// Draws a sweep as a grid of tiles, one for each run, all on one colour scale.
#include "app/ui/sweep/sweep_view.h"

#include <algorithm>

#include "app/ui/panes/picture_pane.h"
#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/pane_sketch.h"
#include "app/ui/widgets/scaled_sketch.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

void draw_empty_tile(const Frame& frame, Area cell, std::size_t run) {
  const SweepResults& results = *frame.app_state.sweep;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const bool failed = !results.tiles[run].failure.empty();
  draw.AddRectFilled(cell.low, cell.high, failed ? faded(frame.palette.error, 0.16F) : frame.palette.panel);
  if (failed)
    put_text(cell.centre(), {0.5F, 0.5F}, frame.palette.error,
             cell.width() > 44 && cell.height() > 16 ? "failed" : "");
  if (run != results.done) return;
  const Area bar = cell.take_bottom(3).take_left(cell.width() *
                                                 static_cast<float>(std::min(results.fraction_of_next, 1.0)));
  draw.AddRectFilled(bar.low, bar.high, frame.palette.accent);
}

const Diagram* diagram_of(const SweepResults::Tile& tile) {
  return tile.snapshot && !tile.snapshot->diagrams.empty() ? &tile.snapshot->diagrams.front() : nullptr;
}

/// A diagram that would be cramped is laid out in more room, and then reduced.
void draw_diagram_tiles(Frame& frame, Area area) {
  const ImVec2 least(520, 165);
  const SweepResults& results = *frame.app_state.sweep;
  const SweepGrid grid(frame, area, least.x / least.y);
  grid.draw_labels();
  for (std::size_t run = 0; run < results.tiles.size(); ++run) {
    const Area cell = snapped(grid.cell_of(run), frame.screen.scale);
    const Diagram* diagram = diagram_of(results.tiles[run]);
    if (diagram != nullptr && cell.width() > 40) {
      ImGui::GetWindowDrawList()->AddRect(cell.low, cell.high, frame.palette.line, 4);
      PaneSketch pane(frame, cell);
      ScaledSketch sketch(pane, std::min(cell.width() / least.x, 1.0F), min_text_size(frame) - 1);
      diagram->draw(sketch);
    } else {
      draw_empty_tile(frame, cell, run);
    }
    run_button(frame, cell, run, "tile");
  }
}

void draw_tiles(Frame& frame, Area area) {
  const SweepResults& results = *frame.app_state.sweep;
  const PaneSettings pane = frame.scene().pane_settings(frame.ui.selected_pane);
  const OutputInfo& info = frame.scene().type->field(pane.field);
  std::vector<Drawable> outputs;
  for (const SweepResults::Tile& tile : results.tiles) {
    if (const auto drawable = tile.snapshot ? Drawable::find(*tile.snapshot, info) : std::nullopt)
      outputs.push_back(*drawable);
  }
  const glm::dvec2 sides =
      Projection::proportions(!outputs.empty() ? outputs.front().shape() : typical_shape(frame.snapshot()));
  const float bar_width = area.take_right(84).width();
  const SweepGrid grid(
      frame, area,
      pane.mode == ViewMode::flat ? std::clamp(static_cast<float>(sides.x / sides.y), 0.25F, 4.0F) : 1.6F);
  grid.draw_labels();

  const ColourScale colours =
      outputs.empty() ? ColourScale{} : frame.scene().colour_settings(pane.field).scale_for(outputs);
  for (std::size_t run = 0; run < results.tiles.size(); ++run) {
    const Area cell = snapped(grid.cell_of(run), frame.screen.scale);
    const std::shared_ptr<const Snapshot>& snapshot = results.tiles[run].snapshot;
    const std::optional<Drawable> drawable = snapshot ? Drawable::find(*snapshot, info) : std::nullopt;
    if (drawable && std::min(cell.width(), cell.height()) * frame.screen.scale > 0.9F) {
      const Viewport viewport(cell, frame.screen.scale, *drawable, pane);
      const gl::Texture& pixels =
          frame.secondary.tile(run, snapshot, *drawable, style_of(frame, viewport.pane, *drawable, colours),
                               viewport.projection(frame.view));
      ImGui::GetWindowDrawList()->AddImage(ImTextureID{pixels.id()}, cell.low, cell.high, {0, 1}, {1, 0});
    } else {
      draw_empty_tile(frame, cell, run);
    }
    run_button(frame, cell, run, "tile");
  }
  if (outputs.empty() || !outputs.front().has_colour_scale()) return;
  const Area whole = grid.whole();
  const float half = std::clamp(whole.height(), 100.0F, 340.0F) / 2;
  draw_colour_bar(
      frame,
      {{whole.high.x + 10, whole.centre().y - half}, {whole.high.x + bar_width, whole.centre().y + half}},
      colours, info.quantity);
}

}  // namespace

void draw_sweep(Frame& frame, Area area) {
  area.take_bottom(8);
  const bool is_animation = frame.scene().type->timing.is_animation();
  const bool has_diagrams =
      std::ranges::any_of(frame.app_state.sweep->tiles,
                          [](const SweepResults::Tile& tile) { return diagram_of(tile) != nullptr; });
  if (is_animation && has_diagrams) {
    // Diagrams are wide, so their plot goes under them.
    draw_sweep_scalar(frame,
                      area.take_bottom(std::floor(0.28F * area.height())).inset(0.15F * area.width(), 0));
    return draw_diagram_tiles(frame, area);
  }
  // An animation's scenes turn the strip of plots off, but its sweep is of little use without one.
  if (frame.view.plots || is_animation)
    draw_sweep_scalar(frame, area.take_right(std::floor(0.38F * area.width())));
  draw_tiles(frame, area);
}

}  // namespace warpglass
