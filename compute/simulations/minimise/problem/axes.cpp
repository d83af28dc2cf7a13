// Reads and checks the scene's `bounds` and `names`.
#include "compute/simulations/minimise/problem/axes.h"

#include <set>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/formula/parser.h"

namespace warpglass::minimise {
namespace {

std::vector<std::string> split_names(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(", \t\n", at)) != std::string_view::npos;) {
    words.emplace_back(text.substr(at, text.find_first_of(", \t\n", at) - at));
    at += words.back().size();
  }
  return words;
}

std::string usual_name(std::size_t axis, bool fits) {
  return fits ? formatted("p{}", axis + 1) : usual_axis_names.at(axis);
}

Axis read_axis(const Value::List& row, const Definitions& definitions) {
  const auto number = [&](const Value& cell) {
    return cell.is_text() ? evaluate_constant(cell.text(), definitions) : cell.number();
  };
  Axis axis{.bounds = {number(row[0]), number(row[1])}};
  const auto [low, high] = axis.bounds;
  if (axis.bounds.empty() || std::max(-low, high) > 1e30)
    throw InputError(
        formatted("it is [{}, {}], but low must be below high, and both within ±1e30", low, high));
  for (const Value& cell : std::span(row).subspan(2)) {
    if (const std::string word = lower_case(cell.typed()); word == "log" || word == "linear") {
      axis.logarithmic = word == "log";
      continue;
    }
    const bool is_word = cell.is_text() && !definitions.defines(cell.text()) &&
                         cell.text().find_first_of("0123456789*") == std::string::npos;
    const double nodes = is_word ? NAN : number(cell);
    if (axis.nodes > 0 || !Interval{2, 1e7}.contains(nodes) || nodes != std::floor(nodes))
      throw InputError(
          R"(after low and high may come a number of nodes from 2 to 1e7, and "log" or "linear"; but found )" +
          excerpt(cell.typed()));
    axis.nodes = static_cast<int>(nodes);
  }
  if (axis.logarithmic && low < 1e-30)
    throw InputError(formatted("a log axis must start above 1e-30, not at {}", low));
  axis.bounds = {axis.position_of(low), axis.position_of(high)};
  return axis;
}

void name_axes(std::vector<Axis>& axes, const SearchSettings& settings, const Definitions& definitions) {
  const bool fits = !trimmed(settings.model.text).empty();
  const std::vector<std::string> names = split_names(settings.names);
  std::set<std::string> taken;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::string& name = axes[i].name = i < names.size() ? names[i] : usual_name(i, fits);
    if (name != "x" && name != "y") {
      check_formula_name(name);
    } else if (fits) {
      throw InputError("in a fit, x and y are the data's coordinates; choose other names");
    }
    if (!taken.insert(name).second) throw InputError("two axes are named " + excerpt(name));
    if (name == "value")
      throw InputError("'value' is the function's column in the results; choose another name");
    if (i < names.size() && definitions.defines(name))
      throw InputError("the scene already defines " + excerpt(name));
  }
}

}  // namespace

std::vector<Axis> read_axes(const SearchSettings& settings, const Definitions& definitions) {
  std::vector<Axis> axes;
  for (const Value& row : settings.bounds.source.list()) {
    try {
      axes.push_back(read_axis(row.list(), definitions));
    } catch (const InputError& error) {
      throw InputError("bounds", formatted("row {}: {}", axes.size() + 1, error.what()));
    }
  }
  if (axes.empty() || axes.size() > max_dimensions) {
    throw InputError("bounds", formatted("there are {} pairs, but the dimension must be from 1 to {}",
                                         axes.size(), max_dimensions));
  }
  with_error_key("names", [&] { name_axes(axes, settings, definitions); });
  return axes;
}

std::vector<std::string> names_in(const Values& values) {
  std::vector<std::string> names = split_names(values.at("names").typed());
  const std::size_t dimension = std::min<std::size_t>(values.at("bounds").list().size(), max_dimensions);
  while (names.size() < dimension) names.push_back(usual_name(names.size(), is_fit(values)));
  names.resize(dimension);
  return names;
}

std::string slice_key(int axis) { return "slice_" + usual_axis_names.at(axis); }

std::vector<int> axes_starting_with(std::initializer_list<int> numbers, int dimension) {
  if (std::set(numbers).size() < numbers.size()) throw InputError("the axes must differ");
  std::vector<int> order;
  for (const int number : numbers) {
    if (number <= dimension) order.push_back(number - 1);
  }
  for (int axis = 0; axis < dimension; ++axis) {
    if (std::ranges::count(order, axis) == 0) order.push_back(axis);
  }
  return order;
}

}  // namespace warpglass::minimise
