// Compiles a lesson's kernels behind those that make its inputs, scales sizes to the device, and takes the
// best of several timings.
#include "compute/lessons/harness.h"

#include <algorithm>
#include <numeric>

#include "compute/base/format.h"

namespace warpglass::lessons {
namespace {

int shrink_for(const Device& device) {
  if (device.processor() == Processor::cpu) return 12;
  const auto free = static_cast<double>(device.free_bytes());
  if (device.processor() == Processor::integrated_gpu || free < 3e9) return 4;
  return free < 12e9 ? 2 : 0;
}

/// Gives the shortest time, since drawing the window on the same GPU can only add to it.
double shortest_time(const std::function<double()>& timed) {
  constexpr double long_seconds = 0.01;
  timed();
  double shortest = timed();
  for (int run = 1; run < (shortest > long_seconds ? 2 : 7); ++run) shortest = std::min(shortest, timed());
  return shortest;
}

}  // namespace

LessonHarness::LessonHarness(Device& device, std::string_view file, std::string_view defines)
    : device_(device.shared_from_this()),
      file_(file),
      program_(device.compile(formatted("{}#include \"compute/lessons/input_kernels.h\"\n"
                                        "#include \"compute/lessons/{}\"\n",
                                        defines, file))),
      shrink_(shrink_for(device)) {}

SharedBuffer<float> LessonHarness::numbered(int size) const {
  SharedBuffer<float> values = allocate<float>(size);
  renumber(*values);
  return values;
}

void LessonHarness::renumber(Buffer<float>& values) const {
  const auto size = static_cast<int>(values.size());
  run("number_values", size, default_block_size, size, period, values);
}

SharedBuffer<unsigned> LessonHarness::scrambled(int size) const {
  SharedBuffer<unsigned> words = allocate<unsigned>(size);
  run("scramble_words", size, default_block_size, size, *words);
  return words;
}

double LessonHarness::seconds_of(const std::function<void()>& work) const {
  return shortest_time([&] { return device_->time(work).count(); });
}

double LessonHarness::wall_seconds_of(const std::function<void()>& work) const {
  return shortest_time([&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    device_->finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
}

void LessonHarness::require(bool is_right) const {
  if (!is_right)
    throw RunError(formatted("a kernel of {} gave a wrong answer on the {}, so it was not timed", file_,
                             device_->name()));
}

std::vector<std::string> labels_of(std::span<const int> numbers) {
  std::vector<std::string> labels;
  labels.reserve(numbers.size());
  for (const int number : numbers) {
    const bool is_round = number > 1024 && number % 1024 == 0;
    labels.push_back(
        !is_round ? std::to_string(number)
                  : (number >= 1 << 20 ? formatted("{}M", number >> 20) : formatted("{}k", number >> 10)));
  }
  return labels;
}

std::vector<int> integers_between(int first, int last) {
  std::vector<int> numbers(last - first + 1);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

int nearest_index(std::span<const int> numbers, double wanted) {
  const auto distance = [wanted](int number) { return std::abs(std::log(number / wanted)); };
  return static_cast<int>(std::ranges::min_element(numbers, {}, distance) - numbers.begin());
}

std::string times_text(double ratio) {
  if (!std::isfinite(ratio)) return "?×";
  return formatted("{:.{}f}×", ratio, ratio < 1.5 ? 2 : (ratio < 20 ? 1 : 0));
}

}  // namespace warpglass::lessons
