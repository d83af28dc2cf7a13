#include <numeric>

#include "compute/base/format.h"
#include "compute/lessons/divergence/adaptive.h"
#include "compute/lessons/divergence/exercises.h"
#include "compute/lessons/divergence/tiles.h"
#include "compute/lessons/kit.h"
#if WARPGLASS_HAS_CUDA
#include "compute/device/cuda/cuda_device.h"
#endif

namespace warpglass::lessons {
namespace {

/// A view, computed in full.
struct Picture {
  Picture(Device& device, const MandelbrotView& view, int exponent)
      : kit(device, "divergence/branch_kernels.h"),
        square(view.square(static_cast<int>(std::sqrt(kit.count(exponent))))),
        on_device(device, count()) {
    queue(ORDER_TILES);
    turns = on_device.download();
    for (int i = 0; i < count(); i += count() / 500 + 1)
      kit.require(turns[i] == escape_turns(square, i % square.side, i / square.side));
  }

  [[nodiscard]] int count() const { return square.side * square.side; }
  void queue(int order) { kit.run("escape_in_order", count(), Kit::usual_group, square, order, on_device); }
  [[nodiscard]] double lane_turns() const { return std::accumulate(turns.begin(), turns.end(), 0.0); }

  Kit kit;
  Square square;
  Buffer<int> on_device;
  std::vector<int> turns;
};

Reading time_order(Picture& picture, int order) {
  picture.on_device.zero();
  const double seconds = picture.kit.seconds_of([&] { picture.queue(order); });
  picture.kit.require(picture.on_device.download() == picture.turns);
  const double work = warp_turns(picture.turns, picture.square.side, order);
  return {seconds, work, picture.lane_turns() / (warp_size * work)};
}

Reading time_adaptive([[maybe_unused]] Picture& picture) {
#if WARPGLASS_HAS_CUDA
  CUstream_st* const stream = cuda_stream(picture.kit.device());
  picture.on_device.zero();
  const auto queue = [&] { return queue_adaptive_escapes(stream, picture.square, picture.on_device.data()); };
  constexpr int no_code_for_this_card = 209;
  const int status = queue();
  if (status == no_code_for_this_card) return {};
  check_cuda(status, "examine_tiles");
  const double seconds = picture.kit.seconds_of([&] { check_cuda(queue(), "examine_tiles"); });
  // A thread of the set can slip between the pixels of a border, so a few filled pixels are wrong.
  const std::vector<int> found = picture.on_device.download();
  const double wrong = std::transform_reduce(found.begin(), found.end(), picture.turns.begin(), 0,
                                             std::plus(), std::not_equal_to()) /
                       (1.0 * picture.count());
  picture.kit.require(wrong < 1e-3);
  return {seconds, Subdivision(picture.turns, picture.square.side).lane_turns, wrong};
#else
  return {};
#endif
}

double in_proportion(const Readings& readings, int series, int place) {
  return readings.at(series, place).work / readings.at(0, 0).rate();
}

std::string variant_of(const MandelbrotView& view) {
  return view == MandelbrotView{}
             ? ""
             : formatted("{} {} {} {}", view.centre.x, view.centre.y, view.zoom, view.turns);
}

}  // namespace

Rectangle MandelbrotView::extent() const {
  const double half = whole.x.width() / zoom / 2;
  return {{centre.x - half, centre.x + half}, {centre.y - half, centre.y + half}};
}

Square MandelbrotView::square(int side) const {
  const Rectangle edges = extent();
  return {static_cast<float>(edges.x.low), static_cast<float>(edges.y.low),
          static_cast<float>(edges.x.width() / side), side, turns};
}

double warp_turns(std::span<const int> turns, int side, int order) {
  double sum = 0;
  for (int first = 0; first < side * side; first += warp_size) {
    int longest = 0;
    for (int lane = 0; lane < warp_size; ++lane)
      longest = std::max(longest, turns[pixel_of_item(order, side, first + lane)]);
    sum += longest;
  }
  return sum;
}

Exercise mandelbrot_exercise(const MandelbrotView& view) {
  return {.name = "mandelbrot",
          .title = "Time for a finer picture, by a warp's pixels",
          .cases = {"a patch of 8 × 4", "a row of 32", "scattered"},
          .chart = Exercise::Chart::ladder,
          .work_unit = "warp turns",
          .finding_text = [](double fraction) { return formatted("{:.0f}% of lanes busy", 100 * fraction); },
          .rig = [view](Device& device) -> Rig {
            return [picture = std::make_shared<Picture>(device, view, 22)](int /*series*/, int order) {
              return time_order(*picture, order);
            };
          },
          .model = in_proportion,
          .model_note = "each warp takes as long as its slowest lane",
          .question =
              "Pixels take from one turn to thousands. How much slower is the picture if a warp's 32 are "
              "scattered, and not neighbours?",
          .is_asked = [](int /*series*/, int order) { return order != ORDER_TILES; },
          .answer =
              [](const Readings& readings) {
                return formatted(
                    "scattered pixels take {} the time of a patch, and a row {}. Neighbours mostly finish "
                    "together; scattered, nearly every warp waits for a slow one.",
                    times_text(readings.ratio(0, ORDER_SCATTERED, 0, ORDER_TILES)),
                    times_text(readings.ratio(0, ORDER_ROWS, 0, ORDER_TILES)));
              },
          .variant = variant_of(view)};
}

Exercise adaptive_exercise(const MandelbrotView& view) {
  return {
      .name = "adaptive",
      .title = "Time for a finer picture",
      .cases = {"every pixel", "adaptive"},
      .chart = Exercise::Chart::ladder,
      .work_unit = "lane turns",
      .finding_text = [](double fraction) { return formatted("{:.2g}% of pixels differ", 100 * fraction); },
      .needs_cuda = true,
      .rig = [view](Device& device) -> Rig {
        return [picture = std::make_shared<Picture>(device, view, 24)](int /*series*/, int place) {
          if (place == 1) return time_adaptive(*picture);
          return Reading{picture->kit.seconds_of([&] { picture->queue(ORDER_TILES); }),
                         picture->lane_turns()};
        };
      },
      .model = in_proportion,
      .model_note = "in proportion to the turns; launches are free",
      .question =
          "A tile whose border is all alike is filled in, and any other launches more kernels from the "
          "GPU. How much time does that save?",
      .is_asked = [](int /*series*/, int place) { return place == 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "it runs at {} the speed, for {:.0f}% of the turns. The rest of the gain goes on "
                "launches, and on borders too short to fill the GPU.",
                times_text(readings.ratio(0, 0, 0, 1)),
                100 * readings.at(0, 1).work / readings.at(0, 0).work);
          },
      .variant = variant_of(view)};
}

}  // namespace warpglass::lessons
