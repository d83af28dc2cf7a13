// Dates and clock times, as loggers and spreadsheets write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compute/formula/definitions.h"

namespace warpglass {

inline constexpr double seconds_per_day = 86'400;

/// Which comes first in a date such as 01/02/2025. One that starts with its year, names its month, or has
/// points between its parts reads the same either way.
enum class DateOrder : std::uint8_t { day_first, month_first };

/// Parses a date, perhaps with a time and a zone, or a clock time alone. Returns nothing for a plain number.
std::optional<Moment> parse_moment(std::string_view cell, DateOrder order);
/// Tries the day first, and then the month first.
std::optional<Moment> parse_moment(std::string_view cell);

/// The order that a pattern such as "dd/mm/yyyy" gives. Returns nothing if the text is not such a pattern.
std::optional<DateOrder> order_of_pattern(std::string_view pattern);
/// Whether it is a pattern of a date or a clock time.
bool is_time_pattern(std::string_view text);

/// The seconds since 1970 of a date written as 20250301, with or without hours, minutes and seconds.
std::optional<double> compact_date(double digits);

/// Writes a moment as "2025-03-01 00:30", "06:15" or "1800 s".
std::string moment_text(Moment moment);

}  // namespace warpglass
