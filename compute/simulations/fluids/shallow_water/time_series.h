#pragma once

#include <optional>
#include <span>
#include <vector>

namespace warpglass::shallow_water {

/// Readings at every step, of bounded size. A long run is thinned: each stretch of steps becomes two rows, at
/// its first and last times, with the least and the greatest of each column in the order that they came. So
/// no peak is lost, though one may move within its stretch.
class TimeSeries {
 public:
  /// The time, and then the readings.
  using Row = std::vector<double>;

  void add(const Row& row);
  /// With the first reading and the latest as they were.
  [[nodiscard]] std::vector<double> column(std::size_t index) const;
  /// The readings become those of the given columns. Where there is none, they are NaN so far.
  void rearrange(std::span<const std::optional<std::size_t>> columns);
  [[nodiscard]] std::size_t bytes() const {
    return (rows_.size() + 4) * (sizeof(Row) + latest_.size() * sizeof(double));
  }

 private:
  /// Widens a stretch's two rows by a later one.
  static void widen(Row& first, Row& second, const Row& later);

  std::vector<Row> rows_;  ///< The first reading; and then a row for each, or two for each stretch.
  Row latest_;
  std::size_t stretch_ = 1;  ///< In readings.
  std::size_t in_last_stretch_ = 0;
};

}  // namespace warpglass::shallow_water
