// The worker thread that owns the running simulation, and the messages that pass between it and the window's
// thread.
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

/// No call here waits for the simulation. Each leaves a request, and take_updates() collects the answers.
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
    bool restart = false;  ///< Start again, even if only live parameters differ.
    Pace pace;             ///< Replaces the pace, if the job is accepted.
  };

  /// A moment of a timeline to compute. The live run waits for as long as there is one.
  struct SeekRequest {
    std::shared_ptr<const Schedule> schedule;  ///< Null to go back to the live run.
    DeviceInfo device;
    double seconds = 0;
    std::vector<std::string> fields;
    bool operator==(const SeekRequest&) const = default;
  };

  struct Accepted {
    int job;
  };
  struct Refused {
    int job;
    InputError reason;
    std::optional<DeviceError> fault;  ///< Set if the device is to blame, and not the job.
  };
  /// The run cannot go on as it is. Its last good snapshot stands.
  struct Failed {
    std::string reason;
    std::optional<Point> position;  ///< Where in the field it blew up, if it did.
  };
  struct SeekFailed {
    SeekRequest request;
    std::string reason;
  };
  struct Rewound {
    Setup setup;  ///< The set-up at the checkpoint.
  };
  using Event = std::variant<Accepted, Refused, Rewound, Failed, SeekFailed, DeviceError>;

  /// What the window shows of a run at one moment.
  struct Result {
    std::shared_ptr<const Snapshot> snapshot;
    DeviceInfo device;
    KernelMeter meter;
    std::shared_ptr<const History> history;
    bool arrived = false;  ///< Whether the run is at its end, or at the moment that was sought.
    std::vector<double> checkpoints;
  };
  struct Updates {
    std::vector<Event> events;
    std::optional<Result> live;       ///< The live run's, if there is a newer one.
    std::optional<Result> previewed;  ///< The timeline's, if there is a newer one.
    SeekRequest request;              ///< The request that `previewed` answers.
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
  void seek(SeekRequest request);
  /// Computes a sweep, while the live run waits. Null goes back to the live run.
  void sweep(std::shared_ptr<SweepRun> sweep);

  Updates take_updates();

 private:
  struct Inbox {
    std::optional<Job> job;
    std::optional<Pace> pace;
    std::optional<SeekRequest> seek;
    std::optional<double> rewind;
    std::vector<ToolUse> uses;
    int steps = 0;
  };

  void work();
  bool should_interrupt(std::chrono::steady_clock::time_point began);
  void load(const Job& job);
  bool advance_live_run(const Inbox& inbox, Seconds elapsed, bool waits);
  void start_seek(const SeekRequest& request);
  bool continue_seek();
  void drop_device(const DeviceError& fault);
  void post_event(Event event);
  void publish(std::optional<Event> event);
  /// Makes a change to the shared members under the lock, and wakes the worker.
  void post(const std::function<void()>& change);

  // Only the worker thread uses these.
  /// Only the device in use is kept open, so that the others give their memory back.
  std::shared_ptr<Device> device_;
  std::unique_ptr<LiveRun> run_;
  Pace pace_;
  bool broken_ = false;  ///< The run has failed, and is kept only to be rewound.
  SeekRequest seek_;
  std::unique_ptr<Playback> playback_;
  bool seek_is_done_ = true;
  std::chrono::steady_clock::time_point seek_published_at_;

  // Both threads use these, under the mutex.
  std::mutex mutex_;
  std::condition_variable wake_;
  Inbox inbox_;
  std::shared_ptr<SweepRun> sweep_;
  Updates updates_;
  bool notified_ = false;
  bool stopping_ = false;
  std::thread worker_;
};

}  // namespace warpglass
