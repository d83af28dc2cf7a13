// Checks each primitive's buffers, and then hands it to CUB on CUDA, or to primitive_kernels.h elsewhere.
#include "compute/device/primitives/primitives.h"

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "compute/device/cuda/cub_algorithms.h"
#include "compute/device/launch.h"
#include "compute/device/primitives/primitive_kernels.h"

namespace warpglass {
namespace {

/// The number of elements to work on. Throws unless all the buffers hold that many, on one device.
int checked_count(ElementCount requested, std::initializer_list<UntypedBuffer> buffers) {
  constexpr std::size_t max_count = 1 << 30;
  const UntypedBuffer& first = *buffers.begin();
  const std::size_t count = requested.value_or(first.size);
  if (count > max_count) throw std::invalid_argument("a scan, sort or compaction has too many elements");
  for (const UntypedBuffer& buffer : buffers) {
    if (buffer.size < count)
      throw std::invalid_argument("a buffer is too short for a scan, sort or compaction");
    if (count > 0 && buffer.device != first.device)
      throw std::invalid_argument("a scan, sort or compaction has buffers on two devices");
  }
  return static_cast<int>(count);
}

void require_distinct(const void* a, const void* b) {
  if (a == b) throw std::invalid_argument("only a scan may be given the same buffer twice");
}

/// Launches a thread for each chunk. Unlike launch(), this needs no CUDA version of the kernel.
template <auto Kernel, class... Arguments>
void launch_chunks(Device& device, Chunks chunks, Arguments&&... arguments) {
  launch_without_cuda<Kernel>(device, {chunks.count, 1}, chunks, std::forward<Arguments>(arguments)...);
}

/// A GPU needs many threads, and so short chunks. A CPU needs only a few for each core.
Chunks cut_into_chunks(const Device& device, int total, int length_on_gpu) {
  const int length = device.processor() == Processor::cpu ? 8192 : length_on_gpu;
  return {total, length, ceil_div(total, length)};
}

Chunks scan_chunks_for(const Device& device, int total) { return cut_into_chunks(device, total, 32); }

/// A power of two is likely to be found in the memory pool again, when the count changes from call to call.
Buffer<unsigned> scratch_for(Device& device, int count) {
  return {device, std::bit_ceil(static_cast<std::size_t>(count))};
}

void queue_scan(const unsigned* values, unsigned* sums, int count, Buffer<unsigned>& total);

enum class Summand : std::uint8_t { value, flag };

/// For each chunk, the sum of all the chunks before it. The sum of them all goes to `total`.
Buffer<unsigned> chunk_offsets(Chunks chunks, Summand summand, const unsigned* values,
                               Buffer<unsigned>& total) {
  Buffer<unsigned> sums = scratch_for(total.device(), chunks.count);
  launch_chunks<sum_chunks>(total.device(), chunks, summand == Summand::flag ? 1 : 0, values, sums);
  if (chunks.count > 1) {
    queue_scan(sums.data(), sums.data(), chunks.count, total);
  } else {
    total.copy_from(sums);
    sums.zero();
  }
  return sums;
}

void queue_scan(const unsigned* values, unsigned* sums, int count, Buffer<unsigned>& total) {
  const Chunks chunks = scan_chunks_for(total.device(), count);
  const Buffer<unsigned> offsets = chunk_offsets(chunks, Summand::value, values, total);
  launch_chunks<scan_chunks>(total.device(), chunks, offsets, values, sums);
}

/// Sorts by one digit at a time, starting with the least significant. `values` may be null.
void queue_radix_sort(Device& device, unsigned* keys, unsigned* values, int count, int key_bits) {
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda) return cuda_radix_sort(device, keys, values, count, key_bits);
#endif
  // Each chunk has a count for every value of a digit, so a GPU's short chunks need short digits.
  const int digit_bits = device.processor() == Processor::cpu ? MAX_RADIX_BITS : 4;
  const Chunks chunks = cut_into_chunks(device, count, 64);
  const bool has_values = values != nullptr;
  Buffer<unsigned> counts = scratch_for(device, chunks.count << digit_bits);
  Buffer<unsigned> total(device, 1);
  Buffer<unsigned> other_keys(device, count);
  Buffer<unsigned> other_values(device, has_values ? count : 1);

  struct Arrays {
    unsigned* keys;
    unsigned* values;
  };
  // Without values, the kernel ignores these pointers, but some OpenCL drivers refuse a null one.
  Arrays from{keys, has_values ? values : other_values.data()};
  Arrays to{other_keys.data(), other_values.data()};
  for (int shift = 0; shift < key_bits; shift += digit_bits) {
    const int bits = std::min(digit_bits, key_bits - shift);
    const RadixDigit digit{static_cast<unsigned>(shift), (1U << bits) - 1};
    launch_chunks<count_chunk_digits>(device, chunks, digit, from.keys, counts);
    queue_scan(counts.data(), counts.data(), chunks.count << bits, total);
    launch_chunks<scatter_by_digit>(device, chunks, digit, has_values ? 1 : 0, counts, from.keys, from.values,
                                    to.keys, to.values);
    std::swap(from, to);
  }
  if (from.keys == keys) return;
  device.copy(keys, from.keys, other_keys.bytes());
  if (has_values) device.copy(values, from.values, other_values.bytes());
}

enum class KeyType : std::uint8_t { unsigned_integer, floating_point };

void sort_buffers(KeyType type, UntypedBuffer keys, Buffer<unsigned>* values, SortOptions options) {
  if (options.key_bits < 0 || options.key_bits > 32) throw std::invalid_argument("a key has 0 to 32 bits");
  const int count = checked_count(options.count, {keys, values != nullptr ? UntypedBuffer(*values) : keys});
  if (count == 0 || options.key_bits == 0) return;
  unsigned* const value_words = values != nullptr ? values->data() : nullptr;
  require_distinct(keys.words, value_words);
  Device& device = *keys.device;
  if (type == KeyType::floating_point) launch<floats_to_keys>(device, {count, 1}, keys.words);
  queue_radix_sort(device, keys.words, value_words, count, options.key_bits);
  if (type == KeyType::floating_point) launch<keys_to_floats>(device, {count, 1}, keys.words);
  device.finish();
}

}  // namespace

unsigned exclusive_scan(const Buffer<unsigned>& values, Buffer<unsigned>& sums, ElementCount count) {
  const int n = checked_count(count, {UntypedBuffer(values), UntypedBuffer(sums)});
  if (n == 0) return 0;
  Device& device = values.device();
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda) return cuda_exclusive_scan(device, values.data(), sums.data(), n);
#endif
  Buffer<unsigned> total(device, 1);
  queue_scan(values.data(), sums.data(), n, total);
  return total.download().front();
}

void sort_keys(Buffer<unsigned>& keys, SortOptions options) {
  sort_buffers(KeyType::unsigned_integer, UntypedBuffer(keys), nullptr, options);
}

void sort_by_key(Buffer<unsigned>& keys, Buffer<unsigned>& values, SortOptions options) {
  sort_buffers(KeyType::unsigned_integer, UntypedBuffer(keys), &values, options);
}

void sort_keys(Buffer<float>& keys, ElementCount count) {
  sort_buffers(KeyType::floating_point, UntypedBuffer(keys), nullptr, {.count = count});
}

void sort_by_key(Buffer<float>& keys, Buffer<unsigned>& values, ElementCount count) {
  sort_buffers(KeyType::floating_point, UntypedBuffer(keys), &values, {.count = count});
}

std::size_t compact_indices(const Buffer<unsigned>& flags, Buffer<unsigned>& indices, ElementCount count) {
  const int n = checked_count(count, {UntypedBuffer(flags), UntypedBuffer(indices)});
  if (n == 0) return 0;
  require_distinct(flags.data(), indices.data());
  Device& device = flags.device();
#if WARPGLASS_HAS_CUDA
  if (device.backend() == Backend::cuda) return cuda_compact_indices(device, flags.data(), indices.data(), n);
#endif
  Buffer<unsigned> total(device, 1);
  const Chunks chunks = scan_chunks_for(device, n);
  const Buffer<unsigned> offsets = chunk_offsets(chunks, Summand::flag, flags.data(), total);
  launch_chunks<compact_chunks>(device, chunks, offsets, flags, indices);
  return total.download().front();
}

void gather_untyped(const Buffer<unsigned>& indices, UntypedBuffer values, UntypedBuffer gathered,
                    ElementCount count) {
  const int n = checked_count(count, {UntypedBuffer(indices), gathered});
  if (n == 0) return;
  checked_count(1, {gathered, values});  // Indices may repeat, so one value is enough.
  require_distinct(values.words, gathered.words);
  require_distinct(indices.data(), gathered.words);
  launch<gather_words>(indices.device(), {n, 1}, values.words_per_element, indices, values.words,
                       gathered.words);
  indices.device().finish();
}

std::size_t compact_untyped(const Buffer<unsigned>& flags, UntypedBuffer values, UntypedBuffer kept,
                            ElementCount count) {
  const int n = checked_count(count, {UntypedBuffer(flags), values, kept});
  if (n == 0) return 0;
  require_distinct(values.words, kept.words);
  Buffer<unsigned> indices = scratch_for(flags.device(), n);
  const std::size_t kept_count = compact_indices(flags, indices, n);
  gather_untyped(indices, values, kept, kept_count);
  return kept_count;
}

}  // namespace warpglass
