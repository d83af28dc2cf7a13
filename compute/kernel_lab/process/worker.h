// Worker: a child process that compiles or runs the user's code. A compiler that hangs, a wild pointer or an
// endless kernel then costs only that process.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>

#include "compute/kernel_lab/process/requests.h"

namespace warpglass::kernel_lab {

/// The flag that makes the program a worker.
inline constexpr const char* worker_flag = "--kernel-worker";
/// Answers requests on standard input until it closes. The compiler may keep files in `scratch_folder`.
void serve_requests(const std::string& scratch_folder);
/// By default, workers are copies of the running program. Another program that links this code names
/// Warpglass here.
void set_worker_program(const std::filesystem::path& program);

/// The worker failed or ran out of time, or a guard stopped its kernel. What it held is of no more use.
class WorkerError : public RunError {
 public:
  enum class Cause : std::uint8_t { refusal, time_limit, crash, guard };

  WorkerError(const std::string& message, Cause why, int at_line = 0)
      : RunError(message), cause(why), line(at_line) {}
  Cause cause;
  int line;  ///< Where a guard stopped the kernel, or 0.
};

/// Starting a process, a compiler and a CUDA context takes a second, so one in good health is kept for the
/// next use.
class Worker {
 public:
  enum class Role : std::uint8_t { compiler, gpu };

  explicit Worker(Role role);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Throws WorkerError, or Interrupted if the work is cancelled meanwhile.
  Message ask(WorkerRequest request, const Message& arguments, std::chrono::duration<double> limit);
  /// What it printed during the last request.
  [[nodiscard]] std::string printed(std::size_t max_bytes) const;

  /// The descriptor of the file through which buffers pass.
  [[nodiscard]] int exchange() const;

  struct Process;

 private:
  Role role_;
  std::unique_ptr<Process> process_;
  bool is_healthy_ = false;
};

}  // namespace warpglass::kernel_lab
