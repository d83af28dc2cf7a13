// What nearly every test needs: devices, short runs of a scene, comparisons, and temporary folders.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <filesystem>

#include "app/scene/scene.h"
#include "compute/device/device_list.h"

namespace warpglass::test {

/// Skips the test if the back end is missing.
std::shared_ptr<Device> device_for(Backend backend);

/// The conformance suite: a test case for each back end, with any further tags. The body sees `Device&
/// device`.
#define ON_EVERY_BACKEND(name, ...) \
  WARPGLASS_ON_BACKENDS(name, "" __VA_ARGS__, WARPGLASS_JOIN(test_body_, __COUNTER__))
#define WARPGLASS_JOIN(a, b) WARPGLASS_JOIN_NOW(a, b)
#define WARPGLASS_JOIN_NOW(a, b) a##b
#define WARPGLASS_ON_BACKENDS(name, tags, body)                                        \
  static void body(Device& device);                                                    \
  TEST_CASE(name " (CPU)", "[cpu]" tags) { body(*device_for(Backend::cpu)); }          \
  TEST_CASE(name " (CUDA)", "[cuda]" tags) { body(*device_for(Backend::cuda)); }       \
  TEST_CASE(name " (OpenCL)", "[opencl]" tags) { body(*device_for(Backend::opencl)); } \
  static void body(Device& device)

/// A GPU runs each test at its full size. Elsewhere, slow tests are cut down.
inline bool is_gpu(const Device& device) { return device.processor() != Processor::cpu; }
/// PoCL runs kernels up to thirty times slower than the CPU back end does, so it gets the smallest cases.
inline bool is_opencl_on_cpu(const Device& device) {
  return device.backend() == Backend::opencl && !is_gpu(device);
}

/// KEY=VALUE, as --set takes them.
using Settings = std::vector<std::string>;
Settings operator+(Settings first, const Settings& second);

std::unique_ptr<Simulation> start(Device& device, const std::string& scene, const Settings& settings);
void finish(Simulation& simulation, const Goal& goal);
/// Runs a scene to its end, and returns a snapshot with every field.
Snapshot run(Device& device, const std::string& scene, const Settings& settings);

std::vector<float> values_of(const Snapshot& snapshot, const std::string& field);
double scalar_of(const Snapshot& snapshot, const std::string& name);
/// The mean absolute difference from exact(x, y) at the cell centres.
double mean_error(const Snapshot& snapshot, const std::string& field,
                  const std::function<double(double, double)>& exact);
/// Returns NaN if either holds a NaN.
double largest_difference(std::span<const float> a, std::span<const float> b);

/// The message of the InputError that `work` throws, with its key in front. Fails if it throws none.
std::string refusal(const std::function<void()>& work);
#define CHECK_MENTIONS(text, part) warpglass::test::check_mentions(text, part, __LINE__)
void check_mentions(const std::string& text, const std::string& part, int line);

/// A file of the reference data beside the project, or in WARPGLASS_SHARED. Skips the test if it is absent.
std::string shared_file(const std::string& name);

/// A file of the source tree. Skips the test if the tests have been taken away from their source.
std::filesystem::path source_file(const std::string& name);

/// A temporary folder, with spaces and letters beyond ASCII in its name.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Writes a file, and returns its path.
  [[nodiscard]] std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path folder_;
};

std::string bytes_of(const std::string& path);
/// The data of a .npy file of float32.
std::vector<float> read_npy(const std::string& path);

}  // namespace warpglass::test
