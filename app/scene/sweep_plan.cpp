// Parses the axes that --vary and [sweep] give, and checks their values against the scene.
#include "app/scene/sweep_plan.h"

#include <cmath>

#include "app/scene/experiment_settings.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// It does not split within brackets or quotes, so that a value can be a list or a formula.
std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (quote == 0 && depth == 0 && letter == separator) {
      parts.emplace_back();
      continue;
    }
    parts.back() += letter;
    if (letter == '"' || letter == '\'') quote = quote == 0 ? letter : (quote == letter ? '\0' : quote);
    if (quote == 0)
      depth += (letter == '[' || letter == '(' ? 1 : 0) - (letter == ']' || letter == ')' ? 1 : 0);
  }
  for (std::string& part : parts) part = std::string(trimmed(part));
  return parts;
}

/// Removes rounding error, to give 0.3 and not 0.30000000000000004.
Value tidy(const Value& value, double scale) {
  if (value.is_number())
    return std::abs(value.number()) < 1e-13 * scale
               ? 0
               : parse_number(formatted("{:.13g}", value.number())).value_or(0);
  return value;
}

/// An end of a range: a number, which may be arithmetic, or a pair of them.
Value end_of(const std::string& text) {
  const Value value = parse_value(text);
  return Parameter{.kind = value.is_list() ? ParameterKind::point : ParameterKind::number}.checked(value);
}

void read_range(SweepPlan::Axis& axis, const std::vector<std::string>& parts) {
  if (parts.size() == 2 || parts.size() > 4 ||
      (parts.size() == 4 && parts[3] != "log" && parts[3] != "linear"))
    throw InputError("expected FROM:TO:COUNT, FROM:TO:COUNT:log, or values with commas between them");
  const Value from = end_of(parts[0]);
  const Value to = end_of(parts[1]);
  const double count = parse_number(parts[2]).value_or(0);
  if (!Interval{1, SweepPlan::max_runs}.contains(count) || count != std::floor(count))
    throw InputError(formatted("the count must be a whole number from 1 to {}, but it is {}",
                               SweepPlan::max_runs, excerpt(parts[2])));
  if (!can_ease(from, to)) throw InputError("both ends must be numbers, or both pairs");
  axis.logarithmic = parts.size() == 4 && parts[3] == "log";
  const auto positive = [](const Value& end) {
    return end.is_number() ? end.number() > 0 : std::min(end.list()[0].number(), end.list()[1].number()) > 0;
  };
  if (axis.logarithmic && (!positive(from) || !positive(to)))
    throw InputError("a logarithmic range needs ends above zero");
  const Track track{{0, from}, {std::max(count - 1, 1.0), to, Easing::linear}};
  const Parameter spacing{.logarithmic = axis.logarithmic, .kind = axis.parameter.kind};
  const double scale = from.is_number() && !axis.logarithmic ? std::abs(to.number() - from.number()) : 0;
  for (int i = 0; i < count; ++i) {
    const Value value = tidy(value_at(track, i, spacing), scale);
    // Whole numbers can run out before the count does.
    if (i > 0 && value == axis.values.back())
      throw InputError(formatted("this range gives {} twice; use a smaller count", value.typed()));
    axis.values.push_back(value);
  }
}

/// A misspelt choice is refused at once; a number that is out of range fails only its own runs.
void check_values(SweepPlan::Axis& axis, const Scene& scene) {
  Scene trial = scene;
  Parameter unbounded = axis.parameter;
  unbounded.limits = {-unlimited, unlimited};
  bool has_valid_value = false;
  for (Value& value : axis.values) {
    value = unbounded.checked(value);
    try {
      if (!has_valid_value) trial.set(axis.key, value);
      has_valid_value = true;
    } catch (const InputError&) {
      if (&value == &axis.values.back()) std::ignore = axis.parameter.checked(value);
    }
  }
}

SweepPlan::Axis read_axis(const Scene& scene, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw InputError("expected KEY=FROM:TO:COUNT or KEY=A,B,C, but found " + excerpt(text));
  SweepPlan::Axis axis{std::string(trimmed(text.substr(0, equals)))};
  const std::string values = text.substr(equals + 1);
  try {
    if (!is_setup_key(axis.key) && !axis.key.starts_with(pinned_prefix))
      throw InputError("only a parameter, a constant or a formula can be varied");
    axis.parameter = scene.declaration(axis.key);
    const std::vector<std::string> listed = split(values, ',');
    const std::vector<std::string> parts = split(values, ':');
    const bool names_files = axis.parameter.kind == ParameterKind::file || axis.parameter.accepts_file;
    if (listed.size() == 1 && parts.size() > 1 && values.find('?') == std::string::npos && !names_files) {
      read_range(axis, parts);
    } else {
      for (const std::string& each : listed) {
        if (each.empty()) throw InputError("a value is missing in " + excerpt(values));
        axis.values.push_back(parse_value(each));
      }
    }
    check_values(axis, scene);
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", axis.key, error.what()));
  }
  return axis;
}

}  // namespace

SweepPlan::SweepPlan(const Scene& scene, std::span<const std::string> axes) {
  for (const std::string& text : axes) {
    const Axis& axis = axes_.emplace_back(read_axis(scene, text));
    if (std::ranges::count(axes_, axis.key, &Axis::key) > 1) throw InputError(axis.key + " is varied twice");
    runs_ *= axis.values.size();
    if (runs_ > max_runs) throw InputError(formatted("a sweep can have at most {} runs", max_runs));
  }
}

SweepPlan::Axis SweepPlan::files_of(const Scene& scene, const std::string& text) {
  const Parameter parameter = scene.declaration(std::string(trimmed(text.substr(0, text.find('=')))));
  return parameter.kind == ParameterKind::file || parameter.accepts_file ? read_axis(scene, text) : Axis{};
}

std::size_t SweepPlan::index_on(std::size_t axis, std::size_t run) const {
  for (std::size_t later = axis + 1; later < axes_.size(); ++later) run /= axes_[later].values.size();
  return run % axes_[axis].values.size();
}

Values SweepPlan::values_of(std::size_t run) const {
  Values values;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    values[axes_[axis].key] = axes_[axis].values[index_on(axis, run)];
  return values;
}

Scene SweepPlan::applied(Scene scene, std::size_t run) const {
  scene.varied.clear();
  scene.setup.compare.erase("race");  // It would stop at a time that depends on the machine.
  for (const auto& [key, value] : values_of(run)) scene.set(key, value);
  return scene;
}

std::optional<std::string> usual_axis(const Scene& scene, const std::string& key) {
  const Parameter parameter = scene.declaration(key);
  if (parameter.is_view) return std::nullopt;
  if (parameter.applies && !parameter.applies(with_defaults(scene.type->parameters, scene.setup.parameters)))
    return std::nullopt;
  if (parameter.choices.size() > 1) return key + "=" + joined(parameter.choices, ",");
  const Value value = scene.get(key).value_or(Value());
  if (parameter.kind == ParameterKind::size) {
    const auto part = [&](double fraction) {
      Value::List counts;
      for (const Value& count : value.list()) counts.emplace_back(std::ceil(fraction * count.number()));
      return Value(counts).literal();
    };
    return formatted("{}={},{},{},{}", key, part(0.125), part(0.25), part(0.5), part(1));
  }
  const Interval span =
      parameter.slider_for ? Interval{value.number() - 1, value.number() + 1} : parameter.slider;
  if (!parameter.is_numeric(value) || !std::isfinite(span.width())) return std::nullopt;
  return formatted("{}={:g}:{:g}:4{}", key, span.low, span.high, parameter.logarithmic ? ":log" : "");
}

}  // namespace warpglass
