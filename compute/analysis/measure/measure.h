// Measurements of fields. All but percentile_range queue kernels, so they belong on the solver's thread.
#pragma once

#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

/// Copies a field into that device's memory, unless it is there already.
Field moved_to(Device& device, Field field);

/// Averages a field over the cells of another grid. Cells that lie outside the field are NaN.
Field averaged(Field field, Size size, Rectangle extent, int layers = 1);

/// Gives b − a, on the coarser grid along each axis, over b's extent and on b's device. Its `info` is like
/// b's, but with a diverging colour map.
Field difference(const Field& b, const Field& a);
/// The panels for the difference of a corner plot's fields. Its line plots are left empty.
CornerPlot difference(CornerPlot plot);
const OutputInfo& difference_info(const OutputInfo& info);

/// Norms over the cells that have a value.
struct Norms {
  double mean = 0;  ///< The mean of the magnitudes.
  double rms = 0;
  double largest = 0;
};
Norms norms_of(const Field& field);

/// The value of the cell that holds each point. NaN outside the field.
std::vector<double> values_at(const Field& field, std::span<const Point> points);

/// How many cells lie in each of `bins` equal parts of the range.
std::vector<double> histogram(const Field& field, Interval range, int bins);

/// The field's range with `percent` of its cells left out at each end. A large field is judged from an even
/// sample. Any thread may call this.
Interval percentile_range(const Field& field, double percent);

}  // namespace warpglass
