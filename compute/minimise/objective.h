#pragma once

#include "compute/minimise/lattice_kernels.h"
#include "compute/minimise/problem.h"

namespace warpglass {

/// A problem's function on a device, in float: compiled where there is a compiler, else interpreted.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Queues minima[i] = the lowest finite value in box i, or infinity. A box has at most two free axes.
  virtual void lowest_in_boxes(Lattice lattice, Boxes boxes, const Buffer<Index>& parents, Kernels kernels,
                               Buffer<float>& minima) = 0;

  /// Queues the function at the nodes of x and at `rows` nodes of y, with every other axis at its `low`.
  virtual void slice(Lattice lattice, int rows, Buffer<float>& values) = 0;
};

/// The problem must outlive the objective.
std::unique_ptr<Objective> make_objective(Device& device, const Problem& problem);

/// The text that a device compiles for a problem.
std::string objective_source(const Problem& problem);

}  // namespace warpglass
