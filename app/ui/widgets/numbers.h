// Numbers for people to read.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "compute/data/snapshot.h"

namespace warpglass {

/// Rounded to the largest power of ten that is at most `resolution`.
double round_to(double value, double resolution);

/// With a true minus sign, and a dash for NaN.
std::string number_text(double value, int digits);
/// With as many decimals as tell apart values that differ by `resolution`.
std::string number_text_to(double value, double resolution);
std::string with_unit(const std::string& text, const std::string& unit);
/// "40 s", "12 min" or "2.5 h".
std::string rough_duration_text(std::chrono::duration<double> time);
/// A setting, briefly: "0.25", "64 × 32", "minmod".
std::string value_text(const Value& value);
/// "Depth (m)"
std::string axis_title(const Quantity& quantity);

struct Tick {
  double value;
  std::string text;
};

/// Round values within the range: no more than about `most`.
std::vector<Tick> ticks_for(Interval range, double most, bool logarithmic = false);
std::vector<Tick> whole_ticks_for(Interval range, double most);

}  // namespace warpglass
