// BackgroundEvaluation: evaluates on a thread of its own, so that a newer edit can cancel it at any moment.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "compute/base/interruption.h"
#include "compute/kernel_lab/evaluation.h"

namespace warpglass::kernel_lab {

class BackgroundEvaluation {
 public:
  struct News {
    std::shared_ptr<const Evaluation> evaluation;  ///< Null if there is nothing new.
    bool is_finished = false;
  };

  explicit BackgroundEvaluation(EvaluationJob job)
      : job_(std::move(job)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  /// Waits no longer than `budget`. Throws whatever the evaluation threw.
  News wait(std::chrono::duration<double> budget) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, budget, [this] { return news_.evaluation || news_.is_finished; });
    if (failure_) std::rethrow_exception(failure_);
    return {std::move(news_.evaluation), news_.is_finished};
  }

 private:
  void run(const std::stop_token& stop) {
    const auto post = [this](const auto& change) {
      const std::scoped_lock lock(mutex_);
      change();
      changed_.notify_one();
    };
    try {
      const Interruptible interruptible([&stop] { return stop.stop_requested(); });
      evaluate(job_, [&](const Evaluation& made) {
        post([&] { news_.evaluation = std::make_shared<const Evaluation>(made); });
      });
    } catch (...) {
      post([this] { failure_ = std::current_exception(); });
    }
    post([this] { news_.is_finished = true; });
  }

  EvaluationJob job_;
  std::mutex mutex_;
  std::condition_variable changed_;
  News news_;
  std::exception_ptr failure_;
  std::jthread thread_;  ///< It is last, so that it is stopped and joined before the rest goes.
};

}  // namespace warpglass::kernel_lab
