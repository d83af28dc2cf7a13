// A seccomp filter stops each system call that takes a path, and a signal handler decides.
#include "compute/base/path_filter.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstddef>
#include <vector>

#include "compute/base/error.h"

namespace warpglass {
namespace {

/// The handler repeats an allowed call with this as its sixth argument, which none of these calls uses.
constexpr std::uint32_t approval = 0x57617270;
constexpr auto opening_calls = std::to_array<std::uint32_t>({SYS_open, SYS_creat, SYS_openat, SYS_openat2});
constexpr auto asking_calls = std::to_array<std::uint32_t>(
    {SYS_stat, SYS_lstat, SYS_access, SYS_newfstatat, SYS_faccessat, SYS_faccessat2, SYS_statx});
constexpr auto with_path_first =
    std::to_array<std::uint32_t>({SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access});

std::atomic<bool (*)(const char*)> path_is_allowed;

void decide(int /*signal*/, siginfo_t* call, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const bool is_first = std::ranges::count(with_path_first, static_cast<std::uint32_t>(call->si_syscall)) > 0;
  const auto* name = std::bit_cast<const char*>(registers[is_first ? REG_RDI : REG_RSI]);
  const int earlier_error = errno;
  // An empty path asks about a file that is already open.
  const bool is_allowed = name == nullptr || *name == '\0' || path_is_allowed.load()(name);
  errno = ENOENT;
  const long result =
      !is_allowed ? -1
                  : syscall(call->si_syscall, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                            registers[REG_R10], registers[REG_R8], long{approval});
  registers[REG_RAX] = result < 0 ? -errno : result;
  errno = earlier_error;
}

}  // namespace

void filter_paths(FilteredCalls calls, bool (*is_allowed)(const char* path)) {
  path_is_allowed = is_allowed;
  struct sigaction action{};
  action.sa_sigaction = decide;
  action.sa_flags = SA_SIGINFO;

  std::vector<sock_filter> filter;
  const auto load = [&](std::uint32_t offset) { filter.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset}); };
  const auto answer = [&](std::uint32_t verdict) { filter.push_back({BPF_RET | BPF_K, 0, 0, verdict}); };
  const auto answer_if = [&](std::uint32_t value, std::uint32_t verdict) {
    filter.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 1, value});
    answer(verdict);
  };
  load(offsetof(seccomp_data, args[5]));
  answer_if(approval, SECCOMP_RET_ALLOW);
  load(offsetof(seccomp_data, nr));
  for (const std::uint32_t call : opening_calls) answer_if(call, SECCOMP_RET_TRAP);
  for (const std::uint32_t call : asking_calls) {
    if (calls == FilteredCalls::opening_and_asking) answer_if(call, SECCOMP_RET_TRAP);
  }
  answer(SECCOMP_RET_ALLOW);
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  if (sigaction(SIGSYS, &action, nullptr) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    throw RunError(
        "this system has no seccomp, which is what keeps the compiler and GDAL from reading your other "
        "files");
}

}  // namespace warpglass
