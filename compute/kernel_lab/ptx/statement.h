// Statement: one PTX instruction between the parser and the decoder, which turns it into Instructions.
#pragma once

#include <map>

#include "compute/kernel_lab/ptx/module.h"

namespace warpglass::kernel_lab {

struct Argument {
  enum class Kind : std::uint8_t { in_register, integer, single, real, special, vector, label };

  Kind kind = Kind::integer;
  Operand base = zero_operand;  ///< The register. An address in local memory is `frame_address` plus `bits`.
  Word bits = 0;                ///< A number, the offset from `base`, or a Special.
  bool is_negated = false;
  bool is_address = false;         ///< It was in square brackets.
  std::vector<Argument> elements;  ///< Those of {a, b}, or of p|q.
};

/// The decoder throws this, and the statement becomes Opcode::unsupported.
struct Unsupported {};

class Statement {
 public:
  /// `prototype` has the guard and the line. `constants` is the index of the module's constants.
  Statement(Module& module, std::map<Word, Operand>& constants, const Instruction& prototype,
            std::string_view opcode, std::vector<Argument> arguments);

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] std::size_t count() const { return arguments_.size(); }
  [[nodiscard]] const Argument& argument(std::size_t index) const;

  // A modifier is taken once it has been understood. If any is left at the end, the statement is unsupported.
  bool take(std::string_view modifier);
  /// Takes one of the modifiers, and returns its index; or -1 if none is there.
  int take_one_of(std::initializer_list<std::string_view> modifiers);
  /// Takes the first type.
  Type take_type();
  /// Takes .rn, .rz, .rm or .rp, each followed by `suffix`, and returns its rounding mode.
  std::optional<int> take_rounding(std::string_view suffix = "");
  void take_cache_hints();
  [[nodiscard]] bool is_understood() const { return modifiers_.empty(); }

  Operand constant(Word bits);
  /// Emits whatever it takes to have the argument in a register or as a constant.
  Operand source(const Argument& argument, Type type);
  Operand source(std::size_t index, Type type) { return source(argument(index), type); }
  static Operand result(const Argument& argument);
  [[nodiscard]] Operand result() const { return result(argument(0)); }
  Operand scratch();

  /// The reference is valid until the next call.
  Instruction& emit(Opcode opcode);
  Instruction& emit(Compute compute, Operand result, std::initializer_list<Operand> sources,
                    Type type = Type::u64);

 private:
  Module* module_;
  std::map<Word, Operand>* constants_;
  Instruction prototype_;
  std::string_view name_;
  std::vector<std::string_view> modifiers_;
  std::vector<Argument> arguments_;
  Operand next_scratch_ = first_scratch;
};

// Each returns false if the statement is not of its kind.
bool decode_integer(Statement& statement, Type type);
bool decode_float(Statement& statement, Type type);
bool decode_comparison(Statement& statement);
bool decode_conversion(Statement& statement);
/// Decodes any statement but a branch or a call. Throws Unsupported.
void decode(Statement& statement);

/// A source of a lane's function. It converts to whatever type the function asks for.
struct AnyNumber {
  template <class T>
    requires std::is_arithmetic_v<T>
  operator T() const {  // NOLINT(google-explicit-constructor)
    return from_word<T>(word);
  }
  Word word;
};

/// Calls the function with as many sources as it takes, after the instruction if it wants that.
template <class Lambda, std::size_t... indices>
Word call_on_lane(const Instruction& instruction, const Rows& rows, int lane) {
  if constexpr (std::is_invocable_v<Lambda, decltype(AnyNumber{indices})...>) {
    return to_word(Lambda{}(AnyNumber{rows.sources[indices][lane]}...));
  } else if constexpr (std::is_invocable_v<Lambda, const Instruction&, decltype(AnyNumber{indices})...>) {
    return to_word(Lambda{}(instruction, AnyNumber{rows.sources[indices][lane]}...));
  } else {
    return call_on_lane<Lambda, indices..., sizeof...(indices)>(instruction, rows, lane);
  }
}

/// No lane's function can fault, so unless few lanes are active it is quicker to compute all, and keep some.
template <class Lambda>
void compute_lanes(const Instruction& instruction, const Rows& rows, Mask mask) {
  constexpr int few_lanes = 6;
  if (mask != all_lanes && std::popcount(mask) <= few_lanes) {
    return for_each_lane(
        mask, [&](int lane) { rows.result[lane] = call_on_lane<Lambda, 0>(instruction, rows, lane); });
  }
  Word* const result = rows.result;
  if (mask == all_lanes) {
#pragma omp simd
    for (int lane = 0; lane < lane_count; ++lane)
      result[lane] = call_on_lane<Lambda, 0>(instruction, rows, lane);
    return;
  }
#pragma omp simd
  for (int lane = 0; lane < lane_count; ++lane) {
    const Word kept = (mask & lane_bits[lane]) != 0 ? 0 : ~Word{0};
    result[lane] = (call_on_lane<Lambda, 0>(instruction, rows, lane) & ~kept) | (result[lane] & kept);
  }
}

template <class Lambda>
[[gnu::target("avx2,fma,popcnt"), gnu::flatten]] void compute_lanes_with_avx2(const Instruction& instruction,
                                                                              const Rows& rows, Mask mask) {
  compute_lanes<Lambda>(instruction, rows, mask);
}

/// Makes a function of one lane into one of a warp.
template <class Lambda>
Compute lanewise(Lambda /*lambda*/) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? compute_lanes_with_avx2<Lambda>
                                                                         : compute_lanes<Lambda>;
}

inline const Compute copy_lanes = lanewise([](Word a) { return a; });
inline const Compute add_words = lanewise([](Word a, Word b) { return a + b; });
inline const Compute select_lanes = lanewise([](Word a, Word b, Word p) { return (p & 1) != 0 ? a : b; });
inline const Compute negate_predicate = lanewise([](Word p) { return ~p & 1; });

}  // namespace warpglass::kernel_lab
