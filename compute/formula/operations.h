// What a formula can do, and what each operation means.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string_view>

namespace warpglass {

// Operations are listed in order of their number of operands, which operand_count() relies on.
// clang-format off
enum class Operation : std::uint8_t {
  number, constant, variable,
  negate, logical_not, sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, exp, log, sqrt, abs, floor,
  log10, log2, erf, ceil, round, sign,
  series,
  add, subtract, multiply, divide, pow, atan2, min, max, hypot, mod,
  less, less_equal, equal, not_equal, logical_and, logical_or,
  grid, nearest_of_grid,
  select, clamp,
};
// clang-format on

constexpr int operand_count(Operation operation) {
  if (operation < Operation::negate) return 0;
  if (operation < Operation::add) return 1;
  return operation < Operation::select ? 2 : 3;
}

constexpr bool reads_file(Operation operation) {
  return operation == Operation::series || operation == Operation::grid ||
         operation == Operation::nearest_of_grid;
}

/// Calls `visitor` with a function of three T that does `operation`. The switch is then outside the visitor's
/// loop over lanes, so that loop can vectorise. Formula::visit adds the operations that read files.
template <class T, class Visitor>
void visit_operation(Operation operation, const Visitor& visitor) {
  using enum Operation;
  switch (operation) {
    case negate: return visitor([](T a, T, T) { return -a; });
    case logical_not: return visitor([](T a, T, T) { return T(a == 0 ? 1 : 0); });
    case sin: return visitor([](T a, T, T) { return std::sin(a); });
    case cos: return visitor([](T a, T, T) { return std::cos(a); });
    case tan: return visitor([](T a, T, T) { return std::tan(a); });
    case asin: return visitor([](T a, T, T) { return std::asin(a); });
    case acos: return visitor([](T a, T, T) { return std::acos(a); });
    case atan: return visitor([](T a, T, T) { return std::atan(a); });
    case sinh: return visitor([](T a, T, T) { return std::sinh(a); });
    case cosh: return visitor([](T a, T, T) { return std::cosh(a); });
    case tanh: return visitor([](T a, T, T) { return std::tanh(a); });
    case exp: return visitor([](T a, T, T) { return std::exp(a); });
    case log: return visitor([](T a, T, T) { return std::log(a); });
    case sqrt: return visitor([](T a, T, T) { return std::sqrt(a); });
    case abs: return visitor([](T a, T, T) { return std::abs(a); });
    case floor: return visitor([](T a, T, T) { return std::floor(a); });
    case log10: return visitor([](T a, T, T) { return std::log10(a); });
    case log2: return visitor([](T a, T, T) { return std::log2(a); });
    case erf: return visitor([](T a, T, T) { return std::erf(a); });
    case ceil: return visitor([](T a, T, T) { return std::ceil(a); });
    case round: return visitor([](T a, T, T) { return std::round(a); });
    case sign: return visitor([](T a, T, T) { return a > 0 ? T(1) : (a < 0 ? T(-1) : a); });
    case mod: return visitor([](T a, T b, T) { return a - b * std::floor(a / b); });
    case clamp: return visitor([](T a, T b, T c) { return a < b ? b : (a > c ? c : a); });
    case add: return visitor([](T a, T b, T) { return a + b; });
    case subtract: return visitor([](T a, T b, T) { return a - b; });
    case multiply: return visitor([](T a, T b, T) { return a * b; });
    case divide: return visitor([](T a, T b, T) { return a / b; });
    case pow: return visitor([](T a, T b, T) { return std::pow(a, b); });
    case atan2: return visitor([](T a, T b, T) { return std::atan2(a, b); });
    // Like fmin and fmax, these prefer a number to NaN. Unlike them, they vectorise.
    case min: return visitor([](T a, T b, T) { return a < b || std::isnan(b) ? a : b; });
    case max: return visitor([](T a, T b, T) { return a > b || std::isnan(b) ? a : b; });
    case hypot: return visitor([](T a, T b, T) { return std::hypot(a, b); });
    case less: return visitor([](T a, T b, T) { return T(a < b ? 1 : 0); });
    case less_equal: return visitor([](T a, T b, T) { return T(a <= b ? 1 : 0); });
    case equal: return visitor([](T a, T b, T) { return T(a == b ? 1 : 0); });
    case not_equal: return visitor([](T a, T b, T) { return T(a != b ? 1 : 0); });
    case logical_and: return visitor([](T a, T b, T) { return T(a != 0 && b != 0 ? 1 : 0); });
    case logical_or: return visitor([](T a, T b, T) { return T(a != 0 || b != 0 ? 1 : 0); });
    case select: return visitor([](T a, T b, T c) { return a != 0 ? b : c; });
    case series:
    case grid:
    case nearest_of_grid:
    case number:
    case constant:
    case variable: return;
  }
}

}  // namespace warpglass
