// WorkQueue: runs one job on a device and its partners, which all take pieces from one queue.
#pragma once

#include <any>
#include <functional>
#include <memory>

#include "compute/core/sharing/scheduler.h"

namespace warpglass {

/// Does a piece on a partner, and returns its result in host memory. It should call throw_if_cancelled()
/// between launches.
using PartnerWork = std::function<std::any(Piece, Kernels)>;

/// The three things that a simulation supplies, to have its job shared.
struct SharedWork {
  /// Does a piece on the first device, on the calling thread, and waits for it.
  std::function<void(Piece)> on_first_device;
  /// Sets a partner up. This and its result run on the partner's own thread, so they must own all they use.
  std::function<PartnerWork(Device&)> prepare_partner;
  /// Adds a partner's result to the first device's, on the calling thread.
  std::function<void(Piece, const std::any&)> merge;
};

/// With no partners it has no threads, and only sizes batches. A copy is a checkpoint: it has the pieces that
/// are done, and the rest are in its queue again.
class WorkQueue {
 public:
  WorkQueue(Device& device, const JobPlan& plan);
  WorkQueue(const WorkQueue& other);
  WorkQueue(WorkQueue&& other) noexcept;
  WorkQueue& operator=(const WorkQueue& other);
  WorkQueue& operator=(WorkQueue&& other) noexcept;
  ~WorkQueue();

  /// Does one piece on the first device, and goes no further than `fraction` of the job. Partners start
  /// pieces only during this call, but may finish them after it. `own_piece` is that of an Allowance.
  void advance(double fraction, Seconds budget, Kernels kernels, const SharedWork& work,
               std::int64_t own_piece = 0);

  [[nodiscard]] std::int64_t units() const;
  [[nodiscard]] std::int64_t units_done() const;
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] bool finished() const { return units_done() == units(); }
  [[nodiscard]] bool is_shared() const;
  /// The wall time so far, without the gaps in which no device was asked to work.
  [[nodiscard]] Seconds time() const;
  /// The pieces that are done, and who did each.
  [[nodiscard]] std::vector<Scheduler::Record> done() const;

  /// Adds each device's fraction, the timeline and notes of any failures. If the units are the cells of a
  /// grid, numbered row by row from the bottom, `columns` is its width.
  void add_to(Snapshot& snapshot, int columns = 0) const;

 private:
  class Running;
  std::shared_ptr<Running> running_;
};

/// A partner's thread may outlive its job by a launch, or by a whole compilation. The process must not run
/// its static destructors meanwhile. To wait for those threads, every queue must be finished or gone.
bool partners_are_busy();
void wait_for_partners();

}  // namespace warpglass
