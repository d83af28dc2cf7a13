// What the files that draw a sweep share: the grid's layout, and the plot of a scalar beside it.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// Lays out a cell for each run, and draws the labels around them. A single axis wraps into rows. With more,
/// the first runs across and the others down.
class SweepGrid {
 public:
  /// `aspect` is a cell's width over its height.
  SweepGrid(const Frame& frame, Area area, float aspect);

  [[nodiscard]] Area cell_of(std::size_t run) const;
  [[nodiscard]] Area whole() const { return cells_; }
  void draw_labels() const;

 private:
  [[nodiscard]] bool wraps() const { return results_->plan.axes().size() == 1; }
  [[nodiscard]] std::string row_label(std::size_t row) const;

  const Frame* frame_;
  const SweepResults* results_;
  std::size_t columns_;
  ImVec2 pitch_;            ///< The distance from one cell to the next.
  float label_height_ = 0;  ///< The room above each cell for its label, when the axis wraps.
  float row_labels_width_ = 0;
  Area cells_;
};

/// Makes a cell a button that opens its run. Its tooltip lists the run's settings, and then `value_line`.
void run_button(Frame& frame, Area cell, std::size_t run, const std::string& name,
                const std::string& value_line = {});

/// Draws the chosen scalar as a curve, or as a heat map if the sweep has several axes.
void draw_sweep_scalar(Frame& frame, Area area);
/// The scalar to plot: the one that the scene names, or else the first that differs between runs.
std::optional<Quantity> swept_scalar(const Frame& frame);

}  // namespace warpglass
