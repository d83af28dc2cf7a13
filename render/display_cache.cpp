// A copy is made again only when a snapshot has a new buffer. If interop fails once, the host path takes
// over.
#include "render/display_cache.h"

#include <algorithm>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {

DisplayCache::DisplayCache(DisplayPath preferred, decltype(&register_with_cuda) register_memory)
    : preferred_(preferred), register_memory_(register_memory) {}

std::vector<std::byte> DisplayCache::Source::download() const {
  std::vector<std::byte> copy(bytes);
  device->download(memory, 0, copy, Queue::display);
  return copy;
}

gl::Texture& DisplayCache::texture_of(const Field& field) {
  return texture_of({field.info, "field"}, source_of(field.values), field.size,
                    field.is_volume() ? field.layers : 0, gl::Format::float_value);
}

gl::Texture& DisplayCache::texture_of(const Image& image) {
  return texture_of({image.info, "image"}, source_of(image.pixels), image.size, 0, gl::Format::byte_rgba);
}

gl::Texture& DisplayCache::texture_of(Key key, Source source, Size size, int layers, gl::Format format) {
  if (layers > 0 && std::max({size.x, size.y, layers}) > driver_.max_volume_side) {
    throw RunError(formatted("a volume of {} × {} × {} cannot be drawn: this OpenGL allows {} a side", size.x,
                             size.y, layers, driver_.max_volume_side));
  }
  if (std::max(size.x, size.y) > driver_.max_texture_side) {
    throw RunError(formatted("a field of {} × {} cannot be drawn: this OpenGL allows {} a side", size.x,
                             size.y, driver_.max_texture_side));
  }
  auto entry = entries_.find(key);
  const gl::Texture* old = entry != entries_.end() ? &std::get<gl::Texture>(entry->second.memory) : nullptr;
  if (old == nullptr || old->size() != size || old->layers() != layers) {
    entries_.erase(key);
    gl::Texture texture = layers > 0 ? gl::Texture(size, layers) : gl::Texture(size, format);
    gl::check(formatted("making a texture of {} × {}", size.x, size.y));
    entry = entries_.emplace(key, Entry{std::move(texture)}).first;
  }
  source.bytes =
      size.count() * std::max(layers, 1) * sizeof(float);  // A buffer may be longer than its field.
  update(entry->second, source);
  return std::get<gl::Texture>(entry->second.memory);
}

const gl::VertexBuffer& DisplayCache::buffer_of(Key key, const Source& source) {
  auto entry = entries_.find(key);
  if (entry == entries_.end() || std::get<gl::VertexBuffer>(entry->second.memory).bytes() != source.bytes) {
    entries_.erase(key);
    entry = entries_.emplace(key, Entry{gl::VertexBuffer(source.bytes)}).first;
  }
  update(entry->second, source);
  return std::get<gl::VertexBuffer>(entry->second.memory);
}

void DisplayCache::update(Entry& entry, const Source& source) {
  entry.idle_frames = 0;
  if (entry.holds.lock() == source.owner) return;
  const auto copy = [&] {
    path_ = copy_by_interop(entry, source) ? DisplayPath::interop : DisplayPath::host_copy;
    if (path_ == DisplayPath::host_copy)
      std::visit([&](auto& memory) { memory.upload(source.download()); }, entry.memory);
  };
  if (times_copies_) {
    if (entry.is_new) copy();  // The first copy also sets the memory up, which should not be timed.
    gl::finish();
  }
  const auto start = std::chrono::steady_clock::now();
  copy();
  if (auto* texture = std::get_if<gl::Texture>(&entry.memory)) texture->forget_mipmaps();
  entry.holds = source.owner;
  entry.is_new = false;
  if (!times_copies_) return;
  gl::finish();
  const auto end = std::chrono::steady_clock::now();
  if (!is_faithful_)
    is_faithful_ =
        std::visit([](const auto& memory) { return memory.download(); }, entry.memory) == source.download();
  copies_.push_back({path_, start, end, *is_faithful_});
}

bool DisplayCache::copy_by_interop(Entry& entry, const Source& source) {
  if (preferred_ != DisplayPath::interop || !may_use_interop_) return false;
  try {
    if (entry.registered_with.lock().get() != source.device) {
      entry.resource.reset();
      entry.resource = register_memory_(*source.device, entry.memory);
      entry.registered_with = source.device->weak_from_this();
    }
    if (entry.resource) entry.resource->copy_from(*source.device, source.memory);
    return entry.resource != nullptr;
  } catch (const RunError& error) {
    entry.resource.reset();
    preferred_ = DisplayPath::host_copy;
    interop_failure_ = error.what();
    return false;
  }
}

void DisplayCache::choose(bool may_use_interop, bool times_copies) {
  if (may_use_interop == may_use_interop_ && times_copies == times_copies_) return;
  may_use_interop_ = may_use_interop;
  times_copies_ = times_copies;
  is_faithful_.reset();
  entries_.clear();
}

void DisplayCache::end_frame() {
  for (auto& [key, entry] : entries_) ++entry.idle_frames;
  std::erase_if(entries_, [](const auto& each) {
    return each.second.idle_frames > 100 && each.second.holds.expired();
  });
}

}  // namespace warpglass
