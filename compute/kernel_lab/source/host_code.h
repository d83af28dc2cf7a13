// Reads, without running anything, the sizes that a file's constants and its host code give.
#pragma once

#include <array>

#include "compute/kernel_lab/source/signatures.h"

namespace warpglass::kernel_lab {

/// The value of a size such as TILE + 1, made of numbers and the source's macros and constants.
std::optional<double> value_in(const Source& source, std::string_view expression);

/// How the file itself launches a kernel. Whatever cannot be worked out is left empty.
struct HostLaunch {
  using Sizes = std::array<double, 3>;
  struct Argument {
    std::optional<double> value;
    std::optional<double> allocated_bytes;
    double offset = 0;  ///< What is added to a pointer, as in `in + RADIUS`.
  };

  std::vector<std::optional<double>> template_arguments;
  std::optional<Sizes> grid;
  std::optional<Sizes> block;
  std::optional<double> shared_bytes;
  std::vector<Argument> arguments;  ///< One for each of the kernel's parameters.
};
HostLaunch host_launch_of(const Source& source, const KernelSignature& kernel);

}  // namespace warpglass::kernel_lab
