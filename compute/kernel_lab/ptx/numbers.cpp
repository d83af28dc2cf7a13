// Converts between PTX's types, including the two 16-bit floats that C++20 lacks.
#include "compute/kernel_lab/ptx/numbers.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <utility>

namespace warpglass::kernel_lab {
namespace {

/// A 16-bit float has a sign, and shares the other 15 bits between its exponent and its fraction.
struct ShortFloat {
  explicit ShortFloat(Type type) : fraction_bits(type == Type::f16 ? 10 : 7) {}

  [[nodiscard]] int bias() const { return (1 << (14 - fraction_bits)) - 1; }
  [[nodiscard]] Word infinity() const { return static_cast<Word>(2 * bias() + 1) << fraction_bits; }

  [[nodiscard]] double decode(Word word) const {
    const Word bits = word & 0x7FFF;
    const auto exponent = static_cast<int>(bits >> fraction_bits);
    const Word significand = (bits & ((1U << fraction_bits) - 1)) | (exponent > 0 ? 1U << fraction_bits : 0);
    double size =
        std::ldexp(static_cast<double>(significand), std::max(exponent, 1) - bias() - fraction_bits);
    if (bits >= infinity()) size = bits > infinity() ? NAN : INFINITY;
    return (word & 0x8000) != 0 ? -size : size;
  }

  [[nodiscard]] Word encode(double value) const {
    if (std::isnan(value)) return 0x7FFF;
    const Word sign = std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : infinity());
    const int exponent = std::max(std::ilogb(value), 1 - bias());
    // If the significand rounds up to the next power of two, the sum carries into the exponent.
    const Word bits =
        (static_cast<Word>(exponent + bias() - 1) << fraction_bits) +
        static_cast<Word>(std::abs(std::nearbyint(std::ldexp(value, fraction_bits - exponent))));
    const int mode = std::fegetround();
    const bool may_overflow = mode == FE_TONEAREST || mode == (sign != 0 ? FE_DOWNWARD : FE_UPWARD);
    return sign | std::min(bits, infinity() - (may_overflow ? 0 : 1));
  }

  int fraction_bits;
};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  using enum Type;
  constexpr auto types = std::to_array<std::pair<std::string_view, Type>>({{"pred", pred},
                                                                           {"b8", u8},
                                                                           {"b16", u16},
                                                                           {"b32", u32},
                                                                           {"b64", u64},
                                                                           {"u8", u8},
                                                                           {"u16", u16},
                                                                           {"u32", u32},
                                                                           {"u64", u64},
                                                                           {"s8", s8},
                                                                           {"s16", s16},
                                                                           {"s32", s32},
                                                                           {"s64", s64},
                                                                           {"f16", f16},
                                                                           {"f32", f32},
                                                                           {"f64", f64},
                                                                           {"bf16", bf16},
                                                                           {"f16x2", f16x2},
                                                                           {"bf16x2", bf16x2}});
  for (const auto& [spelling, type] : types) {
    if (spelling == name) return type;
  }
  return std::nullopt;
}

long double value_of(Word word, Type type) {
  if (type == Type::f32) return from_word<float>(word);
  if (type == Type::f64) return from_word<double>(word);
  if (is_float(type)) return ShortFloat(element_of(type)).decode(word);
  const Word whole = extended(word, type);
  return is_signed(type) ? static_cast<long double>(static_cast<std::int64_t>(whole))
                         : static_cast<long double>(whole);
}

Word word_of(long double value, Type type) {
  if (type == Type::f32) return to_word(static_cast<float>(value));
  if (type == Type::f64) return to_word(static_cast<double>(value));
  if (is_float(type)) return ShortFloat(element_of(type)).encode(static_cast<double>(value));
  if (std::isnan(value)) return 0;
  const Word largest = ~Word{0} >> (64 - 8 * size_of(type) + (is_signed(type) ? 1 : 0));
  const auto top = static_cast<long double>(largest);
  if (is_signed(type)) return to_word(static_cast<std::int64_t>(std::clamp(value, -top - 1, top)));
  return static_cast<Word>(std::clamp(value, 0.0L, top));
}

}  // namespace warpglass::kernel_lab
