// Both ends of a worker's socket. Each message goes after a header that gives its length.
#include "compute/kernel_lab/process/worker.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <mutex>

#include "compute/base/child_process.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"

namespace warpglass::kernel_lab {

struct Worker::Process {
  /// The compiler's folder for precompiled headers.
  struct ScratchFolder {
    ScratchFolder() : path((std::filesystem::temp_directory_path() / "warpglass-XXXXXX").string()) {
      if (mkdtemp(path.data()) == nullptr) throw RunError("cannot make a folder at " + path);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }
    std::string path;
  };

  explicit Process(const std::filesystem::path& program) : child(program, {worker_flag, folder.path}) {}

  ScratchFolder folder;
  ChildProcess child;
};

namespace {

using Duration = std::chrono::duration<double>;
constexpr Duration time_to_start{60};

struct Header {
  std::uint64_t bytes = 0;
  std::uint32_t seconds = 0;  ///< How long the request may take.
  WorkerRequest request = WorkerRequest::greet;
  bool is_error = false;
  std::uint16_t padding = 0;
};

template <class T>
std::span<std::uint8_t> bytes_of(T& value) {
  return {reinterpret_cast<std::uint8_t*>(&value), sizeof value};
}

struct IdleWorkers {
  std::mutex mutex;
  std::filesystem::path program = "/proc/self/exe";
  std::map<Worker::Role, std::unique_ptr<Worker::Process>> processes;
};

IdleWorkers& idle_workers() {
  static IdleWorkers workers;
  return workers;
}

bool read_request(std::span<std::uint8_t> bytes) {
  return bytes.empty() || recv(STDIN_FILENO, bytes.data(), bytes.size(), MSG_WAITALL) == std::ssize(bytes);
}

void write_answer(std::span<const std::uint8_t> bytes) {
  if (send(STDIN_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes))
    shutdown(STDIN_FILENO, SHUT_RDWR);
}

Message answer_to(WorkerRequest request, [[maybe_unused]] Message& arguments,
                  [[maybe_unused]] const std::string& folder) {
  if (request == WorkerRequest::greet) return {};
#if WARPGLASS_HAS_CUDA
  return request == WorkerRequest::compile ? answer_compiler_request(arguments, folder)
                                           : answer_gpu_request(request, arguments);
#else
  throw RunError("this program was built without CUDA, so it has no compiler for kernels");
#endif
}

}  // namespace

void serve_requests(const std::string& scratch_folder) {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  // A CUDA context holds some of the card's memory, so one that is not wanted again soon is given up.
  constexpr int idle_milliseconds = 10'000;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  for (Header header;
       poll(&input, 1, header.request == WorkerRequest::unload ? idle_milliseconds : -1) != 0;) {
    Message arguments;
    if (!read_request(bytes_of(header))) break;
    arguments.bytes.resize(header.bytes);
    if (!read_request(arguments.bytes)) break;
    if (ftruncate(STDOUT_FILENO, 0) == 0) lseek(STDOUT_FILENO, 0, SEEK_SET);
    alarm(header.seconds);  // This ends an endless kernel even if the program itself has been killed.
    Message answer;
    try {
      answer = answer_to(header.request, arguments, scratch_folder);
    } catch (const std::exception& error) {
      answer = Message::of(std::string(error.what()));
      header.is_error = true;
    }
    std::fflush(stdout);
    alarm(0);
    header.bytes = answer.bytes.size();
    write_answer(bytes_of(header));
    write_answer(answer.bytes);
  }
  std::error_code ignored;
  if (std::filesystem::path(scratch_folder).filename().string().starts_with("warpglass-"))
    std::filesystem::remove_all(scratch_folder, ignored);
}

void set_worker_program(const std::filesystem::path& program) {
  const std::scoped_lock lock(idle_workers().mutex);
  idle_workers().program = program;
}

Worker::Worker(Role role) : role_(role) {
  IdleWorkers& idle = idle_workers();
  std::unique_lock lock(idle.mutex);
  process_ = std::move(idle.processes[role]);
  const std::filesystem::path program = idle.program;
  lock.unlock();
  try {
    if (process_) ask(WorkerRequest::greet, {}, time_to_start);
  } catch (const WorkerError&) {
    process_.reset();
  }
  if (process_) return;
  process_ = std::make_unique<Process>(program);
  ask(WorkerRequest::greet, {}, time_to_start);
}

Worker::~Worker() {
  if (!is_healthy_) return;
  const std::scoped_lock lock(idle_workers().mutex);
  idle_workers().processes[role_].swap(process_);
}

Message Worker::ask(WorkerRequest request, const Message& arguments, Duration limit) {
  // A short job is left to finish, since a new worker would take longer to start.
  constexpr Duration patience{0.5};
  constexpr std::uint32_t spare_seconds = 5;
  is_healthy_ = false;
  Header header{arguments.bytes.size(), static_cast<std::uint32_t>(limit.count()) + spare_seconds, request};
  Message answer;
  try {
    ChildProcess& child = process_->child;
    child.feed(bytes_of(header));
    child.feed(arguments.bytes);
    const auto start = std::chrono::steady_clock::now();
    const auto receive = [&](std::span<std::uint8_t> bytes) {
      while (!(bytes = bytes.subspan(bytes.empty() ? 0 : child.receive(bytes))).empty()) {
        const Duration waited = std::chrono::steady_clock::now() - start;
        if (waited > limit)
          throw WorkerError(formatted("it had not finished after {:g} s", limit.count()),
                            WorkerError::Cause::time_limit);
        if (waited > patience) throw_if_cancelled();
      }
    };
    receive(bytes_of(header));
    answer.bytes.resize(header.bytes);
    receive(answer.bytes);
  } catch (const WorkerError&) {
    throw;
  } catch (const RunError&) {
    throw WorkerError("its process " + process_->child.failure().value_or("stopped answering"),
                      WorkerError::Cause::crash);
  }
  if (header.is_error) throw WorkerError(answer.take<std::string>(), WorkerError::Cause::refusal);
  is_healthy_ = true;
  return answer;
}

int Worker::exchange() const { return process_->child.attachment(); }

std::string Worker::printed(std::size_t max_bytes) const { return process_->child.output(max_bytes); }

}  // namespace warpglass::kernel_lab
