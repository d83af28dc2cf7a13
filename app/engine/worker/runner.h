#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <variant>

#include "app/engine/worker/live_run.h"
#include "app/engine/worker/playback.h"
#include "app/engine/worker/sweep_run.h"
#include "compute/base/error.h"

namespace warpglass {

/// The worker thread that owns the running simulation. No call here waits for it.
///
/// A run has at most three snapshots at once: one that the window draws, the newest, and one being filled.
/// Slow motion keeps the two that it blends as well.
class Runner {
 public:
  /// A set-up to change to. The present run carries on unless and until the new one is ready.
  struct Job {
    int id = 0;
    DeviceInfo device;
    const SimulationType* type = nullptr;
    Setup setup;
    bool restart = false;  ///< Even if only live parameters differ.
    Pace pace;             ///< Replaces the pace, if the job is accepted.
  };

  /// A moment of a timeline to compute. The live run waits for as long as there is one.
  struct Cue {
    std::shared_ptr<const Schedule> schedule;  ///< Null for none.
    DeviceInfo device;
    double seconds = 0;
    std::vector<std::string> fields;
    bool operator==(const Cue&) const = default;
  };

  struct Accepted {
    int job;
  };
  struct Refused {
    int job;
    InputError reason;
    std::optional<DeviceError> fault;  ///< If the job itself is not to blame.
  };
  /// The run cannot go on as it is. Its last good snapshot stands.
  struct Failed {
    std::string reason;
    std::optional<Point> place;
  };
  struct CueFailed {
    Cue cue;
    std::string reason;
  };
  struct Rewound {
    Setup setup;  ///< As it was then.
  };
  using Event = std::variant<Accepted, Refused, Rewound, Failed, CueFailed, DeviceError>;

  struct Showing {
    std::shared_ptr<const Snapshot> snapshot;
    DeviceInfo device;
    KernelMeter meter;
    std::shared_ptr<const History> history;
    bool arrived = false;  ///< At the run's end, or at the cue.
    std::vector<double> checkpoints;
  };
  struct News {
    std::vector<Event> events;
    std::optional<Showing> live;  ///< Nothing if there is no newer one.
    std::optional<Showing> previewed;
    Cue cue;  ///< The one that was previewed.
  };

  /// `device` is used for the jobs that name it; others are opened when first asked for.
  explicit Runner(std::shared_ptr<Device> device);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  /// Replaces any job that has not been started, so that a dragged slider cannot queue up work. It also
  /// interrupts a set-up or a step that takes seconds.
  void submit(Job job);
  void set_pace(Pace pace);
  void use(ToolUse use);
  void step();
  void rewind(double position);
  void cue(Cue cue);
  /// The live run waits for as long as there is one.
  void sweep(std::shared_ptr<SweepRun> sweep);

  News take_news();

 private:
  struct Inbox {
    std::optional<Job> job;
    std::optional<Pace> pace;
    std::optional<Cue> cue;
    std::optional<double> rewind;
    std::vector<ToolUse> uses;
    int steps = 0;
  };

  void work();
  bool gives_way(std::chrono::steady_clock::time_point began);
  void load(const Job& job);
  bool tend(const Inbox& inbox, Seconds elapsed, bool waits);
  void take_cue(const Cue& cue);
  bool follow_cue();
  void abandon(const DeviceError& fault);
  void tell(Event event);
  void publish(std::optional<Event> event);
  void post(const std::function<void()>& change);

  // The worker's own.
  std::shared_ptr<Device>
      device_;  ///< Only the one in use is kept, so that the others give their memory back.
  std::unique_ptr<LiveRun> run_;
  Pace pace_;
  bool broken_ = false;  ///< The run has failed, and is kept only to be rewound.
  Cue cue_;
  std::unique_ptr<Playback> playback_;
  bool cue_met_ = true;
  std::chrono::steady_clock::time_point cue_shown_at_;

  std::mutex mutex_;
  std::condition_variable wake_;
  Inbox inbox_;
  std::shared_ptr<SweepRun> sweep_;
  News news_;
  bool poked_ = false;
  bool stopping_ = false;
  std::thread worker_;
};

}  // namespace warpglass
