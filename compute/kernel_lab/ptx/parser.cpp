// Reads a PTX module: its variables, its functions, and the scopes in which their names are found.
#include <cxxabi.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/ptx/tokens.h"

namespace warpglass::kernel_lab {
namespace {

constexpr std::size_t max_ptx_bytes = 16'000'000;
constexpr int max_variable_bytes = 256 << 20;
constexpr int max_frame_bytes = 512 << 10;
constexpr int max_registers = 60'000;

// In the order of Special.
constexpr auto special_names = std::to_array<std::string_view>(
    {"%tid.x",       "%tid.y",       "%tid.z",       "%ntid.x",      "%ntid.y",
     "%ntid.z",      "%ctaid.x",     "%ctaid.y",     "%ctaid.z",     "%nctaid.x",
     "%nctaid.y",    "%nctaid.z",    "%laneid",      "%warpid",      "%lanemask_eq",
     "%lanemask_le", "%lanemask_lt", "%lanemask_ge", "%lanemask_gt", "%dynamic_smem_size",
     "%clock",       "%clock64",     "%globaltimer", "%smid"});

struct Declaration {
  std::string_view name;
  Type type = Type::u8;
  int alignment = 1;
  int size = 0;  ///< 0 for an array with no size.
};

struct Symbol {
  Argument value;
  int size = 0;
};

/// The names of the module, of a function, or of a pair of braces within one.
struct Scope {
  int outer = -1;
  std::map<std::string_view, Symbol> symbols;
  std::vector<std::string_view> register_sets;  ///< For .reg %r<9>, this has %r.
  std::map<std::string_view, int> labels;
};

Argument number_argument(Word bits) { return {Argument::Kind::integer, zero_operand, bits}; }

class Parser {
 public:
  Parser(std::string_view text, const LineMap& user_line) : tokens_(text), user_line_(&user_line) {
    // Files are declared after the lines that refer to them.
    for (PtxTokens search(text); !search.peek().empty();) {
      if (search.next() != ".file") continue;
      const int number = search.count(1 << 20);
      const std::string_view quoted = search.next();
      files_[number] = quoted.substr(1, quoted.size() - 2);
    }
  }

  Module parse() && {
    while (!tokens_.peek().empty()) {
      const std::string_view word = tokens_.next();
      if (word == ".entry" || word == ".func") {
        read_function(word == ".entry");
      } else if (word == ".global" || word == ".const" || word == ".shared") {
        read_variable(word);
      } else if (word == ".section") {
        tokens_.skip_past("}");
      } else if (word == ".version" || word == ".target" || word == ".address_size" || word == ".file" ||
                 word == ".pragma") {
        while (tokens_.continues_line()) tokens_.next();
      } else if (word != ".visible" && word != ".weak" && word != ".extern" && word != ".common") {
        tokens_.fail("it does not know " + excerpt(word));
      }
    }
    return std::move(module_);
  }

 private:
  Function& function() { return module_.functions[function_]; }
  [[nodiscard]] int next_pc() const { return static_cast<int>(module_.code.size()); }

  void open_scope() {
    if (++depth_ > 100) tokens_.fail("its braces are nested too deeply");
    scopes_.push_back({scope_});
    scope_ = static_cast<int>(scopes_.size()) - 1;
  }
  void close_scope() {
    --depth_;
    scope_ = scopes_[scope_].outer;
  }

  Declaration read_declaration() {
    Declaration found;
    int width = 1;
    while (tokens_.peek().starts_with('.')) {
      const std::string_view word = tokens_.next();
      if (word == ".align") found.alignment = std::max(tokens_.count(1 << 12), 1);
      if (word == ".attribute") tokens_.skip_past(")");
      if (word == ".v2" || word == ".v4") width = word[2] - '0';
      // After .ptr, an alignment is that of what is pointed to.
      if (word.starts_with(".ptr")) {
        while (tokens_.peek().starts_with('.') || tokens_.at_number()) tokens_.next();
      }
      found.type = type_named(word.substr(1)).value_or(found.type);
    }
    found.name = tokens_.next();
    found.size = width * size_of(found.type);
    found.alignment = std::max(found.alignment, found.size);
    while (tokens_.take("[")) {
      found.size *= tokens_.peek() == "]" ? 0 : tokens_.count(max_variable_bytes / std::max(found.size, 1));
      tokens_.expect("]");
    }
    return found;
  }

  Argument read_initial_value(Variable& variable) {
    const bool is_generic = tokens_.take("generic") && tokens_.take("(");
    variable.starts_with_address |= !tokens_.at_number();
    Argument value = tokens_.at_number() ? tokens_.number() : symbol_named(tokens_.next()).value;
    if (value.kind == Argument::Kind::label)
      tokens_.fail("a variable starts with a value that it does not know");
    if (is_generic) tokens_.expect(")");
    if (tokens_.take("+")) value.bits += tokens_.number().bits;
    return value;
  }

  void read_initial_values(Variable& variable, Type type) {
    while (tokens_.peek() != ";") {
      if (tokens_.take("{") || tokens_.take("}") || tokens_.take(",")) continue;
      Argument value = read_initial_value(variable);
      // A pointer in a packed struct comes a byte at a time, as in 0xFF00(generic(name)).
      if (tokens_.take("(")) {
        value.bits = (read_initial_value(variable).bits & value.bits) >> std::countr_zero(value.bits) % 64;
        tokens_.expect(")");
      }
      if (value.kind == Argument::Kind::real && type == Type::f32)
        value.bits = word_of(from_word<double>(value.bits), type);
      const std::span bytes = std::as_bytes(std::span(&value.bits, 1)).first(size_of(type));
      variable.initial.insert(variable.initial.end(), bytes.begin(), bytes.end());
    }
    variable.size = std::max(variable.size, variable.initial.size());
  }

  void read_variable(std::string_view space) {
    const Declaration declared = read_declaration();
    Variable variable{std::string(declared.name), space == ".const" ? Space::constant : Space::global,
                      static_cast<std::size_t>(declared.size)};
    Word address = address_map::base_of(address_map::first_variable + module_.variables.size());
    if (space == ".shared")
      address = address_map::shared_base_of(declared.size > 0 ? module_.shared.size() : 0);
    scopes_[scope_].symbols[declared.name] = {number_argument(address)};
    if (tokens_.take("=")) read_initial_values(variable, declared.type);
    tokens_.expect(";");
    variable_bytes_ += variable.size;
    if (variable_bytes_ > max_variable_bytes) tokens_.fail("its variables take more than 256 MB");
    variable.space = space == ".shared" ? Space::shared : variable.space;
    if (space != ".shared") {
      module_.variables.push_back(std::move(variable));
    } else if (declared.size == 0) {
      module_.shared.front() = std::move(variable);
    } else {
      if (module_.shared.size() == address_map::max_shared_arrays)
        tokens_.fail("it has too many shared arrays");
      module_.shared.push_back(std::move(variable));
    }
  }

  /// Gives a declaration room after the `used` bytes of a frame or of a kernel's parameters.
  Slot add_slot(const Declaration& declared, int& used, bool is_in_frame) {
    const int offset = (used + declared.alignment - 1) / declared.alignment * declared.alignment;
    used = offset + declared.size;
    if (used > max_frame_bytes) tokens_.fail("a thread would need more than 512 kB of local memory");
    scopes_[scope_].symbols[declared.name] = {
        is_in_frame ? Argument{Argument::Kind::in_register, frame_address, static_cast<Word>(offset)}
                    : number_argument(address_map::base_of(address_map::parameters) + offset),
        declared.size};
    return {offset, declared.size, declared.type};
  }

  std::vector<Slot> read_parameters(int& used, bool is_in_frame) {
    std::vector<Slot> slots;
    if (!tokens_.take("(")) return slots;
    for (; !tokens_.take(")"); tokens_.take(","))
      slots.push_back(add_slot(read_declaration(), used, is_in_frame));
    return slots;
  }

  void read_function(bool is_kernel) {
    open_scope();
    Function made{.is_kernel = is_kernel};
    // What a function returns lies at the start of its frame, where its caller looks for it.
    read_parameters(made.local_bytes, true);
    const std::string_view name = tokens_.next();
    made.name = name;
    int parameter_bytes = 0;
    made.parameters = read_parameters(is_kernel ? parameter_bytes : made.local_bytes, !is_kernel);
    while (tokens_.peek() != "{" && tokens_.peek() != ";") {
      if (const std::string_view word = tokens_.next(); word != ".maxntid" && word != ".reqntid") continue;
      made.max_threads = tokens_.count(1024);
      while (tokens_.take(",")) made.max_threads = std::min(made.max_threads * tokens_.count(1024), 1024);
    }
    const auto [entry, is_new] =
        function_numbers_.try_emplace(name, static_cast<int>(module_.functions.size()));
    function_ = entry->second;
    if (is_new) module_.functions.push_back(made);
    scopes_.front().symbols[name] = {
        number_argument(address_map::base_of(address_map::functions) + function_)};
    made.body_offset = tokens_.offset_of(tokens_.peek()) + 1;
    if (tokens_.next() == "{") {
      if (function().end >= 0) tokens_.fail(excerpt(name) + " is defined twice");
      function() = std::move(made);
      read_body();
    }
    close_scope();
  }

  void read_body() {
    function().begin = next_pc();
    branches_.clear();
    line_ = 0;
    for (const int outermost = scope_; tokens_.peek() != "}" || scope_ != outermost;) read_statement();
    tokens_.next();
    module_.code.push_back({.opcode = Opcode::leave, .is_counted = false, .is_minor = true});
    function().end = next_pc() - 1;
    function().local_bytes = (function().local_bytes + 15) / 16 * 16;
    for (const auto& [pc, label, scope] : branches_)
      module_.code[pc].target = label.empty() ? function().end : pc_of(label, scope);
    analyse_control_flow(function(), module_.code);
    analyse_data_flow(function(), module_);
  }

  [[nodiscard]] int pc_of(std::string_view label, int scope) const {
    for (; scope >= 0; scope = scopes_[scope].outer) {
      if (const auto found = scopes_[scope].labels.find(label); found != scopes_[scope].labels.end())
        return found->second;
    }
    tokens_.fail("there is no label " + excerpt(label));
  }

  void read_statement() {
    const std::string_view word = tokens_.next();
    if (word == "{") return open_scope();
    if (word == "}") return close_scope();
    if (word == ";") return;
    if (word == ".loc") return read_location();
    if (word == ".reg" || word.starts_with(".reg.")) return read_registers();
    if (word == ".shared" || word == ".global" || word == ".const") return read_variable(word);
    if (constexpr std::string_view mask = "\"used_bytes_mask ";
        word == ".pragma" && tokens_.peek().starts_with(mask))
      used_bytes_ = static_cast<std::uint32_t>(
          std::strtoul(std::string(tokens_.peek().substr(mask.size())).c_str(), nullptr, 0));
    if (word == ".local" || word == ".param") {
      const Declaration declared = read_declaration();
      add_slot(declared, function().local_bytes, true);
      if (word == ".local")
        function().local_arrays.push_back(
            {std::string(declared.name), Space::local, static_cast<std::size_t>(declared.size)});
    } else if (word.starts_with('.')) {
      tokens_.skip_past(";");
    } else if (tokens_.take(":")) {
      scopes_[scope_].labels[word] = next_pc();
      if (!tokens_.peek().starts_with(".call"))
        module_.lines.push_back({std::string(word) + ":", 0, function_});
    } else {
      read_instruction(word);
    }
  }

  /// An inlined function's lines are credited to the user's line that calls it, unless they are the user's
  /// too.
  void read_location() {
    const auto position = [this] {
      return std::array{tokens_.count(1 << 20), tokens_.count(1 << 30), tokens_.count(1 << 30)};
    };
    const auto user_line_of = [this](const std::array<int, 3>& at) {
      const int own = at[1] > 0 ? (*user_line_)(files_[at[0]], at[1]) : 0;
      return own > 0 ? own : credited_lines_[at];
    };
    const std::array<int, 3> own = position();
    while (tokens_.continues_line()) {
      if (tokens_.next() == "inlined_at") credited_lines_[own] = user_line_of(position());
    }
    if (const int line = user_line_of(own); line > 0) line_ = line;
  }

  void read_registers() {
    while (tokens_.peek().starts_with('.')) tokens_.next();
    do {
      const std::string_view name = tokens_.next();
      if (tokens_.take("<")) {
        if (scopes_[scope_].register_sets.size() > 64) tokens_.fail("it has too many sets of registers");
        scopes_[scope_].register_sets.push_back(name);
        tokens_.skip_past(">");
      } else {
        scopes_[scope_].symbols[name] = {{Argument::Kind::in_register, zero_operand}};
      }
    } while (tokens_.take(","));
  }

  /// A register gets its number when it is first used, so one that is only declared costs nothing.
  Symbol symbol_named(std::string_view name) {
    const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (int index = scope_; index >= 0; index = scopes_[index].outer) {
      Scope& scope = scopes_[index];
      if (stem != name && std::ranges::count(scope.register_sets, stem) > 0)
        scope.symbols.try_emplace(name, Symbol{{Argument::Kind::in_register, zero_operand}});
      const auto found = scope.symbols.find(name);
      if (found == scope.symbols.end()) continue;
      Argument& value = found->second.value;
      if (value.kind == Argument::Kind::in_register && value.base == zero_operand) {
        if (function().registers == max_registers) tokens_.fail("a function has more than 60,000 registers");
        value.base = function().registers++;
      }
      return found->second;
    }
    if (name == "_") return {{Argument::Kind::in_register, discarded}};
    if (name == "WARP_SZ") return {number_argument(lane_count)};
    const auto* special = std::ranges::find(special_names, name);
    if (special == special_names.end()) return {{Argument::Kind::label}};
    return {{Argument::Kind::special, zero_operand, static_cast<Word>(special - special_names.begin())}};
  }

  Argument read_term() {
    const bool is_negated = tokens_.take("!");
    if (tokens_.peek() == ";") throw Unsupported();
    Argument term = tokens_.at_number() ? tokens_.number() : symbol_named(tokens_.next()).value;
    if (tokens_.take("+") || tokens_.peek() == "-") term.bits += tokens_.number().bits;
    term.is_negated = is_negated;
    if (term.kind == Argument::Kind::special && term.bits >= special_names.size()) throw Unsupported();
    return term;
  }

  Argument read_argument() {
    if (tokens_.take("{")) {
      Argument list{Argument::Kind::vector};
      for (; !tokens_.take("}"); tokens_.take(",")) list.elements.push_back(read_term());
      return list.elements.size() == 1 ? list.elements.front() : list;
    }
    const bool is_address = tokens_.take("[");
    Argument term = read_term();
    term.is_address = is_address;
    if (is_address && !tokens_.take("]")) throw Unsupported();
    if (!tokens_.take("|")) return term;
    return {.kind = Argument::Kind::vector, .elements = {term, read_term()}};
  }

  std::vector<Slot> read_call_slots() {
    std::vector<Slot> slots;
    if (!tokens_.take("(")) return slots;
    for (; !tokens_.take(")"); tokens_.take(",")) {
      if (tokens_.peek() == ";") throw Unsupported();
      const auto [value, size] = symbol_named(tokens_.next());
      if (value.base != frame_address) throw Unsupported();
      slots.push_back({static_cast<int>(value.bits), size});
    }
    tokens_.take(",");
    return slots;
  }

  void read_call(Statement& statement) {
    const std::vector<Slot> results = read_call_slots();
    const Operand callee = statement.source(read_term(), Type::u64);
    tokens_.take(",");
    module_.calls.push_back({function_, read_call_slots(), results.empty() ? Slot{} : results.front()});
    if (tokens_.peek() != ";") tokens_.next();  // An indirect call names its prototype.
    for (const Opcode opcode : {Opcode::call, Opcode::take_result}) {
      Instruction& made = statement.emit(opcode);
      made.sources[0] = callee;
      made.target = static_cast<int>(module_.calls.size()) - 1;
    }
  }

  void decode_instruction(const Instruction& prototype, std::string_view opcode) {
    const std::string_view name = opcode.substr(0, opcode.find('.'));
    const bool jumps = name == "bra" || name == "ret" || name == "call";
    std::vector<Argument> arguments;
    for (; !jumps && tokens_.peek() != ";"; tokens_.take(",")) arguments.push_back(read_argument());
    Statement statement(module_, constants_, prototype, opcode, std::move(arguments));
    if (jumps) statement.take("uni");
    if (name == "call") {
      read_call(statement);
    } else if (jumps) {
      const std::string_view label = name == "bra" && tokens_.peek() != ";" ? tokens_.next() : "";
      if (!statement.is_understood() || tokens_.peek() != ";") throw Unsupported();
      branches_.push_back({next_pc(), label, scope_});
      statement.emit(Opcode::branch).is_minor = !prototype.is_guarded;
    } else {
      decode(statement);
    }
    if (!statement.is_understood() || tokens_.peek() != ";") throw Unsupported();
  }

  void read_instruction(std::string_view first) {
    Instruction prototype{.used_bytes = std::exchange(used_bytes_, ~0U),
                          .line = line_,
                          .text = static_cast<int>(module_.lines.size())};
    std::string_view opcode = first;
    if (first == "@") {
      prototype.is_guarded = true;
      prototype.guard_is_negated = tokens_.take("!");
      prototype.guard = symbol_named(tokens_.next()).value.base;
      opcode = tokens_.next();
    }
    const std::size_t start = module_.code.size();
    try {
      decode_instruction(prototype, opcode);
    } catch (const Unsupported&) {
      prototype.opcode = Opcode::unsupported;
      module_.code.resize(start);
      module_.code.push_back(prototype);
    }
    tokens_.skip_past(";");
    module_.lines.push_back({"  " + tokens_.text_since(first), line_, function_, tokens_.offset_of(first)});
  }

  struct Branch {
    int pc;
    std::string_view label;  ///< Empty for a return.
    int scope;
  };

  PtxTokens tokens_;
  std::uint32_t used_bytes_ = ~0U;  ///< What a pragma has said of the next instruction.
  const LineMap* user_line_;
  Module module_;
  std::map<Word, Operand> constants_{{0, zero_operand}};
  std::map<int, std::string_view> files_;
  std::map<std::array<int, 3>, int> credited_lines_;
  std::map<std::string_view, int> function_numbers_;
  std::vector<Scope> scopes_{Scope{}};
  std::vector<Branch> branches_;
  std::size_t variable_bytes_ = 0;
  int scope_ = 0;
  int depth_ = 0;
  int function_ = 0;
  int line_ = 0;
};

}  // namespace

const Function* Module::kernel(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found != functions.end() && found->is_kernel && found->end >= 0 ? &*found : nullptr;
}

Module parse_ptx(std::string_view text, const LineMap& user_line) {
  if (text.size() > max_ptx_bytes) throw InputError("its PTX is longer than the tracer's limit of 16 MB");
  return Parser(text, user_line).parse();
}

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr,
      &std::free);
  return text ? text.get() : name;
}

std::string short_name(const std::string& name) {
  // The compiler may split an array into variables, whose names then end in _$_0 and so on.
  const std::string whole = demangled(name.substr(0, name.find("_$_")));
  return whole.substr(whole.rfind(':') + 1);
}

}  // namespace warpglass::kernel_lab
