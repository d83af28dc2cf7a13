// Follows values through a function's registers, to learn what the user's code meant by each load.
#include <algorithm>

#include "compute/kernel_lab/ptx/statement.h"

namespace warpglass::kernel_lab {
namespace {

class DataFlow {
 public:
  DataFlow(const Function& function, Module& module)
      : module_(&module), readers_(function.registers), writers_(function.registers) {
    for (int pc = function.begin; pc < function.end; ++pc) {
      const auto note = [pc](std::vector<std::vector<int>>& users, Operand operand) {
        if (operand > discarded) users[operand].push_back(pc);
      };
      const Instruction& each = module.code[pc];
      note(readers_, each.guard);
      for (const Operand source : each.sources) note(readers_, source);
      for (const Operand value : each.results)
        note(each.opcode == Opcode::store ? readers_ : writers_, value);
    }
  }

  void find_used_results(Instruction& access) const {
    access.has_used_result = false;
    // In global memory, what is copied is part of the result. There only a run of bytes is taken for padding.
    const auto only_copies = [&](int pc) {
      const Instruction& store = module_->code[pc];
      return store.opcode == Opcode::store && (store.space == Space::shared || store.space == Space::local ||
                                               (access.width > 1 && size_of(access.type) == 1));
    };
    access.may_be_padding = access.opcode == Opcode::load && (access.width > 1 || size_of(access.type) < 4);
    for (std::size_t i = 0; i < access.width; ++i) {
      const std::vector<int>& readers = readers_[access.results.at(i)];
      const int size = size_of(access.type);
      access.has_used_result = access.has_used_result || !readers.empty();
      if (readers.empty() && access.width > 1) access.used_bytes &= ~(((1U << size) - 1) << i * size);
      access.may_be_padding = access.may_be_padding && std::ranges::all_of(readers, only_copies);
    }
    access.only_counts = access.only_counts && !access.has_used_result;
  }

  /// An access's register and offset, once moves and additions of constants have been seen through.
  [[nodiscard]] std::pair<Operand, Word> address_of(const Instruction& access) const {
    constexpr int max_steps = 8;
    Operand base = access.sources[0];
    auto offset = static_cast<Word>(access.offset);
    for (int step = 0; step < max_steps && base >= first_named && writers_[base].size() == 1; ++step) {
      const Instruction& writer = module_->code[writers_[base].front()];
      const bool adds_constant = writer.compute == add_words && writer.sources[1] < 0;
      if (writer.opcode != Opcode::compute || (!writer.is_minor && !adds_constant)) break;
      if (adds_constant) offset += module_->constants[~writer.sources[1]][0];
      base = writer.sources[0];
    }
    if (base < 0) return {zero_operand, offset + module_->constants[~base][0]};
    return {base, offset};
  }

  /// The loads whose value, only moved about, a compare-and-swap expects to find.
  [[nodiscard]] std::vector<Instruction*> loads_expected_by(const Instruction& swap) const {
    constexpr std::size_t max_registers = 16;
    std::vector<Instruction*> loads;
    std::vector<Operand> carriers{swap.sources[1]};
    for (std::size_t i = 0; i < std::min(carriers.size(), max_registers); ++i) {
      for (const int pc : writers_[std::max(carriers[i], 0)]) {
        Instruction& writer = module_->code[pc];
        if (writer.opcode == Opcode::load) loads.push_back(&writer);
        if (writer.compute == copy_lanes) carriers.push_back(writer.sources[0]);
      }
    }
    return loads;
  }

  void defer_if_only_selected(int load_pc) {
    constexpr int max_distance = 64;
    Instruction& load = module_->code[load_pc];
    const auto [base, address] = address_of(load);
    if (load.space != Space::shared || load.is_volatile || load.is_guarded || load.width > 1 ||
        base != zero_operand)
      return;
    // The value must stay within the straight code that follows, where no other thread can interfere.
    std::vector<std::pair<int, bool>> selects;
    std::vector<Operand> carriers{load.results[0]};
    const auto carries = [&carriers](Operand operand) { return std::ranges::count(carriers, operand) > 0; };
    int pc = load_pc + 1;
    for (; pc < load_pc + max_distance && module_->code[pc].opcode <= Opcode::store; ++pc) {
      const Instruction& each = module_->code[pc];
      const bool is_select = each.compute == select_lanes && !carries(each.sources[2]);
      if (carries(each.guard) || (each.opcode == Opcode::store && std::ranges::any_of(each.results, carries)))
        return;
      if (std::ranges::none_of(each.sources, carries)) continue;
      if (each.compute == nullptr) return;
      if (!is_select) carriers.push_back(each.results[0]);
      for (std::size_t side = 0; side < 2 && is_select; ++side) {
        if (carries(each.sources.at(side))) selects.emplace_back(pc, side == 0);
      }
    }
    const auto escapes = [&](Operand carrier) {
      const std::vector<int>& readers = readers_[carrier];
      return !readers.empty() && (readers.front() <= load_pc || readers.back() >= pc);
    };
    if (selects.empty() || std::ranges::any_of(carriers, escapes)) return;
    load.is_deferred = true;
    for (const auto& [select, predicate] : selects) {
      module_->code[select].opcode = Opcode::choose;
      module_->deferred_loads.emplace(select, DeferredLoad{load_pc, address, predicate});
    }
  }

 private:
  Module* module_;
  std::vector<std::vector<int>> readers_;  ///< For each register, in the order of the code.
  std::vector<std::vector<int>> writers_;
};

}  // namespace

void analyse_data_flow(const Function& function, Module& module) {
  DataFlow flow(function, module);
  std::multimap<std::pair<Operand, Word>, Instruction*> loads;
  for (int pc = function.begin; pc < function.end; ++pc) {
    Instruction& each = module.code[pc];
    if (each.opcode == Opcode::barrier) loads.clear();
    if (each.opcode != Opcode::load && each.opcode != Opcode::atomic) continue;
    flow.find_used_results(each);
    const std::pair address = flow.address_of(each);
    if (each.opcode == Opcode::load) {
      flow.defer_if_only_selected(pc);
      loads.emplace(address, &each);
      continue;
    }
    // A read is harmless if the atomic decides afresh. After a swap, the thread must look at what it got.
    const auto combine = each.as<Combine>();
    if (combine == Combine::add || (combine == Combine::exch && !each.has_used_result)) continue;
    for (auto [load, end] = loads.equal_range(address); load != end; ++load) load->second->is_peek = true;
    loads.erase(address);
    if (combine != Combine::cas) continue;
    for (Instruction* load : flow.loads_expected_by(each)) load->is_peek = each.has_used_result;
  }
}

}  // namespace warpglass::kernel_lab
