// Multigrid and conjugate gradients by themselves, and the loops that a device runs without the host.
#include <random>

#include "compute/numerics/multigrid/conjugate_gradients.h"
#include "compute/simulations/fluids/navier_stokes/kernels/step_kernels.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// A periodic grid with a round wall in it, and a square of known cells.
void make_walled_matrix(Multigrid& multigrid) {
  const GridLevel level = multigrid.level();
  const auto is_open = [&](int x, int y) {
    return std::hypot(x % level.columns - 0.4 * level.columns, y % level.rows - 0.5 * level.rows) >
           0.2 * level.rows;
  };
  const auto is_known = [&](int x, int y) { return x >= 1 && y >= 1 && std::max(x, y) <= level.rows / 8; };
  std::vector<float> weights(multigrid.weights().size());
  for (int y = 0; y < level.rows; ++y) {
    for (int x = 0; x < level.columns; ++x) {
      if (!is_open(x, y) || is_known(x, y)) continue;
      weights[level_index(level, WEIGHT_EAST, x, y)] = is_open(x + 1, y) && !is_known(x + 1, y) ? 1 : 0;
      weights[level_index(level, WEIGHT_NORTH, x, y)] = is_open(x, y + 1) && !is_known(x, y + 1) ? 1 : 0;
      const bool touches_known =
          is_known(x - 1, y) || is_known(x + 1, y) || is_known(x, y - 1) || is_known(x, y + 1);
      weights[level_index(level, WEIGHT_GROUND, x, y)] = touches_known ? 1 : 0;
    }
  }
  multigrid.weights().upload(weights);
  multigrid.coarsen();
}

/// Noise on a slope, which is zero wherever there is no unknown. Its product with the matrix is exact in
/// floats.
Buffer<float> rough_vector(Multigrid& multigrid, unsigned seed) {
  const GridLevel level = multigrid.level();
  const std::vector<float> weights = multigrid.weights().download();
  std::mt19937 generator(seed);
  std::vector<float> values(multigrid.make_vector().size());
  for (int y = 0; y < level.rows; ++y) {
    for (int x = 0; x < level.columns; ++x) {
      if (matrix_row(level, weights.data(), x, y).diagonal == 0) continue;
      const int sixty_fourths = static_cast<int>(generator() % 64) + 320 * x / level.columns;
      values[level_index(level, 0, x, y)] = static_cast<float>(sixty_fourths) / 64;
    }
  }
  return {multigrid.device(), values};
}

double dot_of(const Buffer<float>& a, const Buffer<float>& b) {
  const std::vector<float> first = a.download();
  return std::inner_product(first.begin(), first.end(), b.download().begin(), 0.0);
}

}  // namespace

ON_EVERY_BACKEND("Multigrid gains nearly five digits in seven iterations, and in twelve on a large grid",
                 "[multigrid]") {
  for (const Size cells : {Size{9, 8}, Size{33, 65}, Size{64, 64}, Size{301, 127},
                           is_opencl_on_cpu(device) ? Size{130, 9} : Size{1500, 1001}}) {
    CAPTURE(cells.x, cells.y);
    Multigrid multigrid(device, cells, 1);
    make_walled_matrix(multigrid);
    ConjugateGradients iteration(multigrid);
    iteration.reset();
    const Buffer<float> answer = rough_vector(multigrid, 1);
    Buffer<float> found = multigrid.make_vector();
    multigrid.queue_product(answer, iteration.residual());
    iteration.queue_restart();
    // The slope jumps where the grid wraps, right beside the known cells. On a large grid that is a hard
    // case.
    for (int i = 0; i < (cells.x > 1000 ? 12 : 7); ++i) {
      iteration.queue_precondition(std::bind_front(&Multigrid::queue_v_cycle, &multigrid));
      iteration.queue_update(std::bind_front(&Multigrid::queue_product, &multigrid), found);
    }
    CHECK(largest_difference(found.download(), answer.download()) < 1e-4);
  }
}

ON_EVERY_BACKEND("A V-cycle is symmetric, as conjugate gradients need", "[multigrid]") {
  Multigrid multigrid(device, {67, 45}, 1);
  make_walled_matrix(multigrid);
  const auto form = [&](unsigned left, unsigned right) {
    Buffer<float> rhs = multigrid.make_vector();
    Buffer<float> other = multigrid.make_vector();
    Buffer<float> cycled = multigrid.make_vector();
    multigrid.queue_product(rough_vector(multigrid, right), rhs);
    multigrid.queue_product(rough_vector(multigrid, left), other);
    multigrid.queue_v_cycle(rhs, cycled);
    return dot_of(other, cycled);
  };
  CHECK(std::abs(form(1, 2) / form(2, 1) - 1) < 1e-5);
}

ON_EVERY_BACKEND("A device repeats launches until its own flag clears, and CUDA does so without the host",
                 "[multigrid]") {
  // The clock's kernel counts a flag down, and takes a step each time that leaves it above zero.
  const Clock idle{.rules = {.pause = {1e9F, 0}, .end = {1e9F, 0}, .cfl = 1, .min_rate = 1}};
  Buffer<Clock> clock(device, std::array{idle});
  Buffer<unsigned> rate(device, std::array{0U});
  Buffer<int> outer(device, 1);
  Buffer<int> inner(device, 1);
  const Buffer<int> five(device, std::array{5});
  const auto count_down = [&](Buffer<int>& flag) {
    launch<start_next_step>(device, {1, 1}, ::Grid{}, 1, rate, clock, flag);
  };
  int calls = 0;
  const std::function<void()> loops = device.capture_graph([&] {
    device.repeat_while(outer, [&] {
      inner.copy_from(five);
      device.repeat_while(inner, [&] {
        ++calls;
        count_down(inner);
      });
      count_down(outer);
    });
  });
  for (const int rounds : {3, 0, 7}) {
    clock.upload(std::array{idle});
    outer.upload(std::array{rounds});
    loops();
    CHECK(clock.download().front().steps == std::max(5 * rounds - 1, 0));
  }
  CHECK(calls == (device.backend() == Backend::cuda ? 1 : 50));
}

}  // namespace warpglass::test
