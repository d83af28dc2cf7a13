// Converts cells as they arrive, and then resolves what needs the whole column: missing readings and the
// order of dates.
#include "compute/io/table/column_reader.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"

namespace warpglass {
namespace {

using Kind = WantedColumn::Kind;

/// The start of 1970 as a modified Julian date, and as a spreadsheet's count of days.
constexpr double mjd_of_1970 = 40'587;
constexpr double serial_day_of_1970 = 25'569;

}  // namespace

ColumnReader::ColumnReader(const WantedColumn& wanted, const Heading& heading, ParsedColumn taken,
                           char decimal_mark, std::size_t max_rows)
    : wanted_(&wanted),
      null_marker_(heading.null_marker),
      taken_(std::move(taken)),
      decimal_mark_(decimal_mark) {
  taken_.values.reserve(max_rows);
}

void ColumnReader::add(const Cell& cell) {
  if (const double* number = std::get_if<double>(&cell)) return add_number(*number, ".");
  const std::string_view text = std::get<std::string_view>(cell);
  const bool is_angle = std::ranges::count(wanted_->dimensions, Dimension::angle) > 0;
  if (text == null_marker_) return add_number(NAN, text);
  // Among angles, "12d30" is not a number with a Fortran exponent.
  if (const auto number = is_angle && text.find('d') != std::string_view::npos
                              ? std::nullopt
                              : parse_cell_number(text, decimal_mark_))
    return add_number(*number, text);
  if (wanted_->kind == Kind::time) {
    const bool lacks_century =
        lower_case(taken_.unit_text).starts_with("yy") && text.find_first_of("-/.") == 2;
    const std::string whole = std::string(lacks_century ? (text < "69" ? "20" : "19") : "").append(text);
    if (const std::optional<Moment> moment = parse_moment(whole)) return add_moment(whole, *moment);
  }
  if (const std::optional<Sexagesimal> angle = is_angle ? parse_sexagesimal(text) : std::nullopt) {
    const std::string unit = lower_case(taken_.unit_text);
    const bool in_hours = wanted_->kind == Kind::right_ascension && unit != "d:m:s" && unit != "dms";
    if (taken_.unit.dimension != Dimension::angle) taken_.unit = {Dimension::angle};
    taken_.values.push_back(angle->value *
                            (angle->degrees_per_unit > 0 ? angle->degrees_per_unit : (in_hours ? 15 : 1)));
    return;
  }
  if (is_missing_marker(text)) return add_number(NAN, text);
  throw InputError(formatted("{} should be a number{}, but is {}", wanted_->names.front(),
                             wanted_->kind == Kind::time ? " or a date" : "", excerpt(text)));
}

void ColumnReader::add_number(double number, std::string_view text) {
  const double value = number * taken_.unit.factor;
  if (!std::isfinite(value) && !wanted_->may_be_missing)
    throw InputError(formatted("{} should be a number, but is {}", wanted_->names.front(),
                               std::isnan(number) ? "missing" : excerpt(text)));
  if (taken_.time_kind != Moment::Kind::elapsed)
    throw InputError(formatted("the rows above have dates or clock times, but this has {}", excerpt(text)));
  if (wanted_->may_be_missing && is_sentinel(text, number)) sentinels_.push_back(taken_.values.size());
  taken_.values.push_back(std::isfinite(value) ? value : NAN);
}

void ColumnReader::add_moment(std::string_view text, Moment moment) {
  std::vector<double>& values = taken_.values;
  if (!values.empty() && moment.kind != taken_.time_kind)
    throw InputError(formatted("{} is not written like the times above it", excerpt(text)));
  taken_.time_kind = moment.kind;
  if (moment.kind == Moment::Kind::clock) {
    if (lower_case(taken_.unit_text) == "mm:ss" && text.find('.') == std::string_view::npos)
      moment.seconds /= 60;
    // A clock that falls back by over half a day has passed midnight.
    const double days =
        values.empty() ? 0 : std::max(std::round((values.back() - moment.seconds) / seconds_per_day), 0.0);
    values.push_back(moment.seconds + days * seconds_per_day);
    return;
  }
  for (const DateOrder order : {DateOrder::day_first, DateOrder::month_first}) {
    const std::optional<Moment> own = parse_moment(text, order);
    (order == DateOrder::day_first ? values : month_first_).push_back(own ? own->seconds : NAN);
    if (std::string& counterexample = counterexamples_.at(static_cast<std::size_t>(order));
        !own && counterexample.empty())
      counterexample = text;
  }
  // Of dates such as 25-03-10 and 25-03-11, the part that changes is more likely the day than the year.
  if (first_date_.empty()) first_date_ = text;
  const bool has_short_year = text.size() >= 8 && text.find_first_of("-/.") == 2 &&
                              std::min(text.find_first_not_of("0123456789", 6), text.size()) == 8;
  may_be_year_first_ = may_be_year_first_ && has_short_year && first_date_.starts_with(text.substr(0, 2));
  last_date_ = text;
  if (doubtful_date_.empty() && values.back() != month_first_.back()) doubtful_date_ = text;
}

/// A number such as −999 marks a missing reading if no real reading reaches a third of it, or if it lies far
/// outside their range.
void ColumnReader::resolve_sentinels() {
  std::vector<double>& values = taken_.values;
  std::vector<double> marks;
  marks.reserve(sentinels_.size());
  for (const std::size_t row : sentinels_) marks.push_back(std::exchange(values[row], NAN));
  Interval others{unlimited, -unlimited};
  for (const double value : values) others = {std::fmin(others.low, value), std::fmax(others.high, value)};
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const double gap = std::max(others.low - marks[i], marks[i] - others.high);
    const bool is_near = (marks[i] < 0 ? others.low < marks[i] / 3 : others.high > marks[i] / 3) &&
                         (std::abs(marks[i]) < 999 || gap < 2 * others.width() + 0.02 * std::abs(marks[i]));
    if (is_near || others.low > others.high) values[sentinels_[i]] = marks[i];
  }
}

void ColumnReader::resolve_dates() {
  std::vector<double>& values = taken_.values;
  std::optional<DateOrder> order = order_of_pattern(taken_.unit_text);
  if (!order && may_be_year_first_ && first_date_.substr(6, 2) != last_date_.substr(6, 2))
    throw InputError(formatted(
        "{} may have its year or its day first; say which, as in {} = \"(yy-mm-dd)\" or \"(dd-mm-yy)\"",
        excerpt(first_date_), wanted_->key));
  if (!order && (!counterexamples_[0].empty() || !counterexamples_[1].empty()))
    order = counterexamples_[0].empty() ? DateOrder::day_first : DateOrder::month_first;
  if (!order && !doubtful_date_.empty()) {
    throw InputError(formatted(
        "{} may have its day or its month first; say which, as in {} = \"(dd/mm/yyyy)\" or \"(mm/dd/yyyy)\"",
        excerpt(doubtful_date_), wanted_->key));
  }
  if (order == DateOrder::month_first) values = std::move(month_first_);
  if (const std::string& counterexample =
          counterexamples_.at(static_cast<std::size_t>(order.value_or(DateOrder::day_first)));
      !counterexample.empty())
    throw InputError(
        formatted("{} has its day and month in another order than the rest", excerpt(counterexample)));
}

/// Dates are also written as 202503010030, as Unix time, and as Julian or a spreadsheet's days.
void ColumnReader::recognise_numbered_dates() {
  std::vector<double>& values = taken_.values;
  const double first = values.front();
  const bool has_no_unit = taken_.unit_text.empty() || order_of_pattern(taken_.unit_text);
  const auto convert = [&](const auto& seconds_of) {
    std::ranges::transform(values, values.begin(), seconds_of);
    taken_.time_kind = Moment::Kind::date;
  };
  const auto from_days = [&](double zero) {
    convert([&](double days) { return (days / taken_.unit.factor - zero) * seconds_per_day; });
  };
  if (const std::size_t since = taken_.unit_text.find(" since "); since != std::string::npos) {
    const std::optional<Moment> epoch = parse_moment(trimmed(taken_.unit_text.substr(since + 7)));
    if (!epoch) throw InputError(formatted("the unit {} does not end in a date", excerpt(taken_.unit_text)));
    return convert([zero = epoch->seconds](double seconds) { return zero + seconds; });
  }
  const bool may_be_days = has_no_unit || taken_.unit.factor == seconds_per_day;
  if (has_no_unit &&
      std::ranges::all_of(values, [](double digits) { return compact_date(digits).has_value(); }))
    return convert([](double digits) { return compact_date(digits).value_or(0); });
  if (may_be_days && taken_.heading == "mjd") return from_days(mjd_of_1970);
  if (may_be_days && taken_.heading == "jd") return from_days(mjd_of_1970 + 2'400'000.5);
  if (has_no_unit && taken_.heading.starts_with("date") && Interval{1e4, 1e5}.contains(first))
    return from_days(serial_day_of_1970);
  if (may_be_days && taken_.heading == "timestamp" &&
      Interval{1e4, 1e5}.contains(first / taken_.unit.factor)) {
    if (!has_no_unit) return from_days(serial_day_of_1970);
    throw InputError(
        formatted("the timestamp {} may be a spreadsheet's count of days, or seconds; say which, as in {} "
                  "= \"(d)\" or \"(s)\"",
                  first, wanted_->key));
  }
  if (taken_.unit.factor <= 1 && Interval{3e8, 5e9}.contains(first)) return convert(std::identity());
  if (has_no_unit && Interval{3e11, 5e12}.contains(first))
    convert([](double milliseconds) { return milliseconds / 1000; });
}

ParsedColumn ColumnReader::finish() {
  resolve_sentinels();
  if (taken_.time_kind == Moment::Kind::date) resolve_dates();
  const bool is_in_seconds = !wanted_->dimensions.empty();
  if (wanted_->kind == Kind::time && is_in_seconds && taken_.time_kind == Moment::Kind::elapsed)
    recognise_numbered_dates();
  // A column that may measure anything has no unit to convert to, and astronomers count in days.
  if (taken_.time_kind != Moment::Kind::elapsed && !is_in_seconds) {
    const bool is_date = taken_.time_kind == Moment::Kind::date;
    for (double& value : taken_.values) value = value / seconds_per_day + (is_date ? mjd_of_1970 : 0);
    taken_.unit_text = is_date ? "dates, as MJD" : "clock times, as days";
    taken_.time_kind = Moment::Kind::elapsed;
  }
  std::string unit = taken_.unit_text;
  if (unit.empty() && wanted_->dimensions.size() == 1 && !wanted_->unit_is_optional)
    unit = formatted("taken as {}", base_unit(taken_.unit.dimension));
  if (unit.empty() && wanted_->dimensions.size() > 1) unit = "no unit";
  if (taken_.time_kind != Moment::Kind::elapsed)
    unit = taken_.time_kind == Moment::Kind::date ? "dates" : "clock times";
  if (!unit.empty()) taken_.source += " (" + printable(unit) + ")";
  return std::move(taken_);
}

}  // namespace warpglass
