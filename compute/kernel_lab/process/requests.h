// What the program can ask of its workers, and what they answer.
#pragma once

#include <concepts>
#include <tuple>

#include "compute/device/cuda/nvrtc.h"
#include "compute/kernel_lab/process/message.h"
#include "compute/kernel_lab/ptx/guards.h"
#include "compute/kernel_lab/tracer/launch.h"

namespace warpglass {

template <class T, class Wanted>
concept Either = std::same_as<std::remove_const_t<T>, Wanted>;

auto members_to_send(Either<NvrtcJob> auto& job) {
  return std::tie(job.files, job.options, job.name_expressions);
}
auto members_to_send(Either<NvrtcOutput> auto& output) {
  return std::tie(output.has_compiled, output.log, output.code, output.lowered_names, output.ptx);
}

namespace kernel_lab {

auto members_to_send(Either<Launch> auto& launch) {
  return std::tie(launch.kernel, launch.grid, launch.block, launch.shared_bytes, launch.parameters,
                  launch.parameter_offsets, launch.pointers);
}

auto members_to_send(Either<GpuCode> auto& code) { return std::tie(code.bytes, code.is_guarded); }

/// A buffer's size, and the mangled name of the variable that holds it, if any.
using Allocation = std::pair<std::size_t, std::string>;

/// Buffers pass in pieces through a file in memory that both processes have. A socket is too slow for a live
/// run.
inline constexpr std::size_t exchange_bytes = 4 << 20;

/// Each is followed by its arguments, and answered with its results or with an error.
enum class WorkerRequest : std::uint8_t {
  greet,     ///< Nothing. The answer shows that the worker is still there.
  compile,   ///< An NvrtcJob, and whether to precompile its headers. Gives an NvrtcOutput.
  load,      ///< A device's index, GpuCode and Allocations.
  upload,    ///< A buffer's index, an offset and a size. The bytes are in the exchange.
  download,  ///< The same. It leaves the bytes in the exchange.
  run,       ///< Launches. Gives their seconds, and a GuardRecord.
  time,      ///< Launches. Runs them several times on the same input, and gives the median of their seconds.
  unload,
};

// These two run in a worker. Each takes a request's arguments, and throws RunError if it fails.
Message answer_compiler_request(Message& arguments, const std::string& scratch_folder);
Message answer_gpu_request(WorkerRequest request, Message& arguments);

}  // namespace kernel_lab
}  // namespace warpglass
