// Checks a value against its parameter's kind and limits, and words the error if it does not fit.
#include "compute/core/parameter.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/formula.h"

namespace warpglass {
namespace {

[[noreturn]] void refuse(std::string_view expected, const Value& found) {
  throw InputError(formatted("expected {}, but found {}", expected, excerpt(found.typed())));
}

/// Text is allowed too, so that 5/3 and 2*pi can be typed as they are written.
double finite_number(const Value& value) {
  if (value.is_text()) {
    try {
      return finite_number(evaluate_constant(value.text(), {}));
    } catch (const InputError&) {
      refuse("a number", value);
    }
  }
  if (!value.is_number() || !std::isfinite(value.number())) refuse("a finite number", value);
  return value.number();
}

double number_within(const Value& value, Interval limits) {
  const double number = finite_number(value);
  if (limits.contains(number)) return number;
  if (limits.high == unlimited) refuse("at least " + exact_text(limits.low), value);
  refuse(formatted("a value from {} to {}", exact_text(limits.low), exact_text(limits.high)), value);
}

double whole_number(const Value& value, Interval limits) {
  limits.low = std::max<double>(limits.low, std::numeric_limits<int>::min());
  limits.high = std::min<double>(limits.high, std::numeric_limits<int>::max());
  const double number = number_within(value, limits);
  if (number != std::floor(number)) refuse("a whole number", value);
  return number;
}

Value checked_pair(const Value& value, std::string_view shape, Interval limits,
                   double (*check)(const Value&, Interval)) {
  if (!value.is_list() || value.list().size() != 2) refuse(shape, value);
  return Value::pair(check(value.list()[0], limits), check(value.list()[1], limits));
}

Value checked_interval(const Parameter& parameter, const Value& value) {
  if (parameter.may_be_empty && value == Value(Value::List{})) return value;
  Value ends = checked_pair(value, "[low, high]", parameter.limits, number_within);
  if (ends.list()[0].number() >= ends.list()[1].number()) refuse("[low, high] with low below high", value);
  return ends;
}

Value checked_size(const Parameter& parameter, const Value& value) {
  if (!parameter.default_value.is_list() || parameter.default_value.list().size() != 3)
    return checked_pair(value, "[nx, ny]", parameter.limits, whole_number);
  if (!value.is_list() || value.list().size() != 3) refuse("[nx, ny, nz]", value);
  Value::List counts;
  for (const Value& count : value.list()) counts.emplace_back(whole_number(count, parameter.limits));
  return counts;
}

Value checked_numbers(const Parameter& parameter, const Value& value) {
  if (!value.is_list()) refuse("a list of numbers, such as [1, 2, 4]", value);
  Value::List numbers;
  for (const Value& each : value.list()) numbers.emplace_back(number_within(each, parameter.limits));
  return numbers;
}

Value checked_choice(const Parameter& parameter, const Value& value) {
  const std::string word = lower_case(value.typed());
  if (std::ranges::find(parameter.choices, word) != parameter.choices.end()) return word;
  throw InputError("there is no choice " + excerpt(value.typed()) + suggestion(word, parameter.choices));
}

/// A formula with limits becomes a number wherever it can, so that sliders and keyframes can move it.
Value checked_formula(const Parameter& parameter, const Value& value) {
  if (!value.is_text()) return number_within(value, parameter.limits);
  if (parameter.limits.low == -unlimited) return value;
  double number = 0;
  try {
    number = evaluate_constant(value.text(), {});
  } catch (const InputError&) {
    return value;
  }
  return number_within(number, parameter.limits);
}

Value checked_rows(const Parameter& parameter, const Value& value) {
  if (value.is_text() && parameter.accepts_file && !value.text().starts_with('[')) return value;
  const std::string shape = "[" + joined(parameter.columns) + "]";
  if (!value.is_list()) refuse("rows as [" + shape + ", …]", value);
  for (std::size_t index = 0; index < value.list().size(); ++index) {
    const Value& row = value.list()[index];
    if (!row.is_list() || row.list().size() > parameter.columns.size() ||
        row.list().size() + parameter.optional_columns < parameter.columns.size()) {
      refuse(formatted("row {} to be {}", index + 1, shape), row);
    }
    for (const Value& cell : row.list()) {
      if (!cell.is_text()) finite_number(cell);
    }
  }
  return value;
}

}  // namespace

std::string_view name_of(Effect effect) {
  constexpr std::array names{"live", "restart", "reallocate", "recompile"};
  return names.at(static_cast<std::size_t>(effect));
}

std::string_view name_of(ParameterKind kind) {
  constexpr std::array names{"number", "integer",  "flag",  "choice", "text", "formula",
                             "file",   "interval", "point", "size",   "rows", "numbers"};
  return names.at(static_cast<std::size_t>(kind));
}

Value Parameter::checked(const Value& value) const {
  return with_error_key(name, [&]() -> Value {
    switch (kind) {
      case ParameterKind::number: return number_within(value, limits);
      case ParameterKind::integer: return whole_number(value, limits);
      case ParameterKind::choice: return checked_choice(*this, value);
      case ParameterKind::interval: return checked_interval(*this, value);
      case ParameterKind::point: return checked_pair(value, "[x, y]", limits, number_within);
      case ParameterKind::size: return checked_size(*this, value);
      case ParameterKind::rows: return checked_rows(*this, value);
      case ParameterKind::numbers: return checked_numbers(*this, value);
      case ParameterKind::formula: return checked_formula(*this, value);
      case ParameterKind::flag:
        if (!value.is_flag()) refuse("true or false", value);
        return value;
      case ParameterKind::text:
      case ParameterKind::file:
        if (value.is_list() && columns.size() > 1) {
          std::vector<std::string> parts;
          for (const Value& part : value.list()) parts.push_back(part.typed());
          return joined(parts);
        }
        if (value.is_list()) refuse(kind == ParameterKind::file ? "a file name" : "text", value);
        return value.typed();
    }
    return value;
  });
}

bool Parameter::is_numeric(const Value& value) const {
  return kind == ParameterKind::number || kind == ParameterKind::integer ||
         (kind == ParameterKind::formula && limits.low > -unlimited && value.is_number());
}

bool Parameter::names_file(const Value& value) const {
  return (kind == ParameterKind::file || accepts_file) && value.is_text() && !value.text().empty();
}

Parameter column_parameter(std::string name, std::string label, const std::string& file_key,
                           std::vector<std::string> roles) {
  const std::string help =
      roles.size() == 1
          ? formatted("The column of {} that holds {}, by its name or its number from 1.", file_key, roles[0])
          : formatted("The columns of {} that hold {}: their names, or their numbers from 1, between commas.",
                      file_key, joined(roles));
  return {.name = std::move(name),
          .label = std::move(label),
          .help = help + " A unit in brackets overrules the file's. Left empty, the header decides.",
          .columns = std::move(roles),
          .reads = file_key,
          .applies = [file_key](const Values& values) {
            return values.at(file_key).is_text() && !values.at(file_key).text().empty();
          }};
}

const Parameter& find_parameter(std::span<const Parameter> parameters, std::string_view name) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    if (parameter.name == name) return parameter;
    names.push_back(parameter.name);
  }
  throw InputError("unknown key " + excerpt(name) + suggestion(name, names));
}

Values with_defaults(std::span<const Parameter> parameters, Values values) {
  for (const Parameter& parameter : parameters) {
    if (!parameter.default_for) values.try_emplace(parameter.name, parameter.default_value);
  }
  for (const Parameter& parameter : parameters) {
    if (parameter.default_for) values.try_emplace(parameter.name, parameter.default_for(values));
  }
  return values;
}

}  // namespace warpglass
