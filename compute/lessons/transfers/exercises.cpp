#include "compute/lessons/transfers/exercises.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/lessons/divergence/escape_kernels.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/models.h"
#include "compute/lessons/transfers/courier.h"

namespace warpglass::lessons {
namespace {

constexpr int largest_copy = copied_kibibytes.size() - 1;
enum Series : std::uint8_t { pageable, pinned };

#if WARPGLASS_HAS_CUDA
/// On a large GPU, the kernel then takes about as long as a copy.
constexpr int turns = 600;

void check(const Kit& kit, std::span<const unsigned> words, int churned) {
  for (std::size_t i = 0; i < words.size(); i += words.size() / 500 + 1) {
    auto x = static_cast<unsigned>(i);
    for (int turn = 0; turn < churned; ++turn) x = churn(x, 0);
    kit.require(words[i] == x);
  }
}

Rig copies_rig(Device& device) {
  const Kit kit(device, "lesson_kernels.h");
  return [kit, courier = std::make_shared<Courier>(device, 256 * copied_kibibytes.back(), 0)](int series,
                                                                                              int place) {
    const auto memory = static_cast<Courier::Memory>(series);
    const int words = 256 * copied_kibibytes.at(place);
    const double seconds = kit.wall_seconds_of([&] { courier->carry(memory, {.upload = true}, words, 1); });
    courier->carry(memory, {.download = true}, words, 1);
    check(kit, courier->results(memory).first(words), 0);
    return Reading{seconds, 1.0 * sizeof(unsigned) * words};
  };
}

Rig overlap_rig(Device& device) {
  const Kit kit(device, "lesson_kernels.h");
  const int words = kit.count(24);
  return [kit, words, courier = std::make_shared<Courier>(device, words, turns)](int /*series*/, int place) {
    const bool is_whole = place >= first_chunked - 1;
    const auto memory = place == first_chunked - 1 ? Courier::Memory::pageable : Courier::Memory::pinned;
    const Courier::Stages stages{is_whole || place == 0, is_whole || place == 1, is_whole || place == 2};
    std::ranges::fill(courier->results(memory), 0);
    const double seconds = kit.wall_seconds_of(
        [&] { courier->carry(memory, stages, words, chunk_counts.at(std::max(place - first_chunked, 0))); });
    if (is_whole) check(kit, courier->results(memory), turns);
    return Reading{seconds, 1.0 * sizeof(unsigned) * words};
  };
}
#else
constexpr std::nullptr_t copies_rig = nullptr;
constexpr std::nullptr_t overlap_rig = nullptr;
#endif

}  // namespace

const Exercise& copies_exercise() {
  static const Exercise exercise{
      .name = "copies",
      .title = "Rate of a copy to the GPU",
      .across = "bytes",
      .cases = {"4k", "16k", "64k", "256k", "1M", "4M", "16M", "64M"},
      .series = {"pageable", "pinned"},
      .axis = Exercise::Axis::rate,
      .needs_cuda = true,
      .rig = copies_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            const Reading& small = readings.at(series, 0);
            const Reading& large = readings.at(series, largest_copy);
            return std::lerp(small.seconds, large.seconds,
                             (readings.at(series, place).work - small.work) / (large.work - small.work));
          },
      .model_note = "a fixed wait plus a fixed rate, from the two ends",
      .question =
          "How much faster is a large copy from pinned memory than from ordinary memory? And how does either "
          "compare with the GPU's own?",
      .is_asked = [](int series, int /*place*/) { return series == pinned; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} as fast, at {}B/s. The GPU's own memory is still {} as fast as that, so data should stay "
                "there. Even the smallest copy takes {}.",
                times_text(readings.ratio(pageable, largest_copy, pinned, largest_copy)),
                si_text(readings.at(pinned, largest_copy).rate()),
                times_text(readings.machine.bytes_per_second / readings.at(pinned, largest_copy).rate()),
                duration_text(readings.at(pinned, 0).seconds));
          }};
  return exercise;
}

const Exercise& overlap_exercise() {
  static const Exercise exercise{
      .name = "overlap",
      .title = "Time to send, compute and fetch",
      .across = "chunks",
      .cases = {"send", "kernel", "fetch", "pageable", "1", "2", "4", "8", "16"},
      .needs_cuda = true,
      .rig = overlap_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            if (place < first_chunked) return double{NAN};
            return pipeline_seconds(std::array{readings.at(series, 0).seconds, readings.at(series, 1).seconds,
                                               readings.at(series, 2).seconds},
                                    chunk_counts.at(place - first_chunked));
          },
      .model_note = "a pipeline of the three stages",
      .question =
          "Cut the data into chunks, so that one is sent while another is computed and a third is fetched. "
          "How much faster can that be, at most?",
      .is_asked = [](int /*series*/, int place) { return place > first_chunked; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "8 chunks are {} as fast as one, and {} as fast as pageable memory. The limit is 3×, when "
                "the stages are equally long: the slowest of them can never be hidden.",
                times_text(readings.ratio(0, first_chunked, 0, first_chunked + 3)),
                times_text(readings.ratio(0, first_chunked - 1, 0, first_chunked + 3)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
