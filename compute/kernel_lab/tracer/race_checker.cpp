// Orders accesses by one clock, which ticks at each barrier, __syncwarp, fence and atomic.
#include "compute/kernel_lab/tracer/race_checker.h"

#include <algorithm>

namespace warpglass::kernel_lab {

RaceChecker::RaceChecker(const Module& module, const AddressSpace& addresses)
    : module_(&module), regions_(addresses.regions()), shadows_(regions_.size()) {
  for (const Instruction& each : module.code) {
    const bool is_access = each.opcode >= Opcode::load && each.opcode <= Opcode::atomic;
    if (is_access && each.space != Space::parameter && each.space != Space::local)
      cell_shift_ = std::min(cell_shift_, std::countr_zero(static_cast<unsigned>(each.bytes())));
  }
}

void RaceChecker::start_block(std::uint64_t block) {
  blocks_.push_back({block});
  block_clock_ = barrier_clock_ = ++clock_;
  acquire_clock_ = 0;
}

void RaceChecker::synchronise_warp(int warp, Mask lanes) {
  const std::span clocks = std::span(warp_clocks_).subspan(warp * lane_count, lane_count);
  std::array<std::uint32_t, lane_count> merged{};
  if (lanes != all_lanes) {
    for_each_lane(lanes, [&](int lane) {
      for (int other = 0; other < lane_count; ++other)
        merged[other] = std::max(merged[other], clocks[lane][other]);
    });
  }
  ++clock_;
  for_each_lane(lanes, [&](int lane) { merged[lane] = clock_; });
  for_each_lane(lanes, [&](int lane) { clocks[lane] = merged; });
}

bool RaceChecker::make_page(std::unique_ptr<Page>& page, bool is_shared) {
  if (stamps_ >= max_stamps && !is_shared) return false;
  page = std::make_unique<Page>();
  stamps_ += page_cells;
  return true;
}

inline bool RaceChecker::is_before(const Stamp& stamp, std::uint32_t thread) const {
  if (stamp.thread == thread) return true;
  const std::uint32_t difference = stamp.thread ^ thread;
  if (difference < 1024 && stamp.clock < barrier_clock_) return true;
  if (difference < lane_count && stamp.clock < warp_clocks_[thread % 1024][stamp.thread % lane_count])
    return true;
  return stamp.clock < acquire_clock_ && stamp.clock < blocks_[stamp.thread / 1024].fence_clock;
}

/// Atomics are made to overlap. So is a volatile flag that a thread waits on.
bool RaceChecker::may_overlap(const Instruction& a, const Instruction& b) {
  const auto tolerates = [](const Instruction& one, const Instruction& other) {
    if (one.opcode == Opcode::atomic) return other.is_volatile || other.is_peek;
    return one.opcode == Opcode::load && one.is_volatile && one.feeds_branch && other.is_volatile;
  };
  return (a.is_atomic && b.is_atomic) || tolerates(a, b) || tolerates(b, a);
}

[[gnu::noinline]] void RaceChecker::note_rival(Verdict& verdict, int lane, int pc, const Stamp& other) const {
  if (!may_overlap(module_->code[pc], module_->code[other.pc]) &&
      std::ranges::none_of(verdict.rivals, [&](const auto& known) { return known.second.pc == other.pc; }))
    verdict.rivals.emplace_back(lane, other);
}

bool RaceChecker::has_waited_for(const Stamp& writer, const Shadow& shadow, std::size_t cell,
                                 std::uint32_t thread) const {
  const auto has_polled = [&](const std::unique_ptr<Page>& readers) {
    const Stamp reader = readers ? (*readers)[cell] : Stamp{};
    return reader.thread == thread && reader.clock > writer.clock &&
           may_overlap(module_->code[reader.pc], module_->code[writer.pc]);
  };
  return has_polled(shadow.readers.first) || has_polled(shadow.readers.last);
}

template <Opcode opcode>
[[gnu::flatten]] RaceChecker::Verdict RaceChecker::check_lanes(std::size_t index, const Lanes& addresses,
                                                               Mask lanes, Mask changed, int pc, int warp) {
  static constexpr Stamp none;
  const Instruction& instruction = module_->code[pc];
  const bool is_shared = regions_[index].space == Space::shared;
  // Each block has its own shared memory, so there everything before the last barrier is settled.
  const std::uint32_t settled = is_shared ? barrier_clock_ : 1;
  const bool only_writes =
      opcode == Opcode::store || (opcode == Opcode::atomic && !instruction.has_used_result &&
                                  instruction.as<Combine>() == Combine::exch);
  const std::uint32_t written_since =
      is_shared && !only_writes && !instruction.may_be_padding ? block_clock_ : 0;
  const bool skips_bytes = opcode == Opcode::load && instruction.used_bytes != ~0U;
  const int shift = cell_shift_;
  const std::size_t cells = std::max(instruction.bytes() >> shift, 1);
  const Word base = regions_[index].base;
  const auto first_thread = static_cast<std::uint32_t>((blocks_.size() - 1) * 1024 + warp * lane_count);
  const std::uint32_t now = clock_;
  Shadow* const shadows = shadows_[index].data();
  Verdict verdict;
  for_each_lane(lanes, [&](int lane) {
    const Stamp own{first_thread + lane, now, pc};
    const auto is_unordered = [&](const Stamp& other) {
      return other.clock >= settled && !is_before(other, own.thread);
    };
    const std::size_t first = (addresses[lane] - base) >> shift;
    // An access is aligned, so all its cells lie in one page.
    Shadow& shadow = shadows[first / page_cells];
    for (std::size_t cell = first % page_cells, end = cell + cells; cell < end; ++cell) {
      if (skips_bytes &&
          (instruction.used_bytes >> (cell % cells << shift) & ((1U << (1 << shift)) - 1)) == 0)
        continue;
      const auto stamp_in = [cell](const std::unique_ptr<Page>& page) -> const Stamp& {
        return page ? (*page)[cell] : none;
      };
      const auto compare = [&](const Stamp& other) {
        if (is_unordered(other)) [[unlikely]]
          note_rival(verdict, lane, pc, other);
      };
      const auto compare_both = [&](const Sharers& sharers) {
        if (!sharers.first) return;
        compare(stamp_in(sharers.last));
        compare(stamp_in(sharers.first));
      };
      const Stamp& writer = stamp_in(shadow.writers);
      if (writer.clock < written_since && stamp_in(shadow.atomics.first).clock < written_since &&
          !verdict.unwritten_lane) [[unlikely]]
        verdict.unwritten_lane = lane;
      // Threads that all store the same value, as they do to raise a flag, get one result in any order.
      if (opcode != Opcode::store ||
          (has_lane(changed, lane) &&
           !(instruction.is_volatile && has_waited_for(writer, shadow, cell, own.thread))))
        compare(writer);
      if (opcode != Opcode::load) compare_both(shadow.readers);
      if (opcode != Opcode::atomic) compare_both(shadow.atomics);

      Sharers& kin = opcode == Opcode::load ? shadow.readers : shadow.atomics;
      // A thread that uses an atomic's result may learn from it that it came after all the others.
      const bool supersedes = opcode == Opcode::atomic && instruction.has_used_result;
      if (supersedes && kin.last) (*kin.last)[cell] = none;
      std::unique_ptr<Page>* page = &shadow.writers;
      if (opcode != Opcode::store)
        page = !supersedes && is_unordered(stamp_in(kin.first)) ? &kin.last : &kin.first;
      if (*page || make_page(*page, is_shared)) (**page)[cell] = own;
    }
  });
  return verdict;
}

RaceChecker::Verdict RaceChecker::check(std::size_t index, const Lanes& addresses, Mask lanes, Mask changed,
                                        int pc, int warp) {
  if (shadows_[index].empty()) shadows_[index].resize((regions_[index].size >> cell_shift_) / page_cells + 1);
  const Opcode opcode = module_->code[pc].opcode;
  if (opcode == Opcode::store) return check_lanes<Opcode::store>(index, addresses, lanes, changed, pc, warp);
  if (opcode == Opcode::atomic) return check_lanes<Opcode::atomic>(index, addresses, lanes, 0, pc, warp);
  // Of neighbours that all read one address, only the first and the last would leave a stamp.
  Mask repeats = 0;
  for (int lane = 1; lane < lane_count; ++lane)
    repeats |= static_cast<Mask>(addresses[lane] == addresses[lane - 1]) << lane;
  repeats &= lanes & lanes << 1;
  return check_lanes<Opcode::load>(index, addresses, lanes & ~(repeats & repeats >> 1), 0, pc, warp);
}

}  // namespace warpglass::kernel_lab
