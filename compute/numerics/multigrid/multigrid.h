// Multigrid: a hierarchy of grids for Poisson's equation, with any walls and any known cells.
#pragma once

#include <array>
#include <vector>

#include "compute/device/buffer.h"
#include "compute/numerics/multigrid/laplacian_kernels.h"

namespace warpglass {

/// Holds the matrix of laplacian_kernels.h, and inverts it roughly. The functions that begin with `queue`
/// neither wait nor allocate, so a CUDA graph can record them.
class Multigrid {
 public:
  /// What the `ground` weights stand for: sides of the grid, in the order of SIDE_LEFT and the rest; or, if
  /// there are none, known cells within it.
  using GroundedSides = std::array<bool, SIDES>;

  Multigrid(Device& device, Size cells, int planes, GroundedSides grounded = {});

  /// The bytes of one plane of a vector. The hierarchy itself takes about 4 of those, and 2 for each plane.
  static double plane_bytes(Size cells);

  /// Fill these in, and then call coarsen(). The padding must stay zero.
  [[nodiscard]] Buffer<float>& weights() { return levels_.front().weights; }
  /// Makes the coarser grids. This waits for the device, and puts any recorded launches out of date.
  void coarsen();

  /// A vector of zeros, in the finest grid's layout.
  [[nodiscard]] Buffer<float> make_vector() const;

  // What a kernel needs to work on the unknowns of the finest grid.
  [[nodiscard]] Device& device() const { return levels_.front().weights.device(); }
  [[nodiscard]] GridLevel level() const { return levels_.front().grid; }
  [[nodiscard]] const Buffer<Segment>& segments() const { return levels_.front().segments; }
  [[nodiscard]] Size threads() const { return levels_.front().threads(); }

  void queue_product(const Buffer<float>& u, Buffer<float>& product);
  /// Divides by the matrix's diagonal, as Jacobi's method does.
  void queue_jacobi(const Buffer<float>& rhs, Buffer<float>& u);
  /// One V-cycle from u = 0. It usually leaves a tenth to a fifth of the error, on small grids and large.
  void queue_v_cycle(const Buffer<float>& rhs, Buffer<float>& u);

 private:
  struct Level {
    GridLevel grid;
    Buffer<float> weights;
    Buffer<Segment> segments;
    Buffer<unsigned> flags;  ///< These two are empty if the level always lists all its segments.
    Buffer<unsigned> flagged;
    Buffer<float> spare;
    Buffer<float> rhs;  ///< The finest level uses the caller's `rhs` and `u`.
    Buffer<float> u;

    [[nodiscard]] Size threads() const { return {SEGMENT_LENGTH, static_cast<int>(segments.size())}; }
  };

  void find_segments(Level& level) const;
  void queue_cycle_from(std::size_t depth, const Buffer<float>& rhs, Buffer<float>& u);

  int planes_;
  bool has_known_cells_;
  std::vector<Level> levels_;
  Buffer<float> coarsest_inverse_;
};

}  // namespace warpglass
