// A lease is taken by creating its file exclusively, which is atomic on NFS and Lustre too. A lock would not
// do: those are often mounted with no locks, or with locks that reach only one node. So the holder shows that
// it is alive by adding a byte to the file now and then. It also locks the file, which settles the question
// at once wherever the lock can be trusted.
#include "app/cli/compute/lease.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <condition_variable>
#include <fstream>
#include <mutex>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr int renewals_per_term = 15;

[[noreturn]] void throw_cannot_write(const std::filesystem::path& path) {
  throw RunError(formatted("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
}

/// NFS says ESTALE of a file that another node has removed.
bool is_gone(int error) { return error == ENOENT || error == ESTALE; }

/// All zeros if the file is gone.
struct stat status_of(std::FILE* file) {
  struct stat status{};
  fstat(fileno(file), &status);
  return status;
}

/// Whether the path still leads to this file. It is opened afresh, since NFS may answer a stat from its
/// cache.
bool leads_to(const std::filesystem::path& path, std::FILE* file) {
  const OpenFile present(std::fopen(path.c_str(), "re"));
  return present ? status_of(present.get()).st_ino == status_of(file).st_ino : !is_gone(errno);
}

/// Names this kernel and this mount. Processes that agree on both are sure to see each other's locks.
std::string lock_scope(std::FILE* file) {
  std::string boot_id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot_id;
  return boot_id.empty() ? "" : formatted("{} {}\n", boot_id, status_of(file).st_dev);
}

void append_text(std::FILE* file, std::string_view text) {
  // A full disk is reported when the results are written.
  std::ignore = write(fileno(file), text.data(), text.size());
}

bool starts_with_own_scope(std::FILE* file) {
  const std::string scope = lock_scope(file);
  std::string start(scope.size(), '\0');
  return pread(fileno(file), start.data(), start.size(), 0) > 0 && start == scope;
}

}  // namespace

Lease::Lease(std::filesystem::path path, OpenFile file, std::chrono::milliseconds renewal_period)
    : path_(std::move(path)), file_(std::move(file)) {
  // Another process may have the lock, but only for the moment that it takes to look at the file.
  if (flock(fileno(file_.get()), LOCK_EX) == 0) append_text(file_.get(), lock_scope(file_.get()));
  renewer_ = std::jthread([this, renewal_period](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any timer;
    std::unique_lock lock(mutex);
    while (!timer.wait_for(lock, stop, renewal_period, [&stop] { return stop.stop_requested(); })) {
      append_text(file_.get(), ".");
      fdatasync(fileno(file_.get()));
    }
  });
}

Lease::~Lease() {
  if (is_held()) unlink(path_.c_str());
}

bool Lease::is_held() const { return leads_to(path_, file_.get()); }

bool Leases::is_abandoned(const std::filesystem::path& path, std::FILE* file) {
  if (flock(fileno(file), LOCK_EX | LOCK_NB) == 0) {
    if (starts_with_own_scope(file)) return true;
  } else if (errno == EWOULDBLOCK) {
    return false;
  }
  // The term is timed here, so the clocks of the nodes need not agree. A new file may reuse an inode's
  // number.
  const struct stat status = status_of(file);
  const std::string state =
      formatted("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  const auto now = std::chrono::steady_clock::now();
  Sighting& sighting = sightings_[path];
  if (sighting.state != state) sighting = {state, now};
  return now - sighting.since >= term_;
}

std::unique_ptr<Lease> Leases::try_acquire(const std::string& name, TakeOver take_over) {
  const std::filesystem::path path = folder_ / ("." + name + ".lease");
  const auto create = [&]() -> std::unique_ptr<Lease> {
    OpenFile file(std::fopen(path.c_str(), "wxe"));
    if (!file && errno != EEXIST) throw_cannot_write(path);
    return file ? std::make_unique<Lease>(path, std::move(file), term_ / renewals_per_term) : nullptr;
  };
  if (auto lease = create()) return lease;

  // NFS locks only a file that is open for writing, but another user's may be read-only.
  OpenFile theirs(std::fopen(path.c_str(), "r+e"));
  if (!theirs) theirs.reset(std::fopen(path.c_str(), "re"));
  if (!theirs && !is_gone(errno)) throw_cannot_write(path);
  if (!theirs || !is_abandoned(path, theirs.get()) || take_over == TakeOver::no ||
      !leads_to(path, theirs.get()))
    return nullptr;
  if (unlink(path.c_str()) != 0 && !is_gone(errno)) throw_cannot_write(path);
  return create();
}

void Leases::remove_all(const std::string& prefix) const {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder_, ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("." + prefix) && name.ends_with(".lease")) std::filesystem::remove(entry, ignored);
  }
}

}  // namespace warpglass
