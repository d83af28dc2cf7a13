// Decides which device does which piece of a job. It has no threads and no clock: the caller gives the time.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// A range of a job's units, which may be tiles of points, blocks of a matrix or passes of rays.
struct Piece {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - first; }
  bool operator==(const Piece&) const = default;
};

/// The largest power of four that is at most `max_size`, and of which `position` is a multiple.
std::int64_t aligned_size(std::int64_t position, double max_size);

/// About how long it takes to copy that many bytes to a device, and add them to what is there.
inline Seconds time_to_merge(std::size_t bytes) { return Seconds(static_cast<double>(bytes) / 4e9); }

/// What the scheduler must know about a job.
struct JobPlan {
  std::int64_t units = 0;
  /// If it is empty, the first device does the job alone.
  std::optional<SharingSettings> sharing;
  /// About how long the first device takes to add a partner's result to its own, whatever the piece's size.
  Seconds merge_time{0};
  /// Each piece must have an aligned_size(). Partners then take theirs from the back of the queue, so that
  /// the first device's stay large.
  bool is_aligned = false;
};

/// How far the job may go for now, and in what steps.
struct Allowance {
  std::int64_t units = 0;      ///< No more than this many may be done or under way.
  Seconds budget{0};           ///< About how long a piece should take.
  std::int64_t own_piece = 0;  ///< If it is not zero, the first device takes this many, whatever the budget.
};

/// Member 0 is the group's first device. It works in place, so its piece is done when it finishes. A
/// partner's result is kept apart until it is merged, so its piece can be taken back and given to another.
class Scheduler {
 public:
  /// A piece that a member has worked on.
  struct Record {
    std::size_t member = 0;
    Piece piece;
    Seconds start{0};
    Seconds end{0};
    bool is_wasted = false;  ///< The member failed or was too late, so the piece went back into the queue.
  };
  struct Member {
    DeviceInfo device;
    std::int64_t units_done = 0;
    std::string excuse;  ///< Why it takes no more pieces. It is empty while it does.
    bool has_failed = false;

    std::deque<Piece> reserved;  ///< Its part of a manual split.
    std::optional<Record> running;
    bool is_ready = false;        ///< It has set itself up, and is not busy with a piece that was taken back.
    double units_per_second = 0;  ///< Measured on its last piece, copies included.
    std::int64_t largest_piece = 0;
  };

  Scheduler(const DeviceInfo& group, const JobPlan& plan);

  /// Gives the member a piece, unless there is none, or the others would finish the job before it did that.
  std::optional<Piece> take(std::size_t member, const Allowance& allowance, Seconds now);
  /// Returns false if the piece has been taken back meanwhile.
  bool finish(std::size_t member, Seconds now);
  /// Counts a partner's finished piece as done.
  void note_merged(Piece piece);
  /// Puts the piece that the member is working on back into the queue.
  void take_back(std::size_t member, Seconds now);
  void fail(std::size_t member, const std::string& cause, Seconds now);
  /// For when the first device has nothing else to do: requeues each piece that it would finish sooner than
  /// its owner will. Returns whether there was one.
  bool take_back_late_pieces(Seconds now);

  /// The job as it would be if all members stopped now, and only what is done were kept.
  [[nodiscard]] Scheduler stopped() const;
  /// Takes over what another scheduler of the same job has learnt of the first device's speed.
  void learn_speed_from(const Scheduler& other);

  /// Whether the job is long enough to be worth the partners' setting up.
  [[nodiscard]] bool wants_partners() const;
  [[nodiscard]] bool has_running_partner() const;
  [[nodiscard]] const JobPlan& plan() const { return plan_; }
  [[nodiscard]] std::int64_t units_done() const;
  [[nodiscard]] std::span<const Member> members() const { return members_; }
  /// The pieces that are done or wasted. Neighbours by one member may have been joined.
  [[nodiscard]] std::span<const Record> records() const { return records_; }

 private:
  [[nodiscard]] bool is_manual() const {
    return members_.size() > 1 && plan_.sharing && plan_.sharing->balance == Balance::manual;
  }
  [[nodiscard]] double expected_speed(std::size_t member) const;
  [[nodiscard]] double units_left(const Record& running, Seconds now) const;
  [[nodiscard]] double balanced_size(std::size_t member, double wanted, double waiting, Seconds now) const;
  void keep(const Record& record);
  void requeue(Piece piece);

  JobPlan plan_;
  std::vector<Member> members_;
  std::deque<Piece> queue_;
  std::vector<Record> unmerged_;
  std::vector<Record> records_;
  std::int64_t units_taken_ = 0;  ///< Those that are running, unmerged or done.
};

}  // namespace warpglass
