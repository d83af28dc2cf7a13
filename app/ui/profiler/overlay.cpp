// The overlays: a launch's blocks and warps, drawn on the cells that they work on.
#include "app/ui/profiler/profiler.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

using Overlay = InspectSettings::Overlay;

/// More than this would be a blur, and slow.
constexpr double max_shapes = 40'000;

/// A grid of cells on the screen, with row 0 at the bottom unless y points down.
class CellCanvas {
 public:
  CellCanvas(Area whole, Area visible, Size cells, bool is_y_down)
      : origin_(whole.low.x, is_y_down ? whole.low.y : whole.high.y),
        cell_(whole.width() / static_cast<float>(cells.x),
              (is_y_down ? whole.height() : -whole.height()) / static_cast<float>(cells.y)),
        all_{0, 0, cells.x, cells.y} {
    const CellRect first = cell_at(visible.low);
    const CellRect last = cell_at(visible.high);
    region_ = {first.x, std::min(first.y, last.y), last.x - first.x + 1, std::abs(last.y - first.y) + 1};
  }

  [[nodiscard]] CellRect region() const { return region_; }
  [[nodiscard]] ImVec2 cell_size() const { return {cell_.x, std::abs(cell_.y)}; }
  [[nodiscard]] CellRect cell_at(ImVec2 point) const {
    const ImVec2 position = (point - origin_) / cell_;
    return {std::clamp(static_cast<int>(position.x), 0, all_.columns - 1),
            std::clamp(static_cast<int>(position.y), 0, all_.rows - 1), 1, 1};
  }
  [[nodiscard]] Area area_of(CellRect cells) const {
    cells = cells.within(all_);
    const auto corner = [&](int x, int y) {
      return origin_ + cell_ * ImVec2(static_cast<float>(x), static_cast<float>(y));
    };
    const ImVec2 first = corner(cells.x, cells.y);
    const ImVec2 last = corner(cells.x + std::max(cells.columns, 0), cells.y + std::max(cells.rows, 0));
    return {{first.x, std::min(first.y, last.y)}, {last.x, std::max(first.y, last.y)}};
  }
  void fill(CellRect cells, ImU32 colour) const {
    const Area area = area_of(cells);
    if (!cells.within(region_).empty())
      ImGui::GetWindowDrawList()->AddRectFilled(area.low,
                                                {area.high.x, std::max(area.high.y, area.low.y + 1)}, colour);
  }
  void outline(CellRect cells, ImU32 colour, float thickness) const {
    const Area area = area_of(cells).inset(-0.5F, -0.5F);
    ImGui::GetWindowDrawList()->AddRect(area.low, area.high, colour, 0, 0, thickness);
  }

 private:
  ImVec2 origin_;
  ImVec2 cell_;
  CellRect all_;
  CellRect region_;
};

/// A picture keeps its own colours in either theme.
ImU32 colour_for(int number, float opacity) {
  const auto& curves = palette_of(Theme::dark).curves;
  return faded(curves.at(number % curves.size()), opacity);
}

double blocks_in_view(const CellCanvas& canvas, const BlockLayout& layout) {
  return 1.0 * canvas.region().columns * canvas.region().rows / static_cast<double>(layout.block.count());
}

/// Draws the warps of the block that holds `focus` in colour, with its halo round it.
void draw_focus(const CellCanvas& canvas, const BlockLayout& layout, CellRect focus, int halo) {
  for_each_block(layout, focus, [&](int /*number*/, CellRect block) {
    // A warp that marches alone loads a halo of its own.
    CellRect owner = block;
    if (layout.warp_columns > 0)
      owner = {block.x + (focus.x - block.x) / layout.warp_columns * layout.warp_columns, block.y,
               layout.warp_columns, block.rows};
    for_each_warp(layout, block, [&](int warp, std::span<const CellRect> pieces) {
      for (const CellRect piece : pieces) canvas.fill(piece, colour_for(warp, 0.72F));
    });
    for (const CellRect strip : {CellRect{owner.x - halo, owner.y, halo, owner.rows},
                                 CellRect{owner.x + owner.columns, owner.y, halo, owner.rows},
                                 CellRect{owner.x, owner.y - halo, owner.columns, halo},
                                 CellRect{owner.x, owner.y + owner.rows, owner.columns, halo}})
      canvas.fill(strip, IM_COL32(255, 255, 255, 205));
    canvas.outline(owner, IM_COL32_BLACK, 2);
  });
}

std::string draw_blocks(const CellCanvas& canvas, const BlockLayout& layout, CellRect focus, int halo) {
  const float shorter_side = std::min(canvas.cell_size().x * static_cast<float>(layout.block.x),
                                      canvas.cell_size().y * static_cast<float>(layout.block.y));
  const bool is_legible = blocks_in_view(canvas, layout) < max_shapes / 8 && shorter_side >= 2.5F;
  const bool shows_warps = canvas.cell_size().y >= 1.8F;
  if (is_legible) {
    for_each_block(layout, canvas.region(), [&](int /*number*/, CellRect block) {
      if (shows_warps) {
        for_each_warp(layout, block, [&](int warp, std::span<const CellRect> pieces) {
          for (const CellRect piece : pieces.first(warp % 2 == 1 ? pieces.size() : 0))
            canvas.fill(piece, IM_COL32(255, 255, 255, 42));
        });
      }
      canvas.outline(block, IM_COL32(0, 0, 0, 110), shorter_side > 12 ? 2.6F : 1);
      if (shorter_side > 12) canvas.outline(block, IM_COL32(255, 255, 255, 190), 1);
    });
  }
  draw_focus(canvas, layout, focus, halo);
  const std::string warps = layout.warp_columns > 0
                                ? formatted("each warp marches along {} columns", layout.warp_columns)
                                : "a thread to a cell";
  return formatted("{} blocks of {} × {} cells, {}.\nColours are one block's warps; white is {} halo.{}",
                   layout.blocks, layout.block.x, layout.block.y, warps,
                   layout.warp_columns > 0 && layout.block.x > layout.warp_columns ? "a warp's" : "its",
                   is_legible ? "" : " Zoom in for the rest.");
}

std::string draw_schedule(const Frame& frame, const CellCanvas& canvas, const BlockLayout& layout,
                          const StepProfile& step_profile, Overlay overlay) {
  if (blocks_in_view(canvas, layout) > max_shapes) return "There are too many blocks to draw. Zoom in.";
  const std::vector<BlockRun>& runs = step_profile.launch.blocks;
  const float last_start =
      std::max(std::ranges::max(runs, {}, &BlockRun::start_microseconds).start_microseconds, 1e-3F);
  const ColourMap& map = colour_map("viridis");
  const UseFont font(frame.fonts.strong, text_size::small);
  for_each_block(layout, canvas.region(), [&](int number, CellRect block) {
    if (number >= std::ssize(runs)) return;
    const BlockRun run = runs[number];
    canvas.fill(block,
                faded(overlay == Overlay::order ? colour_of(map.at(run.start_microseconds / last_start))
                                                : sm_colour(run.sm),
                      0.62F));
    const Area area = canvas.area_of(block);
    if (area.width() > 10 && area.height() > 5) canvas.outline(block, IM_COL32(0, 0, 0, 120), 1);
    if (area.width() > 24 && area.height() > 13 && overlay == Overlay::multiprocessors)
      put_text(area.centre(), {0.5F, 0.5F}, IM_COL32_BLACK, std::to_string(run.sm));
  });
  if (overlay == Overlay::multiprocessors)
    return formatted("{} blocks on {} SMs, each with its own colour.", runs.size(), step_profile.sm_count);
  return "Blocks that started first are dark, and the last bright: " +
         (step_profile.schedule_is_modelled ? formatted("wave {:.0f}.", last_start + 1)
                                            : duration_text(1e-6 * last_start) + " later.");
}

std::string draw_fronts(const CellCanvas& canvas, const Inspection& inspection) {
  if (!inspection.front_warps) return "This simulation has no shoreline or shock.";
  const auto& [cells, count, warps] = *inspection.front_warps;
  for (const CellRect piece :
       std::span(cells).first(std::min(cells.size(), static_cast<std::size_t>(max_shapes))))
    canvas.fill(piece, IM_COL32(255, 64, 129, 150));
  return formatted("{} of {} {} ({:.1f}%) straddle a {}.", count, warps,
                   inspection.step_profile->launch.layout.warp_columns > 0 ? "steps of a warp" : "warps",
                   100.0 * static_cast<double>(count) / static_cast<double>(warps),
                   inspection.kernel_profile.front == Front::shock ? "shock" : "shoreline");
}

std::string draw_skipped(const CellCanvas& canvas, const std::optional<SkippedTiles>& tiles) {
  if (!tiles) return "This simulation skips no tiles.";
  const auto& [cells, counts, skipped] = *tiles;
  const bool is_legible = canvas.cell_size().y * static_cast<float>(cells.y) >= 4 &&
                          static_cast<double>(skipped.size()) < max_shapes / 8;
  for (int row = 0; row < counts.y; ++row) {
    // Neighbours of one kind are filled as one, since there may be very many.
    for (int first = 0, end = 0; first < counts.x; first = end) {
      const bool is_skipped = skipped[row * counts.x + first];
      while (end < counts.x && skipped[row * counts.x + end] == is_skipped) ++end;
      if (is_skipped)
        canvas.fill({first * cells.x, row * cells.y, (end - first) * cells.x, cells.y},
                    IM_COL32(12, 14, 22, 175));
      for (int column = first; column < end && is_legible; ++column)
        canvas.outline({column * cells.x, row * cells.y, cells.x, cells.y},
                       is_skipped ? IM_COL32(255, 255, 255, 16) : IM_COL32(255, 255, 255, 90), 1);
    }
  }
  const auto count = std::count(skipped.begin(), skipped.end(), true);
  return formatted(
      "The dark tiles are dry, and the next step skips them: {} of {} ({:.0f}%), each of {} × {} cells.",
      count, skipped.size(), 100.0 * static_cast<double>(count) / static_cast<double>(skipped.size()),
      cells.x, cells.y);
}

/// Where a kernel's threads are not cells, its blocks are drawn in a grid of their own, in order from the
/// bottom left.
std::string draw_block_grid(const Frame& frame, Area visible, const StepProfile& step_profile,
                            Overlay overlay) {
  const int blocks =
      std::min(static_cast<int>(step_profile.launch.blocks.size()), static_cast<int>(max_shapes / 2));
  const Area plate = visible.inset(0.08F * visible.width(), 0.14F * visible.height());
  const int across = std::max(
      static_cast<int>(std::ceil(std::sqrt(static_cast<float>(blocks) * plate.width() / plate.height()))), 1);
  const Size grid{across, (blocks + across - 1) / across};
  const CellCanvas canvas(plate, plate, grid, false);
  ImGui::GetWindowDrawList()->AddRectFilled(visible.low, visible.high, faded(frame.palette.backdrop, 0.85F));
  const std::string caption = draw_schedule(frame, canvas, plain_layout(grid, {1, 1}), step_profile,
                                            overlay == Overlay::order ? overlay : Overlay::multiprocessors);
  return formatted("Its threads are not this picture's cells, so its blocks of {} are in a grid.\n{}",
                   step_profile.launch.layout.threads, caption);
}

}  // namespace

ImU32 sm_colour(int number) {
  // Steps of the golden ratio keep neighbouring numbers far apart in hue.
  return ImColor::HSV(std::fmod(0.08F + 0.618F * static_cast<float>(number), 1.0F), 0.62F, 0.9F);
}

void draw_profiler_overlay(Frame& frame, const Viewport& viewport, Area visible, const Field& field,
                           const Snapshot& snapshot) {
  if (!snapshot.inspection) return;
  const Inspection& inspection = *snapshot.inspection;
  const Overlay overlay = inspect_settings(frame).overlay;
  if (overlay == Overlay::none || !inspection.step_profile || visible.width() < 20 || visible.height() < 20)
    return;
  const StepProfile& step_profile = *inspection.step_profile;
  const std::optional<BlockLayout> layout = inspection.layout_on(field);
  const bool is_schedule = !layout || overlay == Overlay::multiprocessors || overlay == Overlay::order;
  const bool is_modelled = is_schedule ? step_profile.schedule_is_modelled : step_profile.layout_is_modelled;
  std::string text = is_modelled ? "Modelled for a small CUDA GPU. "
                                 : formatted("Measured on a launch of {}. ", step_profile.launch.kernel);

  const Projection seen = viewport.projection(frame.view);
  const Area whole = viewport.is_flat() ? viewport.map_area(seen) : visible;
  const CellCanvas canvas(whole, visible, field.size, seen.is_y_down());
  ImGui::PushClipRect(visible.low, visible.high, true);
  if (!viewport.is_flat()) {
    text = "Overlays are drawn on the Top view.";
  } else if (overlay == Overlay::skipped) {
    text = draw_skipped(canvas, snapshot.tiles);
  } else if (step_profile.launch.blocks.empty()) {
    text = "This kernel has no blocks to show.";
  } else if (!layout) {
    text += draw_block_grid(frame, visible, step_profile, overlay);
  } else {
    const CellRect focus = canvas.cell_at(
        visible.contains(ImGui::GetMousePos()) ? ImGui::GetMousePos() : visible.centre() + ImVec2(2, -2));
    if (is_schedule) text += draw_schedule(frame, canvas, *layout, step_profile, overlay);
    if (overlay == Overlay::blocks)
      text += draw_blocks(canvas, *layout, focus, inspection.kernel_profile.halo);
    if (overlay == Overlay::fronts) text += draw_fronts(canvas, inspection);
  }
  ImGui::PopClipRect();

  const UseFont font(frame.fonts.text, text_size::normal);
  // The note keeps off the axes, unless the picture is too narrow for that.
  text = wrapped(text, std::min(std::max(visible.width(), 320.0F), viewport.area.width()) - 24);
  const ImVec2 size = ImGui::CalcTextSize(text.c_str()) + ImVec2(14, 8);
  const ImVec2 corner(std::clamp(visible.centre().x - size.x / 2, viewport.area.low.x,
                                 std::max(viewport.area.high.x - size.x, viewport.area.low.x)),
                      std::max(visible.low.y - size.y - 4, viewport.area.low.y + 2));
  const Palette& dark = palette_of(Theme::dark);
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, faded(dark.backdrop, 0.85F), 5);
  put_text(corner + ImVec2(7, 4), {0, 0}, dark.text, text);
  frame.ui.control_areas["overlay"] = {{corner.x, corner.x + size.x}, {corner.y, corner.y + size.y}};
}

}  // namespace warpglass
