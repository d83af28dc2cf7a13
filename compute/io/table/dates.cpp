// A small scanner for dates, clock times and zones. All its results are in UTC.
#include "compute/io/table/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::optional<double> midnight_of(int year, int month, int day) {
  if (month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month),
                                         std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return seconds_per_day * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// Takes the parts of a date or a time from the front of a text in lower case.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool at_clock() const {
    const std::size_t end = rest_.find_first_not_of("0123456789");
    return end > 0 && end < rest_.size() && rest_[end] == ':';
  }

  /// pandas writes a span of time as "2 days 00:15:00".
  double whole_days() {
    const std::size_t end = rest_.find_first_not_of("0123456789");
    if (end == 0 || end != rest_.find(" days ")) return 0;
    const double days = parse_number(run_of("0123456789")).value_or(0);
    accept(" days ");
    return days * seconds_per_day;
  }

  std::optional<double> date(DateOrder order) {
    if (rest_.find_first_not_of("0123456789") == 8)
      return compact_date(parse_number(run_of("0123456789")).value_or(0));
    const Part first = part();
    const std::string_view mark = run_of("-/. ,");
    const Part second = part();
    run_of("-/. ,");
    const Part third = part();
    const bool names_month = first.is_name || second.is_name;
    // Three plain numbers between blanks are an angle, unless the first is a year.
    if (mark.empty() || first.digits == 0 || second.digits == 0 || third.digits == 0 || third.is_name ||
        (!names_month && first.digits != 4 && mark.find_first_of(" ,") != std::string_view::npos))
      return std::nullopt;
    if (first.digits == 4) return midnight_of(first.value, second.value, third.value);
    if (third.digits != 2 && third.digits != 4) return std::nullopt;
    const int year = third.digits == 4 ? third.value : third.value + (third.value < 69 ? 2000 : 1900);
    const bool month_first =
        first.is_name || (!names_month && mark != "." && order == DateOrder::month_first);
    return month_first ? midnight_of(year, first.value, second.value)
                       : midnight_of(year, second.value, first.value);
  }

  /// Returns seconds from midnight, converted to UTC if a zone follows.
  std::optional<double> clock() {
    run_of(" t,_");
    Part hours = part();
    // After a date, it may also be whole hours, or hhmm.
    const bool has_colon = accept(":");
    const bool is_packed = !has_colon && hours.digits == 4;
    const Part minutes = has_colon ? part() : Part{is_packed ? hours.value % 100 : 0, 2};
    hours.value /= is_packed ? 100 : 1;
    if (!has_colon && hours.value > 24) return std::nullopt;
    // A spreadsheet writes minutes and seconds as 01:02.5.
    if (has_colon && minutes.digits == 2 && rest_.starts_with('.'))
      return 60.0 * hours.value + minutes.value + parse_number(run_of("0123456789.")).value_or(0);
    const std::optional<double> seconds = run_of(":").empty() ? 0 : parse_number(run_of("0123456789."));
    if (hours.digits == 0 || hours.is_name || minutes.digits != 2 || minutes.value > 59 || !seconds ||
        *seconds >= 61)
      return std::nullopt;
    run_of(" ");
    int hour = hours.value;
    if (const bool is_pm = accept("pm"); is_pm || accept("am")) hour = hour % 12 + (is_pm ? 12 : 0);
    run_of(" ");
    std::ignore = accept("z") || accept("utc") || accept("gmt");
    return 3600.0 * hour + 60 * minutes.value + *seconds - zone_seconds();
  }

 private:
  struct Part {
    int value = 0;
    std::size_t digits = 0;  ///< It is zero if there is no such part.
    bool is_name = false;
  };

  std::string_view run_of(std::string_view letters) {
    const std::string_view run = rest_.substr(0, rest_.find_first_not_of(letters));
    rest_.remove_prefix(run.size());
    return run;
  }

  bool accept(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Part part() {
    if (const std::string_view digits = run_of("0123456789"); !digits.empty())
      return digits.size() > 4 ? Part{}
                               : Part{static_cast<int>(parse_number(digits).value_or(0)), digits.size()};
    constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
    const std::string_view word = run_of("abcdefghijklmnopqrstuvwxyz");
    const auto* month = std::ranges::find_if(
        months, [&](std::string_view name) { return word.size() >= 3 && name.starts_with(word); });
    return month == months.end() ? Part{} : Part{static_cast<int>(month - months.begin()) + 1, 1, true};
  }

  double zone_seconds() {
    constexpr auto zones = std::to_array<std::pair<std::string_view, int>>(
        {{"ast", -4}, {"est", -5}, {"edt", -4},  {"cst", -6},  {"cdt", -5},  {"mst", -7}, {"mdt", -6},
         {"pst", -8}, {"pdt", -7}, {"akst", -9}, {"akdt", -8}, {"hst", -10}, {"bst", 1},  {"cet", 1},
         {"cest", 2}, {"jst", 9},  {"aest", 10}, {"aedt", 11}, {"nzst", 12}, {"nzdt", 13}});
    for (const auto& [name, hours] : zones) {
      if (accept(name)) return 3600.0 * hours;
    }
    const bool is_west = accept("-");
    if (!is_west && !accept("+")) return 0;
    const Part first = part();
    const int minutes = first.digits == 4 ? first.value / 100 * 60 + first.value % 100
                                          : 60 * first.value + (accept(":") ? part().value : 0);
    return (is_west ? -60.0 : 60.0) * minutes;
  }

  std::string_view rest_;
};

}  // namespace

std::optional<Moment> parse_moment(std::string_view cell, DateOrder order) {
  if (cell.size() < 4 || cell.size() > 60) return std::nullopt;
  const std::string text = lower_case(cell);
  Scanner scanner(text);
  const double days = scanner.whole_days();
  const bool has_date = !scanner.at_clock();
  const std::optional<double> midnight = has_date ? scanner.date(order) : days;
  const std::optional<double> time = !midnight || scanner.at_end() ? 0 : scanner.clock();
  if (!midnight || !time || !scanner.at_end()) return std::nullopt;
  return Moment{has_date ? Moment::Kind::date : Moment::Kind::clock, *midnight + *time};
}

std::optional<Moment> parse_moment(std::string_view cell) {
  const std::optional<Moment> moment = parse_moment(cell, DateOrder::day_first);
  return moment ? moment : parse_moment(cell, DateOrder::month_first);
}

std::optional<DateOrder> order_of_pattern(std::string_view pattern) {
  const std::string text = lower_case(pattern);
  if (!is_time_pattern(text) || text.find('y') == std::string::npos) return std::nullopt;
  return text.find('d') < text.find('m') ? DateOrder::day_first : DateOrder::month_first;
}

bool is_time_pattern(std::string_view text) {
  const std::string pattern = lower_case(text);
  return pattern.size() > 2 && pattern.find_first_not_of("ymdhst:/-. ") == std::string::npos &&
         (pattern.find(':') != std::string::npos ||
          std::ranges::all_of(std::string_view("ymd"),
                              [&](char letter) { return pattern.find(letter) != std::string::npos; }));
}

std::optional<double> compact_date(double digits) {
  if (digits != std::floor(digits) || digits < 1e7 || digits >= 1e14) return std::nullopt;
  while (digits < 1e13) digits *= 100;
  const auto pair_at = [&](double scale) {
    return static_cast<int>(std::fmod(std::floor(digits / scale), 100));
  };
  const double year = std::floor(digits / 1e10);
  const std::optional<double> midnight = Interval{1850, 2100}.contains(year)
                                             ? midnight_of(static_cast<int>(year), pair_at(1e8), pair_at(1e6))
                                             : std::nullopt;
  if (!midnight || pair_at(1e4) > 24 || pair_at(100) > 59 || pair_at(1) > 59) return std::nullopt;
  return *midnight + 3600 * pair_at(1e4) + 60 * pair_at(100) + pair_at(1);
}

std::string moment_text(Moment moment) {
  if (moment.kind == Moment::Kind::elapsed || std::abs(moment.seconds) > 2e11)
    return formatted("{:.10g} s", moment.seconds);
  const std::chrono::sys_seconds time{std::chrono::seconds(std::llround(moment.seconds))};
  std::string text = moment.kind == Moment::Kind::date ? formatted("{:%F %T}", time)
                                                       : formatted("{:%T}", time.time_since_epoch());
  if (text.ends_with(":00")) text.resize(text.size() - 3);
  return text;
}

}  // namespace warpglass
