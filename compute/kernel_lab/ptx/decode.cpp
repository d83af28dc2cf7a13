// Decodes the instructions that move data, reach memory or make threads work together, and passes the others
// on.
#include "compute/kernel_lab/ptx/statement.h"

namespace warpglass::kernel_lab {
namespace {

Space take_space(Statement& statement) {
  if (statement.take("shared::cta")) return Space::shared;
  return static_cast<Space>(1 + statement.take_one_of({"global", "const", "shared", "local", "param"}));
}

void take_scope(Statement& statement) { statement.take_one_of({"cta", "gl", "gpu", "sys"}); }

template <class Variant>
std::uint8_t variant_of(Variant variant) {
  return static_cast<std::uint8_t>(variant);
}

std::uint8_t required(int choice) {
  if (choice < 0) throw Unsupported();
  return variant_of(choice);
}

/// Emits a load, a store or an atomic, with all but its values.
Instruction& emit_access(Statement& statement, Opcode opcode, const Argument& address, Type type) {
  const bool has_base = address.kind == Argument::Kind::in_register;
  if (!address.is_address || (!has_base && address.kind != Argument::Kind::integer)) throw Unsupported();
  take_scope(statement);
  statement.take_cache_hints();
  const int order = statement.take_one_of({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"});
  Instruction& made = statement.emit(opcode);
  made.type = type;
  made.space = take_space(statement);
  made.is_volatile = order >= 1 || opcode == Opcode::atomic;
  made.is_atomic = order >= 2 || opcode == Opcode::atomic;
  made.is_fence = order >= 4;
  made.is_minor = made.space == Space::parameter;
  made.sources[0] = has_base ? address.base : zero_operand;
  made.offset = static_cast<std::int64_t>(address.bits);
  return made;
}

void decode_load_or_store(Statement& statement, Opcode opcode) {
  const Type type = statement.take_type();
  const std::size_t width = 1U << (1 + statement.take_one_of({"v2", "v4"}));
  const Argument& values = statement.argument(opcode == Opcode::load ? 0 : 1);
  const std::vector<Argument> elements = values.elements.empty() ? std::vector{values} : values.elements;
  if (elements.size() != width) throw Unsupported();
  std::array<Operand, 4> operands{};
  for (std::size_t i = 0; i < width; ++i)
    operands.at(i) =
        opcode == Opcode::load ? Statement::result(elements[i]) : statement.source(elements[i], type);
  Instruction& made =
      emit_access(statement, opcode, statement.argument(opcode == Opcode::load ? 1 : 0), type);
  made.width = static_cast<std::uint8_t>(width);
  made.results = operands;
}

std::uint8_t take_combine(Statement& statement) {
  return required(
      statement.take_one_of({"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}));
}

void decode_atomic(Statement& statement) {
  const std::size_t address = statement.name() == "atom" ? 1 : 0;
  const Type type = statement.take_type();
  const std::uint8_t combine = take_combine(statement);
  statement.take("noftz");
  const Operand value = statement.source(address + 1, type);
  const Operand one = statement.constant(1);
  const Operand other =
      combine == variant_of(Combine::cas) ? statement.source(address + 2, type) : zero_operand;
  Instruction& made = emit_access(statement, Opcode::atomic, statement.argument(address), type);
  made.variant = combine;
  made.only_counts = combine == variant_of(Combine::add) && value == one && size_of(type) == 4;
  made.results[0] = address == 1 ? statement.result() : discarded;
  made.sources[1] = value;
  made.sources[2] = other;
  made.flops = is_float(type) ? 1 : 0;
}

/// A move can also pack narrow registers into a wide one, or unpack them.
void decode_move(Statement& statement) {
  const Type type = statement.take_type();
  const std::vector<Argument>& results = statement.argument(0).elements;
  const std::vector<Argument>& parts = statement.argument(1).elements;
  const auto count = static_cast<int>(std::max(results.size(), parts.size()));
  if (count == 0) {
    statement.emit(copy_lanes, statement.result(), {statement.source(1, type)});
    return;
  }
  if (count != 2 && count != 4) throw Unsupported();
  const int bits = 8 * size_of(type) / count;
  if (parts.empty()) {
    const Operand whole = statement.source(1, type);
    for (int i = 0; i < count; ++i) {
      statement.emit(lanewise([](Word a, Word by) { return a >> by; }), Statement::result(results[i]),
                     {whole, statement.constant(i * bits)});
    }
    return;
  }
  std::array<Operand, 4> sources = Instruction{}.sources;
  for (std::size_t i = 0; i < parts.size(); ++i) sources.at(i) = statement.source(parts[i], Type::u64);
  const Compute pack = lanewise([](const Instruction& in, Word a, Word b, Word c, Word d) {
    const Word low = (Word{1} << in.offset) - 1;
    return (((d & low) << in.offset | (c & low)) << in.offset | (b & low)) << in.offset | (a & low);
  });
  Instruction& made = statement.emit(pack, statement.result(), {});
  made.sources = sources;
  made.offset = bits;
}

/// Only shared and local addresses differ from their generic ones.
void decode_address_conversion(Statement& statement) {
  const Space space = take_space(statement);
  const bool has_window = space == Space::shared || space == Space::local;
  const Word window =
      address_map::window_of(space == Space::shared ? address_map::shared : address_map::local);
  const Operand address = statement.source(1, Type::u64);
  if (statement.name() == "isspacep") {
    if (!has_window && space != Space::global) throw Unsupported();
    const Compute test =
        has_window
            ? lanewise([](Word a, Word start) { return (a - start) >> address_map::region_shift == 0; })
            : lanewise([](Word a) { return a >= address_map::window_of(address_map::first_variable); });
    statement.emit(test, statement.result(), {address, statement.constant(window)});
    return;
  }
  statement.take_type();
  const Word added = statement.take("to") ? 0 : window;
  statement.emit(has_window ? lanewise([](std::uint32_t a, Word start) { return start + a; }) : copy_lanes,
                 statement.result(), {address, statement.constant(added)});
}

void decode_barrier(Statement& statement) {
  statement.take("cta");
  statement.take("aligned");
  const bool is_of_warp = statement.take("warp");
  const bool reduces = required(statement.take_one_of({"sync", "red"})) == 1;
  if (is_of_warp) {
    const Operand members = statement.source(0, Type::u32);
    statement.emit(Opcode::warp_barrier).sources[3] = members;
    return;
  }
  constexpr std::array votes{Vote::all, Vote::any, Vote::popc};
  const Vote vote = reduces ? votes.at(required(statement.take_one_of({"and", "or", "popc"}))) : Vote::none;
  if (reduces) statement.take_type();
  const std::size_t first = reduces ? 1 : 0;
  const std::array sources{
      statement.source(first, Type::u32),
      statement.count() > 2 * first + 1 ? statement.source(first + 1, Type::u32) : zero_operand,
      reduces ? statement.source(statement.count() - 1, Type::pred) : zero_operand, zero_operand};
  Instruction& made = statement.emit(Opcode::barrier);
  made.variant = variant_of(vote);
  made.sources = sources;
  made.results[0] = reduces ? statement.result() : discarded;
}

void decode_warp_function(Statement& statement, Opcode opcode, std::uint8_t variant) {
  if (!statement.take("sync") || statement.count() < 3 || statement.count() > 5) throw Unsupported();
  const Type type = statement.take_type();
  std::array<Operand, 4> sources = Instruction{}.sources;
  for (std::size_t i = 1; i < statement.count(); ++i)
    sources.at(i + 1 == statement.count() ? 3 : i - 1) = statement.source(i, Type::u64);
  const std::vector<Argument>& both = statement.argument(0).elements;
  Instruction& made = statement.emit(opcode);
  made.type = type;
  made.variant = variant;
  made.sources = sources;
  made.results[0] = both.empty() ? statement.result() : Statement::result(both.front());
  made.results[1] = both.empty() ? discarded : Statement::result(both.back());
}

bool decode_cooperation(Statement& statement) {
  const std::string_view name = statement.name();
  const auto vote = [&] { return required(statement.take_one_of({"all", "any", "uni", "ballot"})); };
  if (name == "bar" || name == "barrier") {
    decode_barrier(statement);
  } else if (name == "shfl") {
    decode_warp_function(statement, Opcode::shuffle,
                         required(statement.take_one_of({"up", "down", "bfly", "idx"})));
  } else if (name == "vote" || name == "match") {
    decode_warp_function(statement, name == "vote" ? Opcode::vote : Opcode::match, vote());
  } else if (name == "redux") {
    decode_warp_function(statement, Opcode::reduce, take_combine(statement));
  } else if (name == "activemask") {
    const Argument mask{Argument::Kind::special, zero_operand, variant_of(Special::activemask)};
    statement.emit(copy_lanes, statement.result(), {statement.source(mask, statement.take_type())});
  } else if (name == "membar" || name == "fence") {
    take_scope(statement);
    statement.take_one_of({"sc", "acq_rel"});
    statement.emit(Opcode::fence);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void decode(Statement& statement) {
  const std::string_view name = statement.name();
  if (name == "ld" || name == "ldu") return decode_load_or_store(statement, Opcode::load);
  if (name == "st") return decode_load_or_store(statement, Opcode::store);
  if (name == "atom" || name == "red") return decode_atomic(statement);
  if (name == "mov") return decode_move(statement);
  if (name == "cvta" || name == "isspacep") return decode_address_conversion(statement);
  if (decode_cooperation(statement) || decode_comparison(statement) || decode_conversion(statement)) return;
  if (name == "exit" || name == "trap") {
    statement.emit(name == "exit" ? Opcode::exit : Opcode::trap);
  } else if (name == "nanosleep" || name == "prefetch") {
    // These change only how long a kernel takes.
    statement.take_one_of({"u32", "global", "local"});
    statement.take_cache_hints();
    statement.emit(copy_lanes, discarded, {});
  } else if (const Type type = statement.take_type(); name == "selp") {
    statement.emit(select_lanes, statement.result(),
                   {statement.source(1, type), statement.source(2, type), statement.source(3, Type::pred)});
  } else if (!(is_float(type) ? decode_float(statement, type) : decode_integer(statement, type))) {
    throw Unsupported();
  }
}

}  // namespace warpglass::kernel_lab
