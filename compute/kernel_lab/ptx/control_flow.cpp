// Finds where divergent lanes rejoin, which is a branch's immediate post-dominator, and which registers
// decide a function's branches.
#include <algorithm>
#include <map>

#include "compute/kernel_lab/ptx/module.h"

namespace warpglass::kernel_lab {
namespace {

/// A function's basic blocks, in the order of its code. The last is its end.
class FlowGraph {
 public:
  FlowGraph(const Function& function, std::span<const Instruction> code) {
    starts_ = {function.begin, function.end};
    for (int pc = function.begin; pc < function.end; ++pc) {
      if (code[pc].opcode == Opcode::branch) starts_.push_back(code[pc].target);
      if (ends_block(code[pc])) starts_.push_back(pc + 1);
    }
    std::ranges::sort(starts_);
    starts_.erase(std::ranges::unique(starts_).begin(), starts_.end());
    successors_.resize(starts_.size());
    for (int block = 0; block < end(); ++block) {
      const Instruction& last = code[last_pc(block)];
      if (ends_block(last))
        successors_[block].push_back(last.opcode == Opcode::branch ? block_at(last.target) : end());
      if (!ends_block(last) || last.is_guarded) successors_[block].push_back(block + 1);
    }
  }

  [[nodiscard]] int end() const { return static_cast<int>(starts_.size()) - 1; }
  [[nodiscard]] int first_pc(int block) const { return starts_[block]; }
  [[nodiscard]] int last_pc(int block) const { return starts_[block + 1] - 1; }

  [[nodiscard]] std::vector<std::vector<int>> predecessors() const {
    std::vector<std::vector<int>> before(starts_.size());
    for (int block = 0; block < end(); ++block) {
      for (const int next : successors_[block]) before[next].push_back(block);
    }
    return before;
  }

  /// An early return would put every rejoin around it at the function's end, though a GPU lets the lanes that
  /// stay rejoin sooner. So the edges to such returns are removed, shortest first, wherever another way out
  /// remains.
  void remove_early_returns() {
    constexpr std::size_t max_tries = 200;
    const std::vector<std::vector<int>> before = predecessors();
    std::vector<std::array<int, 3>> edges;
    for (int block = 0; block < end(); ++block) {
      if (successors_[block].size() != 2) continue;
      for (const int next : successors_[block]) {
        if (const std::optional<int> length = length_of_return(next, before))
          edges.push_back({*length, block, next});
      }
    }
    std::ranges::sort(edges);
    edges.resize(std::min(edges.size(), max_tries));
    const std::size_t reaching = blocks_from_end().size();
    for (const auto& [length, block, next] : edges) {
      const std::vector<int> both = successors_[block];
      std::erase(successors_[block], next);
      if (blocks_from_end().size() < reaching) successors_[block] = both;
    }
  }

  /// By the iteration of Cooper, Harvey and Kennedy, on the reversed graph. A block with no way to the end
  /// gets -1.
  [[nodiscard]] std::vector<int> post_dominators() const {
    const std::vector<int> order = blocks_from_end();
    std::vector<int> rank(starts_.size());
    for (int i = 0; i < std::ssize(order); ++i) rank[order[i]] = i;
    std::vector<int> dominators(starts_.size(), -1);
    dominators[end()] = end();
    const auto common = [&](int a, int b) {
      while (a != b) (rank[a] > rank[b] ? a : b) = dominators[rank[a] > rank[b] ? a : b];
      return a;
    };
    for (bool changed = true; std::exchange(changed, false);) {
      for (const int block : std::span(order).subspan(1)) {
        int found = -1;
        for (const int next : successors_[block]) {
          if (dominators[next] >= 0) found = found < 0 ? next : common(found, next);
        }
        changed = std::exchange(dominators[block], found) != found || changed;
      }
    }
    return dominators;
  }

 private:
  static bool ends_block(const Instruction& instruction) {
    return instruction.opcode == Opcode::branch || instruction.opcode == Opcode::exit ||
           instruction.opcode == Opcode::trap;
  }

  [[nodiscard]] int block_at(int pc) const {
    return static_cast<int>(std::ranges::lower_bound(starts_, pc) - starts_.begin());
  }

  /// The number of instructions from `block` to the end, if it goes straight there and shares nothing but
  /// the return itself.
  [[nodiscard]] std::optional<int> length_of_return(int block,
                                                    const std::vector<std::vector<int>>& before) const {
    constexpr int max_blocks = 8;
    int length = 0;
    for (int count = 0; block != end(); ++count, block = successors_[block].front()) {
      const int size = last_pc(block) + 1 - first_pc(block);
      const bool is_return = size == 1 && successors_[block].front() == end();
      if (count == max_blocks || successors_[block].size() != 1 || (before[block].size() > 1 && !is_return))
        return std::nullopt;
      length += size;
    }
    return length;
  }

  /// The blocks that can reach the end, in reverse post-order of the reversed graph.
  [[nodiscard]] std::vector<int> blocks_from_end() const {
    std::vector<std::vector<int>> unvisited = predecessors();
    std::vector<bool> is_seen(starts_.size());
    std::vector<int> order;
    for (std::vector<int> stack{end()}; !stack.empty();) {
      std::vector<int>& rest = unvisited[stack.back()];
      if (rest.empty()) {
        order.push_back(stack.back());
        stack.pop_back();
        continue;
      }
      const int block = rest.back();
      rest.pop_back();
      if (!is_seen[block]) stack.push_back(block);
      is_seen[block] = true;
    }
    std::ranges::reverse(order);
    return order;
  }

  std::vector<int> starts_;
  std::vector<std::vector<int>> successors_;
};

void find_last_stores(const FlowGraph& graph, std::span<Instruction> code) {
  const auto may_synchronise = [](const Instruction& each) {
    return each.opcode == Opcode::barrier ||
           (each.opcode >= Opcode::warp_barrier && each.opcode <= Opcode::reduce);
  };
  const std::vector<std::vector<int>> before = graph.predecessors();
  std::vector<bool> leads_to_one(before.size());
  std::vector<int> unvisited;
  for (int block = 0; block < graph.end(); ++block) {
    if (std::any_of(&code[graph.first_pc(block)], &code[graph.last_pc(block)] + 1, may_synchronise))
      unvisited.push_back(block);
  }
  while (!unvisited.empty()) {
    const int block = unvisited.back();
    unvisited.pop_back();
    for (const int earlier : before[block]) {
      if (!leads_to_one[earlier]) unvisited.push_back(earlier);
      leads_to_one[earlier] = true;
    }
  }
  for (int block = 0; block < graph.end(); ++block) {
    for (int pc = graph.last_pc(block);
         !leads_to_one[block] && pc >= graph.first_pc(block) && !may_synchronise(code[pc]); --pc)
      code[pc].is_last_store = code[pc].opcode == Opcode::store || code[pc].opcode == Opcode::atomic;
  }
}

void set_rejoins(FlowGraph graph, const Function& function, std::span<Instruction> code) {
  graph.remove_early_returns();
  const std::vector<int> dominators = graph.post_dominators();
  for (int block = 0; block < graph.end(); ++block)
    code[graph.last_pc(block)].rejoin =
        dominators[block] < 0 ? function.end : graph.first_pc(dominators[block]);
}

/// Works back from everything that steers the lanes, through the instructions that compute it.
void find_branch_registers(Function& function, std::span<Instruction> body) {
  std::vector<std::vector<Instruction*>> writers(function.registers);
  std::vector<Operand> wanted{carry_flag};
  for (Instruction& each : body) {
    if (each.opcode != Opcode::store) {
      for (const Operand result : each.results) writers[result].push_back(&each);
    }
    if (each.opcode >= Opcode::branch) wanted.push_back(each.guard);
    if (each.opcode == Opcode::call || each.opcode == Opcode::barrier) wanted.push_back(each.sources[0]);
    if (each.opcode >= Opcode::warp_barrier) wanted.push_back(each.sources[3]);
  }
  std::vector<bool> is_seen(function.registers);
  while (!wanted.empty()) {
    const Operand operand = wanted.back();
    wanted.pop_back();
    if (operand <= discarded || is_seen[operand]) continue;
    is_seen[operand] = true;
    function.branch_registers.push_back(operand);
    for (Instruction* writer : writers[operand]) {
      writer->feeds_branch = true;
      wanted.push_back(writer->guard);
      wanted.insert(wanted.end(), writer->sources.begin(), writer->sources.end());
    }
  }
}

}  // namespace

void analyse_control_flow(Function& function, std::span<Instruction> code) {
  const FlowGraph graph(function, code);
  find_last_stores(graph, code);
  set_rejoins(graph, function, code);
  find_branch_registers(function, code.subspan(function.begin, function.end - function.begin));
}

}  // namespace warpglass::kernel_lab
