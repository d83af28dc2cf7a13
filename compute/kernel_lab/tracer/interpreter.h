// Interpreter: runs the blocks of one launch on the CPU, a warp at a time. Each warp runs up to a barrier,
// and then the next does.
#pragma once

#include "compute/kernel_lab/tracer/block_log.h"
#include "compute/kernel_lab/tracer/findings.h"
#include "compute/kernel_lab/tracer/race_checker.h"
#include "compute/kernel_lab/tracer/requests.h"
#include "compute/kernel_lab/tracer/warp.h"

namespace warpglass::kernel_lab {

/// All that stays the same from one launch to the next.
struct TraceSetup {
  std::shared_ptr<const Module> module;
  std::vector<BufferInfo> buffers;
  /// The first whose lines fit a kernel is taken for it. PTX cannot tell a thread that has returned from one
  /// that has skipped a barrier.
  std::vector<FunctionLines> function_lines;
  std::uint64_t max_block_instructions = 100'000'000;
};

/// How a block ended. After any but the first, the launch cannot go on.
enum class Ending : std::uint8_t { finished, endless, too_long, undecided, trapped };

class Interpreter {
 public:
  /// The last thread that stored to a watched address.
  struct Writer {
    std::uint64_t block;
    int thread;
    int pc;
  };

  /// `contents` must not be copied while this exists. Throws InputError if the kernel is too large.
  Interpreter(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report);

  /// Only a traced block is counted, and checked for races. Every block's addresses are checked.
  Ending run_block(std::uint64_t block, bool is_traced, BlockLog* log = nullptr);
  void watch(Word address) { watched_address_ = address; }

  [[nodiscard]] const AddressSpace& addresses() const { return addresses_; }
  /// One for each instruction of the module.
  [[nodiscard]] const std::vector<Counts>& counts() const { return counts_; }
  /// The warp instructions of all the blocks so far.
  [[nodiscard]] std::uint64_t instructions() const { return instructions_; }
  [[nodiscard]] std::size_t stamps() const { return checker_ ? checker_->stamps() : 0; }
  [[nodiscard]] const std::optional<Writer>& writer() const { return writer_; }

 private:
  /// A path that is at an instruction, with the lanes that its guard lets through.
  struct Site {
    Warp& warp;
    Path& path;
    const Instruction& instruction;
    Lanes* registers;
    Mask mask;
  };
  Site site_of(Warp& warp, Path& path);
  [[nodiscard]] const Lanes& read(const Lanes* registers, Operand operand) const {
    return operand < 0 ? module_->constants[~operand] : registers[operand];
  }
  [[nodiscard]] const Lanes& source(const Site& site, int index) const {
    return read(site.registers, site.instruction.sources[index]);
  }

  // interpreter.cpp
  void start_block(std::uint64_t block);
  /// Returns whether the warp could run at all.
  bool run_warp(Warp& warp);
  void run_path(Warp& warp, Path& path, std::uint64_t stop_at);
  [[nodiscard]] Mask guarded(const Instruction& instruction, const Lanes* registers, Mask mask) const;
  void compute(const Site& site);
  void read_special(const Site& site);
  /// Returns false if the path is no longer the one to run.
  bool branch(const Site& site);
  void log_step(const Site& site);
  void stop(Ending ending, Finding::Kind kind, int line, const std::string& message);
  [[nodiscard]] std::string thread_name(int thread, std::uint64_t block) const;
  [[nodiscard]] std::string thread_name(const Site& site, int lane) const {
    return thread_name(site.warp.index * lane_count + lane, block_);
  }

  // accesses.cpp
  void access(const Site& site);
  using Pointers = std::array<std::byte*, lane_count>;
  /// Returns the lanes that change memory.
  template <class Element>
  Mask move_elements(const Site& site, const Pointers& pointers, Lanes* logged_values);
  Mask move(const Site& site, const Pointers& pointers, Lanes* logged_values);
  /// Finds the bytes of those `lanes` that lie within the region of that index and are aligned, and returns
  /// those lanes.
  Mask locate(const Site& site, const Lanes& addresses, Mask lanes, std::size_t index, Pointers& pointers);
  std::byte* locate_local(const Site& site, int lane, Word address);
  void make_writable(std::size_t index);
  void count_request(const Site& site, const Lanes& addresses);
  void report_bad_address(const Site& site, int lane, Word address);
  void check_request(const Site& site, const Lanes& addresses, Mask lanes, Mask changed, std::size_t region);
  void check_deferred_loads(const Site& select);
  void report_race(const Site& site, int lane, Word address, const RaceChecker::Stamp& stamp);
  void report_unwritten(const Site& site, int lane, Word address);

  // calls.cpp
  void call(const Site& site);
  void take_result(const Site& site);
  void call_library(const Site& site, const Function& function);
  /// Empty if the bytes are not all there.
  std::span<const std::byte> bytes_at(const Site& site, int lane, Word address, std::size_t count);
  std::string string_at(const Site& site, int lane, Word address);

  // synchronisation.cpp
  /// Returns false if the path must wait.
  bool try_warp_function(const Site& site);
  /// Lets waiting paths go whose lanes have all come; or, if none have, the first anyway.
  bool release_warp_functions(Warp& warp);
  void run_warp_function(std::span<const Site> sites);
  bool release_barriers(bool is_deadlocked);
  void release_barrier(std::span<const Site> sites);
  void check_barrier(std::span<const Site> sites);
  void check_members(const Site& site, Mask present);
  /// Those of a warp's ended lanes that went past this line and stored something, and did not return above
  /// it.
  [[nodiscard]] Mask lanes_that_skipped(const Warp& warp, int line) const;

  // endless_loops.cpp
  void watch_loop(const Site& site);
  void judge_loops();
  void stop_long_block();

  const TraceSetup* setup_;
  const Module* module_;
  const Launch* launch_;
  const Function* kernel_;
  FunctionLines lines_;
  Contents* contents_;
  Report* report_;
  AddressSpace addresses_;
  std::vector<ByteVector> own_bytes_;  ///< For each region. Only shared memory and the parameters have any.
  std::vector<std::byte*> data_;
  std::vector<std::byte*> writable_data_;  ///< Null until a region is first written.
  std::vector<Warp> warps_;
  std::vector<Counts> counts_;
  std::unique_ptr<RaceChecker> checker_;  ///< Null until a block is traced.
  std::uint64_t instructions_ = 0;
  std::uint64_t blocks_started_ = 0;
  std::uint64_t memory_version_ = 0;  ///< Goes up whenever a store changes something.
  Word watched_address_ = 0;
  std::optional<Writer> writer_;

  // The block that is running.
  std::uint64_t block_ = 0;
  bool is_traced_ = false;
  BlockLog* log_ = nullptr;
  int barriers_passed_ = 0;
  Ending ending_ = Ending::finished;
};

/// Formats as a GPU's printf does. `next_argument` gives the next so many bytes, and `string_at` a string.
std::string format_printf(std::string_view pattern, const std::function<Word(int)>& next_argument,
                          const std::function<std::string(Word)>& string_at);

}  // namespace warpglass::kernel_lab
