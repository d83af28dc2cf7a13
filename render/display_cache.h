// Keeps OpenGL's copies of a snapshot's outputs up to date: by interop where that works, and else through the
// host.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/data/snapshot.h"
#include "render/gl/interop.h"

namespace warpglass {

enum class DisplayPath : std::uint8_t { host_copy, interop };

class DisplayCache {
 public:
  /// Tests replace `register_memory` with one that fails.
  explicit DisplayCache(DisplayPath preferred,
                        decltype(&register_with_cuda) register_memory = register_with_cuda);

  // Each copies its data only if that is new. They throw RunError if it is larger than OpenGL allows.
  gl::Texture& texture_of(const Field& field);
  gl::Texture& texture_of(const Image& image);
  /// `part` tells one output's buffers apart. The buffer must not be empty.
  template <class T>
  const gl::VertexBuffer& buffer_of(const OutputInfo& output, std::string_view part,
                                    const std::shared_ptr<const Buffer<T>>& buffer) {
    return buffer_of({&output, part}, source_of(buffer));
  }

  /// Frees the copies whose snapshots are gone, if nothing has asked for them lately.
  void end_frame();

  [[nodiscard]] DisplayPath preferred() const { return preferred_; }
  /// The path that the latest copy took.
  [[nodiscard]] DisplayPath path() const { return path_; }
  /// Empty unless interop was tried and failed.
  [[nodiscard]] const std::string& interop_failure() const { return interop_failure_; }

  /// One timed copy to OpenGL.
  struct Copy {
    DisplayPath path;
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::time_point end;
    bool is_faithful;  ///< The first copy by this path was read back, and matched its source to the bit.
  };

  /// If either changes, everything is copied afresh. Timing a copy waits for it to end.
  void choose(bool may_use_interop, bool times_copies);
  /// The copies that have been timed since the last call.
  std::vector<Copy> take_copies() { return std::exchange(copies_, {}); }

 private:
  using Key = std::pair<const OutputInfo*, std::string_view>;

  /// A device's buffer, whatever it holds.
  struct Source {
    std::shared_ptr<const void> owner;
    Device* device;
    const void* memory;
    std::size_t bytes;

    [[nodiscard]] std::vector<std::byte> download() const;
  };
  template <class T>
  static Source source_of(const std::shared_ptr<const Buffer<T>>& buffer) {
    return {buffer, &buffer->device(), buffer->data(), buffer->bytes()};
  }

  struct Entry {
    DisplayMemory memory;
    std::unique_ptr<InteropResource> resource;
    std::weak_ptr<Device> registered_with;
    std::weak_ptr<const void> holds;  ///< The buffer that was last copied.
    bool is_new = true;
    int idle_frames = 0;
  };

  /// `layers` is zero for a 2D texture.
  gl::Texture& texture_of(Key key, Source source, Size size, int layers, gl::Format format);
  const gl::VertexBuffer& buffer_of(Key key, const Source& source);
  void update(Entry& entry, const Source& source);
  bool copy_by_interop(Entry& entry, const Source& source);

  std::map<Key, Entry> entries_;
  gl::Driver driver_ = gl::driver();
  DisplayPath preferred_;
  decltype(&register_with_cuda) register_memory_;
  DisplayPath path_ = DisplayPath::host_copy;
  std::string interop_failure_;
  bool may_use_interop_ = true;
  bool times_copies_ = false;
  std::optional<bool> is_faithful_;
  std::vector<Copy> copies_;
};

}  // namespace warpglass
