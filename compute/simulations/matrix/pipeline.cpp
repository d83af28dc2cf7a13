// Runs the two copies on threads of their own, while the calling thread waits for the kernel.
#include "compute/simulations/matrix/pipeline.h"

#include <future>

namespace warpglass::matrix {

Pipeline::Pipeline(Device& device, const Partition& partition, std::shared_ptr<const Factors> factors,
                   Multiplier multiplier, bool overlaps)
    : partition_(partition),
      factors_(std::move(factors)),
      multiplier_(std::move(multiplier)),
      overlaps_(overlaps),
      outgoing_(static_cast<std::size_t>(partition.rows) * partition.columns,
                factors_->is_pinned() ? &device : nullptr) {
  for (std::size_t slot = 0; slot < 2; ++slot) {
    a_.at(slot) = Buffer<float>(device, static_cast<std::size_t>(partition.rows) * partition.depth);
    b_.at(slot) = Buffer<float>(device, static_cast<std::size_t>(partition.columns) * partition.depth);
    c_.at(slot) = Buffer<float>(device, outgoing_.span().size());
  }
  if (device.backend() == Backend::cpu) return;
  // Some drivers compile at the first launch, which is no part of the timeline.
  step(0);
  multiplier_.multiply({0, partition.depth, partition.columns}, MATRIX_BLOCK, a_.at(a_slot_), b_.at(slot_),
                       c_[0]);
  device.finish();
  refill({});
}

std::vector<Pipeline::Span> Pipeline::step(std::optional<int> incoming) {
  using Clock = std::chrono::steady_clock;
  const std::size_t other_slot = 1 - slot_;
  const bool needs_a = incoming && partition_.row_of(*incoming) != row_of_a_;
  const auto copy_in = [&](int block) {
    if (needs_a)
      a_.at(1 - a_slot_)
          .upload(factors_->rows_of_a(partition_.row_of(block) * partition_.rows, partition_.rows), 0,
                  Queue::upload);
    b_.at(other_slot).upload(factors_->panel_of_b(partition_.column_of(block)), 0, Queue::upload);
  };
  const auto multiply = [&](int /*block*/) {
    multiplier_.multiply({0, partition_.depth, partition_.columns}, partition_.rows, a_.at(a_slot_),
                         b_.at(slot_), c_.at(slot_));
    c_[0].device().finish();
  };
  const auto copy_out = [&](int /*block*/) {
    c_[0].device().download(c_.at(other_slot).data(), 0, std::as_writable_bytes(outgoing_.span()),
                            Queue::display);
  };

  const auto start = Clock::now();
  const auto timed = [&](Stage stage, std::optional<int> block, auto work) {
    return std::async(
        overlaps_ && block && stage != Stage::kernel ? std::launch::async : std::launch::deferred,
        [=]() -> std::optional<Span> {
          if (!block) return std::nullopt;
          const Seconds from = Clock::now() - start;
          work(*block);
          return Span{stage, *block, {from.count(), Seconds(Clock::now() - start).count()}};
        });
  };
  std::array jobs{timed(Stage::copy_in, incoming, copy_in), timed(Stage::kernel, contents_.loaded, multiply),
                  timed(Stage::copy_out, contents_.multiplied, copy_out)};
  if (overlaps_) jobs[1].wait();
  std::vector<Span> spans;
  for (auto& job : jobs) {
    if (const std::optional<Span> span = job.get()) spans.push_back(*span);
  }
  contents_ = {incoming, contents_.loaded};
  slot_ = other_slot;
  if (needs_a) std::tie(a_slot_, row_of_a_) = std::pair(1 - a_slot_, partition_.row_of(*incoming));
  return spans;
}

void Pipeline::refill(Contents contents) {
  contents_ = {};
  row_of_a_.reset();
  step(contents.multiplied);
  step(contents.loaded);
}

}  // namespace warpglass::matrix
