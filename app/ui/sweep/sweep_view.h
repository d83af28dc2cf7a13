// The parts of a sweep's picture.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// Where each run's cell lies, with the labels drawn around them. One axis wraps into rows; with more, the
/// first runs across and the others down.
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
  ImVec2 pitch_;
  float label_height_ = 0;
  float labels_width_ = 0;
  Area cells_;
};

/// Makes a cell a button that opens its run.
void offer_run(Frame& frame, Area cell, std::size_t run, const std::string& name,
               const std::string& reading = {});

/// A curve of the chosen scalar; or with several axes, a heat map.
void draw_sweep_scalar(Frame& frame, Area area);
/// The one that the scene names, or else the first that differs between runs.
std::optional<Quantity> swept_scalar(const Frame& frame);

}  // namespace warpglass
