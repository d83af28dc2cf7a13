// PTX's types, and how a number of each is held in a lane of a register.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace warpglass::kernel_lab {

inline constexpr int lane_count = 32;

/// Each lane of a register has 64 bits, whatever its type. A signed number is extended to fill them.
using Word = std::uint64_t;
using Lanes = std::array<Word, lane_count>;
/// One bit for each lane of a warp.
using Mask = std::uint32_t;
inline constexpr Mask all_lanes = ~Mask{0};

inline constexpr Lanes lane_bits = [] {
  Lanes bits{};
  for (int lane = 0; lane < lane_count; ++lane) bits.at(lane) = Word{1} << lane;
  return bits;
}();

/// The program is built for CPUs with no instruction for this, so the usual case is worth a test.
constexpr int count_lanes(Mask mask) { return mask == all_lanes ? lane_count : std::popcount(mask); }
/// `mask` must have a lane.
constexpr int first_lane(Mask mask) { return std::countr_zero(mask) % lane_count; }
constexpr bool has_lane(Mask mask, int lane) { return (mask >> lane & 1U) != 0; }

template <class Visitor>
void for_each_lane(Mask mask, const Visitor& visitor) {
  if (mask == all_lanes) {
    for (int lane = 0; lane < lane_count; ++lane) visitor(lane);
    return;
  }
  for (; mask != 0; mask &= mask - 1) visitor(std::countr_zero(mask));
}

/// The untyped .b8 to .b64 count as unsigned.
enum class Type : std::uint8_t {
  pred,
  u8,
  u16,
  u32,
  u64,
  s8,
  s16,
  s32,
  s64,
  f16,
  bf16,
  f16x2,
  bf16x2,
  f32,
  f64
};

std::optional<Type> type_named(std::string_view name);

inline constexpr std::array<std::uint8_t, 15> type_sizes{1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 4, 4, 8};
constexpr int size_of(Type type) { return type_sizes[static_cast<std::size_t>(type)]; }
constexpr bool is_float(Type type) { return type >= Type::f16; }
constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }
/// The type of each half of a pair. Any other type is returned as it is.
constexpr Type element_of(Type type) {
  return is_pair(type) ? (type == Type::f16x2 ? Type::f16 : Type::bf16) : type;
}

/// Keeps the bits that `type` has, and extends them to a whole word.
constexpr Word extended(Word word, Type type) {
  const int spare = 64 - 8 * size_of(type);
  return is_signed(type) ? static_cast<Word>(static_cast<std::int64_t>(word << spare) >> spare)
                         : word << spare >> spare;
}

template <class T>
T from_word(Word word) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
Word to_word(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<Word>(value);
  } else {
    return static_cast<Word>(value);
  }
}

/// The number that a word holds. A long double is wide enough for every type.
long double value_of(Word word, Type type);
/// Rounds to a float type in the present rounding mode. For an integer type, it truncates and saturates.
Word word_of(long double value, Type type);

}  // namespace warpglass::kernel_lab
