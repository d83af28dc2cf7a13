// Finds the largest cells that let every run of a sweep fit, and labels their rows and columns.
#include <algorithm>
#include <cmath>

#include "app/ui/sweep/sweep_view.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr float label_line_height = 18;

std::string title_of(const SweepPlan::Axis& axis) {
  return axis_title({axis.key, axis.parameter.label, axis.parameter.unit});
}

void put_centred(Area area, ImU32 colour, const std::string& text) {
  fit_text(area.inset(std::max(area.width() - ImGui::CalcTextSize(text.c_str()).x, 0.0F) / 2, 0), colour,
           text);
}

}  // namespace

SweepGrid::SweepGrid(const Frame& frame, Area area, float aspect)
    : frame_(&frame), results_(frame.app_state.sweep.get()), columns_(results_->columns()) {
  const UseFont font(frame.fonts.text, text_size::small);
  const std::size_t runs = results_->plan.runs();
  area.take_top(wraps() ? label_line_height + 2 : 2 * label_line_height + 2);
  if (wraps()) {
    label_height_ = label_line_height;
  } else {
    for (std::size_t row = 0; row < results_->rows(); ++row)
      row_labels_width_ = std::max(row_labels_width_, ImGui::CalcTextSize(row_label(row).c_str()).x);
    row_labels_width_ = std::min(row_labels_width_, area.width() / 4) + 6;
    area.take_left(row_labels_width_ + label_line_height + 4);
  }
  const auto rows_for = [runs](std::size_t columns) {
    return std::ceil(static_cast<float>(runs) / static_cast<float>(columns));
  };
  const auto width_for = [&](std::size_t columns) {
    return std::min(area.width() / static_cast<float>(columns),
                    (area.height() / rows_for(columns) - label_height_) * aspect);
  };
  for (std::size_t columns = 1; wraps() && columns <= runs; ++columns) {
    if (width_for(columns) > width_for(columns_)) columns_ = columns;
  }
  const float width = std::max(width_for(columns_), 0.01F);
  pitch_ = {width, width / aspect + label_height_};
  const ImVec2 size = pitch_ * ImVec2(static_cast<float>(columns_), rows_for(columns_));
  cells_ = {area.centre() - size / 2, area.centre() + size / 2};
}

Area SweepGrid::cell_of(std::size_t run) const {
  const std::size_t column = wraps() ? run % columns_ : run / results_->rows();
  const std::size_t row = wraps() ? run / columns_ : run % results_->rows();
  const ImVec2 corner = cells_.low + pitch_ * ImVec2(static_cast<float>(column), static_cast<float>(row));
  const float gap = std::min(1.5F, pitch_.x / 30);
  return Area{corner + ImVec2(0, label_height_), corner + pitch_}.inset(gap, gap);
}

std::string SweepGrid::row_label(std::size_t row) const {
  const SweepPlan& plan = results_->plan;
  std::vector<std::string> parts;
  for (std::size_t axis = 1; axis < plan.axes().size(); ++axis)
    parts.push_back(value_text(plan.axes()[axis].values[plan.index_on(axis, row)]));
  return joined(parts);
}

void SweepGrid::draw_labels() const {
  const UseFont font(frame_->fonts.text, text_size::small);
  const std::vector<SweepPlan::Axis>& axes = results_->plan.axes();
  const Palette& palette = frame_->palette;
  put_text({cells_.centre().x, cells_.low.y - (wraps() ? 0 : label_line_height) - 2}, {0.5F, 1}, palette.text,
           title_of(axes.front()));
  // Where cells are small, only every nth one has a label.
  const auto stride = [](float needed, float pitch) {
    return static_cast<std::size_t>(std::ceil(needed / pitch));
  };
  const std::size_t column_stride = stride(40, pitch_.x);
  for (std::size_t i = 0; i < axes.front().values.size(); i += column_stride) {
    const Area cell = cell_of(i * results_->rows());
    const float half = pitch_.x * static_cast<float>(column_stride) / 2 - 2;
    put_centred(
        {{cell.centre().x - half, cell.low.y - label_line_height}, {cell.centre().x + half, cell.low.y}},
        palette.muted_text, value_text(axes.front().values[i]));
  }
  if (wraps()) return;
  for (std::size_t row = 0; row < results_->rows(); row += stride(15, pitch_.y)) {
    const std::string text = row_label(row);
    const float width = std::min(ImGui::CalcTextSize(text.c_str()).x, row_labels_width_ - 6);
    const Area cell = cell_of(row);
    fit_text({{cells_.low.x - 5 - width, cell.low.y}, {cells_.low.x - 5, cell.high.y}}, palette.muted_text,
             text);
  }
  std::vector<std::string> titles;
  for (const SweepPlan::Axis& axis : std::span(axes).subspan(1)) titles.push_back(title_of(axis));
  put_vertical_text({cells_.low.x - row_labels_width_ - label_line_height / 2 - 2, cells_.centre().y},
                    palette.text, joined(titles));
}

void run_button(Frame& frame, Area cell, std::size_t run, const std::string& name,
                const std::string& value_line) {
  if (invisible_button(frame, name + " " + std::to_string(run + 1), cell)) frame.send(command::OpenTile{run});
  if (!ImGui::IsItemHovered()) return;
  ImGui::GetWindowDrawList()->AddRect(cell.low, cell.high, frame.palette.accent, 0, ImDrawFlags_None, 2);
  const SweepResults& results = *frame.app_state.sweep;
  std::vector<std::string> lines;
  for (const auto& [key, value] : results.plan.values_of(run)) lines.push_back(key + " = " + value.typed());
  for (const std::string& more : {value_line, results.tiles[run].failure}) {
    if (!more.empty()) lines.push_back(more);
  }
  tooltip(joined(lines, "\n"), "Click to open this run");
}

}  // namespace warpglass
