#pragma once

#include <cstdint>

namespace warpglass {

enum class ExitStatus : std::uint8_t { done = 0, run_failed = 1, bad_input = 2, interrupted = 130 };

/// The whole program. Errors go to standard error, and into the status.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace warpglass
