#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

/// A line in a field, on whose two sides a kernel has different things to do.
enum class Front : std::uint8_t { none, shoreline, shock };

/// What a simulation says about its kernels, so that they can be shown at work.
struct KernelProfile {
  /// The parameter that chooses a kernel, if any, and its plainest choice: the others are checked against it.
  std::string kernel_key;
  std::string plain_kernel = "portable";
  /// The fields, tables and scalars that are compared.
  std::vector<std::string> answers;

  // What one unit of work costs, counted from the method: the least traffic to main memory, and the
  // floating-point operations, with a multiply-add as two. Zero where there is no such count.
  double bytes = 0;
  double operations = 0;
  std::string cost_note;

  int halo = 0;  ///< How many cells away a cell's update reads. Zero unless items are cells.
  Front front = Front::none;
  std::string lesson_kernel;  ///< Of a lesson, which times its own kernels: the one to read.
};

}  // namespace warpglass
