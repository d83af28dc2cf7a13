// Chooses which blocks to run. The choice depends on counts and never on time, so it is the same everywhere.
#include "compute/kernel_lab/tracer/trace.h"

#include <cmath>
#include <numbers>

namespace warpglass::kernel_lab {
namespace {

/// Picks one block from each of `count` equal parts of the grid, but for the first. The golden ratio sets
/// where, since a fixed step could fall on one column of a 2D grid. The last block is where bounds go wrong.
std::vector<std::uint64_t> sample_of(std::uint64_t blocks, std::uint64_t count) {
  std::vector<std::uint64_t> sample;
  const double part = static_cast<double>(blocks) / static_cast<double>(count);
  for (std::uint64_t i = 1; i + 1 < count; ++i) {
    const auto index = static_cast<double>(i);
    const auto block =
        count == blocks
            ? i
            : static_cast<std::uint64_t>((index + std::fmod(index * std::numbers::phi, 1)) * part);
    if (block + 1 < blocks && (sample.empty() || block > sample.back())) sample.push_back(block);
  }
  if (blocks > 1) sample.push_back(blocks - 1);
  return sample;
}

/// The blocks that would write an element if threads were laid over the buffer in one of the usual ways.
std::vector<std::uint64_t> likely_blocks(const Launch& launch, const BufferInfo& buffer,
                                         std::size_t element) {
  const auto& [grid, block] = std::pair(launch.grid, launch.block);
  const std::uint64_t x = element % buffer.shape.back();
  const std::uint64_t y = element / buffer.shape.back();
  const std::uint64_t rows = buffer.count() / buffer.shape.back();
  const double fraction = static_cast<double>(element) / static_cast<double>(buffer.count());
  std::vector<std::uint64_t> blocks{x / block.x + y / block.y * grid.x,
                                    y / block.x + x / block.y * grid.x,
                                    x * grid.x / buffer.shape.back() + y * grid.y / rows * grid.x,
                                    y * grid.x / rows + x * grid.y / buffer.shape.back() * grid.x,
                                    element / block.count() % grid.count(),
                                    static_cast<std::uint64_t>(fraction * static_cast<double>(grid.count()))};
  std::erase_if(blocks, [&launch](std::uint64_t each) { return each >= launch.grid.count(); });
  return blocks;
}

}  // namespace

double LaunchTrace::estimated_instructions() const {
  return static_cast<double>(traced_instructions) * static_cast<double>(launch.grid.count()) /
         static_cast<double>(traced_blocks.size());
}

namespace {

LaunchTrace trace_sample(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report,
                         double max_instructions, bool is_spread) {
  constexpr double max_traced_blocks = 1e6;
  LaunchTrace trace{launch, contents, {0}};
  Interpreter interpreter(setup, launch, contents, report);
  trace.ending = interpreter.run_block(0, true);
  const auto blocks = static_cast<double>(launch.grid.count());
  double room =
      std::min(max_instructions / static_cast<double>(interpreter.instructions() + 1), max_traced_blocks);
  // Large buffers limit the sample too. An element of four bytes seldom gets more than two stamps.
  constexpr double stamp_budget = RaceChecker::max_stamps / 2.0;
  double bytes = 0;
  for (const BufferInfo& buffer : setup.buffers) bytes += static_cast<double>(buffer.bytes());
  if (bytes / 2 > stamp_budget)
    room = std::min(room, stamp_budget / static_cast<double>(interpreter.stamps() + 1));
  const std::uint64_t count =
      room >= blocks ? launch.grid.count() : static_cast<std::uint64_t>(std::max(room, 2.0));
  const std::vector<std::uint64_t> sample =
      sample_of(is_spread ? launch.grid.count() : std::min(count, launch.grid.count()), count);
  for (const std::uint64_t block : sample) {
    // The first block may have had far less to do than the others. The last is traced even so.
    const bool is_over = static_cast<double>(interpreter.instructions()) > 4 * max_instructions;
    if (trace.ending != Ending::finished || (is_over && (block != sample.back() || !is_spread))) continue;
    trace.traced_blocks.push_back(block);
    trace.ending = interpreter.run_block(block, true);
  }
  trace.traced_instructions = interpreter.instructions();
  trace.has_unchecked_memory = interpreter.stamps() >= RaceChecker::max_stamps;
  const double weight =
      trace.ending == Ending::finished ? blocks / static_cast<double>(trace.traced_blocks.size()) : 1;
  for (std::size_t pc = 0; pc < interpreter.counts().size(); ++pc) {
    const Counts& counts = interpreter.counts()[pc];
    if (counts.instructions + counts.flops + counts.load_requests + counts.store_requests +
            counts.shared_requests + counts.atomic_sectors >
        0)
      trace.counts[setup.module->code[pc].line].add(counts, weight);
  }
  return trace;
}

}  // namespace

LaunchTrace trace_launch(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report,
                         double max_instructions) {
  const Report before = report;
  LaunchTrace trace = trace_sample(setup, launch, contents, report, max_instructions, true);
  if (trace.ending != Ending::undecided || trace.traced_blocks.back() < trace.traced_blocks.size())
    return trace;
  // The block may be waiting for one that the sample has left out.
  contents = trace.before;
  report = before;
  return trace_sample(setup, launch, contents, report, max_instructions, false);
}

Ending run_blocks(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report,
                  std::span<const std::uint64_t> done) {
  Interpreter interpreter(setup, launch, contents, report);
  for (std::uint64_t block = 0; block < launch.grid.count(); ++block) {
    if (!done.empty() && done.front() == block) {
      done = done.subspan(1);
    } else if (const Ending ending = interpreter.run_block(block, false); ending != Ending::finished) {
      return ending;
    }
  }
  return Ending::finished;
}

Replay replay_block(const TraceSetup& setup, const LaunchTrace& trace, std::uint64_t block,
                    std::optional<int> only_warp) {
  // The log is full long before this, unless the kernel loops within one line.
  constexpr std::uint64_t max_instructions = 4'000'000;
  TraceSetup limited = setup;
  limited.max_block_instructions = max_instructions;
  Contents contents = trace.before;
  Report ignored;
  Interpreter interpreter(limited, trace.launch, contents, ignored);
  Replay replay{interpreter.addresses(), block, {only_warp}};
  interpreter.run_block(block, false, &replay.log);
  return replay;
}

std::optional<Interpreter::Writer> find_writer(const TraceSetup& setup, const LaunchTrace& trace,
                                               std::size_t buffer, std::size_t element) {
  if (trace.ending != Ending::finished) return std::nullopt;
  Contents contents = trace.before;
  Report ignored;
  Interpreter interpreter(setup, trace.launch, contents, ignored);
  const BufferInfo& info = setup.buffers[buffer];
  interpreter.watch(interpreter.addresses().address_of_buffer(buffer) + element * size_of(info.type));
  std::vector<std::uint64_t> blocks = trace.traced_blocks;
  if (trace.is_sample())
    std::ranges::copy(likely_blocks(trace.launch, info, element), std::inserter(blocks, blocks.begin()));
  for (const std::uint64_t block : blocks) {
    if (interpreter.run_block(block, false) != Ending::finished ||
        (trace.is_sample() && interpreter.writer()))
      break;
  }
  return interpreter.writer();
}

}  // namespace warpglass::kernel_lab
