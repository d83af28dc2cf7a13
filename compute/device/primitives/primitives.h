// Scan, sort and stream compaction: the building blocks of parallel algorithms, on every back end.
//
// Their work is linear in the count, and their results are the same on every device. They run on the solver's
// queue and wait for it, and they allocate scratch memory, so Device::capture_graph cannot capture them.
// Buffers that are too short, or are on different devices, throw std::invalid_argument.
#pragma once

#include <cstddef>
#include <optional>

#include "compute/device/buffer.h"

namespace warpglass {

/// How many elements to work on, from the start of the first buffer; by default, all of them. Elements past
/// those are neither read nor written. At most 2³⁰.
using ElementCount = std::optional<std::size_t>;

/// Sets sums[i] to values[0] + … + values[i - 1], and returns the total of all the values. Sums wrap round at
/// 2³². The two buffers may be the same one.
unsigned exclusive_scan(const Buffer<unsigned>& values, Buffer<unsigned>& sums, ElementCount count = {});

struct SortOptions {
  ElementCount count;
  /// Only this many of each key's lowest bits are compared. Fewer bits take fewer passes.
  int key_bits = 32;
};

/// Sorts in place, in ascending order. The sort is stable: equal keys keep their order.
void sort_keys(Buffer<unsigned>& keys, SortOptions options = {});
/// Also moves each value along with its key. To sort larger things, sort their indices and call gather().
void sort_by_key(Buffer<unsigned>& keys, Buffer<unsigned>& values, SortOptions options = {});

// Floats are sorted by float_to_key() of portable.h, which a kernel that makes keys can also call itself. So
// -0 comes before +0, and a NaN goes beyond the infinity of its own sign.
void sort_keys(Buffer<float>& keys, ElementCount count = {});
void sort_by_key(Buffer<float>& keys, Buffer<unsigned>& values, ElementCount count = {});

/// Writes the index of each flag that is not zero, in ascending order, and returns how many there are.
/// `indices` must have room for every flag to be set.
std::size_t compact_indices(const Buffer<unsigned>& flags, Buffer<unsigned>& indices,
                            ElementCount count = {});

/// A Buffer without its type, so that the templates below need no kernels of their own.
struct UntypedBuffer {
  template <class T>
  explicit UntypedBuffer(const Buffer<T>& buffer)
      : device(buffer.size() > 0 ? &buffer.device() : nullptr),
        words(reinterpret_cast<unsigned*>(const_cast<T*>(buffer.data()))),
        size(buffer.size()),
        words_per_element(sizeof(T) / word_bytes) {
    static_assert(sizeof(T) % word_bytes == 0, "elements must be made of whole 32-bit words");
  }

  static constexpr std::size_t word_bytes = 4;
  Device* device;
  unsigned* words;
  std::size_t size;
  int words_per_element;
};
void gather_untyped(const Buffer<unsigned>& indices, UntypedBuffer values, UntypedBuffer gathered,
                    ElementCount count);
std::size_t compact_untyped(const Buffer<unsigned>& flags, UntypedBuffer values, UntypedBuffer kept,
                            ElementCount count);

/// Sets gathered[i] to values[indices[i]]. Nothing checks that each index lies within `values`.
template <class T>
void gather(const Buffer<unsigned>& indices, const Buffer<T>& values, Buffer<T>& gathered,
            ElementCount count = {}) {
  gather_untyped(indices, UntypedBuffer(values), UntypedBuffer(gathered), count);
}

/// Copies each value whose flag is not zero to the start of `kept`, in order, and returns how many there are.
/// `kept` must have room for every flag to be set.
template <class T>
std::size_t compact(const Buffer<unsigned>& flags, const Buffer<T>& values, Buffer<T>& kept,
                    ElementCount count = {}) {
  return compact_untyped(flags, UntypedBuffer(values), UntypedBuffer(kept), count);
}

}  // namespace warpglass
