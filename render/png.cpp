#include "render/png.h"

#include <png.h>

#include "compute/core/error.h"
#include "compute/io/files.h"

namespace warpglass {

void write_png(const std::filesystem::path& path, const Image& image) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.size.x),
                   .height = static_cast<png_uint_32>(image.size.y),
                   .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0) {
    throw RunError("cannot encode " + path.string() + ": " + static_cast<const char*>(header.message));
  }
  write_file(path, {std::string_view(bytes).substr(0, size)});
}

}  // namespace warpglass
