// ParameterTable: binds each Parameter to a member of a settings struct, and fills such a struct from Values.
#pragma once

#include <algorithm>
#include <concepts>
#include <type_traits>

#include "compute/core/parameter.h"

namespace warpglass {

/// Declares the members of a plain struct as parameters. A default-constructed struct gives the defaults.
template <class Settings>
class ParameterTable {
 public:
  /// Parameters added from here on appear under this heading.
  void group(std::string heading) { group_ = std::move(heading); }

  template <class Member, class Owner>
    requires std::derived_from<Settings, Owner>
  void add(Member Owner::* member, Parameter parameter) {
    parameter.kind = kind_of<Member>();
    parameter.group = group_;
    if (parameter.slider.empty()) parameter.slider = parameter.limits;
    const Settings defaults;
    parameter.default_value = to_value(defaults.*member, parameter);
    if (parameter.kind == ParameterKind::formula)
      parameter.default_value = parameter.checked(parameter.default_value);
    parameters_.push_back(std::move(parameter));
    assigners_.push_back([member](Settings& settings, const Value& value, const Parameter& declared) {
      settings.*member = from_value<Member>(value, declared);
    });
  }

  [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }

  /// Throws InputError for an unknown key or a value that does not fit.
  [[nodiscard]] Settings read(const Values& values) const {
    Settings settings;
    for (const auto& [name, value] : values) {
      const Parameter& parameter = find_parameter(parameters_, name);
      assigners_[&parameter - parameters_.data()](settings, parameter.checked(value), parameter);
    }
    for (std::size_t i = 0; i < parameters_.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      if (parameter.default_for && !values.contains(parameter.name))
        assigners_[i](settings, with_defaults(parameters_, values).at(parameter.name), parameter);
    }
    return settings;
  }

 private:
  template <class T>
  static constexpr ParameterKind kind_of() {
    if constexpr (std::is_enum_v<T>) return ParameterKind::choice;
    if constexpr (std::same_as<T, int>) return ParameterKind::integer;
    if constexpr (std::same_as<T, bool>) return ParameterKind::flag;
    if constexpr (std::same_as<T, std::string>) return ParameterKind::text;
    if constexpr (std::same_as<T, FormulaText>) return ParameterKind::formula;
    if constexpr (std::same_as<T, FileName>) return ParameterKind::file;
    if constexpr (std::same_as<T, Interval>) return ParameterKind::interval;
    if constexpr (std::same_as<T, Point>) return ParameterKind::point;
    if constexpr (std::same_as<T, Size> || std::same_as<T, Size3>) return ParameterKind::size;
    if constexpr (std::same_as<T, Rows>) return ParameterKind::rows;
    if constexpr (std::same_as<T, std::vector<double>>) return ParameterKind::numbers;
    return ParameterKind::number;
  }

  template <class T>
  static Value to_value(const T& member, const Parameter& parameter) {
    if constexpr (std::is_enum_v<T>) {
      return parameter.choices.at(static_cast<std::size_t>(member) - parameter.first_choice);
    } else if constexpr (std::same_as<T, FormulaText>) {
      return member.text;
    } else if constexpr (std::same_as<T, FileName>) {
      return member.path;
    } else if constexpr (std::same_as<T, Rows>) {
      return member.source;
    } else if constexpr (std::same_as<T, std::vector<double>>) {
      return Value::List(member.begin(), member.end());
    } else if constexpr (std::same_as<T, Interval>) {
      return member.empty() ? Value(Value::List{}) : Value::pair(member.low, member.high);
    } else if constexpr (std::same_as<T, Size3>) {
      return Value::List{member.x, member.y, member.z};
    } else if constexpr (std::same_as<T, Point> || std::same_as<T, Size>) {
      return Value::pair(member.x, member.y);
    } else {
      return member;
    }
  }

  template <class T>
  static T from_value(const Value& value, const Parameter& parameter) {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(std::ranges::find(parameter.choices, value.text()) - parameter.choices.begin() +
                            parameter.first_choice);
    } else if constexpr (std::same_as<T, bool>) {
      return value.flag();
    } else if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(value.number());
    } else if constexpr (std::same_as<T, Rows>) {
      return {value};
    } else if constexpr (std::same_as<T, std::vector<double>>) {
      T numbers(value.list().size());
      std::ranges::transform(value.list(), numbers.begin(), &Value::number);
      return numbers;
    } else if constexpr (std::same_as<T, Size>) {
      return {static_cast<int>(value.list()[0].number()), static_cast<int>(value.list()[1].number())};
    } else if constexpr (std::same_as<T, Size3>) {
      const auto count = [&value](int axis) { return static_cast<int>(value.list()[axis].number()); };
      return {count(0), count(1), count(2)};
    } else if constexpr (std::same_as<T, Interval> || std::same_as<T, Point>) {
      return value.list().empty() ? T{} : T{value.list()[0].number(), value.list()[1].number()};
    } else {
      return {value.typed()};
    }
  }

  std::string group_;
  std::vector<Parameter> parameters_;
  std::vector<std::function<void(Settings&, const Value&, const Parameter&)>> assigners_;
};

}  // namespace warpglass
