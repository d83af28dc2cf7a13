// The values of a scene's grids and series, as formulas read them.
#pragma once

#include <span>

#include "compute/base/geometry.h"
#include "compute/base/value.h"
#include "compute/formula/definitions.h"

namespace warpglass {

/// What a DataFile holds.
struct Samples {
  /// A series has one value for each time. A grid's go row by row from the lowest y, with NaN for no data.
  std::vector<double> values;
  std::vector<double> times;  ///< Seconds, never decreasing. A grid has no times.
  Moment::Kind time_kind = Moment::Kind::elapsed;
  Size cells;
  std::optional<Rectangle> extent;  ///< The outer edges of a grid's cells, if it has a position.
  InputReport report;
};

/// The first time of each of a scene's series that can be read.
std::vector<Moment> first_moments(const Definitions& definitions);
/// The earliest date or clock time by which all the series that have one have begun. Returns nothing if they
/// all count elapsed time.
std::optional<Moment> usual_start(std::span<const Moment> firsts);
/// What to subtract from the times of a table that begins at `first`, for a run that begins at `start`.
double time_offset(Moment first, const std::optional<Moment>& start);

/// A series, or a grid that has been placed in a simulation's coordinates.
class Lookup {
 public:
  Lookup() = default;
  /// Throws InputError if the file cannot be read, or is a grid that lies wholly outside the region.
  Lookup(const DataFile& file, const Definitions& definitions);

  /// Interpolates linearly between rows. Before the first row and after the last, it keeps their values.
  [[nodiscard]] double at_time(double time) const;
  /// Interpolates bilinearly between the cells' centres. Beside a cell with no data, it returns the nearest
  /// cell. Off the grid it returns NaN.
  [[nodiscard]] double interpolated(double x, double y) const;
  [[nodiscard]] double nearest(double x, double y) const;

  [[nodiscard]] bool is_empty() const { return !samples_; }
  [[nodiscard]] const Samples& samples() const { return *samples_; }
  [[nodiscard]] Rectangle extent() const { return extent_; }

 private:
  std::shared_ptr<const Samples> samples_;
  Rectangle extent_;
};

}  // namespace warpglass
