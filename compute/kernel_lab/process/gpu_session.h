// GpuSession: the user's code and buffers, loaded on a GPU in a worker.
#pragma once

#include "compute/kernel_lab/process/worker.h"
#include "compute/kernel_lab/tracer/interpreter.h"

namespace warpglass::kernel_lab {

/// Every call can throw WorkerError, after which the session and all that was on the GPU are lost.
class GpuSession {
 public:
  GpuSession(int device_index, const GpuCode& code, const TraceSetup& setup, double time_limit_seconds);
  GpuSession(const GpuSession&) = delete;
  GpuSession& operator=(const GpuSession&) = delete;
  ~GpuSession();

  void upload(std::size_t buffer, const ByteVector& bytes);
  void upload(Contents contents);
  std::shared_ptr<ByteVector> download(std::size_t buffer);
  void download_variables(Contents& contents);

  // Each returns the seconds that the launches take together.
  /// Adds what the kernels print to `report`.
  double run(const std::vector<Launch>& launches, Report& report);
  /// The median of several runs, each on what the buffers hold now.
  double time(const std::vector<Launch>& launches);

 private:
  Message ask(WorkerRequest request, const Message& arguments, double seconds);

  Worker worker_{Worker::Role::gpu};
  std::shared_ptr<const Module> module_;
  std::vector<std::size_t> sizes_;  ///< In bytes, of the buffers and then of the writable variables.
  /// For each variable that is copied to and fro, its index in the module and in `sizes_`.
  std::vector<std::pair<std::size_t, std::size_t>> variables_;
  double time_limit_seconds_;
  bool is_usable_ = false;
};

/// Runs the launches once with guards, and throws WorkerError unless that goes well. The same code can then
/// be run, and timed, on the same contents without them.
void try_with_guards(int device_index, const GpuCode& guarded, const TraceSetup& setup,
                     double time_limit_seconds, const Contents& contents,
                     const std::vector<Launch>& launches);

/// Adds the finding that a failure on the GPU amounts to, unless the tracer has found its kind already.
/// Returns a sentence about it.
std::string explain_gpu_failure(const WorkerError& error, Report& report);

}  // namespace warpglass::kernel_lab
