#include "render/field_textures.h"

#include <algorithm>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {

FieldTextures::FieldTextures(DisplayPath preferred, decltype(&share_with_cuda) share)
    : preferred_(preferred), share_(share) {}

gl::Texture& FieldTextures::texture_of(const Field& field) {
  if (std::max(field.size.x, field.size.y) > largest_side_) {
    throw RunError(formatted("a field of {} × {} cannot be drawn: this OpenGL allows {} a side", field.size.x,
                             field.size.y, largest_side_));
  }
  const auto old = entries_.find(field.info);
  if (old != entries_.end() &&
      (old->second.texture.size() != field.size || std::max(old->second.texture.layers(), 1) != field.layers))
    entries_.erase(old);
  const bool is_new = !entries_.contains(field.info);
  Entry& entry = entries_.try_emplace(field.info, field).first->second;
  entry.idle_frames = 0;
  if (entry.holds.lock() == field.values) return entry.texture;

  const auto copy = [&] {
    path_ = copy_by_interop(entry, field) ? DisplayPath::interop : DisplayPath::host_copy;
    if (path_ == DisplayPath::host_copy)
      entry.texture.upload(field.values->download(0, field.sheet().count(), Queue::display));
  };
  if (times_copies_) {
    if (is_new) copy();  // The first also sets the texture up, and would be timed for that.
    gl::finish();
  }
  const auto start = std::chrono::steady_clock::now();
  copy();
  entry.texture.forget_mipmaps();
  entry.holds = field.values;
  if (times_copies_) note_copy(entry, field, start);
  return entry.texture;
}

bool FieldTextures::copy_by_interop(Entry& entry, const Field& field) {
  if (preferred_ != DisplayPath::interop || !may_use_interop_) return false;
  try {
    if (Device& device = field.values->device(); entry.shared_with.lock().get() != &device) {
      entry.shared.reset();
      entry.shared = share_(device, entry.texture);
      entry.shared_with = device.weak_from_this();
    }
    if (entry.shared) entry.shared->copy_from(field);
    return entry.shared != nullptr;
  } catch (const RunError& error) {
    entry.shared.reset();
    preferred_ = DisplayPath::host_copy;
    interop_failure_ = error.what();
    return false;
  }
}

void FieldTextures::choose(bool may_use_interop, bool times_copies) {
  if (may_use_interop == may_use_interop_ && times_copies == times_copies_) return;
  may_use_interop_ = may_use_interop;
  times_copies_ = times_copies;
  is_faithful_.reset();
  entries_.clear();
}

void FieldTextures::note_copy(const Entry& entry, const Field& field,
                              std::chrono::steady_clock::time_point start) {
  gl::finish();
  const auto end = std::chrono::steady_clock::now();
  if (!is_faithful_) {
    const std::vector<float> sent = field.values->download(0, field.sheet().count(), Queue::display);
    is_faithful_ = std::ranges::equal(std::as_bytes(std::span(sent)),
                                      std::as_bytes(std::span<const float>(entry.texture.values())));
  }
  copies_.push_back({path_, start, end, *is_faithful_});
}

void FieldTextures::end_frame() {
  for (auto& [info, entry] : entries_) ++entry.idle_frames;
  std::erase_if(entries_, [](const auto& each) {
    return each.second.idle_frames > 100 && each.second.holds.expired();
  });
}

}  // namespace warpglass
