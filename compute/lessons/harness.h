// What every exercise needs to time its kernels: a compiled program, known inputs, timers and a check of the
// answer.
#pragma once

#include <initializer_list>

#include "compute/device/launch.h"
#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr int default_block_size = 256;

/// A TimedCase is a std::function, which must be copyable, so it holds its buffers by shared pointer.
template <class T>
using SharedBuffer = std::shared_ptr<Buffer<T>>;

class LessonHarness {
 public:
  /// Compiles `file`, a path under compute/lessons, after `defines`. The device must have a compiler.
  LessonHarness(Device& device, std::string_view file, std::string_view defines = {});

  /// A problem size: 2 to the power `exponent` on a large GPU, and less on a smaller device.
  [[nodiscard]] int scaled_count(int exponent) const { return 1 << std::max(exponent - shrink_, 10); }
  [[nodiscard]] Device& device() const { return *device_; }

  template <class T>
  [[nodiscard]] SharedBuffer<T> allocate(std::size_t size) const {
    return std::make_shared<Buffer<T>>(*device_, size);
  }
  /// A buffer whose element i is value_at(i).
  [[nodiscard]] SharedBuffer<float> numbered(int size) const;
  void renumber(Buffer<float>& values) const;
  static float value_at(std::int64_t index) { return static_cast<float>(index % period); }
  /// A buffer whose element i is scramble(i).
  [[nodiscard]] SharedBuffer<unsigned> scrambled(int size) const;

  /// Launches enough blocks for that many threads.
  template <class... Arguments>
  void run(std::string_view kernel, int threads, int block_size, Arguments&&... arguments) const {
    launch_blocks(*program_, kernel, {(threads + block_size - 1) / block_size, 1}, block_size, arguments...);
  }

  /// The shortest of a few runs, after one to warm up. The first uses the device's clock, and the second the
  /// host's.
  double seconds_of(const std::function<void()>& work) const;
  double wall_seconds_of(const std::function<void()>& work) const;

  /// Throws RunError unless the first and last few thousand of `size` values are as expected.
  template <class T, class Expected>
  void check(const Buffer<T>& values, int size, const Expected& expected) const {
    const int part = std::min(size, 4096);
    for (const int first : {0, size - part}) {
      const std::vector<T> found = values.download(first, part);
      for (int i = 0; i < part; ++i) require(found[i] == expected(first + i));
    }
  }
  /// Throws RunError unless the answer is right.
  void require(bool is_right) const;

 private:
  static constexpr int period = 65'521;  // A prime, so that a wrong stride cannot land on the same value.

  std::shared_ptr<Device> device_;
  std::string file_;
  std::shared_ptr<Program> program_;
  int shrink_;  ///< How many times sizes are halved on this device.
};

/// Labels for cases, such as "256", "4k" and "1M".
std::vector<std::string> labels_of(std::span<const int> numbers);
/// Both ends are included.
std::vector<int> integers_between(int first, int last);
/// The index of the number that is nearest to `wanted` by ratio.
int nearest_index(std::span<const int> numbers, double wanted);
/// A ratio as text, such as "3.4×".
std::string times_text(double ratio);

}  // namespace warpglass::lessons
