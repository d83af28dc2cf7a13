// Decodes the instructions on integers, bits and predicates.
#include <algorithm>
#include <limits>

#include "compute/kernel_lab/ptx/statement.h"

namespace warpglass::kernel_lab {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
using std::uint32_t;

/// Calls `visitor` with a zero of the C++ type that stands for `type`.
template <class Visitor>
Compute for_integer(Type type, const Visitor& visitor) {
  switch (type) {
    case Type::u16: return visitor(std::uint16_t{});
    case Type::s16: return visitor(std::int16_t{});
    case Type::u32: return visitor(std::uint32_t{});
    case Type::s32: return visitor(std::int32_t{});
    case Type::u64: return visitor(std::uint64_t{});
    case Type::s64: return visitor(std::int64_t{});
    default: throw Unsupported();
  }
}

int bits_of(Type type) { return 8 * size_of(type); }

Wide wide_of(Word word, Type type) {
  return is_signed(type) ? Wide{static_cast<std::int64_t>(extended(word, type))} : Wide{extended(word, type)};
}

Word high_product(Word a, Word b, Type type) {
  return static_cast<Word>(static_cast<UnsignedWide>(wide_of(a, type)) *
                               static_cast<UnsignedWide>(wide_of(b, type)) >>
                           bits_of(type));
}

Word low_bits(Word count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }

/// The operations whose result depends on the type's size or sign, and which are common enough to be fast.
template <class T>
Compute typed_operation(std::string_view name) {
  constexpr uint32_t bits = 8 * sizeof(T);
  if (name == "min") return lanewise([](T a, T b) { return a < b ? a : b; });
  if (name == "max") return lanewise([](T a, T b) { return a > b ? a : b; });
  if (name == "wide") return lanewise([](T a, T b, Word c) { return to_word(a) * to_word(b) + c; });
  if (name == "shr") {
    return lanewise([](T a, uint32_t by) {
      return static_cast<T>(by < bits ? a >> by : (std::is_signed_v<T> ? a >> (bits - 1) : 0));
    });
  }
  // A GPU does not stop at a division by zero, and neither may the host.
  if (name == "div") {
    return lanewise([](T a, T b) {
      if (std::is_signed_v<T> && b == T(-1)) return static_cast<T>(Word{0} - to_word(a));
      return static_cast<T>(b == 0 ? -1 : a / b);
    });
  }
  if (name != "rem") return nullptr;
  return lanewise([](T a, T b) {
    if (std::is_signed_v<T> && b == T(-1)) return T{0};
    return static_cast<T>(b == 0 ? -1 : a % b);
  });
}

Compute typed_operation(std::string_view name, Type type) {
  return for_integer(type, [name]<class T>(T) { return typed_operation<T>(name); });
}

/// A register's spare bits are never read, so these are the same for every type.
Compute untyped_operation(std::string_view name) {
  if (name == "add") return add_words;
  if (name == "sub") return lanewise([](Word a, Word b) { return a - b; });
  if (name == "neg") return lanewise([](Word a) { return Word{0} - a; });
  if (name == "and") return lanewise([](Word a, Word b) { return a & b; });
  if (name == "or") return lanewise([](Word a, Word b) { return a | b; });
  if (name == "xor") return lanewise([](Word a, Word b) { return a ^ b; });
  if (name == "not") return lanewise([](Word a) { return ~a; });
  if (name == "shl") return lanewise([](Word a, uint32_t by) { return by < 64 ? a << by : 0; });
  return nullptr;
}

Word extract_field(const Instruction& in, Word a, Word from, Word count) {
  const auto bits = static_cast<Word>(bits_of(in.type));
  from &= 0xFF;
  count &= 0xFF;
  const Word kept = from < bits ? std::min(count, bits - from) : 0;
  const Word field = kept > 0 ? a >> from & low_bits(kept) : 0;
  const bool is_negative =
      is_signed(in.type) && count > 0 && (a >> std::min(from + count - 1, bits - 1) & 1) != 0;
  return is_negative ? field | ~low_bits(kept) : field;
}

Word permute_bytes(uint32_t a, uint32_t b, uint32_t selector) {
  const Word bytes = Word{b} << 32 | a;
  Word result = 0;
  for (int i = 0; i < 4; ++i, selector >>= 4) {
    const Word byte = bytes >> (8 * (selector & 7)) & 0xFF;
    result |= ((selector & 8) != 0 ? 0xFF * (byte >> 7) : byte) << (8 * i);
  }
  return result;
}

/// The position of the n-th set bit from `base`: upwards, or for a negative n, downwards.
int nth_set_bit(uint32_t mask, uint32_t base, int n) {
  if (base > 31) return -1;
  if (n == 0) return has_lane(mask, static_cast<int>(base)) ? static_cast<int>(base) : -1;
  const int direction = n > 0 ? 1 : -1;
  for (auto bit = static_cast<int>(base); bit >= 0 && bit < 32; bit += direction) {
    if (has_lane(mask, bit)) n -= direction;
    if (n == 0) return bit;
  }
  return -1;
}

Compute bit_operation(std::string_view name) {
  using In = const Instruction&;
  if (name == "cnot") return lanewise([](In in, Word a) { return extended(a, in.type) == 0; });
  if (name == "popc") return lanewise([](In in, Word a) { return std::popcount(extended(a, in.type)); });
  if (name == "clz")
    return lanewise([](In in, Word a) {
      return bits_of(in.type) - static_cast<int>(std::bit_width(extended(a, in.type)));
    });
  if (name == "abs") return lanewise([](In in, Word a) { return wide_of(a, in.type) < 0 ? Word{0} - a : a; });
  if (name == "bfe")
    return lanewise([](In in, Word a, Word b, Word c) { return extract_field(in, a, b, c); });
  if (name == "prmt")
    return lanewise([](uint32_t a, uint32_t b, uint32_t c) { return permute_bytes(a, b, c); });
  if (name == "fns") return lanewise([](uint32_t a, uint32_t b, int c) { return nth_set_bit(a, b, c); });
  if (name == "sad") {
    return lanewise([](In in, Word a, Word b, Word c) {
      return c + (wide_of(a, in.type) < wide_of(b, in.type) ? b - a : a - b);
    });
  }
  if (name == "bfi") {
    return lanewise([](Word a, Word b, std::uint8_t from, std::uint8_t count) {
      return from < 64 ? (b & ~(low_bits(count) << from)) | (a & low_bits(count)) << from : b;
    });
  }
  if (name == "brev") {
    return lanewise([](In in, Word a) {
      Word reversed = 0;
      for (int bit = 0; bit < bits_of(in.type); ++bit) reversed = reversed << 1 | (a >> bit & 1);
      return reversed;
    });
  }
  if (name != "lop3") return nullptr;
  return lanewise([](Word a, Word b, Word c, Word table) {
    Word result = 0;
    for (int row = 0; row < 8; ++row) {
      if ((table >> row & 1) != 0)
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  });
}

/// The operations that modifiers choose between.
Compute modified_operation(Statement& statement, Type type) {
  using In = const Instruction&;
  const std::string_view name = statement.name();
  if (name == "mul" || name == "mad") {
    if (statement.take("wide")) return typed_operation("wide", type);
    if (statement.take("hi"))
      return lanewise([](In in, Word a, Word b, Word c) { return high_product(a, b, in.type) + c; });
    return statement.take("lo") ? lanewise([](Word a, Word b, Word c) { return a * b + c; }) : nullptr;
  }
  if ((name == "mul24" || name == "mad24") && statement.take("lo")) {
    return lanewise([](In in, Word a, Word b, Word c) {
      return extract_field(in, a, 0, 24) * extract_field(in, b, 0, 24) + c;
    });
  }
  if (name == "bfind") {
    static constexpr auto highest = [](In in, Word a) {
      return static_cast<int>(std::bit_width(extended(wide_of(a, in.type) < 0 ? ~a : a, in.type))) - 1;
    };
    if (!statement.take("shiftamt")) return lanewise(highest);
    return lanewise(
        [](In in, Word a) { return highest(in, a) < 0 ? -1 : bits_of(in.type) - 1 - highest(in, a); });
  }
  if (name != "shf" && name != "bmsk") return nullptr;
  const bool wraps = statement.take_one_of({"clamp", "wrap"}) == 1;
  if (name == "bmsk") {
    return wraps ? lanewise([](uint32_t from, uint32_t count) { return low_bits(count & 31) << (from & 31); })
                 : lanewise(
                       [](uint32_t from, uint32_t count) { return low_bits(count) << std::min(from, 32U); });
  }
  if (statement.take_one_of({"l", "r"}) == 0) {
    return wraps ? lanewise([](uint32_t a, Word b, uint32_t by) { return (b << 32 | a) << (by & 31) >> 32; })
                 : lanewise([](uint32_t a, Word b, uint32_t by) {
                     return (b << 32 | a) << std::min(by, 32U) >> 32;
                   });
  }
  return wraps ? lanewise([](uint32_t a, Word b, uint32_t by) { return (b << 32 | a) >> (by & 31); })
               : lanewise([](uint32_t a, Word b, uint32_t by) { return (b << 32 | a) >> std::min(by, 32U); });
}

enum CarryUse : std::uint8_t { reads_carry = 1, writes_carry = 2, subtracts = 4 };

void add_with_carry(const Instruction& in, const Rows& rows, Mask mask) {
  const Word all = low_bits(bits_of(in.type));
  for_each_lane(mask, [&](int lane) {
    const Wide a = rows.sources[0][lane] & all;
    const Wide b =
        Wide{rows.sources[1][lane] & all} + ((in.variant & reads_carry) != 0 ? rows.carry[lane] & 1 : 0);
    const Wide sum = (in.variant & subtracts) != 0 ? a - b : a + b;
    rows.result[lane] = static_cast<Word>(sum);
    if ((in.variant & writes_carry) != 0) rows.carry[lane] = sum >> bits_of(in.type) != 0 ? 1 : 0;
  });
}

/// Decodes the additions, subtractions and multiply-adds from which wider integers are made.
bool decode_carry(Statement& statement, Type type) {
  const std::string_view name = statement.name();
  const bool reads = name == "addc" || name == "subc" || name == "madc";
  const bool writes = statement.take("cc");
  if (!reads && !writes) return false;
  Operand a = statement.source(1, type);
  Operand b = statement.source(2, type);
  if (name.starts_with("mad")) {
    const Compute product =
        statement.take_one_of({"lo", "hi"}) == 0
            ? lanewise([](Word x, Word y) { return x * y; })
            : lanewise([](const Instruction& in, Word x, Word y) { return high_product(x, y, in.type); });
    a = statement.emit(product, statement.scratch(), {a, b}, type).results[0];
    b = statement.source(3, type);
  }
  statement.emit(add_with_carry, statement.result(), {a, b}, type).variant =
      (reads ? reads_carry : 0) | (writes ? writes_carry : 0) | (name.starts_with("sub") ? subtracts : 0);
  return true;
}

/// `a` has four bytes or two halves, and each is multiplied by a byte of `b`.
Word dot_product(const Instruction& in, int parts, Word a, Word b, Word sum) {
  const Type part =
      is_signed(in.type) ? (parts == 4 ? Type::s8 : Type::s16) : (parts == 4 ? Type::u8 : Type::u16);
  for (int i = 0; i < parts; ++i, a >>= 32 / parts, b >>= 8)
    sum += extended(a, part) * extended(b, is_signed(in.source_type) ? Type::s8 : Type::u8);
  return sum;
}

/// The differences of four pairs of bytes, each moved up by `step` more bits than the last, and added up.
Word byte_differences(Word a, Word b, int step) {
  Word sum = 0;
  for (int i = 0; i < 4; ++i, a >>= 8, b >>= 8)
    sum += (std::max(a & 0xFF, b & 0xFF) - std::min(a & 0xFF, b & 0xFF)) << i * step;
  return sum;
}

/// The operations on bytes and halves that are packed into a word. Each names more than one type.
Compute packed_operation(Statement& statement, Type type, Type& source_type) {
  using In = const Instruction&;
  const std::string_view name = statement.name();
  if (name != "dp4a" && name != "dp2a" && name != "vabsdiff4") return nullptr;
  source_type = statement.take_type();
  if (name == "dp4a")
    return lanewise([](In in, Word a, Word b, Word c) { return dot_product(in, 4, a, b, c); });
  if (name == "dp2a") {
    return statement.take_one_of({"lo", "hi"}) == 0
               ? lanewise([](In in, Word a, Word b, Word c) { return dot_product(in, 2, a, b, c); })
               : lanewise([](In in, Word a, Word b, Word c) { return dot_product(in, 2, a, b >> 16, c); });
  }
  if (is_signed(type) || is_signed(source_type) || is_signed(statement.take_type())) throw Unsupported();
  return statement.take("add")
             ? lanewise([](Word a, Word b, Word c) { return byte_differences(a, b, 0) + c; })
             : lanewise([](Word a, Word b) { return byte_differences(a, b, 8); });
}

}  // namespace

bool decode_integer(Statement& statement, Type type) {
  if (decode_carry(statement, type)) return true;
  const std::string_view name = statement.name();
  Type source_type = type;
  Compute compute = untyped_operation(name);
  if (compute == nullptr) compute = packed_operation(statement, type, source_type);
  if (compute == nullptr) compute = bit_operation(name);
  if (compute == nullptr) compute = modified_operation(statement, type);
  if (compute == nullptr) compute = typed_operation(name, type);
  if (compute == nullptr || statement.count() > 5) return false;
  std::array<Operand, 4> sources = Instruction{}.sources;
  for (std::size_t i = 1; i < statement.count(); ++i) sources.at(i - 1) = statement.source(i, type);
  Instruction& made = statement.emit(compute, statement.result(), {}, type);
  made.sources = sources;
  made.source_type = source_type;
  return true;
}

}  // namespace warpglass::kernel_lab
