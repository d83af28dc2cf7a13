// Guards: checks that are added to PTX, so that a bad address ends its thread before the GPU sees it. With
// some drivers, an exception on the GPU stalls every program on the card.
#pragma once

#include "compute/kernel_lab/ptx/module.h"

namespace warpglass::kernel_lab {

/// The first fault that a guard has met. It lies just before the buffers, and starts as zeros.
struct GuardRecord {
  enum class Fault : std::uint32_t { none, out_of_bounds, misaligned, assertion };  // NOLINT(*-enum-size)

  Fault fault = Fault::none;
  std::int32_t line = 0;  ///< In the user's file, or 0.
};

/// What a GPU is given to run.
struct GpuCode {
  std::string bytes;
  bool is_guarded = false;  ///< Then it is PTX with guards, and otherwise machine code.
};

/// Throws InputError if the PTX cannot be read, or would grow too long.
std::string with_guards(std::string_view ptx, const LineMap& user_line);

/// Guarded PTX has a variable of this name, which must be given the buffers' address and their size in all.
inline constexpr const char* guarded_buffers_variable = "warpglass_guarded_buffers";

}  // namespace warpglass::kernel_lab
