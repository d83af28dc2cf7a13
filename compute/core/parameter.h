// Parameter: the one declaration of a setting, from which its widget, its scene key and its checks are made.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"

namespace warpglass {

/// What changing a parameter does to a running simulation.
enum class Effect : std::uint8_t { live, restart, reallocate, recompile };

enum class ParameterKind : std::uint8_t {
  number,
  integer,
  flag,
  choice,
  text,
  formula,
  file,
  interval,  ///< [low, high]
  point,     ///< [x, y]
  size,      ///< [nx, ny], or [nx, ny, nz]
  rows,      ///< [[a, b], …], of numbers or formulas of the scene's constants
  numbers,   ///< [a, b, …]
};

std::string_view name_of(Effect effect);
std::string_view name_of(ParameterKind kind);

/// Everything that panels, scene files, --set and validation know about one setting.
struct Parameter {
  std::string name;
  std::string label;
  std::string unit;
  std::string help;
  Effect effect = Effect::restart;
  Interval limits{-unlimited, unlimited};  ///< Values outside are refused.
  Interval slider;  ///< The span of the slider. If it is left empty, the limits are used.
  bool logarithmic = false;
  std::vector<std::string> choices;  ///< The names of an enum's values, in their order.
  std::size_t first_choice = 0;      ///< This many of the enum's first values are not offered.
  std::vector<std::string> columns;  ///< The names of the columns, for a parameter that holds rows.
  std::size_t optional_columns = 0;  ///< This many columns may be left off the end of a row.
  bool accepts_file = false;         ///< The rows may be the name of a file that holds them.
  bool accepts_equation = false;     ///< A formula that is read with Syntax::equation.
  bool may_be_empty = false;         ///< An interval may be [], which leaves it to the program.
  /// It only chooses what is shown, so the two runs of a comparison share it, and no sweep offers it.
  bool is_view = false;
  /// The editor or its pages set it, so the sidebar leaves it out.
  bool is_in_editor = false;
  /// If this parameter says how to read a file, this is the key that names the file. If it chooses the file's
  /// columns, `columns` says what each is for.
  std::string reads;
  /// A text parameter that would hide this one. Whoever sets this one alone empties that one.
  std::string replaces;

  /// A choice that only makes sense when another parameter has it too. Panels set both.
  struct Pairing {
    std::string choice;
    std::string with;
  } pairing;

  /// The functions below are optional, and are given the values of all the parameters.
  /// These two say whether the parameter has any effect at present, and the span of its slider.
  std::function<bool(const Values&)> applies;
  std::function<Interval(const Values&)> slider_for;
  /// These two give its label, and a list of labelled values for a panel to offer in place of a text box.
  std::function<std::string(const Values&)> label_for;
  std::function<std::vector<std::pair<std::string, Value>>(const Values&)> options_for;
  /// This gives a default that follows the other parameters. A saved scene then has the key only if it was
  /// set.
  std::function<Value(const Values&)> default_for;
  /// Its default in the first release, if that was different. Sweeps that were saved then leave that value
  /// out.
  std::optional<Value> former_default;

  // ParameterTable fills these in.
  ParameterKind kind = ParameterKind::number;
  std::string group;
  Value default_value;

  /// Returns `value` in its standard form. Throws InputError, naming the cause, if it does not fit.
  [[nodiscard]] Value checked(const Value& value) const;

  /// Whether `value` is a number that a slider can set. That includes a formula with limits, while it is a
  /// plain number.
  [[nodiscard]] bool is_numeric(const Value& value) const;

  /// Whether `value` is the name of a file.
  [[nodiscard]] bool names_file(const Value& value) const;
};

/// A text parameter that chooses a column of the table in `file_key` for each of `roles`.
Parameter column_parameter(std::string name, std::string label, const std::string& file_key,
                           std::vector<std::string> roles);

/// Throws InputError, suggesting the nearest name, if there is none.
const Parameter& find_parameter(std::span<const Parameter> parameters, std::string_view name);

/// Returns `values`, with the default of every parameter that it lacks.
Values with_defaults(std::span<const Parameter> parameters, Values values);

}  // namespace warpglass
