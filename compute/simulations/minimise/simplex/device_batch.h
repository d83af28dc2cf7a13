// A batch of simplexes on a CUDA or OpenCL device, in float32, with one thread for each.
#pragma once

#include "compute/device/copied_buffer.h"
#include "compute/simulations/minimise/simplex/simplex_batch.h"

namespace warpglass::minimise {

class DeviceSimplexBatch {
 public:
  /// Makes `count` simplexes. They are numbered from `first_number`, and the number chooses each one's
  /// starts.
  DeviceSimplexBatch(const Objective& objective, const SimplexConfig& config, const StartRules& rules,
                     int first_number, int count);

  static double bytes_each(int dimension);
  /// The source that it compiles, after the problem's own.
  static std::string source(int dimension);

  /// Each unfinished simplex makes `rounds` evaluations.
  void run(int rounds);

  [[nodiscard]] bool finished() const { return std::cmp_equal(totals_[FINISHED_COUNT], values_->size()); }
  [[nodiscard]] double evaluations() const {
    return totals_[EVALUATION_COUNT] + std::ldexp(totals_[EVALUATION_COUNT + 1], 32);
  }

  /// Each simplex's lowest value so far. This and best_samples() are valid only after the first round.
  [[nodiscard]] const Buffer<float>& values() const { return *values_; }
  [[nodiscard]] std::vector<Sample> best_samples(std::size_t first, std::size_t count) const;

 private:
  Objective objective_;
  StartRules rules_;
  int first_number_;
  std::shared_ptr<Program> program_;
  std::shared_ptr<const Buffer<float>> config_;
  CopiedBuffer<unsigned> states_;
  CopiedBuffer<float> positions_;
  CopiedBuffer<float> values_;
  CopiedBuffer<unsigned> counts_;
  std::vector<unsigned> totals_ = std::vector<unsigned>(SIMPLEX_COUNT_WORDS);
  bool is_new_ = true;
};

}  // namespace warpglass::minimise
