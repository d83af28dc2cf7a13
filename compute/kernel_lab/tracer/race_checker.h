// RaceChecker: remembers who last wrote and read each piece of memory, and says when two threads reach the
// same piece with nothing to order them.
#pragma once

#include "compute/kernel_lab/tracer/memory.h"

namespace warpglass::kernel_lab {

class RaceChecker {
 public:
  /// Beyond this many stamps on global memory, at 12 bytes each, no new part of it is checked.
  static constexpr std::size_t max_stamps = 24'000'000;

  struct Stamp {
    std::uint32_t thread =
        0;                    ///< 1024 times the block's number among those checked, plus the thread's index.
    std::uint32_t clock = 0;  ///< 0 if there has been no such access.
    std::int32_t pc = 0;

    [[nodiscard]] int thread_in_block() const { return static_cast<int>(thread % 1024); }
  };
  /// What was wrong with a request. Each fault is given for one lane that has it.
  struct Verdict {
    std::vector<std::pair<int, Stamp>> rivals;  ///< One for each other instruction that it races with.
    std::optional<int> unwritten_lane;  ///< It reads shared memory that nothing in this block has written.
  };

  RaceChecker(const Module& module, const AddressSpace& addresses);

  void start_block(std::uint64_t block);
  void pass_barrier() { barrier_clock_ = ++clock_; }
  void synchronise_warp(int warp, Mask lanes);
  /// A fence, followed by an atomic or a volatile read in another thread, orders what came before the fence.
  void fence() { blocks_.back().fence_clock = ++clock_; }
  void acquire() { acquire_clock_ = ++clock_; }

  /// Checks those lanes of a request, which must all lie within the region of that index. `changed` has the
  /// lanes whose stores change what is there.
  Verdict check(std::size_t index, const Lanes& addresses, Mask lanes, Mask changed, int pc, int warp);

  [[nodiscard]] std::uint64_t block_of(const Stamp& stamp) const {
    return blocks_[stamp.thread / 1024].index;
  }
  [[nodiscard]] std::size_t stamps() const { return stamps_; }

 private:
  static constexpr std::size_t page_cells = 256;
  using Page = std::array<Stamp, page_cells>;
  /// The accesses of a kind that may overlap each other. Two are enough, since the first is replaced only by
  /// one that comes after it.
  struct Sharers {
    std::unique_ptr<Page> first;
    std::unique_ptr<Page> last;
  };
  /// The stamps on some cells of a region. Each kind is made when it is first needed, so that an input costs
  /// only its readers and an output only its writers.
  struct Shadow {
    std::unique_ptr<Page> writers;
    Sharers readers;
    Sharers atomics;
  };
  struct Block {
    std::uint64_t index;
    std::uint32_t fence_clock = 0;
  };

  /// Returns false if there is no room for it.
  bool make_page(std::unique_ptr<Page>& page, bool is_shared);
  template <Opcode opcode>
  Verdict check_lanes(std::size_t index, const Lanes& addresses, Mask lanes, Mask changed, int pc, int warp);
  void note_rival(Verdict& verdict, int lane, int pc, const Stamp& other) const;
  [[nodiscard]] bool is_before(const Stamp& stamp, std::uint32_t thread) const;
  /// Whether the thread has waited on a flag since `writer` set it, and so may set it next.
  [[nodiscard]] bool has_waited_for(const Stamp& writer, const Shadow& shadow, std::size_t cell,
                                    std::uint32_t thread) const;
  static bool may_overlap(const Instruction& a, const Instruction& b);

  const Module* module_;
  std::span<const Region> regions_;
  int cell_shift_ = 4;  ///< A cell is as large as the module's smallest access.
  std::vector<std::vector<Shadow>> shadows_;
  std::size_t stamps_ = 0;
  std::vector<Block> blocks_;
  /// For each thread, when it last synchronised with each lane of its warp.
  std::vector<std::array<std::uint32_t, lane_count>> warp_clocks_{1024};
  std::uint32_t clock_ = 0;
  std::uint32_t block_clock_ = 0;
  std::uint32_t barrier_clock_ = 0;
  std::uint32_t acquire_clock_ = 0;
};

}  // namespace warpglass::kernel_lab
