// Starts a child with posix_spawn, feeds it through a socket, and notices when it hangs.
#include "compute/base/child_process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr int wait_milliseconds = 10;

double cpu_seconds_of(pid_t id) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Gives the child `descriptors` as its 0, 1, 2 and 3. Returns an errno, or 0.
int spawn(pid_t& id, std::vector<std::string> words, const std::array<int, 4>& descriptors) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (int i = 0; i < std::ssize(descriptors); ++i)
    posix_spawn_file_actions_adddup2(&files, descriptors.at(i), i);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawn(&id, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

}  // namespace

void ChildProcess::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

std::string ChildProcess::Descriptor::tail(std::size_t max_bytes) const {
  struct stat status{};
  fstat(number_, &status);
  std::string text(std::min<std::size_t>(status.st_size, max_bytes), '\0');
  text.resize(
      std::max<ssize_t>(pread(number_, text.data(), text.size(), status.st_size - std::ssize(text)), 0));
  return text;
}

ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
                           std::string_view attachment)
    : name_(program.filename()),
      output_(memfd_create("output", MFD_CLOEXEC)),
      errors_(memfd_create("errors", MFD_CLOEXEC)),
      attachment_(memfd_create("attachment", MFD_CLOEXEC)) {
  const auto refuse = [&](int error) {
    return RunError(
        formatted("cannot start {}: {}", program.string(), std::generic_category().message(error)));
  };
  if (pwrite(attachment_.number(), attachment.data(), attachment.size(), 0) != std::ssize(attachment))
    throw refuse(errno);
  // Its input is a socket, because writing to a socket whose reader has died need not raise SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw refuse(errno);
  input_.reset(ends[0]);
  const Descriptor other_end(ends[1]);
  arguments.insert(arguments.begin(), program.string());
  const std::array descriptors{other_end.number(), output_.number(), errors_.number(), attachment_.number()};
  if (const int error = spawn(id_, std::move(arguments), descriptors); error != 0) throw refuse(error);
}

ChildProcess::~ChildProcess() {
  if (has_ended()) return;
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

void ChildProcess::feed(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent > 0) {
      bytes = bytes.subspan(sent);
      idle_waits_ = 0;
    } else if ((errno == EAGAIN || errno == EINTR) && !has_ended()) {
      wait_briefly();
    } else {
      finish();
      fail("ended before it had read everything");
    }
  }
}

std::size_t ChildProcess::receive(std::span<std::uint8_t> bytes) {
  pollfd answer{.fd = input_.number(), .events = POLLIN};
  if (poll(&answer, 1, wait_milliseconds) <= 0) return 0;
  const ssize_t count = recv(input_.number(), bytes.data(), bytes.size(), 0);
  if (count > 0) return count;
  finish();
  fail("ended before it had answered");
}

void ChildProcess::finish() {
  input_.reset();
  while (!has_ended()) wait_briefly();
  if (const auto how = failure()) fail(*how);
}

void ChildProcess::wait_briefly() {
  pollfd input{.fd = input_.number(), .events = POLLOUT};
  if (poll(&input, 1, wait_milliseconds) != 0) return;
  // Waits are counted and not timed, so that time spent suspended does not count against the child.
  if (++idle_waits_ * wait_milliseconds < 1000 * hang_seconds_) return;
  idle_waits_ = 0;
  const double before = std::exchange(cpu_seconds_, cpu_seconds_of(id_));
  if (cpu_seconds_ - before < 0.005 * hang_seconds_)
    fail(formatted("did nothing for {} s, and was stopped", hang_seconds_));
}

void ChildProcess::interrupt() const {
  if (!status_) kill(id_, SIGTERM);
}

bool ChildProcess::has_ended() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

std::optional<std::string> ChildProcess::failure() const {
  const int status = status_.value_or(0);
  if (status == 0) return std::nullopt;
  if (WIFEXITED(status)) return formatted("failed with status {}", WEXITSTATUS(status));
  // NOLINTNEXTLINE(concurrency-mt-unsafe): the text of a known signal is a constant.
  return formatted("was ended by signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

void ChildProcess::fail(const std::string& how) const {
  // The first complaint is the cause, and the rest follow from it.
  const std::string messages = errors(1 << 16);
  const std::vector<std::string_view> lines = split_lines(trimmed(messages));
  throw RunError(formatted("{} {}{}{}", name_, how, lines.empty() ? "" : ": ",
                           lines.empty() ? "" : lines.front().substr(0, 300)));
}

}  // namespace warpglass
