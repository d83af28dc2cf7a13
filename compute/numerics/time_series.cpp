// Thins a series by merging pairs of stretches, and keeps each column's minimum and maximum.
#include "compute/numerics/time_series.h"

#include <algorithm>
#include <cmath>

namespace warpglass {

void TimeSeries::widen(Row& first, Row& second, const Row& later) {
  second[0] = later[0];
  for (std::size_t i = 1; i < later.size(); ++i) {
    if (std::isnan(first[i])) first[i] = second[i] = later[i];
    const auto [low, high] = std::minmax({first[i], second[i]});
    const bool is_beyond = later[i] < low || later[i] > high;
    if (!is_beyond) continue;
    first[i] = later[i] < low ? high : low;
    second[i] = later[i];
  }
}

void TimeSeries::add(const Row& row) {
  latest_ = row;
  if (in_last_stretch_ > 0) {
    widen(rows_[rows_.size() - 2], rows_.back(), row);
  } else {
    rows_.insert(rows_.end(), stretch_ == 1 ? 1 : 2, row);
  }
  in_last_stretch_ = (in_last_stretch_ + 1) % stretch_;
  // Very many columns get fewer rows.
  const std::size_t max_rows = row.size() <= 1024 ? 8188 : 2048;
  if (in_last_stretch_ > 0 || rows_.size() <= max_rows) return;
  std::vector<Row> thinned{rows_.front()};
  for (std::size_t i = 1; i < rows_.size(); i += 4) {
    Row first = rows_[i];
    Row second = first;
    for (const Row& later : std::span(rows_).subspan(i + 1, 3)) widen(first, second, later);
    thinned.push_back(std::move(first));
    thinned.push_back(std::move(second));
  }
  rows_ = std::move(thinned);
  stretch_ = stretch_ == 1 ? 4 : 2 * stretch_;
}

std::vector<double> TimeSeries::column(std::size_t index) const {
  std::vector<double> values;
  values.reserve(rows_.size() + 1);
  for (const Row& row : rows_) values.push_back(row[index]);
  if (in_last_stretch_ == 1) values.pop_back();
  if (stretch_ == 1 || in_last_stretch_ == 1) return values;
  // The latest reading has the last stretch's last time, so that stretch's second row goes in its middle.
  if (index == 0) values.back() = (values[values.size() - 2] + values.back()) / 2;
  values.push_back(latest_[index]);
  return values;
}

void TimeSeries::rearrange(std::span<const std::optional<std::size_t>> columns) {
  const auto rearranged = [&](const Row& row) {
    Row result{row.front()};
    for (const std::optional<std::size_t>& column : columns) result.push_back(column ? row[*column] : NAN);
    return result;
  };
  std::ranges::transform(rows_, rows_.begin(), rearranged);
  if (!latest_.empty()) latest_ = rearranged(latest_);
}

}  // namespace warpglass
