// LiveBuffers: the state of a run with `swap`, and the steps that advance it on the GPU or in the tracer.
#pragma once

#include "compute/kernel_lab/evaluation.h"
#include "compute/kernel_lab/process/gpu_session.h"

namespace warpglass::kernel_lab {

class LiveBuffers {
 public:
  struct State {
    Contents contents;
    std::int64_t steps = 0;
    std::shared_ptr<const NvrtcOutput> ptx;  ///< The code that the variables in `contents` belong to.
  };

  LiveBuffers(const Buffers& buffers, Contents contents, std::optional<Gpu> gpu);

  /// Steps are taken with this code and these constants from now on.
  void follow(std::shared_ptr<const Evaluation> evaluation, const Definitions& definitions,
              double time_limit_seconds);
  /// The constants must leave the launches' sizes as they are.
  void take_arguments(const Definitions& definitions) { definitions_ = definitions; }
  /// Why it can take no steps with this code, or nothing if it can.
  [[nodiscard]] const std::optional<std::string>& halt() const { return halt_; }

  /// Takes `count` steps, unless it halts.
  void step(std::int64_t count);
  /// Sets the cells of the buffer's picture that lie within the circle.
  void paint(const BufferFormula& paint, Point centre, double radius);

  /// Fetches the buffer from the GPU if it is newer there.
  std::shared_ptr<ByteVector> buffer(std::size_t index);
  const State& whole_state();
  /// Goes back to a state, and lets go of a halt that a later step led to.
  void rewind(const State& state);

  [[nodiscard]] std::int64_t steps() const { return state_.steps; }
  [[nodiscard]] double threads_run() const { return threads_run_; }
  /// Those of the steps with this code, beyond what its trace found.
  [[nodiscard]] const Report& report() const { return report_; }
  /// The time on the GPU of the first step with this code, which is the one that was traced.
  [[nodiscard]] std::optional<double> seconds_per_step() const { return seconds_per_step_; }

 private:
  void step_on_gpu(std::int64_t count, const std::function<std::vector<Launch>(std::int64_t)>& launches_at);
  void start_session(const std::vector<Launch>& next_step);
  void restore(const State& state);
  void step_in_tracer(const std::vector<Launch>& launches);
  /// If the GPU fails in `work`, the run goes back to its last whole state, and halts.
  void guard(const std::function<void()>& work);

  std::vector<BufferInfo> buffers_;
  std::vector<std::pair<std::size_t, std::size_t>> swaps_;
  std::optional<Gpu> gpu_;
  std::shared_ptr<const Evaluation> evaluation_;
  Definitions definitions_;
  double time_limit_seconds_ = 0;
  std::optional<std::string> halt_ = "";
  std::optional<std::string> halt_of_code_ = halt_;  ///< It holds at any step.
  Report report_;

  State state_;  ///< A buffer here is null while the GPU has a newer one.
  State last_whole_;
  std::unique_ptr<GpuSession> session_;
  std::vector<std::size_t>
      gpu_indices_;  ///< Where each buffer now is in the session, after the swaps so far.
  double threads_run_ = 0;
  bool has_newer_variables_ = false;  ///< On the GPU.
  std::optional<double> seconds_per_step_;
};

}  // namespace warpglass::kernel_lab
