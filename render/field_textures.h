#pragma once

#include <chrono>
#include <map>

#include "render/gl/interop.h"

namespace warpglass {

enum class DisplayPath : std::uint8_t { host_copy, interop };

/// Keeps a texture of each field up to date, by interop where that works and else through the host.
class FieldTextures {
 public:
  explicit FieldTextures(DisplayPath preferred, decltype(&share_with_cuda) share = share_with_cuda);

  /// Copies the field only if it is new. Throws RunError if it is larger than OpenGL allows.
  gl::Texture& texture_of(const Field& field);

  /// Frees the textures of fields whose snapshots are gone, if nothing has asked for them lately.
  void end_frame();

  /// How the latest field travelled; and if interop was tried and failed, why.
  [[nodiscard]] DisplayPath preferred() const { return preferred_; }
  [[nodiscard]] DisplayPath path() const { return path_; }
  [[nodiscard]] const std::string& interop_failure() const { return interop_failure_; }

  /// A field's journey to its texture.
  struct Copy {
    DisplayPath path;
    std::chrono::steady_clock::time_point start;
    std::chrono::steady_clock::time_point end;
    bool is_faithful;  ///< The first copy by this path was read back, and had the field's very bits.
  };

  /// If either changes, every field is copied afresh. Timing a copy waits for it to end.
  void choose(bool may_use_interop, bool times_copies);
  /// Those that have been timed since the last call.
  std::vector<Copy> take_copies() { return std::exchange(copies_, {}); }

 private:
  struct Entry {
    explicit Entry(const Field& field)
        : texture(field.is_volume() ? gl::Texture(field.size, field.layers)
                                    : gl::Texture(field.size, gl::Format::float_value)) {}

    gl::Texture texture;
    std::unique_ptr<SharedTexture> shared;
    std::weak_ptr<Device> shared_with;
    std::weak_ptr<const Buffer<float>> holds;
    int idle_frames = 0;
  };

  bool copy_by_interop(Entry& entry, const Field& field);
  void note_copy(const Entry& entry, const Field& field, std::chrono::steady_clock::time_point start);

  std::map<const FieldInfo*, Entry> entries_;
  int largest_side_ = gl::driver().largest_texture;
  DisplayPath preferred_;
  decltype(&share_with_cuda) share_;
  DisplayPath path_ = DisplayPath::host_copy;
  std::string interop_failure_;
  bool may_use_interop_ = true;
  bool times_copies_ = false;
  std::optional<bool> is_faithful_;
  std::vector<Copy> copies_;
};

}  // namespace warpglass
