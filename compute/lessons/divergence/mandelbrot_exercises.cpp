// Times the Mandelbrot set with its pixels in different orders, and by dynamic parallelism, and models each
// by its iterations.
#include <numeric>

#include "compute/base/format.h"
#include "compute/lessons/divergence/adaptive.h"
#include "compute/lessons/divergence/divergence.h"
#include "compute/lessons/harness.h"
#if WARPGLASS_HAS_CUDA
#include "compute/device/cuda/cuda_device.h"
#endif

namespace warpglass::lessons {
namespace {

/// The picture that is timed. Every pixel is computed on the device, and a sample is checked on the host.
struct TimedPicture {
  TimedPicture(Device& device, const MandelbrotView& view, int exponent)
      : harness(device, "divergence/mandelbrot_kernels.h"),
        square(view.square(static_cast<int>(std::sqrt(harness.scaled_count(exponent))))),
        on_device(device, count()) {
    queue(ORDER_TILES);
    iterations = on_device.download();
    for (int i = 0; i < count(); i += count() / 500 + 1)
      harness.require(iterations[i] == escape_iterations(square, i % square.side, i / square.side));
  }

  [[nodiscard]] int count() const { return square.side * square.side; }
  void queue(int order) {
    harness.run("escape_in_order", count(), default_block_size, square, order, on_device);
  }
  [[nodiscard]] double lane_iterations() const {
    return std::accumulate(iterations.begin(), iterations.end(), 0.0);
  }

  LessonHarness harness;
  Square square;
  Buffer<int> on_device;
  std::vector<int> iterations;
};

Reading time_order(TimedPicture& picture, int order) {
  picture.on_device.zero();
  const double seconds = picture.harness.seconds_of([&] { picture.queue(order); });
  picture.harness.require(picture.on_device.download() == picture.iterations);
  const double work = warp_iterations(picture.iterations, picture.square.side, order);
  return {seconds, work, picture.lane_iterations() / (warp_size * work)};
}

Reading time_adaptive([[maybe_unused]] TimedPicture& picture) {
#if WARPGLASS_HAS_CUDA
  CUstream_st* const stream = cuda_stream(picture.harness.device());
  picture.on_device.zero();
  const auto queue = [&] { return queue_adaptive_escapes(stream, picture.square, picture.on_device.data()); };
  constexpr int no_code_for_this_card = 209;
  const int status = queue();
  if (status == no_code_for_this_card) return {};
  check_cuda(status, "examine_tiles");
  const double seconds = picture.harness.seconds_of([&] { check_cuda(queue(), "examine_tiles"); });
  // A filament of the set can slip between the pixels of a border, so a few filled pixels are wrong.
  const std::vector<int> found = picture.on_device.download();
  const double wrong = std::transform_reduce(found.begin(), found.end(), picture.iterations.begin(), 0,
                                             std::plus(), std::not_equal_to()) /
                       (1.0 * picture.count());
  picture.harness.require(wrong < 1e-3);
  return {seconds, Subdivision(picture.iterations, picture.square.side).lane_iterations, wrong};
#else
  return {};
#endif
}

/// Models a case's time as its work at the rate of the first case.
double in_proportion(const Readings& readings, int series, int case_index) {
  return readings.at(series, case_index).work / readings.at(0, 0).rate();
}

std::string variant_of(const MandelbrotView& view) {
  return view == MandelbrotView{}
             ? ""
             : formatted("{} {} {} {}", view.centre.x, view.centre.y, view.zoom, view.max_iterations);
}

}  // namespace

Rectangle MandelbrotView::extent() const {
  const double half = whole.x.width() / zoom / 2;
  return {{centre.x - half, centre.x + half}, {centre.y - half, centre.y + half}};
}

Square MandelbrotView::square(int side) const {
  const Rectangle edges = extent();
  return {static_cast<float>(edges.x.low), static_cast<float>(edges.y.low),
          static_cast<float>(edges.x.width() / side), side, max_iterations};
}

double warp_iterations(std::span<const int> iterations, int side, int order) {
  double sum = 0;
  for (int first = 0; first < side * side; first += warp_size) {
    int longest = 0;
    for (int lane = 0; lane < warp_size; ++lane)
      longest = std::max(longest, iterations[pixel_of_thread(order, side, first + lane)]);
    sum += longest;
  }
  return sum;
}

Exercise mandelbrot_exercise(const MandelbrotView& view) {
  return {.name = "mandelbrot",
          .title = "Time for a finer picture, by a warp's pixels",
          .cases = {"a patch of 8 × 4", "a row of 32", "scattered"},
          .chart = Exercise::Chart::ladder,
          .work_unit = "warp iterations",
          .finding_text = [](double fraction) { return formatted("{:.0f}% of lanes busy", 100 * fraction); },
          .prepare = [view](Device& device) -> TimedCase {
            return [picture = std::make_shared<TimedPicture>(device, view, 22)](int /*series*/, int order) {
              return time_order(*picture, order);
            };
          },
          .model = in_proportion,
          .model_note = "each warp takes as long as its slowest lane",
          .question =
              "Pixels take from one iteration to thousands. How much slower is the picture if a warp's 32 "
              "are scattered, and not neighbours?",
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
      .work_unit = "lane iterations",
      .finding_text = [](double fraction) { return formatted("{:.2g}% of pixels differ", 100 * fraction); },
      .needs_cuda = true,
      .prepare = [view](Device& device) -> TimedCase {
        return [picture = std::make_shared<TimedPicture>(device, view, 24)](int /*series*/, int case_index) {
          if (case_index == 1) return time_adaptive(*picture);
          return Reading{picture->harness.seconds_of([&] { picture->queue(ORDER_TILES); }),
                         picture->lane_iterations()};
        };
      },
      .model = in_proportion,
      .model_note = "in proportion to the iterations; launches are free",
      .question =
          "A tile whose border is all alike is filled in, and any other launches more kernels from the GPU. "
          "How much time does that save?",
      .is_asked = [](int /*series*/, int case_index) { return case_index == 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "it runs at {} the speed, for {:.0f}% of the iterations. The rest of the gain goes on "
                "launches, and on borders too short to fill the GPU.",
                times_text(readings.ratio(0, 0, 0, 1)),
                100 * readings.at(0, 1).work / readings.at(0, 0).work);
          },
      .variant = variant_of(view)};
}

Subdivision::Subdivision(std::span<const int> iterations, int side) {
  const auto examine = [&](LeafTile tile) {
    const auto at = [&](int x, int y) { return iterations[(tile.y + y) * side + tile.x + x]; };
    tile.is_filled = true;
    for (int i = 0; i < tile.side; ++i) {
      for (const int found : {at(i, 0), at(i, tile.side - 1), at(0, i), at(tile.side - 1, i)}) {
        lane_iterations += found;
        tile.is_filled = tile.is_filled && found == at(0, 0);
      }
    }
    launches += tile.is_filled ? 0 : 1;
    return tile;
  };
  const int large = side / first_tiles;
  const int small = large / tile_split;
  for (int i = 0; i < first_tiles * first_tiles; ++i) {
    const LeafTile first = examine({i % first_tiles * large, i / first_tiles * large, large, false, true});
    if (first.is_filled) tiles.push_back(first);
    for (int k = 0; k < tile_split * tile_split && !first.is_filled; ++k) {
      const LeafTile tile = tiles.emplace_back(
          examine({first.x + k % tile_split * small, first.y + k / tile_split * small, small}));
      for (int y = tile.y; y < tile.y + small && !tile.is_filled; ++y) {
        const std::span row = iterations.subspan(y * side + tile.x, small);
        lane_iterations += std::accumulate(row.begin(), row.end(), 0.0);
      }
    }
  }
}

}  // namespace warpglass::lessons
