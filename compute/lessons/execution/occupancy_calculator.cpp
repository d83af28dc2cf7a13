// Holds the table of GPUs, and rounds a block's needs up as each generation's hardware does.
#include "compute/lessons/execution/occupancy_calculator.h"

#include <algorithm>

#include "compute/device/launch_log.h"

namespace warpglass::lessons {
namespace {

constexpr int kib = 1024;
constexpr int no_limit = 1 << 20;

constexpr auto gpus = std::to_array<Gpu>({
    {"gt200", "GT200 (2008)", 13, 32, 8, 16 * kib, 16 * kib, 512, 0, 512, 124},
    {"gf100", "GF100 (2010)", 20, 48, 8, 32 * kib, 48 * kib, 128, 0, 1024, 63},
    {"v100", "V100", 70, 64, 32, 64 * kib, 96 * kib, 256},
    {"t4", "T4, RTX 20", 75, 32, 16, 64 * kib, 64 * kib, 256},
    {"a100", "A100", 80, 64, 32, 64 * kib, 164 * kib, 128, kib},
    {"rtx3090", "RTX 30", 86, 48, 16, 64 * kib, 100 * kib, 128, kib},
    {"rtx4090", "RTX 40", 89, 48, 24, 64 * kib, 100 * kib, 128, kib},
    {"h100", "H100", 90, 64, 32, 64 * kib, 228 * kib, 128, kib},
    {"h200", "H100, H200", 90, 64, 32, 64 * kib, 228 * kib, 128, kib},
    {"b200", "B200", 100, 64, 32, 64 * kib, 228 * kib, 128, kib},
    {"rtx5090", "RTX 50", 120, 48, 24, 64 * kib, 100 * kib, 128, kib},
});

int rounded_up(int count, int step) { return (count + step - 1) / step * step; }

Occupancy::Resource registers_of(const Gpu& gpu, int warps, int per_thread) {
  Occupancy::Resource found{"registers", gpu.registers};
  if (gpu.architecture < 20) {
    // On these GPUs registers go to a whole block at once, as if its warps came in pairs.
    found.taken = rounded_up(rounded_up(warps, 2) * warp_size * per_thread, 512);
    found.allows = per_thread > 0 ? gpu.registers / found.taken : no_limit;
  } else {
    // Registers go to each warp, from the register file of the one scheduler that runs it.
    const int files = gpu.architecture < 30 ? 2 : 4;
    const int per_warp = rounded_up(warp_size * per_thread, gpu.architecture < 30 ? 64 : 256);
    found.taken = warps * per_warp;
    found.allows = per_thread > 0 ? gpu.registers / files / per_warp * files / warps : no_limit;
  }
  if (per_thread > gpu.max_registers) found.allows = 0;
  return found;
}

}  // namespace

std::span<const Gpu> known_gpus() { return gpus; }

const Gpu& gpu_like(int architecture) {
  const auto* after = std::ranges::upper_bound(gpus, architecture, {}, &Gpu::architecture);
  return after == gpus.begin() ? gpus.front() : *std::prev(after);
}

Occupancy::Occupancy(const Gpu& gpu, BlockNeeds needs) {
  const int warps_per_block = rounded_up(needs.threads, warp_size) / warp_size;
  const int shared = rounded_up(needs.shared_bytes + gpu.reserved_bytes, gpu.shared_granule);
  resources = {{{"warps", gpu.warps, warps_per_block,
                 needs.threads > gpu.max_threads ? 0 : gpu.warps / warps_per_block},
                registers_of(gpu, warps_per_block, needs.registers),
                {"shared bytes", gpu.shared_bytes, shared, shared > 0 ? gpu.shared_bytes / shared : no_limit},
                {"blocks", gpu.blocks, 1, gpu.blocks}}};
  blocks = std::ranges::min(resources, {}, &Resource::allows).allows;
  warps = blocks * warps_per_block;
  fraction = 1.0 * warps / gpu.warps;
}

}  // namespace warpglass::lessons
