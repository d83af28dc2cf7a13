#include "compute/data/sprites.h"

namespace warpglass {

Field sprite_numbers(Device& device, const FieldInfo& info, std::vector<float> numbers) {
  constexpr int columns = 4096;
  const Size size{columns, static_cast<int>(numbers.size() / columns) + 1};
  numbers.resize(size.count());
  return {.info = &info, .size = size, .values = std::make_shared<const Buffer<float>>(device, numbers)};
}

}  // namespace warpglass
