// ConjugateGradients: the vectors and launches of an iteration over a Multigrid's unknowns.
#pragma once

#include <functional>

#include "compute/numerics/multigrid/conjugate_gradient_kernels.h"
#include "compute/numerics/multigrid/multigrid.h"
#include "compute/numerics/multigrid/reduction.h"

namespace warpglass {

/// The caller gives the matrix and the preconditioner, and decides when to stop. It puts b − A x in
/// residual(), restarts, and then alternates queue_precondition() and queue_update().
class ConjugateGradients {
 public:
  /// Queues the kernels that map the first vector to the second. They must give zero where there is no
  /// unknown.
  using Operator = std::function<void(const Buffer<float>&, Buffer<float>&)>;
  static constexpr int vector_count = 3;

  /// The multigrid must outlive this.
  explicit ConjugateGradients(Multigrid& multigrid);

  /// Clears the vectors. Call it after each Multigrid::coarsen().
  void reset();

  [[nodiscard]] Buffer<float>& residual() { return r_; }
  /// The last update moved the solution by state().alpha times this.
  [[nodiscard]] const Buffer<float>& direction() const { return p_; }
  [[nodiscard]] const Buffer<IterationState>& state() const { return state_; }

  /// If it is not conjugate, this is a plain stationary iteration, such as Jacobi's.
  void queue_restart(bool is_conjugate = true);
  void queue_precondition(const Operator& preconditioner);
  void queue_update(const Operator& matrix, Buffer<float>& solution);
  /// A kernel can get a · b and the largest |b| from the result, with total_of().
  const Buffer<Partial>& queue_dot(const Buffer<float>& a, const Buffer<float>& b);

  /// All that an iteration needs in order to go on, apart from its solution.
  struct Saved {
    std::array<std::shared_ptr<const Buffer<float>>, vector_count> vectors;
    std::vector<IterationState> state;
  };
  [[nodiscard]] Saved save() const { return {{r_.saved(), z_.saved(), p_.saved()}, state_.download()}; }
  void restore(const Saved& saved);

 private:
  Multigrid* multigrid_;
  Buffer<float> r_;
  Buffer<float> z_;  ///< Once the direction has been updated, it holds q.
  Buffer<float> p_;
  Buffer<IterationState> state_;
  Reduction dot_;
  int is_conjugate_ = 1;
};

}  // namespace warpglass
