// Each partner has a thread that feeds it. The first device is fed by the simulation's own thread, which also
// merges the partners' results.
#include "compute/core/sharing/work_queue.h"

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <thread>

#include "compute/base/interruption.h"
#include "compute/core/sharing/report.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;
/// How often an idle device asks again, since a piece that it was refused may be its own by then.
constexpr std::chrono::microseconds retry_interval{500};

std::atomic<int> partner_threads = 0;

/// GPUs keep a quarter of the threads to feed them, and at least one each. The members that are the CPU
/// divide the rest.
std::optional<cpu::ThreadSubset> threads_for(std::span<const Scheduler::Member> members, std::size_t member) {
  int cpus = 0;
  int gpus = 0;
  for (const Scheduler::Member& each : members) {
    cpus += each.device.backend == Backend::cpu ? 1 : 0;
    gpus += each.device.processor != Processor::cpu ? 1 : 0;
  }
  if (members[member].device.backend != Backend::cpu || cpus + gpus == 1) return std::nullopt;
  const int feeding = gpus > 0 ? std::max(gpus, cpu::thread_count() / 4) : 0;
  return cpu::ThreadSubset((cpu::thread_count() - feeding) / cpus);
}

void run_on(const std::optional<cpu::ThreadSubset>& threads, const std::function<void()>& work) {
  threads ? threads->run(work) : work();
}

}  // namespace

/// The partners' threads share it, and may outlive their queue. So nothing waits for one that is still
/// starting, compiling or stalled.
class WorkQueue::Running : public std::enable_shared_from_this<Running> {
 public:
  Running(std::shared_ptr<Device> device, Scheduler scheduler, Seconds time)
      : device_(std::move(device)),
        scheduler_(std::move(scheduler)),
        own_threads_(threads_for(scheduler_.members(), 0)),
        last_active_(time) {}

  void stop() {
    const Lock lock(mutex_);
    is_over_ = true;
    changed_.notify_all();
  }

  [[nodiscard]] std::shared_ptr<Running> checkpoint(const Running* replaced) const {
    Scheduler copy = read(&Scheduler::stopped);
    if (replaced != nullptr) replaced->read([&](const Scheduler& known) { copy.learn_speed_from(known); });
    return std::make_shared<Running>(device_, std::move(copy), time());
  }

  template <class Reader>
  std::invoke_result_t<Reader, const Scheduler&> read(const Reader& reader) const {
    const Lock lock(mutex_);
    return std::invoke(reader, scheduler_);
  }

  [[nodiscard]] Seconds time() const {
    const Lock lock(mutex_);
    return last_active_;
  }

  void advance(const Allowance& allowance, Kernels kernels, const SharedWork& work) {
    Lock lock(mutex_);
    if (!scheduler_.has_running_partner())
      origin_ = Clock::now() - std::chrono::duration_cast<Clock::duration>(last_active_);
    allowance_ = allowance;
    kernels_ = kernels;
    if (!has_threads_ && scheduler_.wants_partners()) {
      has_threads_ = true;
      for (std::size_t member = 1; member < scheduler_.members().size(); ++member)
        start_thread(member, work.prepare_partner);
    }
    changed_.notify_all();

    std::optional<Piece> piece;
    for (const Seconds deadline = now() + allowance.budget;;) {
      piece = scheduler_.take(0, allowance, now());
      if (piece || !results_.empty()) break;
      if (scheduler_.take_back_late_pieces(now())) continue;
      changed_.wait_for(lock, retry_interval);
      if (now() > deadline) break;
    }
    if (piece) do_own_piece(lock, *piece, work);
    for (const auto& [merged, result] : std::exchange(results_, {})) {
      lock.unlock();
      work.merge(merged, result);
      lock.lock();
      scheduler_.note_merged(merged);
    }
    allowance_.reset();
    last_active_ = now();
    is_over_ = scheduler_.units_done() == scheduler_.plan().units;
    if (is_over_) changed_.notify_all();
  }

 private:
  [[nodiscard]] Seconds now() const { return Clock::now() - origin_; }

  void do_own_piece(Lock& lock, Piece piece, const SharedWork& work) {
    const std::optional<SharingSettings>& sharing = scheduler_.plan().sharing;
    const double slowdown = sharing && scheduler_.members().size() > 1 ? sharing->slowdown : 1;
    // While no partner is at work, the first device may as well have all the threads. But a lesson's devices
    // must keep their speeds.
    const bool is_lesson = sharing && (sharing->balance == Balance::manual || slowdown > 1);
    const auto threads = is_lesson || scheduler_.has_running_partner() ? own_threads_ : std::nullopt;
    lock.unlock();
    bool is_done = false;
    try {
      const auto start = Clock::now();
      run_on(threads, [&] { work.on_first_device(piece); });
      is_done = true;
      for (const auto end = start + slowdown * (Clock::now() - start); Clock::now() < end;
           throw_if_cancelled())
        std::this_thread::sleep_for(std::min<Seconds>(end - Clock::now(), Seconds(0.05)));
    } catch (...) {
      lock.lock();
      allowance_.reset();
      is_done ? static_cast<void>(scheduler_.finish(0, now())) : scheduler_.take_back(0, now());
      throw;
    }
    lock.lock();
    scheduler_.finish(0, now());
  }

  void start_thread(std::size_t member, const std::function<PartnerWork(Device&)>& prepare) {
    ++partner_threads;
    std::thread([job = std::make_unique<std::function<void()>>([self = shared_from_this(), member, prepare] {
                   self->serve(member, prepare);
                 })]() mutable {
      (*job)();
      job.reset();  // Its devices must be let go before the thread counts as ended.
      --partner_threads;
      partner_threads.notify_all();
    }).detach();
  }

  /// The whole life of a partner's thread.
  void serve(std::size_t member, const std::function<PartnerWork(Device&)>& prepare) {
    Device::Partner& partner = device_->partner(member - 1);
    const auto threads = read([&](const Scheduler& each) { return threads_for(each.members(), member); });
    try {
      PartnerWork work;
      {
        const Interruptible job_is_over([this] {
          const Lock lock(mutex_);
          return is_over_;
        });
        const std::scoped_lock in_use(partner.mutex);
        throw_if_cancelled();
        if (!partner.device) partner.device = open_unshared_device(device_->info().partners[member - 1]);
        throw_if_cancelled();
        run_on(threads, [&] { work = prepare(*partner.device); });
      }
      const Interruptible taken_back([&] {
        const Lock lock(mutex_);
        return is_over_ || !scheduler_.members()[member].running;
      });
      while (const auto next = wait_for_piece(member)) {
        std::any result;
        try {
          const std::scoped_lock in_use(partner.mutex);
          run_on(threads, [&] { result = work(next->first, next->second); });
        } catch (const Interrupted&) {
          continue;
        }
        const Lock lock(mutex_);
        if (!scheduler_.finish(member, now())) continue;
        results_.emplace_back(next->first, std::move(result));
        last_active_ = now();
        changed_.notify_all();
      }
    } catch (const Interrupted&) {
      return;
    } catch (const std::exception& error) {
      const std::scoped_lock both(partner.mutex, mutex_);
      partner.device.reset();  // The next job opens it afresh.
      scheduler_.fail(member, error.what(), now());
      changed_.notify_all();
    }
  }

  /// Returns nothing once the member has no more to do.
  std::optional<std::pair<Piece, Kernels>> wait_for_piece(std::size_t member) {
    Lock lock(mutex_);
    while (!is_over_ && scheduler_.members()[member].excuse.empty()) {
      if (!allowance_) {
        changed_.wait(lock);
      } else if (const std::optional<Piece> piece = scheduler_.take(member, *allowance_, now())) {
        return std::pair(*piece, kernels_);
      } else {
        changed_.wait_for(lock, 10 * retry_interval);
      }
    }
    return std::nullopt;
  }

  std::shared_ptr<Device> device_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Scheduler scheduler_;
  std::optional<cpu::ThreadSubset> own_threads_;
  std::optional<Allowance> allowance_;  ///< It is empty between calls of advance().
  Kernels kernels_ = Kernels::tuned;
  std::vector<std::pair<Piece, std::any>> results_;
  bool is_over_ = false;
  Clock::time_point origin_;  ///< When the job would have begun if it had never waited.
  Seconds last_active_;
  bool has_threads_ = false;
};

WorkQueue::WorkQueue(Device& device, const JobPlan& plan)
    : running_(
          std::make_shared<Running>(device.shared_from_this(), Scheduler(device.info(), plan), Seconds(0))) {}
WorkQueue::WorkQueue(const WorkQueue& other) : running_(other.running_->checkpoint(nullptr)) {}
WorkQueue::WorkQueue(WorkQueue&& other) noexcept = default;

WorkQueue::~WorkQueue() {
  if (running_) running_->stop();
}

WorkQueue& WorkQueue::operator=(WorkQueue&& other) noexcept {
  if (running_ && this != &other) running_->stop();
  running_ = std::move(other.running_);
  return *this;
}

WorkQueue& WorkQueue::operator=(const WorkQueue& other) {
  if (this == &other) return *this;
  const std::shared_ptr<Running> replaced =
      std::exchange(running_, other.running_->checkpoint(running_.get()));
  if (replaced) replaced->stop();
  return *this;
}

bool partners_are_busy() { return partner_threads > 0; }

void wait_for_partners() {
  for (int count = partner_threads; count > 0; count = partner_threads) partner_threads.wait(count);
}

void WorkQueue::advance(double fraction, Seconds budget, Kernels kernels, const SharedWork& work,
                        std::int64_t own_piece) {
  if (finished()) return;
  const auto wanted =
      static_cast<std::int64_t>(std::ceil(std::min(fraction, 1.0) * static_cast<double>(units())));
  running_->advance({std::max(wanted, units_done() + 1), budget, own_piece}, kernels, work);
}

std::int64_t WorkQueue::units() const {
  return running_->read([](const Scheduler& each) { return each.plan().units; });
}
std::int64_t WorkQueue::units_done() const { return running_->read(&Scheduler::units_done); }
double WorkQueue::fraction_done() const {
  return finished() ? 1 : static_cast<double>(units_done()) / static_cast<double>(units());
}
bool WorkQueue::is_shared() const {
  return running_->read([](const Scheduler& each) { return each.members().size() > 1; });
}
Seconds WorkQueue::time() const { return running_->time(); }

std::vector<Scheduler::Record> WorkQueue::done() const {
  auto records = running_->read(
      [](const Scheduler& each) { return std::vector(each.records().begin(), each.records().end()); });
  std::erase_if(records, [](const Scheduler::Record& each) { return each.is_wasted; });
  return records;
}

void WorkQueue::add_to(Snapshot& snapshot, int columns) const {
  if (is_shared())
    report_sharing(snapshot, running_->read([](const Scheduler& each) { return each; }), time(), columns);
}

}  // namespace warpglass
