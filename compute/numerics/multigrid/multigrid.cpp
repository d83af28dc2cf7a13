// Builds the hierarchy, inverts its coarsest matrix, and queues V-cycles.
#include "compute/numerics/multigrid/multigrid.h"

#include <algorithm>

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"
#include "compute/numerics/multigrid/multigrid_kernels.h"

namespace warpglass {
namespace {

/// Below this size a level costs a GPU more in launches than in work.
constexpr std::size_t max_coarsest_cells = 64;

/// A coarse level of up to this many cells is quicker to sweep whole than to search for its unknowns.
constexpr std::size_t max_unsearched_cells = 1 << 17;

/// Two sweeps with these weights, the roots of a Chebyshev polynomial, cut all rough error to 0.22 of itself.
/// Unlike red-black Gauss–Seidel they need no colouring, which a periodic grid of odd size would spoil.
constexpr float gentle_omega = 0.56F;
constexpr float bold_omega = 1.39F;

GridLevel level_for(Size cells, Multigrid::GroundedSides grounded) {
  const int pitch = ceil_div(cells.x, 2 * SEGMENT_LENGTH) * 2 * SEGMENT_LENGTH;
  GridLevel level{.plane_size = Index{pitch} * ceil_div(cells.y, 2 * SEGMENT_ROWS) * 2 * SEGMENT_ROWS,
                  .pitch = pitch,
                  .columns = cells.x,
                  .rows = cells.y};
  std::ranges::copy(grounded, std::begin(level.is_grounded));
  return level;
}

/// For an axis of `cells` on the finest grid, in going from the level before `depth` to that one.
LastCellFactors last_cell_factors(int cells, std::size_t depth) {
  const int size = 1 << (depth - 1);
  const auto last_width = [cells](int full) { return static_cast<float>((cells - 1) % full + 1); };
  const auto fine = static_cast<float>(size);
  const float fine_last = last_width(size);
  const float coarse_last = last_width(2 * size);
  // If the last coarse cell is a single fine one, the face before it is also the last fine cell's.
  return {.before_last = (fine + (coarse_last == fine_last ? fine_last : fine)) / (2 * fine + coarse_last),
          .after_last = (fine + fine_last) / (2 * fine + coarse_last),
          .to_side = fine_last / coarse_last};
}

std::vector<Segment> all_segments(Size cells, int planes) {
  std::vector<Segment> segments;
  for (int y = 0; y < cells.y; y += SEGMENT_ROWS) {
    for (int x = 0; x < cells.x; x += SEGMENT_LENGTH) {
      for (int plane = 0; plane < planes; ++plane) segments.push_back({x, y, plane});
    }
  }
  return segments;
}

Buffer<float> zero_planes(Device& device, GridLevel level, int planes) {
  Buffer<float> zeros(device, level_index(level, planes, SEGMENT_LENGTH, 0));
  zeros.zero();
  return zeros;
}

std::vector<double> dense_matrix(GridLevel level, const std::vector<float>& weights) {
  const std::size_t size = Size{level.columns, level.rows}.count();
  std::vector<double> matrix(size * size);
  const auto number = [&](int x, int y) {
    return static_cast<std::size_t>(y % level.rows) * level.columns + x % level.columns;
  };
  const auto join = [&](std::size_t a, std::size_t b, double weight) {
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      matrix[from * size + from] += weight;
      matrix[from * size + to] -= weight;
    }
  };
  for (int y = 0; y < level.rows; ++y) {
    for (int x = 0; x < level.columns; ++x) {
      const MatrixRow a = matrix_row(level, weights.data(), x, y);
      join(number(x, y), number(x + 1, y), a.face.east);
      join(number(x, y), number(x, y + 1), a.face.north);
      matrix[number(x, y) * (size + 1)] += a.ground;
    }
  }
  return matrix;
}

/// Gauss–Jordan elimination in place. In a closed region the solution is known only up to a constant, which
/// shows as a pivot of zero. That cell is then held at zero.
std::vector<float> inverse_of(std::vector<double> a, std::size_t size) {
  const std::vector<double> original = a;
  for (std::size_t k = 0; k < size; ++k) {
    const double pivot = a[k * size + k];
    const double scale = pivot > 1e-10 * original[k * size + k] ? 1 / pivot : 0;
    a[k * size + k] = 1;
    for (std::size_t j = 0; j < size; ++j) a[k * size + j] *= scale;
    for (std::size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double factor = std::exchange(a[i * size + k], 0);
      for (std::size_t j = 0; j < size; ++j) a[i * size + j] -= factor * a[k * size + j];
    }
  }
  return {a.begin(), a.end()};
}

}  // namespace

Multigrid::Multigrid(Device& device, Size cells, int planes, GroundedSides grounded)
    : planes_(planes), has_known_cells_(grounded == GroundedSides{}) {
  for (;; cells = {ceil_div(cells.x, 2), ceil_div(cells.y, 2)}) {
    const GridLevel grid = level_for(cells, grounded);
    Level& level = levels_.emplace_back(Level{.grid = grid,
                                              .weights = zero_planes(device, grid, WEIGHT_PLANES),
                                              .spare = zero_planes(device, grid, planes)});
    if (levels_.size() > 1) {
      level.rhs = zero_planes(device, grid, planes);
      level.u = zero_planes(device, grid, planes);
    }
    if (levels_.size() > 1 && cells.count() <= max_unsearched_cells) {
      level.segments = Buffer<Segment>(device, all_segments(cells, planes));
    } else {
      level.flags = Buffer<unsigned>(device, grid.plane_size / SEGMENT_LENGTH / SEGMENT_ROWS);
      level.flagged = Buffer<unsigned>(device, level.flags.size());
    }
    if (cells.count() <= max_coarsest_cells) break;
  }
}

double Multigrid::plane_bytes(Size cells) {
  return sizeof(float) * (cells.x + 2.0 * int{SEGMENT_LENGTH}) * (cells.y + 2.0 * int{SEGMENT_ROWS});
}

Buffer<float> Multigrid::make_vector() const { return zero_planes(device(), level(), planes_); }

void Multigrid::coarsen() {
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    Level& level = levels_[depth];
    // No kernel writes a segment that is not listed, so it must hold zeros.
    level.spare.zero();
    if (depth > 0) {
      level.rhs.zero();
      level.u.zero();
      const Level& fine = levels_[depth - 1];
      launch<coarsen_weights>(device(), {level.grid.columns, level.grid.rows}, level.grid, fine.grid,
                              last_cell_factors(this->level().columns, depth),
                              last_cell_factors(this->level().rows, depth), has_known_cells_ ? 1 : 0,
                              fine.weights, level.weights);
    }
    if (level.flags.size() > 0) find_segments(level);
  }
  const GridLevel coarsest = levels_.back().grid;
  coarsest_inverse_ =
      Buffer<float>(device(), inverse_of(dense_matrix(coarsest, levels_.back().weights.download()),
                                         Size{coarsest.columns, coarsest.rows}.count()));
}

void Multigrid::find_segments(Level& level) const {
  level.flags.zero();
  launch<flag_segments>(device(), {level.grid.columns, level.grid.rows}, level.grid, level.weights,
                        level.flags);
  level.segments = Buffer<Segment>(device(), planes_ * compact_indices(level.flags, level.flagged));
  const int run = device().processor() == Processor::cpu ? level.threads().y / planes_ : 1;
  launch<list_segments>(device(), {level.threads().y, 1}, level.grid, planes_, run, level.flagged,
                        level.segments);
}

void Multigrid::queue_product(const Buffer<float>& u, Buffer<float>& product) {
  launch<apply_laplacian>(device(), threads(), level(), segments(), weights(), u, product);
}

void Multigrid::queue_jacobi(const Buffer<float>& rhs, Buffer<float>& u) {
  launch<first_jacobi_sweep>(device(), threads(), level(), segments(), weights(), 1.0F, rhs, u);
}

void Multigrid::queue_v_cycle(const Buffer<float>& rhs, Buffer<float>& u) {
  launch<first_jacobi_sweep>(device(), threads(), level(), segments(), weights(), gentle_omega, rhs,
                             levels_.front().spare);
  queue_cycle_from(0, rhs, u);
}

/// The level's `spare` holds the result of its first sweep.
void Multigrid::queue_cycle_from(std::size_t depth, const Buffer<float>& rhs, Buffer<float>& u) {
  Level& fine = levels_[depth];
  if (depth + 1 == levels_.size()) {
    return launch<multiply_by_inverse>(device(), {fine.grid.columns * fine.grid.rows, planes_}, fine.grid,
                                       coarsest_inverse_, rhs, u);
  }
  Level& coarse = levels_[depth + 1];
  const auto sweep = [&](float omega, const Buffer<float>& from, Buffer<float>& to) {
    launch<jacobi_sweep>(device(), fine.threads(), fine.grid, fine.segments, fine.weights, omega, rhs, from,
                         to);
  };
  sweep(bold_omega, fine.spare, u);
  launch<find_residual>(device(), fine.threads(), fine.grid, fine.segments, fine.weights, rhs, u, fine.spare);
  launch<restrict_residual>(device(), coarse.threads(), coarse.grid, coarse.segments, coarse.weights,
                            fine.grid, gentle_omega, fine.spare, coarse.rhs, coarse.spare);
  queue_cycle_from(depth + 1, coarse.rhs, coarse.u);
  {
    // A warp takes two segments here.
    const BlockShape narrow(Size{SEGMENT_LENGTH / 2, SEGMENT_LENGTH / 2});
    launch<prolong_correction>(device(), {SEGMENT_LENGTH / 2, fine.threads().y}, fine.grid, fine.segments,
                               coarse.grid, coarse.weights, coarse.u, u);
  }
  sweep(bold_omega, u, fine.spare);
  sweep(gentle_omega, fine.spare, u);
}

}  // namespace warpglass
