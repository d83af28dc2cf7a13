// Compiles the user's device code in a worker, and reads the compiler's messages.
#pragma once

#include "compute/device/cuda/nvrtc.h"
#include "compute/kernel_lab/source/source.h"

namespace warpglass::kernel_lab {

struct CompileJob {
  DeviceCode code;
  std::vector<std::string> kernels;  ///< As C++ names them, with their template arguments.
  bool precompiles_headers = false;
  double time_limit_seconds = 20;
};

// These remember their last results. A text that does not compile is no exception, even if it hangs the
// compiler. They throw RunError if there is no compiler.
std::shared_ptr<const NvrtcOutput> compile_to_ptx(const CompileJob& job);
/// `architecture` is a compute capability, such as 90.
std::shared_ptr<const NvrtcOutput> compile_to_machine_code(const CompileJob& job, int architecture);

std::vector<Diagnostic> diagnostics_in(std::string_view log, const Source& source);

/// What ptxas says that a kernel takes.
struct Resources {
  int registers = 0;
  int spill_bytes = 0;  ///< Stored by each thread.
  int stack_bytes = 0;
  int shared_bytes = 0;  ///< Only the static ones.
};
std::optional<Resources> resources_in(std::string_view log, const std::string& mangled_name);

}  // namespace warpglass::kernel_lab
