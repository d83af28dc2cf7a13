// Hands out a statement's modifiers and operands, and appends the instructions that the decoder makes of it.
#include "compute/kernel_lab/ptx/statement.h"

#include <algorithm>

namespace warpglass::kernel_lab {

Statement::Statement(Module& module, std::map<Word, Operand>& constants, const Instruction& prototype,
                     std::string_view opcode, std::vector<Argument> arguments)
    : module_(&module),
      constants_(&constants),
      prototype_(prototype),
      name_(opcode.substr(0, opcode.find('.'))),
      arguments_(std::move(arguments)) {
  for (opcode.remove_prefix(name_.size()); !opcode.empty();) {
    opcode.remove_prefix(1);
    opcode.remove_prefix(modifiers_.emplace_back(opcode.substr(0, opcode.find('.'))).size());
  }
}

const Argument& Statement::argument(std::size_t index) const {
  if (index >= arguments_.size()) throw Unsupported();
  return arguments_[index];
}

bool Statement::take(std::string_view modifier) { return std::erase(modifiers_, modifier) > 0; }

int Statement::take_one_of(std::initializer_list<std::string_view> modifiers) {
  const auto* found = std::ranges::find_if(modifiers, [this](std::string_view each) { return take(each); });
  return found == modifiers.end() ? -1 : static_cast<int>(found - modifiers.begin());
}

Type Statement::take_type() {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    if (const std::optional<Type> type = type_named(*modifier)) {
      modifiers_.erase(modifier);
      return *type;
    }
  }
  throw Unsupported();
}

std::optional<int> Statement::take_rounding(std::string_view suffix) {
  for (const auto& [start, mode] : {std::pair("rn", FE_TONEAREST), std::pair("rz", FE_TOWARDZERO),
                                    std::pair("rm", FE_DOWNWARD), std::pair("rp", FE_UPWARD)}) {
    if (take(start + std::string(suffix))) return mode;
  }
  return std::nullopt;
}

void Statement::take_cache_hints() {
  take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  take("nc");
  std::erase_if(modifiers_,
                [](std::string_view each) { return each.starts_with("L1") || each.starts_with("L2"); });
}

Operand Statement::constant(Word bits) {
  const auto [found, is_new] =
      constants_->try_emplace(bits, ~static_cast<Operand>(module_->constants.size()));
  if (is_new) module_->constants.emplace_back().fill(bits);
  return found->second;
}

Operand Statement::source(const Argument& argument, Type type) {
  using enum Argument::Kind;
  switch (argument.kind) {
    case integer:
      return constant(is_float(type) ? word_of(value_of(argument.bits, Type::s64), type) : argument.bits);
    case single:
    case real: {
      const Type written = argument.kind == single ? Type::f32 : Type::f64;
      return constant(is_float(type) && type != written ? word_of(value_of(argument.bits, written), type)
                                                        : argument.bits);
    }
    case special: {
      Instruction& read = emit(Opcode::special);
      read.variant = static_cast<std::uint8_t>(argument.bits);
      read.is_minor = true;
      return read.results[0] = scratch();
    }
    case in_register:
      if (argument.is_negated) return emit(negate_predicate, scratch(), {argument.base}).results[0];
      if (argument.bits == 0) return argument.base;
      return emit(add_words, scratch(), {argument.base, constant(argument.bits)}).results[0];
    default: throw Unsupported();
  }
}

Operand Statement::result(const Argument& argument) {
  if (argument.kind != Argument::Kind::in_register || argument.base == frame_address) throw Unsupported();
  return argument.base;
}

Operand Statement::scratch() {
  if (next_scratch_ == first_named) throw Unsupported();
  return next_scratch_++;
}

Instruction& Statement::emit(Opcode opcode) {
  Instruction& made = module_->code.emplace_back(prototype_);
  made.opcode = opcode;
  prototype_.is_counted = false;
  return made;
}

Instruction& Statement::emit(Compute compute, Operand result, std::initializer_list<Operand> sources,
                             Type type) {
  Instruction& made = emit(Opcode::compute);
  made.compute = compute;
  made.results[0] = result;
  made.type = type;
  made.is_minor = name_ == "mov" || name_ == "cvta";
  std::ranges::copy(sources, made.sources.begin());
  return made;
}

}  // namespace warpglass::kernel_lab
