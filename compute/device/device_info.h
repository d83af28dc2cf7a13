// What can be known about a device without opening it, and the errors that devices and their compilers throw.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compute/base/error.h"

namespace warpglass {

enum class Backend : std::uint8_t { cpu, cuda, opencl };
inline constexpr std::array all_backends{Backend::cuda, Backend::opencl, Backend::cpu};

/// A back end's name as --backend spells it ("opencl"), and as people write it ("OpenCL").
std::string_view name_of(Backend backend);
std::string_view label_of(Backend backend);

/// The kind of hardware, whichever back end drives it. It decides how large a job should be. A card that
/// measures as slow as an integrated GPU counts as one.
enum class Processor : std::uint8_t { cpu, integrated_gpu, discrete_gpu };

/// A device that could be opened.
struct DeviceInfo {
  Backend backend = Backend::cpu;
  int index = 0;
  Processor processor = Processor::cpu;
  std::string name;
  std::string card;            ///< A GPU's UUID, which is the same through every back end. It may be empty.
  bool measured_slow = false;  ///< Its driver calls it a graphics card, but it is slower than one.
  /// The devices that share a job with this one. Together they are a group, and this one is its first.
  std::vector<DeviceInfo> partners;

  /// The kind that the driver states. A choice that changes a result must go by this, since a measurement can
  /// differ from one run to the next.
  [[nodiscard]] Processor stated_processor() const {
    return measured_slow ? Processor::discrete_gpu : processor;
  }
  /// The id that --device takes, such as cpu, cuda:0 or opencl:1. A group's is cuda:0+cpu, or the like.
  [[nodiscard]] std::string id() const;
  /// This device by itself, followed by its partners.
  [[nodiscard]] std::vector<DeviceInfo> members() const;
  /// Whether both compute on one card, or both on the CPU.
  [[nodiscard]] bool shares_hardware_with(const DeviceInfo& other) const;
  bool operator==(const DeviceInfo&) const = default;
};

/// The fault lies with a back end and not with the scene, so another may do better.
class DeviceError : public RunError {
 public:
  enum class Kind : std::uint8_t {
    absent,           ///< Nothing suggests that this machine should have it.
    unusable,         ///< It is there, but too old, or lacks a part.
    block_too_large,  ///< One kernel needs larger blocks than it allows. Others may still run.
    out_of_memory,
    lost,  ///< A kernel or the driver has failed, and what the device held is gone.
  };

  DeviceError(Backend backend, Kind kind, const std::string& message)
      : RunError(message), backend_(backend), kind_(kind) {}

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Backend backend_;
  Kind kind_;
};

/// A compiler rejected a kernel's text. The fault lies with the text, so the device stays usable.
class CompileError : public RunError {
 public:
  CompileError(std::string_view compiler, std::string log);

  /// Everything that the compiler said. what() quotes only the start of it.
  [[nodiscard]] const std::string& log() const { return log_; }

 private:
  static constexpr std::size_t max_quoted_bytes = 600;
  std::string log_;
};

/// Whether the error rules out the device, so that even a smaller job on it would fail.
bool stops_device(const std::exception& error);

}  // namespace warpglass
