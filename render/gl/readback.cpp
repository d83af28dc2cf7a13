// Each frame goes through a pixel buffer object, and those are used again.
#include "render/gl/readback.h"

#include <epoxy/gl.h>

#include <cstring>

namespace warpglass {
namespace {

/// Four bytes a pixel are what every driver copies without the CPU's help.
GLsizeiptr bytes_for(Size size) { return static_cast<GLsizeiptr>(4 * size.count()); }

/// Drops the fourth bytes, and turns the picture the right way up.
Bitmap packed(const std::uint8_t* rgba, Size size, Bitmap image) {
  // Copying whole pixels, each over the last one's fourth byte, is faster than picking out three.
  image.size = size;
  image.rgb.resize(3 * size.count() + 1);
  std::uint8_t* to = image.rgb.data();
  std::vector<std::uint32_t> row(size.x);
  for (std::ptrdiff_t y = size.y - 1; y >= 0; --y) {
    // The driver's memory is read fastest in long runs, so each row comes into the cache whole first.
    std::memcpy(row.data(), rgba + 4 * y * size.x, row.size() * sizeof(std::uint32_t));
#pragma GCC unroll 8
    for (const std::uint32_t pixel : row) std::memcpy(std::exchange(to, to + 3), &pixel, sizeof(pixel));
  }
  image.rgb.pop_back();
  return image;
}

}  // namespace

void Readback::start(const Canvas& canvas) {
  if (spare_.empty()) spare_.emplace_back();
  Transfer& transfer = pending_.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  const Size size = canvas.size();
  const gl::KeepTarget keep;
  canvas.bind_result();
  glBindBuffer(GL_PIXEL_PACK_BUFFER, transfer.buffer.id());
  if (std::exchange(transfer.size, size) != size)
    glBufferData(GL_PIXEL_PACK_BUFFER, bytes_for(size), nullptr, GL_STREAM_READ);
  glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  transfer.fence = std::shared_ptr<__GLsync>(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), glDeleteSync);
  glFlush();
  gl::check("reading a picture back");
}

bool Readback::ready() const {
  return !pending_.empty() &&
         glClientWaitSync(static_cast<GLsync>(pending_.front().fence.get()), 0, 0) != GL_TIMEOUT_EXPIRED;
}

Bitmap Readback::take(Bitmap spent) {
  const Transfer& transfer = spare_.emplace_back(std::move(pending_.front()));
  pending_.pop_front();
  glBindBuffer(GL_PIXEL_PACK_BUFFER, transfer.buffer.id());
  const void* pixels = glMapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes_for(transfer.size), GL_MAP_READ_BIT);
  Bitmap image = pixels != nullptr
                     ? packed(static_cast<const std::uint8_t*>(pixels), transfer.size, std::move(spent))
                     : Bitmap{};
  glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  gl::check("reading a picture back");
  return image;
}

}  // namespace warpglass
