// What a simulation tells the profiler about its kernels: how to choose one, what to compare, and what the
// work costs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

/// A line in a field, on whose two sides a kernel has different things to do.
enum class Front : std::uint8_t { none, shoreline, shock };

struct KernelProfile {
  /// The parameter that chooses a kernel, if there is one, and its plainest choice. The other choices are
  /// checked against that one.
  std::string kernel_key;
  std::string plain_kernel = "portable";
  /// The fields, tables and scalars that are compared.
  std::vector<std::string> answers;

  // What one unit of work costs, counted from the method: the least traffic to main memory, and the
  // floating-point operations, with a multiply-add as two. Zero where there is no such count.
  double bytes = 0;
  double operations = 0;
  std::string cost_note;

  /// How many cells away a cell's update reads. Zero if the kernel does not work on a grid of cells.
  int halo = 0;
  Front front = Front::none;
  /// The kernel that the source page shows for a lesson. Lessons time their own kernels, and are not
  /// profiled.
  std::string lesson_kernel;
};

}  // namespace warpglass
