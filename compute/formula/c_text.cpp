// Prints one C statement for each of a formula's nodes, and leaves the optimising to the device's compiler.
#include "compute/formula/c_text.h"

#include <bit>

#include "compute/base/format.h"

namespace warpglass {
namespace {

/// {0}, {1} and {2} are the operands. The fast_* functions are in formula_kernels.h.
std::string_view pattern_of(Operation operation) {
  using enum Operation;
  switch (operation) {
    case negate: return "-{0}";
    case logical_not: return "{0} == 0.0F ? 1.0F : 0.0F";
    case sin: return "fast_sin({0})";
    case cos: return "fast_cos({0})";
    case tan: return "tan({0})";
    case asin: return "asin({0})";
    case acos: return "acos({0})";
    case atan: return "atan({0})";
    case sinh: return "sinh({0})";
    case cosh: return "cosh({0})";
    case tanh: return "tanh({0})";
    case exp: return "fast_exp({0})";
    case log: return "fast_log({0})";
    case sqrt: return "sqrt({0})";
    case abs: return "fabs({0})";
    case floor: return "floor({0})";
    case log10: return "log10({0})";
    case log2: return "log2({0})";
    case erf: return "erf({0})";
    case ceil: return "ceil({0})";
    case round: return "round({0})";
    case sign: return "{0} > 0.0F ? 1.0F : ({0} < 0.0F ? -1.0F : {0})";
    case mod: return "{0} - {1} * floor({0} / {1})";
    case clamp: return "{0} < {1} ? {1} : ({0} > {2} ? {2} : {0})";
    case add: return "{0} + {1}";
    case subtract: return "{0} - {1}";
    case multiply: return "{0} * {1}";
    case divide: return "{0} / {1}";
    case pow: return "pow({0}, {1})";
    case atan2: return "atan2({0}, {1})";
    case min: return "fmin({0}, {1})";
    case max: return "fmax({0}, {1})";
    case hypot: return "hypot({0}, {1})";
    case less: return "{0} < {1} ? 1.0F : 0.0F";
    case less_equal: return "{0} <= {1} ? 1.0F : 0.0F";
    case equal: return "{0} == {1} ? 1.0F : 0.0F";
    case not_equal: return "{0} != {1} ? 1.0F : 0.0F";
    case logical_and: return "{0} != 0.0F && {1} != 0.0F ? 1.0F : 0.0F";
    case logical_or: return "{0} != 0.0F || {1} != 0.0F ? 1.0F : 0.0F";
    case select: return "{0} != 0.0F ? {1} : {2}";
    case series:
    case grid:
    case nearest_of_grid:
    case number:
    case constant:
    case variable: break;
  }
  return {};
}

std::string expression_of(const Formula::Node& node, std::span<const Formula::Node> nodes) {
  if (node.operation == Operation::variable) return formatted("point[{}]", node.index);
  if (node.operation == Operation::constant) return formatted("constants[{}]", node.index);
  if (node.operation == Operation::number) {
    const auto value = static_cast<float>(node.value);
    return std::isfinite(value) ? formatted("{:.8e}F", value)
                                : formatted("__uint_as_float({}U)", std::bit_cast<unsigned>(value));
  }
  const auto [a, b, c] = node.operands;
  // rsqrt is one special-function instruction, where a root and a division would be two.
  if (node.operation == Operation::divide && nodes[b].operation == Operation::sqrt) {
    return formatted("n{} * rsqrt(n{})", a, nodes[b].operands[0]);
  }
  const std::array names{formatted("n{}", a), formatted("n{}", b), formatted("n{}", c)};
  return format_arguments(pattern_of(node.operation), std::make_format_args(names[0], names[1], names[2]));
}

/// The number of floats that these files take. A grid is stored as its corner, its cells per unit of length
/// and its values. A series is stored as its times and then its values.
std::size_t size_of(std::span<const Lookup> lookups) {
  std::size_t size = 0;
  for (const Lookup& lookup : lookups) {
    if (lookup.is_empty()) continue;
    const Samples& samples = lookup.samples();
    size += (samples.times.empty() ? 4 : samples.times.size()) + samples.values.size();
  }
  return size;
}

std::string lookup_of(const Formula::Node& node, std::span<const Lookup> lookups, std::size_t first) {
  first += size_of(lookups.first(node.index));
  const Samples& samples = lookups[node.index].samples();
  if (node.operation == Operation::series)
    return formatted("series_at(constants + {}, {}, n{})", first, samples.times.size(), node.operands[0]);
  return formatted("grid_at(constants + {}, {}, {}, {}, n{}, n{})", first, samples.cells.x, samples.cells.y,
                   node.operation == Operation::grid ? 1 : 0, node.operands[0], node.operands[1]);
}

}  // namespace

std::size_t packed_size(const Formula& formula) { return size_of(formula.lookups()); }

std::vector<float> packed_files(const Formula& formula) {
  std::vector<float> numbers;
  for (const Lookup& lookup : formula.lookups()) {
    if (lookup.is_empty()) continue;
    const Samples& samples = lookup.samples();
    const auto [x, y] = lookup.extent();
    const std::vector<double> head =
        samples.times.empty()
            ? std::vector{x.low, y.low, samples.cells.x / x.width(), samples.cells.y / y.width()}
            : samples.times;
    numbers.insert(numbers.end(), head.begin(), head.end());
    numbers.insert(numbers.end(), samples.values.begin(), samples.values.end());
  }
  return numbers;
}

std::string c_function(const Formula& formula, std::string_view name, std::size_t files_offset) {
  std::string text = "#include \"compute/formula/formula_kernels.h\"\n";
  text += formatted("__device__ inline float {}(const float* point, GLOBAL_MEM const float* constants) {{\n",
                    name);
  const std::span nodes = formula.nodes();
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    text += formatted("  const float n{} = {};\n", i,
                      reads_file(nodes[i].operation) ? lookup_of(nodes[i], formula.lookups(), files_offset)
                                                     : expression_of(nodes[i], nodes));
  }
  return text + formatted("  return n{};\n}}\n", nodes.size() - 1);
}

}  // namespace warpglass
