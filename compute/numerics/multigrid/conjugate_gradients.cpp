// Queues the two halves of an iteration. None of it waits for the device.
#include "compute/numerics/multigrid/conjugate_gradients.h"

namespace warpglass {
namespace {

Size dot_threads(const Multigrid& multigrid) {
  return {SEGMENT_LENGTH, ceil_div(multigrid.threads().y, SEGMENTS_PER_DOT)};
}

}  // namespace

ConjugateGradients::ConjugateGradients(Multigrid& multigrid)
    : multigrid_(&multigrid),
      r_(multigrid.make_vector()),
      z_(multigrid.make_vector()),
      p_(multigrid.make_vector()),
      state_(multigrid.device(), std::array{IterationState{}}) {}

void ConjugateGradients::reset() {
  for (Buffer<float>* vector : {&r_, &z_, &p_}) vector->zero();
  state_.zero();
  dot_ = Reduction(multigrid_->device(), dot_threads(*multigrid_).count());
}

void ConjugateGradients::queue_restart(bool is_conjugate) {
  is_conjugate_ = is_conjugate ? 1 : 0;
  launch<restart_iterations>(multigrid_->device(), {1, 1}, state_);
}

void ConjugateGradients::queue_precondition(const Operator& preconditioner) {
  preconditioner(r_, z_);
  launch<choose_beta>(multigrid_->device(), {1, 1}, is_conjugate_, queue_dot(r_, z_), state_);
}

void ConjugateGradients::queue_update(const Operator& matrix, Buffer<float>& solution) {
  const Multigrid& grid = *multigrid_;
  Buffer<float>& q = z_;
  launch<update_direction>(grid.device(), grid.threads(), grid.level(), grid.segments(), state_, z_, p_);
  matrix(p_, q);
  launch<choose_alpha>(grid.device(), {1, 1}, is_conjugate_,
                       is_conjugate_ != 0 ? queue_dot(p_, q) : dot_.result(), state_);
  launch<update_solution>(grid.device(), grid.threads(), grid.level(), grid.segments(), state_, p_, q,
                          solution, r_);
}

const Buffer<Partial>& ConjugateGradients::queue_dot(const Buffer<float>& a, const Buffer<float>& b) {
  const Multigrid& grid = *multigrid_;
  launch<dot_product_terms>(grid.device(), dot_threads(grid), grid.level(), grid.segments(), grid.threads().y,
                            a, b, dot_.terms());
  dot_.queue();
  return dot_.result();
}

void ConjugateGradients::restore(const Saved& saved) {
  r_.copy_from(*saved.vectors[0]);
  z_.copy_from(*saved.vectors[1]);
  p_.copy_from(*saved.vectors[2]);
  state_.upload(saved.state);
}

}  // namespace warpglass
