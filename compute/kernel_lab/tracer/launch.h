// What the tracer and the GPU are both given: buffers, their contents, and launches with their arguments.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compute/kernel_lab/ptx/numbers.h"

namespace warpglass::kernel_lab {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  /// The position of a block in this grid, or of a thread in this block, with x running fastest.
  [[nodiscard]] Dim3 position_of(std::uint64_t index) const {
    return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
            static_cast<std::uint32_t>(index / x / y)};
  }
  /// That position as "5" or "(5, 2)", with only the axes that are in use.
  [[nodiscard]] std::string name_of(std::uint64_t index) const;
  bool operator==(const Dim3&) const = default;
};

struct BufferInfo {
  std::string name;
  Type type = Type::f32;
  std::vector<std::size_t> shape;  ///< As in C, so the last index runs fastest.

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t bytes() const { return count() * size_of(type); }
  bool operator==(const BufferInfo&) const = default;
};

using ByteVector = std::vector<std::byte>;

/// What global memory holds. Copies share their bytes, so whoever writes must be their only owner.
struct Contents {
  std::vector<std::shared_ptr<ByteVector>> buffers;
  std::vector<std::shared_ptr<ByteVector>> variables;  ///< A module's. Empty means their initial values.
};

/// The number at that index of a buffer's bytes.
Word element_at(const ByteVector& bytes, Type type, std::size_t index);

/// Where a kernel or a device function lies in the user's file.
struct FunctionLines {
  bool is_kernel = true;
  int first = 0;
  int last = 0;          ///< 0 stands for any kernel whose lines are not known.
  int first_return = 0;  ///< 0 if it has no `return`.
  /// A `return` follows another statement, whose store the compiler may have merged with one further down.
  bool stores_before_return = true;

  [[nodiscard]] bool contains(int line) const { return line >= first && line <= last && last > 0; }
};

struct Launch {
  /// A pointer among the parameters. Whoever runs the launch knows the buffer's address, and fills it in.
  struct Pointer {
    std::size_t position = 0;
    std::size_t buffer = 0;
    std::int64_t offset_bytes = 0;
  };

  std::string kernel;  ///< Its mangled name.
  Dim3 grid;
  Dim3 block;
  std::uint32_t shared_bytes = 0;
  ByteVector parameters;
  std::vector<std::size_t> parameter_offsets;
  std::vector<Pointer> pointers;

  [[nodiscard]] int warps_per_block() const {
    return static_cast<int>(block.count() + lane_count - 1) / lane_count;
  }
};

}  // namespace warpglass::kernel_lab
