// Writes a guard before each load, store and atomic, and in place of each assert and trap. A guard never
// splits a warp that has no fault.
#include "compute/kernel_lab/ptx/guards.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/kernel_lab/ptx/tokens.h"

namespace warpglass::kernel_lab {
namespace {

using Fault = GuardRecord::Fault;

constexpr std::size_t max_guarded_bytes = 64'000'000;

struct Access {
  Space space = Space::generic;
  int bytes = 0;
  bool is_load = false;
  bool is_atomic = false;
};

/// Reads an opcode such as ld.global.v4.f32. Gives nothing if it is not an access that can be guarded.
std::optional<Access> access_of(std::string_view opcode) {
  const std::string_view name = opcode.substr(0, opcode.find('.'));
  Access access{.is_load = name == "ld" || name == "ldu", .is_atomic = name == "atom" || name == "red"};
  if (!access.is_load && !access.is_atomic && name != "st") return std::nullopt;
  int width = 1;
  for (std::string_view rest = opcode.substr(name.size()); !rest.empty();) {
    const std::string_view part = rest.substr(1, rest.find('.', 1) - 1);
    rest.remove_prefix(part.size() + 1);
    if (part.starts_with("param") || part == "shared::cluster") return std::nullopt;
    if (part == "global") access.space = Space::global;
    if (part == "const") access.space = Space::constant;
    if (part == "local") access.space = Space::local;
    if (part.starts_with("shared")) access.space = Space::shared;
    const std::size_t digits = part.find_first_of("123456789");
    if (digits > 2 || std::islower(static_cast<unsigned char>(part[0])) == 0) continue;
    int number = 0;
    std::from_chars(part.data() + digits, part.data() + part.size(), number);
    if (part[0] == 'v') {
      width = number;
    } else {
      access.bytes = number / 8 * (part.ends_with("x2") ? 2 : 1);
    }
  }
  access.bytes *= width;
  return access.bytes > 0 ? std::optional(access) : std::nullopt;
}

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// Sets two registers to the start and the length of the range that holds all those variables.
std::string range_of(std::span<const Variable> variables, Space space, std::string_view address_opcode,
                     std::string_view range) {
  std::string text = formatted(".reg .u64 {0}, {0}_bytes; mov.u64 {0}, -1; mov.u64 {0}_bytes, 0;\n", range);
  for (const Variable& variable : variables) {
    if (variable.space == space)
      text += formatted(
          "{1}.u64 %guard_t, {2}; min.u64 {0}, {0}, %guard_t; add.u64 %guard_t, %guard_t, {3}; "
          "max.u64 {0}_bytes, {0}_bytes, %guard_t;\n",
          range, address_opcode, variable.name, variable.size);
  }
  return text + formatted("min.u64 {0}, {0}, {0}_bytes; sub.u64 {0}_bytes, {0}_bytes, {0};\n", range);
}

/// Allows the address if it lies in that range.
std::string allow(std::string_view start, std::string_view bytes) {
  return formatted(
      "sub.u64 %guard_t, %guard_address, {}; setp.lt.or.u64 %guard_ok, %guard_t, {}, %guard_ok;\n", start,
      bytes);
}

std::string allow_all_of(std::string_view space) {
  return formatted("isspacep.{} %guard_p, %guard_address; or.pred %guard_ok, %guard_ok, %guard_p;\n", space);
}

class GuardWriter {
 public:
  GuardWriter(std::string_view ptx, const LineMap& user_line)
      : ptx_(ptx), module_(parse_ptx(ptx, user_line)) {
    for (PtxTokens tokens(ptx); !tokens.peek().empty();) {
      const std::string_view word = tokens.next();
      words_.insert(word);
      if (word != ".reg" && !word.starts_with(".reg.")) continue;
      while (tokens.peek() != ";" && tokens.peek() != ")") register_stems_.insert(stem_of(tokens.next()));
    }
  }

  std::string write() && {
    insert(ptx_.find('\n', ptx_.find("\n.address_size") + 1),
           formatted("\n.visible .global .align 16 .u64 {}[2];", guarded_buffers_variable));
    const Function* function = nullptr;
    for (const PtxLine& line : module_.lines) {
      if (line.text.ends_with(':')) continue;
      if (function != &module_.functions[line.function]) {
        function = &module_.functions[line.function];
        insert(function->body_offset, prologue());
      }
      guard(line, *function);
    }
    insert(ptx_.size(), "");
    return std::move(text_);
  }

 private:
  void insert(std::size_t offset, const std::string& more) {
    text_.append(ptx_.substr(copied_, offset - copied_)).append(more);
    copied_ = offset;
    if (text_.size() > max_guarded_bytes) throw InputError("its PTX would be longer than 64 MB");
  }

  [[nodiscard]] std::string prologue() const {
    // From Ampere on, each block also has a kilobyte of shared memory for the system.
    return formatted(
               "\n.reg .pred %guard_ok, %guard_p; .reg .u32 %guard_w, %guard_shared_bytes;\n"
               ".reg .u64 %guard_address, %guard_t, %guard_buffers, %guard_buffers_bytes;\n"
               "ld.global.nc.v2.u64 {{%guard_buffers, %guard_buffers_bytes}}, [{}];\n"
               "mov.u32 %guard_shared_bytes, %total_smem_size; "
               "add.u32 %guard_shared_bytes, %guard_shared_bytes, {};\n",
               guarded_buffers_variable, words_.contains("sm_75") ? 0 : 1024) +
           range_of(module_.variables, Space::global, "mov", "%guard_globals") +
           range_of(module_.variables, Space::constant, "mov", "%guard_constants") +
           range_of(module_.variables, Space::constant, "cvta.const", "%guard_generic_constants");
  }

  void guard(const PtxLine& line, const Function& function) {
    PtxTokens tokens(line.text);
    std::string check = "setp.eq.u32 %guard_p, 0, 0; ";
    if (tokens.take("@")) {
      const bool is_negated = tokens.take("!");
      check = formatted("{}.pred %guard_p, {}; ", is_negated ? "not" : "mov", tokens.next());
    }
    const std::string_view opcode = tokens.next();
    if (opcode == "trap" || opcode == "brkpt" ||
        (opcode.starts_with("call") && tokens.peek() == "__assertfail")) {
      insert(line.offset,
             formatted("{}mov.u64 %guard_t, {};\n", check, record_of(Fault::assertion, line)) + stop);
      copied_ = ptx_.find(';', line.offset) + 1;
    } else if (const std::optional<Access> access = access_of(opcode);
               access && line.text.find('[') != std::string::npos) {
      tokens.skip_past("[");
      insert(
          line.offset,
          address_in(tokens, access->space) + bounds_of(*access, function) + check +
              formatted("selp.u64 %guard_t, {}, {}, %guard_ok; cvt.u32.u64 %guard_w, %guard_address; "
                        "and.b32 %guard_w, %guard_w, {}; setp.eq.and.u32 %guard_ok, %guard_w, 0, %guard_ok; "
                        "not.pred %guard_ok, %guard_ok; and.pred %guard_p, %guard_p, %guard_ok;\n",
                        record_of(Fault::misaligned, line), record_of(Fault::out_of_bounds, line),
                        access->bytes - 1) +
              stop);
    }
  }

  static std::uint64_t record_of(Fault fault, const PtxLine& line) {
    return std::bit_cast<std::uint64_t>(GuardRecord{fault, line.source_line});
  }

  /// Sets %guard_address. Only global and generic addresses have more than 32 bits.
  std::string address_in(PtxTokens& tokens, Space space) const {
    const std::string_view base = tokens.at_number() ? "0" : tokens.next();
    const bool has_offset = tokens.take("+") || tokens.at_number();
    const auto offset = static_cast<std::int64_t>(has_offset ? tokens.number().bits : 0);
    if (space == Space::global || space == Space::generic)
      return formatted("mov.u64 %guard_address, {}; add.s64 %guard_address, %guard_address, {};\n", base,
                       offset);
    // A register may have either width, and cvt takes both.
    return formatted(
        "{}.u32 %guard_w, {}; add.s32 %guard_w, %guard_w, {}; cvt.u64.u32 %guard_address, %guard_w;\n",
        base != "0" && register_stems_.contains(stem_of(base)) ? "cvt.u32" : "mov", base,
        static_cast<std::int32_t>(offset));
  }

  /// Sets %guard_ok. Where the bounds cannot be known, any address is allowed, since a false alarm is worse.
  [[nodiscard]] std::string bounds_of(const Access& access, const Function& function) const {
    constexpr const char* anything = "setp.eq.u32 %guard_ok, 0, 0;\n";
    std::string text = "setp.ne.u32 %guard_ok, 0, 0; ";
    const bool is_generic = access.space == Space::generic;
    if (is_generic || access.space == Space::global) {
      if (words_.contains("malloc")) return anything;
      text +=
          allow("%guard_buffers", "%guard_buffers_bytes") + allow("%guard_globals", "%guard_globals_bytes");
      if (access.is_load) text += allow("%guard_generic_constants", "%guard_generic_constants_bytes");
      if (access.is_load && words_.contains("cvta.param.u64")) text += allow_all_of("param");
    }
    if (access.space == Space::constant) text += allow("%guard_constants", "%guard_constants_bytes");
    if (is_generic || access.space == Space::shared) {
      if (words_.contains(".explicitcluster")) return anything;
      text += is_generic
                  ? "isspacep.shared %guard_p, %guard_address; cvta.to.shared.u64 %guard_t, %guard_address; "
                    "cvt.u32.u64 %guard_w, %guard_t; "
                  : "setp.eq.u32 %guard_p, 0, 0; ";
      text +=
          "setp.lt.and.u32 %guard_p, %guard_w, %guard_shared_bytes, %guard_p; "
          "or.pred %guard_ok, %guard_ok, %guard_p;\n";
    }
    if ((is_generic && !access.is_atomic) || access.space == Space::local) {
      // A device function may be handed any of its callers' arrays.
      if (!function.is_kernel || words_.contains("alloca.u64"))
        return is_generic ? text + allow_all_of("local") : anything;
      for (const Variable& array : function.local_arrays) {
        text += is_generic ? formatted("cvta.local.u64 %guard_t, {}; ", array.name)
                           : formatted("mov.u32 %guard_w, {}; cvt.u64.u32 %guard_t, %guard_w; ", array.name);
        text += allow("%guard_t", std::to_string(array.size));
      }
    }
    return text;
  }

  /// If %guard_p is set, this records %guard_t unless a fault came before, and ends the thread.
  static constexpr const char* stop =
      "@%guard_p atom.global.cas.b64 %guard_t, [%guard_buffers+-8], 0, %guard_t; @%guard_p exit;\n";
  static_assert(sizeof(GuardRecord) == 8);

  std::string_view ptx_;
  Module module_;
  std::set<std::string_view> words_;
  std::set<std::string_view> register_stems_;
  std::string text_;
  std::size_t copied_ = 0;
};

}  // namespace

std::string with_guards(std::string_view ptx, const LineMap& user_line) {
  return GuardWriter(ptx, user_line).write();
}

}  // namespace warpglass::kernel_lab
