// Field: one number for each cell of a regular 2D or 3D grid, in device memory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/data/output_info.h"
#include "compute/device/buffer.h"

namespace warpglass {

struct Georeference;

/// Numbers on the host, in a type and shape of their own.
struct Array {
  std::string type;  ///< As NumPy spells it, such as "<i4".
  std::vector<std::size_t> shape;
  std::shared_ptr<const std::vector<std::byte>> bytes;
};

/// Row 0 is at the lowest y, and layer 0 at the lowest z. NaN means "no value".
struct Field {
  const OutputInfo* info = nullptr;
  Size size;
  Rectangle extent;  ///< The outer edges of the cells.
  std::shared_ptr<const Buffer<float>> values;
  Interval range;                  ///< The values that an automatic colour bar should span.
  Interval steady_range;           ///< A range that is fixed for the run, so that a surface keeps its scale.
  std::size_t finished_cells = 0;  ///< If the field grows as its run goes on, its final number of cells.
  int layers = 1;                  ///< Number of z slices; 1 for a 2D field.
  Interval z;                      ///< Empty for a 2D field.
  Rectangle whole;                 ///< The extent at a zoom of 1, if the field has a zoom_key.
  Legend legend;
  std::shared_ptr<const Georeference>
      georeference;  ///< Null unless it covers a terrain with map coordinates.
  /// If set, the field is only a picture of these numbers, and they are what an NPY file gets.
  std::shared_ptr<const Array> original;

  [[nodiscard]] bool is_volume() const { return !z.empty(); }
  /// A rectangle with the proportions in which the field is drawn.
  [[nodiscard]] Rectangle shape() const { return legend.shape_of(extent); }
  /// The size of a 2D launch that covers every cell, with the layers one above another.
  [[nodiscard]] Size stacked_size() const { return {size.x, size.y * layers}; }

  /// The index of the cell that holds `point`, or nothing if it is outside. A volume uses its middle layer.
  [[nodiscard]] std::optional<std::size_t> cell_at(Point point) const;
  /// The value of that cell. Any thread may ask, without waiting for the solver.
  [[nodiscard]] std::optional<float> at(Point point) const;
};

}  // namespace warpglass
