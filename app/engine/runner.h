#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "app/engine/live_run.h"
#include "compute/core/error.h"

namespace warpglass {

/// The worker thread that owns the running simulation. No call here waits for it.
///
/// At most three snapshots live at once: one that the window draws, the newest, and one being filled.
/// Slow motion keeps the two that it blends as well.
class Runner {
 public:
  /// A set-up to change to. The present run carries on unless and until the new one is ready.
  struct Job {
    int id = 0;
    Backend backend = Backend::cpu;
    const SimulationType* type = nullptr;
    Setup setup;
    bool restart = false;  ///< Even if only live parameters differ.
    Pace pace;             ///< Replaces the pace, if the job is accepted.
  };

  struct Accepted {
    int job;
  };
  struct Refused {
    int job;
    InputError reason;
  };
  /// The run cannot go on. Its last good snapshot stands.
  struct Failed {
    std::string reason;
  };
  using Event = std::variant<Accepted, Refused, Failed>;

  struct News {
    std::vector<Event> events;
    std::shared_ptr<const Snapshot> snapshot;  ///< Null if there is no newer one. The rest goes with it.
    std::string device_name;
    KernelMeter meter;
    bool at_end = false;
  };

  /// `device` is used for jobs on its back end; others are opened when first asked for.
  explicit Runner(std::shared_ptr<Device> device);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Replaces any job that has not been started, so that a dragged slider cannot queue up work.
  void submit(Job job);
  void set_pace(Pace pace);
  void use(ToolUse use);
  void step();

  News take_news();

 private:
  struct Inbox {
    std::optional<Job> job;
    std::optional<Pace> pace;
    std::vector<ToolUse> uses;
    int steps = 0;
  };

  void work();
  void load(const Job& job);
  bool tend(const Inbox& inbox, Seconds elapsed);
  void publish(std::optional<Event> event);
  void post(const std::function<void()>& change);

  // The worker's own.
  std::map<Backend, std::shared_ptr<Device>> devices_;
  std::unique_ptr<LiveRun> run_;
  Pace pace_;

  std::mutex mutex_;
  std::condition_variable wake_;
  Inbox inbox_;
  News news_;
  bool poked_ = false;
  bool stopping_ = false;
  std::thread worker_;
};

}  // namespace warpglass
