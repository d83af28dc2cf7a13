// Formats numbers for people to read, and chooses round values for the ticks of an axis.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "compute/data/snapshot.h"

namespace warpglass {

/// Rounds to a multiple of the largest power of ten that is at most `resolution`.
double round_to(double value, double resolution);

/// Formats with that many significant digits, a true minus sign, and a dash for NaN.
std::string number_text(double value, int digits);
/// Formats with enough decimals to tell apart values that differ by `resolution`.
std::string number_text_to(double value, double resolution);
std::string with_unit(const std::string& text, const std::string& unit);
/// A time such as "40 s", "12 min" or "2.5 h".
std::string rough_duration_text(std::chrono::duration<double> time);
/// A setting in brief, such as "0.25", "64 × 32" or "minmod".
std::string value_text(const Value& value);
/// A label with its unit, such as "Depth (m)".
std::string axis_title(const Quantity& quantity);

struct Tick {
  double value;
  std::string text;
};

/// Ticks at round values within the range. There are no more than about `max_ticks`.
std::vector<Tick> ticks_for(Interval range, double max_ticks, bool logarithmic = false);
/// Like ticks_for, but only at whole numbers.
std::vector<Tick> whole_ticks_for(Interval range, double max_ticks);

}  // namespace warpglass
