// Scan, sort and compaction on every back end, against the standard library.
#include "compute/device/primitives/primitives.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/device/random_kernels.h"
#include "tests/support/relay_device.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using Unsigneds = std::vector<unsigned>;

constexpr std::array awkward_counts{0, 1, 31, 257, 32'769, 1'000'003};

/// Random words with only the bits of `mask`. Few bits give many duplicates.
Unsigneds random_words(int count, unsigned mask) {
  Unsigneds words(count);
  unsigned counter = count;
  for (unsigned& word : words) word = scramble(++counter) & mask;
  return words;
}

Unsigneds counting_words(int count) {
  Unsigneds words(count);
  std::iota(words.begin(), words.end(), 0U);
  return words;
}

void check_scan(Device& device, const Unsigneds& values) {
  Unsigneds expected(values.size());
  std::exclusive_scan(values.begin(), values.end(), expected.begin(), 0U);
  const unsigned total = values.empty() ? 0 : expected.back() + values.back();
  Buffer<unsigned> on_device(device, values);
  Buffer<unsigned> sums(device, values.size());
  CHECK(exclusive_scan(on_device, sums) == total);
  CHECK((sums.download() == expected));
  CHECK(exclusive_scan(on_device, on_device) == total);
  CHECK((on_device.download() == expected));
}

void check_sort(Device& device, const Unsigneds& keys, int key_bits = 32) {
  const int count = static_cast<int>(keys.size());
  Buffer<unsigned> sorted_on_device(device, keys);
  Buffer<unsigned> order_on_device(device, counting_words(count));
  sort_by_key(sorted_on_device, order_on_device, {.key_bits = key_bits});
  const Unsigneds sorted = sorted_on_device.download();
  const Unsigneds order = order_on_device.download();

  // Only the stable order has each key beside its old index, and rises strictly by key and then by that
  // index.
  const std::uint64_t mask = (std::uint64_t{1} << key_bits) - 1;
  int mistakes = 0;
  std::uint64_t previous = 0;
  for (int i = 0; i < count; ++i) {
    const std::uint64_t rank = (sorted[i] & mask) << 32 | order[i];
    if (order[i] >= keys.size() || keys[order[i]] != sorted[i] || (i > 0 && rank <= previous)) ++mistakes;
    previous = rank;
  }
  CHECK(mistakes == 0);

  Buffer<unsigned> alone(device, keys);
  sort_keys(alone, {.key_bits = key_bits});
  CHECK((alone.download() == sorted));
}

void check_compaction(Device& device, const Unsigneds& flags) {
  Unsigneds expected;
  for (unsigned i = 0; i < flags.size(); ++i) {
    if (flags[i] != 0) expected.push_back(i);
  }
  const std::size_t kept = expected.size();
  // What lies past the kept indices must stay as it was.
  expected.resize(flags.size(), ~0U);
  Buffer<unsigned> indices(device, Unsigneds(flags.size(), ~0U));
  CHECK(compact_indices(Buffer<unsigned>(device, flags), indices) == kept);
  CHECK((indices.download() == expected));
}

void check_all_primitives(Device& device, int count) {
  INFO(count);
  check_scan(device, random_words(count, ~0U));
  check_sort(device, random_words(count, 0x8101'0103));
  check_sort(device, random_words(count, ~0U), 11);
  check_compaction(device, random_words(count, 0x8000'0100));
}

}  // namespace

ON_EVERY_BACKEND("An exclusive scan is right at awkward sizes, in place too, and wraps round") {
  for (const int count : awkward_counts) {
    INFO(count);
    check_scan(device, random_words(count, 7));
    check_scan(device, random_words(count, ~0U));
  }
}

ON_EVERY_BACKEND("A sort is right and stable at awkward sizes") {
  for (const int count : awkward_counts) {
    INFO(count);
    check_sort(device, random_words(count, ~0U));
    check_sort(device, random_words(count, 0x8101'0103));
  }
  check_sort(device, Unsigneds(32'769, ~0U));
  // These take odd and even numbers of passes, and some end in a part of a digit.
  for (const int key_bits : {0, 1, 8, 11, 20, 31}) {
    INFO(key_bits << " bits");
    check_sort(device, random_words(32'769, ~0U), key_bits);
  }
}

ON_EVERY_BACKEND("Floats sort by value, with their signs, infinities and NaNs") {
  constexpr float tiny = std::numeric_limits<float>::denorm_min();
  const std::vector<float> rising{-NAN, -INFINITY, -3, -0.5F, -tiny, -0.0F, 0, tiny, 2, 2, INFINITY, NAN};
  const Unsigneds positions{5, 8, 11, 0, 3, 9, 1, 7, 10, 2, 6, 4};
  std::vector<float> shuffled;
  Unsigneds expected_order(rising.size());
  for (const unsigned position : positions) {
    expected_order[position] = shuffled.size();
    shuffled.push_back(rising[position]);
  }
  const auto has_rising_bits = [&](const Buffer<float>& keys) {
    const auto bits = [](float value) { return std::bit_cast<unsigned>(value); };
    return std::ranges::equal(keys.download(), rising, {}, bits, bits);
  };
  Buffer<float> keys(device, shuffled);
  Buffer<unsigned> order(device, counting_words(static_cast<int>(rising.size())));
  sort_by_key(keys, order);
  CHECK(has_rising_bits(keys));
  CHECK(order.download() == expected_order);
  keys.upload(shuffled);
  sort_keys(keys);
  CHECK(has_rising_bits(keys));
}

ON_EVERY_BACKEND("Compaction keeps some, all or none, at awkward sizes") {
  for (const int count : awkward_counts) {
    INFO(count);
    check_compaction(device, random_words(count, 0x8000'0100));
    check_compaction(device, Unsigneds(count, 1));
    check_compaction(device, Unsigneds(count, 0));
  }
}

ON_EVERY_BACKEND("Structs can be compacted and gathered") {
  struct Triangle {
    int a, b, c;
    bool operator==(const Triangle&) const = default;
  };
  for (const int count : {0, 1, 257, 32'769}) {
    const Unsigneds flags = random_words(count, 1);
    std::vector<Triangle> all;
    std::vector<Triangle> flagged;
    for (int i = 0; i < count; ++i) {
      all.push_back({i, -i, 3 * i});
      if (flags[i] != 0) flagged.push_back(all.back());
    }
    const Buffer<Triangle> triangles(device, all);
    Buffer<Triangle> result(device, count);
    REQUIRE(compact(Buffer<unsigned>(device, flags), triangles, result) == flagged.size());
    CHECK((result.download(0, flagged.size()) == flagged));
    CHECK(compact(Buffer<unsigned>(device, Unsigneds(count, 0)), triangles, result) == 0);

    Unsigneds backwards = counting_words(count);
    std::ranges::reverse(backwards);
    std::ranges::reverse(all);
    gather(Buffer<unsigned>(device, backwards), triangles, result);
    CHECK((result.download() == all));
  }
}

ON_EVERY_BACKEND("A primitive can work on the start of a buffer, and refuses one that is too short") {
  Buffer<unsigned> words(device, Unsigneds{5, 0, 3, 1, 2});
  Buffer<unsigned> result(device, Unsigneds{9, 9, 9, 9});
  CHECK(exclusive_scan(words, result, 3) == 8);
  CHECK(result.download() == Unsigneds{0, 5, 5, 9});
  CHECK(compact_indices(words, result, 3) == 2);
  CHECK(result.download() == Unsigneds{0, 2, 5, 9});
  sort_by_key(words, result, {.count = 3, .key_bits = 3});
  CHECK(words.download() == Unsigneds{0, 3, 5, 1, 2});
  CHECK(result.download() == Unsigneds{2, 5, 0, 9});

  CHECK_THROWS_AS(exclusive_scan(words, result), std::invalid_argument);
  CHECK_THROWS_AS(sort_by_key(words, result), std::invalid_argument);
  CHECK_THROWS_AS(sort_keys(words, {.count = 6}), std::invalid_argument);
  CHECK_THROWS_AS(sort_keys(words, {.key_bits = 33}), std::invalid_argument);
  CHECK_THROWS_AS(compact_indices(words, words), std::invalid_argument);
  Buffer<unsigned> elsewhere(*open_unshared_device(devices_of(Backend::cpu).front()), words.size());
  CHECK_THROWS_AS(exclusive_scan(words, elsewhere), std::invalid_argument);
}

ON_EVERY_BACKEND("The primitives' launches are logged, and logging changes no result") {
  LaunchLog log;  // NOLINT(misc-const-correctness): each launch adds to it.
  check_all_primitives(device, 32'769);
  const bool uses_cub = device.backend() == Backend::cuda;
  for (const char* kernel : uses_cub
                                ? std::array{"cuda_exclusive_scan", "cuda_radix_sort", "cuda_compact_indices"}
                                : std::array{"scan_chunks", "scatter_by_digit", "compact_chunks"})
    CHECK(std::ranges::count(log.launches, kernel, &Launch::kernel) > 0);
}

TEST_CASE("The primitives are right with any number of CPU threads") {
#ifdef __SANITIZE_THREAD__
  SKIP("ThreadSanitizer needs TBB to keep to one thread");
#endif
  const int usual_count = cpu::thread_count();
  for (const int threads : {1, 5}) {
    cpu::set_thread_count(threads);
    check_all_primitives(*device_for(Backend::cpu), 100'003);
  }
  cpu::set_thread_count(usual_count);
}

TEST_CASE("The primitives are right in a GPU's short chunks, and in small blocks", "[opencl]") {
  const auto gpu = std::make_shared<RelayDevice>(device_for(Backend::opencl),
                                                 DeviceInfo{Backend::opencl, 0, Processor::integrated_gpu});
  const BlockShape small_blocks(Size{16, 1});
  for (const int count : {0, 1, 31, 257, 32'769}) check_all_primitives(*gpu, count);
}

}  // namespace warpglass::test
