// Ticks fall on 1, 2 or 5 times a power of ten, and their labels have no more digits than the step needs.
#include "app/ui/widgets/numbers.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::string with_true_minus(const std::string& text) {
  return text.starts_with('-') ? "−" + text.substr(1) : text;
}

int decimals_for(double resolution) {
  return static_cast<int>(std::clamp(-std::floor(std::log10(resolution) + 1e-9), -300.0, 300.0));
}

std::vector<Tick> logarithmic_ticks(Interval range, double max_ticks) {
  const double decades = std::log10(range.high / range.low);
  const int stride = static_cast<int>(std::ceil(decades / max_ticks));
  const std::array<std::vector<double>, 3> sets{{{1}, {1, 3}, {1, 2, 5}}};
  const std::vector<double>& multiples =
      sets.at(static_cast<std::size_t>(std::clamp(max_ticks / decades, 1.0, 3.0)) - 1);
  std::vector<Tick> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(range.low)));
       std::pow(10, power) <= range.high * 1.001; power += stride) {
    for (const double multiple : multiples) {
      const double value = multiple * std::pow(10, power);
      if (value >= range.low * 0.999 && value <= range.high * 1.001)
        ticks.push_back({value, number_text(value, 5)});
    }
  }
  return ticks;
}

}  // namespace

double round_to(double value, double resolution) {
  // Dividing by a whole number gives the double that parsing the decimal would. Adding 0 turns −0 into 0.
  const int decimals = decimals_for(resolution);
  const double power = std::pow(10, std::abs(decimals));
  return (decimals > 0 ? std::round(value * power) / power : std::round(value / power) * power) + 0.0;
}

std::string number_text(double value, int digits) {
  if (std::isnan(value)) return "–";
  const std::string text = formatted("{:.{}g}", value + 0.0, digits);
  // 570 is easier to read than 5.7e+02.
  const bool has_needless_exponent = text.find("e+") != std::string::npos && std::abs(value) < 1e5;
  return with_true_minus(has_needless_exponent ? formatted("{:.0f}", parse_number(text).value_or(value))
                                               : text);
}

std::string number_text_to(double value, double resolution) {
  const int decimals = decimals_for(resolution);
  const double rounded = round_to(value, resolution);
  if (decimals <= 5 && std::abs(rounded) < 1e9)
    return with_true_minus(formatted("{:.{}f}", rounded, std::max(decimals, 0)));
  return number_text(rounded, 12);
}

std::string with_unit(const std::string& text, const std::string& unit) {
  return unit.empty() ? text : text + " " + unit;
}

std::string rough_duration_text(std::chrono::duration<double> time) {
  const double seconds = time.count();
  if (seconds < 100) return formatted("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? formatted("{:.0f} min", seconds / 60) : formatted("{:.1f} h", seconds / 3600);
}

std::string value_text(const Value& value) {
  if (value.is_number()) return number_text(value.number(), 4);
  const auto is_count = [](const Value& each) {
    return each.is_number() && each.number() >= 1 && each.number() == std::floor(each.number());
  };
  if (value.is_list() && value.list().size() == 2 && std::ranges::all_of(value.list(), is_count))
    return value.list()[0].typed() + " × " + value.list()[1].typed();
  if (value.is_list() && value.list().size() > 2 && value.list().front().is_list())
    return formatted("{} rows", value.list().size());
  return value.typed();
}

std::string axis_title(const Quantity& quantity) {
  return quantity.unit.empty() ? quantity.label : quantity.label + " (" + quantity.unit + ")";
}

std::vector<Tick> ticks_for(Interval range, double max_ticks, bool logarithmic) {
  max_ticks = std::clamp(max_ticks, 2.0, 40.0);
  if (range.empty() || !std::isfinite(range.width())) return {};
  if (logarithmic && range.high > 5 * range.low) return logarithmic_ticks(range, max_ticks);
  const double power = std::pow(10, std::floor(std::log10(range.width() / max_ticks)));
  double step = 10 * power;
  for (const double multiple : {5, 2, 1}) {
    if (range.width() / (multiple * power) <= max_ticks) step = multiple * power;
  }
  std::vector<Tick> ticks;
  const double first = std::ceil(range.low / step - 1e-6);
  for (int i = 0; i <= max_ticks + 1 && (first + i) * step <= range.high + 1e-6 * step; ++i) {
    ticks.push_back({(first + i) * step, number_text_to((first + i) * step, step)});
  }
  return ticks;
}

std::vector<Tick> whole_ticks_for(Interval range, double max_ticks) {
  std::vector<Tick> ticks;
  for (const Tick& tick : ticks_for(range, max_ticks)) {
    const double whole = std::round(tick.value);
    if (std::abs(tick.value - whole) < 1e-6) ticks.push_back({whole, number_text_to(whole, 1)});
  }
  return ticks;
}

}  // namespace warpglass
