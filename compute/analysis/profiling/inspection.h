// What is known of the machine at work on a run.
#pragma once

#include <memory>

#include "compute/analysis/profiling/warps.h"
#include "compute/core/kernel_profile.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// One step, or the start of a map or search, with every launch instrumented.
struct Probe {
  struct Kernel {
    std::string name;
    int launches = 0;
    Seconds time{0};
  };

  std::vector<Kernel> kernels;  ///< The main one comes first.
  Launch launch;                ///< Its longest launch.
  bool layout_is_modelled = false;
  bool schedule_is_modelled = false;  ///< Then its times count waves of blocks.
  int multiprocessors = 0;
  double work_per_second = 0;  ///< With no instruments.
};

/// The same work from the same state, by the kernel in use and by the plainest one.
struct Trial {
  std::string variant;
  std::string reference;
  double work_per_second = 0;
  double reference_work_per_second = 0;
  std::string extent;  ///< How much was run, as in "16 steps".
  /// The sum of the differences' sizes over that of the values. NaN if there was nothing to compare.
  double difference = 0;
};

struct Ceilings {
  double bytes_per_second = 0;
  double operations_per_second = 0;
};

struct Straddlers {
  std::vector<Cells> cells;  ///< Those of the warps with lanes on both sides of a front.
  std::int64_t count = 0;
  std::int64_t warps = 0;
};

/// A stretch of the host's clock.
struct Activity {
  enum class Kind : std::uint8_t { kernels, snapshot, copy, drawing };
  using Moment = std::chrono::steady_clock::time_point;

  Kind kind;
  Moment start;
  Moment end;
};

/// Measurements can be set side by side if they are of the same subject.
struct Subject {
  std::string device;
  Setup setup;  ///< But for the choice of a kernel.
  bool operator==(const Subject&) const = default;
};

struct Inspection {
  KernelProfile kernel_profile;
  Subject subject;
  std::string variant;  ///< The kernel and block shape in use.
  // Each of the rest is there only if what is on show needs it.
  std::shared_ptr<const Probe> probe;
  std::shared_ptr<const Trial> trial;
  Ceilings ceilings;
  std::optional<Straddlers> straddlers;
  std::vector<Activity> activities;  ///< The solver's latest, ending with the making of this snapshot.
  std::string trouble;               ///< Why there is no probe.

  /// The launch's blocks as they lie on that field. Nothing if its items are not the field's cells.
  [[nodiscard]] std::optional<BlockLayout> layout_on(const Field& field) const;
};

}  // namespace warpglass
