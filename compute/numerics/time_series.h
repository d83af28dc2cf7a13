// A record of readings over time, which stays small however long the run is.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace warpglass {

/// Holds a reading for every step, until there are too many. Then each stretch of steps becomes two rows, at
/// its first and last times. They hold the minimum and the maximum of each column, in the order that those
/// came. So no peak is lost, though one may move within its stretch.
class TimeSeries {
 public:
  /// The time, and then the readings.
  using Row = std::vector<double>;

  void add(const Row& row);
  /// One column's values. The first reading and the latest are always exact.
  [[nodiscard]] std::vector<double> column(std::size_t index) const;
  /// Replaces the columns of readings with those at the given indices. An empty index adds a column of NaN.
  void rearrange(std::span<const std::optional<std::size_t>> columns);
  [[nodiscard]] std::size_t bytes() const {
    return (rows_.size() + 4) * (sizeof(Row) + latest_.size() * sizeof(double));
  }

 private:
  /// Extends the minima and maxima in a stretch's two rows to cover a later row.
  static void widen(Row& first, Row& second, const Row& later);

  /// The first reading, and then either a row for each reading or two for each stretch.
  std::vector<Row> rows_;
  Row latest_;
  std::size_t stretch_ = 1;  ///< The number of readings in a stretch.
  std::size_t in_last_stretch_ = 0;
};

}  // namespace warpglass
