// Traces a launch, or a sample of its blocks; and replays one block, to see what it did.
#pragma once

#include <map>

#include "compute/kernel_lab/tracer/interpreter.h"

namespace warpglass::kernel_lab {

struct LaunchTrace {
  Launch launch;
  Contents before;
  std::vector<std::uint64_t> traced_blocks;  ///< In rising order.
  std::uint64_t traced_instructions = 0;
  /// By line of the user's file, and scaled from the sample to the whole grid.
  std::map<int, Counts> counts;
  Ending ending = Ending::finished;
  bool has_unchecked_memory = false;  ///< Its blocks touched more memory than the race checker keeps.

  [[nodiscard]] bool is_sample() const { return traced_blocks.size() < launch.grid.count(); }
  [[nodiscard]] double estimated_instructions() const;
};

/// Traces the first block, and as many others as fit in `max_instructions`, spread over the grid.
LaunchTrace trace_launch(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report,
                         double max_instructions);

/// Runs the blocks that are not among `done`, with no counts and no race checks.
Ending run_blocks(const TraceSetup& setup, const Launch& launch, Contents& contents, Report& report,
                  std::span<const std::uint64_t> done = {});

struct Replay {
  AddressSpace addresses;
  std::uint64_t block = 0;
  BlockLog log;
};

/// Runs one block by itself, on the memory that its launch began with.
Replay replay_block(const TraceSetup& setup, const LaunchTrace& trace, std::uint64_t block,
                    std::optional<int> only_warp = {});

/// Finds the last thread that wrote an element. In a large grid it searches only the likely blocks and the
/// traced ones.
std::optional<Interpreter::Writer> find_writer(const TraceSetup& setup, const LaunchTrace& trace,
                                               std::size_t buffer, std::size_t element);

}  // namespace warpglass::kernel_lab
