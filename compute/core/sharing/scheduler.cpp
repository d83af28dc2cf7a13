// Sizes each piece by its device's measured speed, and keeps slow devices from holding up the end of a job.
#include "compute/core/sharing/scheduler.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

/// A piece may be one launch, and that must stay well short of a display's watchdog.
constexpr Seconds longest_own_piece{0.1};
/// Below this, starting a thread and a device costs more than it can gain.
constexpr Seconds shortest_shared_job{0.02};

/// Says why a partner takes more from the first device than it adds. It is empty if it does not.
std::string harm_done_by(const Scheduler::Member& partner, const Scheduler::Member& first) {
  const double relative_speed = partner.units_per_second / first.units_per_second;
  if (partner.device.backend != first.device.backend && partner.device.shares_hardware_with(first.device) &&
      relative_speed < 0.5)
    return "it is a slower way to the same processor";
  // A GPU's job has parts that run on the host, and those are slower while its cores are busy.
  if (partner.device.processor == Processor::cpu && first.device.processor != Processor::cpu &&
      relative_speed < 1.0 / 16)
    return "the CPU is of more use feeding a GPU that is so much faster";
  return "";
}

}  // namespace

std::int64_t aligned_size(std::int64_t position, double max_size) {
  std::int64_t size = 1;
  while (static_cast<double>(4 * size) <= max_size && position % (4 * size) == 0) size *= 4;
  return size;
}

Scheduler::Scheduler(const DeviceInfo& group, const JobPlan& plan) : plan_(plan) {
  for (const DeviceInfo& device : group.members()) members_.push_back({device});
  if (!plan.sharing) members_.resize(1);
  members_.front().is_ready = true;
  if (!plan.sharing || !is_manual()) {
    requeue({0, plan.units});
    return;
  }
  std::int64_t first = 0;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const double fraction = std::lerp(plan.sharing->split, 1.0,
                                      static_cast<double>(i) / static_cast<double>(members_.size() - 1));
    const std::int64_t end = std::llround(fraction * static_cast<double>(plan.units));
    if (end > first) members_[i].reserved.push_back({std::exchange(first, end), end});
  }
}

std::optional<Piece> Scheduler::take(std::size_t member, const Allowance& allowance, Seconds now) {
  Member& own = members_[member];
  own.is_ready = true;
  std::deque<Piece>& source = own.reserved.empty() ? queue_ : own.reserved;
  const auto waiting = static_cast<double>(std::min(allowance.units, plan_.units) - units_taken_);
  if (source.empty() || waiting <= 0 || !own.excuse.empty()) return std::nullopt;

  // A partner holds up nobody, so its pieces grow with the job. Growth from one piece to the next is limited,
  // since a small piece measures latency more than speed.
  const Seconds time =
      member == 0 ? std::min(allowance.budget, longest_own_piece) : std::max(allowance.budget, now / 50);
  double size = std::min(time.count() * own.units_per_second, 8.0 * static_cast<double>(own.largest_piece));
  if (member == 0 && allowance.own_piece > 0) size = static_cast<double>(allowance.own_piece);
  size = std::clamp(size, 1.0, waiting);
  if (members_.size() > 1 && !is_manual()) size = balanced_size(member, size, waiting, now);
  if (size < 1) return std::nullopt;

  const bool from_back = plan_.is_aligned && member > 0;
  Piece& range = from_back ? source.back() : source.front();
  size = std::min(size, static_cast<double>(range.size()));
  const std::int64_t count = plan_.is_aligned ? aligned_size(from_back ? range.end : range.first, size)
                                              : static_cast<std::int64_t>(size);
  const Piece piece =
      from_back ? Piece{range.end - count, range.end} : Piece{range.first, range.first + count};
  range = from_back ? Piece{range.first, piece.first} : Piece{piece.end, range.end};
  if (range.size() == 0) from_back ? source.pop_back() : source.pop_front();
  units_taken_ += count;
  own.running = {member, piece, now};
  return piece;
}

/// A partner is taken to be as fast as the first device until it has been measured. Any worse guess could
/// keep it from ever getting a piece, and a hopeful one costs little, since a late piece is taken back.
double Scheduler::expected_speed(std::size_t member) const {
  const double measured = members_[member].units_per_second;
  return measured > 0 ? measured : members_.front().units_per_second;
}

double Scheduler::units_left(const Record& running, Seconds now) const {
  return std::max(static_cast<double>(running.piece.size()) -
                      expected_speed(running.member) * (now - running.start).count(),
                  0.0);
}

/// Returns the size that `wanted` should be cut or raised to, or zero if the member should take nothing.
double Scheduler::balanced_size(std::size_t member, double wanted, double waiting, Seconds now) const {
  const double speed = expected_speed(member);
  if (speed == 0) return member == 0 ? wanted : 0;
  // A partner's piece must save the first device more time than merging it costs.
  double smallest = std::max(std::ceil(2 * plan_.merge_time.count() * expected_speed(0)), 1.0);
  if (plan_.is_aligned) smallest = static_cast<double>(aligned_size(0, 4 * smallest - 1));
  // What is too little for any partner is the first device's, however slow that is.
  if (waiting < smallest) return member == 0 ? wanted : 0;
  double others_speed = 0;
  double fastest_other = 0;
  double left = waiting;
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const Member& other = members_[i];
    if (i == member || !other.is_ready || !other.excuse.empty() || other.units_per_second == 0) continue;
    others_speed += other.units_per_second;
    fastest_other = std::max(fastest_other, other.units_per_second);
    if (other.running) left += units_left(*other.running, now);
  }
  if (others_speed == 0) return wanted;
  // With its fair part of what is left, it would finish together with the others. A partner takes at most
  // half of that, since a misjudged piece of its own is wasted.
  const double fair = left * speed / (speed + others_speed);
  const double size =
      std::max(std::min(wanted, member == 0 ? 1.05 * fair : fair / 2), member == 0 ? 1 : smallest);
  const double others_time = std::max(left / others_speed, size / fastest_other);
  // The fastest device always passes this test, so the job cannot stand still.
  return std::floor(size) / speed <= others_time ? size : 0;
}

bool Scheduler::finish(std::size_t member, Seconds now) {
  Member& own = members_[member];
  if (!own.running) return false;
  Record record = *own.running;
  own.running.reset();
  record.end = std::max(now, record.start + Seconds(1e-9));
  const Seconds time = record.end - record.start;
  const bool is_warm = own.largest_piece > 0;
  own.units_per_second = static_cast<double>(record.piece.size()) / time.count();
  own.largest_piece = std::max(own.largest_piece, record.piece.size());
  member == 0 ? keep(record) : unmerged_.push_back(record);

  // A first piece may have compiled, and a short one measures only latency.
  if (member > 0 && !is_manual() && is_warm && time > Seconds(0.015))
    own.excuse = harm_done_by(own, members_.front());
  return true;
}

void Scheduler::note_merged(Piece piece) {
  const auto record = std::ranges::find(unmerged_, piece, &Record::piece);
  keep(*record);
  unmerged_.erase(record);
}

void Scheduler::keep(const Record& record) {
  constexpr std::size_t max_separate = 512;
  members_[record.member].units_done += record.piece.size();
  const auto last = std::ranges::find(records_.rbegin(), records_.rend(), record.member, &Record::member);
  if ((members_.size() == 1 || records_.size() >= max_separate) && last != records_.rend() &&
      !last->is_wasted && last->piece.end == record.piece.first) {
    last->piece.end = record.piece.end;
    last->end = record.end;
  } else {
    records_.push_back(record);
  }
}

void Scheduler::requeue(Piece piece) {
  if (piece.size() > 0)
    queue_.insert(std::ranges::lower_bound(queue_, piece.first, {}, &Piece::first), piece);
}

void Scheduler::take_back(std::size_t member, Seconds now) {
  const std::optional<Record> running = std::exchange(members_[member].running, std::nullopt);
  if (!running) return;
  records_.push_back({member, running->piece, running->start, now, true});
  requeue(running->piece);
  units_taken_ -= running->piece.size();
  members_[member].is_ready = member == 0;
}

void Scheduler::fail(std::size_t member, const std::string& cause, Seconds now) {
  Member& own = members_[member];
  take_back(member, now);
  for (const Piece piece : std::exchange(own.reserved, {})) requeue(piece);
  own.excuse = cause;
  own.has_failed = true;
}

bool Scheduler::take_back_late_pieces(Seconds now) {
  bool took_some = false;
  for (std::size_t i = 1; i < members_.size() && !is_manual(); ++i) {
    Member& other = members_[i];
    if (!other.running) continue;
    const auto size = static_cast<double>(other.running->piece.size());
    const Seconds own_time(size / expected_speed(0));
    const Seconds spent = now - other.running->start;
    const Seconds to_go = Seconds(size / expected_speed(i)) - spent;
    // A piece that is overdue may never come, so it is waited for only a little.
    if (to_go <= own_time && -to_go <= own_time / 2) continue;
    other.units_per_second = std::min(expected_speed(i), size / spent.count());
    take_back(i, now);
    took_some = true;
  }
  return took_some;
}

Scheduler Scheduler::stopped() const {
  Scheduler copy = *this;
  for (Member& member : copy.members_) {
    if (member.running) copy.unmerged_.push_back(*member.running);
    member.running.reset();
    member.is_ready = &member == copy.members_.data();
  }
  for (const Record& record : std::exchange(copy.unmerged_, {})) {
    Member& owner = copy.members_[record.member];
    is_manual() && !owner.has_failed ? owner.reserved.push_front(record.piece) : copy.requeue(record.piece);
    copy.units_taken_ -= record.piece.size();
  }
  return copy;
}

void Scheduler::learn_speed_from(const Scheduler& other) {
  const Member& known = other.members_.front();
  if (members_.front().largest_piece > 0 || other.plan_.units != plan_.units) return;
  members_.front().units_per_second = known.units_per_second;
  members_.front().largest_piece = known.largest_piece;
}

bool Scheduler::wants_partners() const {
  const double speed = members_.front().units_per_second;
  return members_.size() > 1 &&
         (is_manual() || (speed > 0 && Seconds(static_cast<double>(plan_.units - units_taken_) / speed) >
                                           shortest_shared_job));
}

bool Scheduler::has_running_partner() const {
  return std::any_of(members_.begin() + 1, members_.end(),
                     [](const Member& each) { return each.running.has_value(); });
}

std::int64_t Scheduler::units_done() const {
  std::int64_t units = 0;
  for (const Member& member : members_) units += member.units_done;
  return units;
}

}  // namespace warpglass
