// Measurements of fields. All but percentile_range queue kernels, so they belong on the solver's thread.
#pragma once

#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

/// The same field in another device's memory.
Field moved_to(Device& device, Field field);

/// Averaged over the cells of another grid. NaN where that reaches past the field.
Field averaged(Field field, Size size, Rectangle extent, int layers = 1);

/// b − a, on the coarser grid along each axis, over b's extent and on b's device. Its `info` is a diverging
/// twin of b's.
Field difference(const Field& b, const Field& a);
/// The panels for the difference of a corner plot's fields. Its line plots are left empty.
CornerPlot difference(CornerPlot plot);
const FieldInfo& difference_info(const FieldInfo& info);

/// Over the cells that have a value.
struct Norms {
  double mean = 0;  ///< Of the magnitudes.
  double rms = 0;
  double largest = 0;
};
Norms norms_of(const Field& field);

/// The value of the cell that holds each point. NaN outside the field.
std::vector<double> values_at(const Field& field, std::span<const Point> points);

/// How many cells lie in each of `bins` equal parts of the range.
std::vector<double> histogram(const Field& field, Interval range, int bins);

/// The field's range with `percent` of its cells left out at each end; of a large field, judged from an even
/// sample. Any thread may ask.
Interval percentile_range(const Field& field, double percent);

}  // namespace warpglass
