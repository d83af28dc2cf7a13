// The operations of atomics, and of a warp's reductions.
#pragma once

#include "compute/kernel_lab/ptx/module.h"

namespace warpglass::kernel_lab {

/// What an atomic leaves in place of `old`. Only a compare-and-swap uses `other`.
inline Word combined(const Instruction& instruction, Word old, Word value, Word other) {
  const Type type = instruction.type;
  const auto is_below = [type](Word a, Word b) { return value_of(a, type) < value_of(b, type); };
  const auto float_sum = [&](int shift) {
    return word_of(value_of(old >> shift, type) + value_of(value >> shift, type), type) << shift;
  };
  switch (instruction.as<Combine>()) {
    case Combine::add:
      if (type == Type::f32) return to_word(from_word<float>(old) + from_word<float>(value));
      if (type == Type::f64) return to_word(from_word<double>(old) + from_word<double>(value));
      return is_float(type) ? float_sum(0) | (is_pair(type) ? float_sum(16) : 0) : old + value;
    case Combine::min: return is_below(value, old) ? value : old;
    case Combine::max: return is_below(old, value) ? value : old;
    case Combine::bit_and: return old & value;
    case Combine::bit_or: return old | value;
    case Combine::bit_xor: return old ^ value;
    case Combine::inc: return is_below(old, value) ? old + 1 : 0;
    case Combine::dec: return extended(old, type) == 0 || is_below(value, old) ? value : old - 1;
    case Combine::exch: return value;
    case Combine::cas: return extended(old, type) == extended(value, type) ? other : old;
  }
  return old;
}

}  // namespace warpglass::kernel_lab
