// Decides when a checkpoint is due, and which ones to drop when memory is short.
#include "app/engine/run/checkpoints.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"

namespace warpglass {
namespace {

constexpr double checkpoints_per_run = 100;
constexpr std::size_t max_checkpoints = 200;

}  // namespace

Checkpoints::Checkpoints(double run_length)
    : spacing_((run_length > 0 ? run_length : 1) / checkpoints_per_run) {}

void Checkpoints::set_budget(double bytes) {
  budget_bytes_ = bytes;
  thin();
}

void Checkpoints::record(const Run& run) {
  const double position = run.progress().position;
  if (std::exchange(rewound_, false))
    std::erase_if(saved_, [&](const Run::Saved& each) { return each.position > run.restored_position(); });
  if (saved_.empty() || position >= saved_.back().position + spacing_) add(run);
}

void Checkpoints::add(const Run& run) {
  if (budget_bytes_ <= bytes_each_) return;
  try {
    saved_.push_back(run.save());
    bytes_each_ = static_cast<double>(saved_.back().checkpoint.bytes);
  } catch (const RunError&) {
    reduce_budget();
  } catch (const std::bad_alloc&) {
    reduce_budget();
  }
  thin();
}

/// Halves the budget when the device's memory is full, but leaves room for the first checkpoint.
void Checkpoints::reduce_budget() {
  budget_bytes_ =
      saved_.empty() ? 0 : std::max(bytes() / 2, static_cast<double>(saved_.front().checkpoint.bytes));
  bytes_each_ = std::max(bytes_each_, saved_.size() <= 2 ? budget_bytes_ : 0);
}

/// The first and the last stay for as long as they can.
void Checkpoints::thin() {
  while (saved_.size() > max_checkpoints || bytes() > budget_bytes_) {
    if (saved_.size() <= 2) {
      saved_.pop_back();
      spacing_ *= 2;
      continue;
    }
    std::size_t index = 0;
    const std::size_t last = saved_.size() - 1;
    std::erase_if(saved_, [&](const Run::Saved& /*each*/) {
      const std::size_t own = index++;
      return own % 2 == 1 && own != last;
    });
    spacing_ = std::max(2 * spacing_, saved_.back().position / static_cast<double>(saved_.size()));
  }
}

void Checkpoints::rewind(Run& run, double position, bool keep_present) {
  if (saved_.empty()) return;
  if (!std::exchange(rewound_, true) && keep_present) {
    if (saved_.size() > 1 && saved_.back().position >= run.progress().position) saved_.pop_back();
    add(run);
  }
  if (saved_.empty()) return;
  run.restore(*std::ranges::min_element(
      saved_, {}, [position](const Run::Saved& each) { return std::abs(each.position - position); }));
}

std::vector<double> Checkpoints::positions() const {
  std::vector<double> positions;
  positions.reserve(saved_.size());
  for (const Run::Saved& each : saved_) positions.push_back(each.position);
  return positions;
}

double Checkpoints::bytes() const {
  double total = 0;
  for (const Run::Saved& each : saved_) total += static_cast<double>(each.checkpoint.bytes);
  return total;
}

}  // namespace warpglass
