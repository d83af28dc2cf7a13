// Decodes the arithmetic on floats, and the comparisons and conversions of all types.
#include <algorithm>
#include <cmath>

#include "compute/kernel_lab/ptx/statement.h"

namespace warpglass::kernel_lab {
namespace {

using RealFunction = double (*)(double, double, double);

template <class T>
Compute native_operation(std::string_view name) {
  if (name == "add") return lanewise([](T a, T b) { return a + b; });
  if (name == "sub") return lanewise([](T a, T b) { return a - b; });
  if (name == "mul") return lanewise([](T a, T b) { return a * b; });
  if (name == "div") return lanewise([](T a, T b) { return a / b; });
  if (name == "rcp") return lanewise([](T a) { return 1 / a; });
  if (name == "sqrt") return lanewise([](T a) { return std::sqrt(a); });
  if (name == "neg") return lanewise([](T a) { return -a; });
  if (name == "abs") return lanewise([](T a) { return std::abs(a); });
  if (name != "fma" && name != "mad") return nullptr;
  return lanewise([](T a, T b, T c) { return std::fma(a, b, c); });
}

/// The rarer operations, and all those on halves, are done in double and then rounded. The special function
/// unit's approximations are not imitated, so their last bits can differ from a GPU's.
RealFunction real_function(std::string_view name) {
  static const std::map<std::string_view, RealFunction> functions{
      {"add", [](double a, double b, double) { return a + b; }},
      {"sub", [](double a, double b, double) { return a - b; }},
      {"mul", [](double a, double b, double) { return a * b; }},
      {"fma", [](double a, double b, double c) { return std::fma(a, b, c); }},
      {"neg", [](double a, double, double) { return -a; }},
      {"abs", [](double a, double, double) { return std::abs(a); }},
      {"min", [](double a, double b,
                 double) { return a == b && std::signbit(b) ? b : (a <= b || std::isnan(b) ? a : b); }},
      {"max", [](double a, double b,
                 double) { return a == b && std::signbit(a) ? b : (a >= b || std::isnan(b) ? a : b); }},
      {"copysign", [](double a, double b, double) { return std::copysign(b, a); }},
      {"rsqrt", [](double a, double, double) { return 1 / std::sqrt(a); }},
      {"sin", [](double a, double, double) { return std::sin(a); }},
      {"cos", [](double a, double, double) { return std::cos(a); }},
      {"tanh", [](double a, double, double) { return std::tanh(a); }},
      {"lg2", [](double a, double, double) { return std::log2(a); }},
      {"ex2", [](double a, double, double) { return std::exp2(a); }}};
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : found->second;
}

Word apply_function(const Instruction& in, Word a, Word b, Word c) {
  const auto one = [&](int shift) {
    const auto real = [&](Word word) { return static_cast<double>(value_of(word >> shift, in.type)); };
    return word_of(in.function(real(a), real(b), real(c)), in.type) << shift;
  };
  return is_pair(in.type) ? one(0) | one(16) : one(0);
}

Instruction& emit_function(Statement& statement, RealFunction function, Operand result,
                           std::initializer_list<Operand> sources, Type type) {
  Instruction& made = statement.emit(
      lanewise([](const Instruction& in, Word a, Word b, Word c) { return apply_function(in, a, b, c); }),
      result, sources, type);
  made.function = function;
  return made;
}

/// .ftz makes a subnormal float zero.
Operand emit_flush(Statement& statement, Operand from, Operand to) {
  return statement
      .emit(lanewise([](Word a) { return (a & 0x7F800000) == 0 ? a & 0x80000000 : a; }), to, {from})
      .results[0];
}

Operand flushed_source(Statement& statement, std::size_t index, Type type, bool flushes) {
  const Operand source = statement.source(index, type);
  return flushes && type == Type::f32 ? emit_flush(statement, source, statement.scratch()) : source;
}

/// Applies the modifiers that act on a float result.
void finish_float(Statement& statement, Type type, bool flushes) {
  const Operand result = statement.result();
  if (flushes && type == Type::f32) emit_flush(statement, result, result);
  if (statement.take("sat"))
    emit_function(
        statement, [](double a, double, double) { return a > 0 ? std::min(a, 1.0) : 0; }, result, {result},
        type);
  if (statement.take("relu"))
    emit_function(statement, [](double a, double, double) { return a < 0 ? 0 : a; }, result, {result}, type);
}

/// A comparison has four outcomes. Each of PTX's operators is the set of those for which it is true.
enum Order : std::uint8_t { is_less = 1, is_equal = 2, is_greater = 4, is_unordered = 8 };

template <class T>
Word is_among(const Instruction& in, T a, T b) {
  const Word order = (a < b ? is_less : 0) | (a == b ? is_equal : 0) | (a > b ? is_greater : 0);
  return (in.variant & (order != 0 ? order : Word{is_unordered})) != 0 ? 1 : 0;
}

template <class T>
Compute compare_as() {
  return lanewise([](const Instruction& in, T a, T b) { return is_among(in, a, b); });
}

Compute comparison_of(Type type) {
  if (type == Type::s32) return compare_as<std::int32_t>();
  if (type == Type::u32) return compare_as<std::uint32_t>();
  if (type == Type::s64) return compare_as<std::int64_t>();
  if (type == Type::u64) return compare_as<std::uint64_t>();
  if (type == Type::f32) return compare_as<float>();
  return lanewise([](const Instruction& in, Word a, Word b) {
    return is_among(in, value_of(a >> in.offset, in.type), value_of(b >> in.offset, in.type));
  });
}

std::uint8_t take_operator(Statement& statement) {
  // Their positions here are their sets of outcomes, less one.
  const int set = statement.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (set >= 0) return static_cast<std::uint8_t>(set + 1);
  constexpr std::array<std::uint8_t, 4> unsigned_sets{is_less, is_less | is_equal, is_greater,
                                                      is_greater | is_equal};
  const int other = statement.take_one_of({"lo", "ls", "hi", "hs"});
  if (other < 0) throw Unsupported();
  return unsigned_sets.at(other);
}

/// Returns two predicates. The second is of a pair's upper halves or, if it is wanted, the first's opposite.
std::array<Operand, 2> emit_predicates(Statement& statement, Type type, Operand first, bool wants_second) {
  const std::uint8_t outcomes = take_operator(statement);
  const bool flushes = statement.take("ftz");
  const Operand a = flushed_source(statement, 1, type, flushes);
  const Operand b = flushed_source(statement, 2, type, flushes);
  const int logic = statement.take_one_of({"and", "or", "xor"});
  const std::array combine{lanewise([](Word p, Word q) { return p & q; }),
                           lanewise([](Word p, Word q) { return p | q; }),
                           lanewise([](Word p, Word q) { return p ^ q; })};
  const Operand other =
      logic < 0
          ? zero_operand
          : statement.emit(copy_lanes, statement.scratch(), {statement.source(3, Type::pred)}).results[0];
  const auto compare = [&](Operand result, std::uint8_t set, int shift) {
    Instruction& made = statement.emit(comparison_of(type), result, {a, b}, type);
    made.variant = set;
    made.offset = shift;
    if (logic >= 0) statement.emit(combine.at(logic), result, {result, other});
    return result;
  };
  const Operand second =
      wants_second
          ? compare(statement.scratch(), is_pair(type) ? outcomes : ~outcomes & 15, is_pair(type) ? 16 : 0)
          : 0;
  return {compare(first, outcomes, 0), second};
}

void decode_set(Statement& statement) {
  const Type to = statement.take_type();
  const Type from = statement.take_type();
  const auto [low, high] = emit_predicates(statement, from, statement.scratch(), is_pair(from));
  const Word truth = is_float(to) ? word_of(1, to) : (is_pair(from) ? 0xFFFF : ~Word{0});
  statement.emit(lanewise([](Word p, Word q, Word yes) { return (p & 1) * yes | (q & 1) * yes << 16; }),
                 statement.result(), {low, is_pair(from) ? high : zero_operand, statement.constant(truth)});
}

void decode_testp(Statement& statement) {
  const Type type = statement.take_type();
  const int test = statement.take_one_of({"finite", "infinite", "number", "notanumber"});
  if (test < 0) throw Unsupported();
  const Compute compute = lanewise([](const Instruction& in, Word a) {
    const long double value = value_of(a, in.type);
    return std::array{std::isfinite(value), std::isinf(value), !std::isnan(value), std::isnan(value)}.at(
        in.variant);
  });
  statement.emit(compute, statement.result(), {statement.source(1, type)}, type).variant =
      static_cast<std::uint8_t>(test);
}

Word convert(const Instruction& in, Word a) {
  const long double value = value_of(a, in.source_type);
  // A GPU turns a NaN into 0, except that a 64-bit source or result makes it the lowest signed number.
  if (std::isnan(value) && !is_float(in.type) && (size_of(in.type) == 8 || in.source_type == Type::f64))
    return extended(Word{1} << (8 * size_of(in.type) - 1), in.type);
  return word_of(in.variant != 0 ? std::nearbyint(value) : value, in.type);
}

Compute conversion_of(Type to, Type from, bool is_plain) {
  if (is_plain && !is_float(to) && !is_float(from))
    return lanewise(
        [](const Instruction& in, Word a) { return extended(extended(a, in.source_type), in.type); });
  if (to == Type::f32 && from == Type::s32)
    return lanewise([](std::int32_t a) { return static_cast<float>(a); });
  if (is_pair(to))
    return lanewise(
        [](const Instruction& in, Word a, Word b) { return convert(in, a) << 16 | convert(in, b); });
  return lanewise([](const Instruction& in, Word a) { return convert(in, a); });
}

}  // namespace

bool decode_float(Statement& statement, Type type) {
  const std::string_view name = statement.name();
  Compute native = nullptr;
  if (type == Type::f32) native = native_operation<float>(name);
  if (type == Type::f64) native = native_operation<double>(name);
  const RealFunction function = real_function(name);
  if ((native == nullptr && function == nullptr) || statement.count() > 4) return false;

  statement.take_one_of({"approx", "full"});
  const bool flushes = statement.take("ftz");
  std::array sources{zero_operand, zero_operand, zero_operand};
  for (std::size_t i = 1; i < statement.count(); ++i)
    sources.at(i - 1) = flushed_source(statement, i, type, flushes);
  const auto [a, b, c] = sources;
  Instruction& made = native != nullptr
                          ? statement.emit(native, statement.result(), {a, b, c}, type)
                          : emit_function(statement, function, statement.result(), {a, b, c}, type);
  made.rounding = statement.take_rounding().value_or(FE_TONEAREST);
  const bool is_free = name == "neg" || name == "abs" || name == "copysign";
  made.flops = is_free ? 0 : (statement.count() == 4 ? 2 : 1) * (is_pair(type) ? 2 : 1);
  finish_float(statement, type, flushes);
  return true;
}

bool decode_comparison(Statement& statement) {
  if (statement.name() == "set") {
    decode_set(statement);
  } else if (statement.name() == "testp") {
    decode_testp(statement);
  } else if (statement.name() == "setp") {
    const std::vector<Argument>& both = statement.argument(0).elements;
    const Operand first = both.empty() ? statement.result() : Statement::result(both.front());
    const Operand second = emit_predicates(statement, statement.take_type(), first, !both.empty())[1];
    if (!both.empty()) statement.emit(copy_lanes, Statement::result(both.back()), {second});
  } else {
    return false;
  }
  return true;
}

bool decode_conversion(Statement& statement) {
  if (statement.name() != "cvt") return false;
  const Type to = statement.take_type();
  const Type from = statement.take_type();
  const bool flushes = statement.take("ftz");
  const std::optional<int> to_whole = statement.take_rounding("i");
  const bool saturates = !is_float(to) && statement.take("sat");
  const Operand a = flushed_source(statement, 1, from, flushes);
  const Operand b = is_pair(to) ? statement.source(2, from) : zero_operand;
  Instruction& made = statement.emit(conversion_of(to, from, !saturates), statement.result(), {a, b}, to);
  made.source_type = from;
  made.variant = to_whole ? 1 : 0;
  made.rounding = to_whole.value_or(statement.take_rounding().value_or(FE_TONEAREST));
  if (is_float(to)) finish_float(statement, to, flushes);
  return true;
}

}  // namespace warpglass::kernel_lab
