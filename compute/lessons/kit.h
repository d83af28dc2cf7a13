#pragma once

#include <initializer_list>

#include "compute/device/launch.h"
#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

/// A rig is copied, so it shares its buffers.
template <class T>
using Shared = std::shared_ptr<Buffer<T>>;

/// What a rig needs to run a lesson's kernels: their program, inputs, a stopwatch and a check.
class Kit {
 public:
  static constexpr int usual_group = 256;

  /// `file` lies in compute/lessons. The device must have a compiler.
  Kit(Device& device, std::string_view file, std::string_view defines = {});

  /// 2 to that power on a large GPU, and less on anything smaller.
  [[nodiscard]] int count(int exponent) const { return 1 << std::max(exponent - shrink_, 10); }
  [[nodiscard]] Device& device() const { return *device_; }

  template <class T>
  [[nodiscard]] Shared<T> room_for(std::size_t size) const {
    return std::make_shared<Buffer<T>>(*device_, size);
  }
  /// Each is value_at its index.
  [[nodiscard]] Shared<float> numbered(int size) const;
  void renumber(Buffer<float>& values) const;
  static float value_at(std::int64_t index) { return static_cast<float>(index % period); }
  /// Each is `scramble` of its index.
  [[nodiscard]] Shared<unsigned> scrambled(int size) const;

  /// Enough groups for that many items.
  template <class... Arguments>
  void run(std::string_view kernel, int items, int group, Arguments&&... arguments) const {
    launch_blocks(*program_, kernel, {(items + group - 1) / group, 1}, group, arguments...);
  }

  /// The shortest of a few runs, after one to warm up: by the device's clock, and by the host's.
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
  void require(bool is_right) const;

 private:
  static constexpr int period = 65'521;  // A prime, so that a wrong stride cannot land on the same value.

  std::shared_ptr<Device> device_;
  std::string file_;
  std::shared_ptr<Program> program_;
  int shrink_;
};

/// The numbers as the labels of cases.
std::vector<std::string> labels_of(std::span<const int> numbers);
std::vector<int> counting(int first, int last);
/// The place of the one that is nearest by ratio.
int nearest_of(std::span<const int> numbers, double wanted);
/// "3.4×"
std::string times_text(double ratio);

}  // namespace warpglass::lessons
