// Proves that a loop never ends, by seeing a warp come back to a state that it has been in.
#include "compute/base/format.h"
#include "compute/kernel_lab/tracer/interpreter.h"

namespace warpglass::kernel_lab {
namespace {

/// Whether all that these lanes have left to do is to end.
bool is_at_end(const Module& module, const Path& path) {
  const Instruction& next = module.code[path.pc];
  const int pc = next.opcode == Opcode::branch && !next.is_guarded ? next.target : path.pc;
  return path.frame == 0 && module.code[pc].opcode == Opcode::leave;
}

bool writes_global_memory(const Module& module) {
  return std::ranges::any_of(module.code, [](const Instruction& each) {
    return (each.opcode == Opcode::store || each.opcode == Opcode::atomic) && each.space <= Space::global;
  });
}

}  // namespace

void Interpreter::watch_loop(const Site& site) {
  Warp& warp = site.warp;
  LoopWatch& watch = warp.watch;
  const bool memory_is_same = watch.memory_version == memory_version_;
  if (watch.is_circling && (memory_is_same || !watch.has_polled)) return;
  if (warp.instructions >= watch.next_save || watch.is_circling) {
    const std::uint64_t next = std::max(watch.next_save, warp.instructions + warp.instructions / 2);
    watch = {next, site.path.pc, warp.paths, warp.registers, memory_version_};
    return;
  }
  const auto is_same = [&](Operand operand) { return warp.registers[operand] == watch.registers[operand]; };
  if ((watch.has_polled && !memory_is_same) || warp.paths != watch.paths) return;
  // If the loop's branches depend on memory that it also writes, every register matters.
  const bool all_matter = site.path.frame > 0 || (watch.has_polled && watch.has_stored);
  watch.is_circling = all_matter ? warp.registers == watch.registers
                                 : std::ranges::all_of(kernel_->branch_registers, is_same);
}

void Interpreter::judge_loops() {
  const auto is_stuck = [this](const Warp& warp) {
    const LoopWatch& watch = warp.watch;
    return warp.live != 0 && watch.is_circling &&
           (!watch.has_polled || watch.memory_version == memory_version_);
  };
  const auto found = std::ranges::find_if(warps_, is_stuck);
  if (found == warps_.end()) return;
  const Warp& stuck = *found;
  const LoopWatch& watch = stuck.watch;
  // Another warp may yet change what this one is waiting for, unless it is held at a barrier for good.
  const bool barriers_open =
      std::ranges::any_of(warps_, [&](const Warp& each) { return is_stuck(each) && each.watch.has_waited; });
  const auto may_help = [&](Warp& other) {
    const auto can_run = [&](const Path& path) { return !path.is_waiting && other.own_lanes(path) != 0; };
    return other.live != 0 && !is_stuck(other) &&
           (barriers_open || std::ranges::any_of(other.paths, can_run));
  };
  if (watch.has_polled && std::ranges::any_of(warps_, may_help)) return;

  const int line = module_->code[watch.pc].line;
  const Path& loop = *std::ranges::find(watch.paths, watch.pc, &Path::pc);
  const std::string who = thread_name(stuck.index * lane_count + first_lane(loop.mask), block_);
  const bool holds_lanes = std::ranges::any_of(warps_, [&](const Warp& each) {
    return is_stuck(each) && std::ranges::any_of(each.paths, [&](const Path& path) {
             return (each.own_lanes(path) & ~each.paths.back().mask) != 0 && !path.is_waiting &&
                    !is_at_end(*module_, path);
           });
  });
  const auto undecided = [&](std::string_view cause) {
    stop(Ending::undecided, Finding::Kind::undecided, line,
         formatted("In this loop, {} waits for {}", who, cause));
  };
  if (watch.has_polled && holds_lanes)
    return undecided(
        "other lanes of a warp. A GPU since Volta may let them run, but the tracer keeps a warp in step.");
  if (watch.has_polled_global && blocks_started_ < launch_->grid.count() && writes_global_memory(*module_))
    return undecided(
        "something that no block so far has written. Either it never comes, as when a lock is not released, "
        "or a later block must run at the same time.");
  stop(Ending::endless, Finding::Kind::endless, line,
       formatted("This loop never ends: {} keeps coming back to the same state, and nothing can change it.",
                 who));
}

void Interpreter::stop_long_block() {
  const Warp& busiest = std::ranges::max_element(
      warps_, {}, [](const Warp& each) { return each.live != 0 ? each.instructions : 0; })[0];
  if (busiest.live == 0) return;
  stop(Ending::too_long, Finding::Kind::endless,
       module_->code[busiest.watch.pc >= 0 ? busiest.watch.pc : busiest.paths.back().pc].line,
       formatted("Block {} was still in this loop after {} warp instructions. If it needs more, raise "
                 "max_instructions.",
                 launch_->grid.name_of(block_), setup_->max_block_instructions));
}

}  // namespace warpglass::kernel_lab
