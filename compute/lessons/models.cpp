// Counts the sectors and passes of one warp's request, lane by lane, as the hardware would.
#include "compute/lessons/models.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace warpglass::lessons {

Addresses strided(int stride, int offset) {
  Addresses words{};
  for (int lane = 0; lane < warp_size; ++lane) words.at(lane) = offset + lane * stride;
  return words;
}

std::vector<int> sectors_of(std::span<const int> words) {
  std::set<int> sectors;
  for (const int word : words) sectors.insert(word / sector_words);
  return {sectors.begin(), sectors.end()};
}

std::vector<int> passes_of(std::span<const int> words) {
  std::array<std::vector<int>, banks> queues;
  std::vector<int> passes;
  passes.reserve(words.size());
  for (const int word : words) {
    std::vector<int>& queue = queues.at(word % banks);
    passes.push_back(static_cast<int>(std::ranges::find(queue, word) - queue.begin()));
    if (passes.back() == std::ssize(queue)) queue.push_back(word);
  }
  return passes;
}

int conflict_degree(std::span<const int> words) {
  return words.empty() ? 0 : 1 + std::ranges::max(passes_of(words));
}

double fraction_of_lanes(int block_size) {
  const int warps = (block_size + warp_size - 1) / warp_size;
  return 1.0 * block_size / (warps * warp_size);
}

double pipeline_seconds(std::span<const double> stage_seconds, int chunks) {
  // The first chunk passes through every stage. Each of the others follows one slowest stage behind.
  return (std::accumulate(stage_seconds.begin(), stage_seconds.end(), 0.0) +
          (chunks - 1) * std::ranges::max(stage_seconds)) /
         chunks;
}

}  // namespace warpglass::lessons
