// Keeps the compiler from every file but CUDA's headers. Macros can spell an #include in too many ways to
// check the text, so a seccomp filter stops each system call that takes a path, and a signal handler decides.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstddef>

#include "compute/kernel_lab/process/requests.h"

namespace warpglass::kernel_lab {
namespace {

/// The handler repeats an allowed call with this as its sixth argument, which none of these calls uses.
constexpr std::uint32_t approval = 0x57617270;
constexpr std::array<std::uint32_t, 5> with_path_first{SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access};
constexpr std::array<std::uint32_t, 6> with_path_second{SYS_openat,    SYS_openat2,    SYS_newfstatat,
                                                        SYS_faccessat, SYS_faccessat2, SYS_statx};

std::vector<std::string>& allowed_folders() {
  static std::vector<std::string> folders;
  return folders;
}

/// It allocates nothing, since a signal handler calls it.
bool stays_within(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder) || (path.size() > folder.size() && path[folder.size()] != '/')) return false;
  int depth = 0;
  for (path.remove_prefix(folder.size()); !path.empty() && depth >= 0;) {
    const std::string_view part = path.substr(1, path.find('/', 1) - 1);
    depth += part == ".." ? -1 : (part.empty() || part == "." ? 0 : 1);
    path.remove_prefix(part.size() + 1);
  }
  return depth >= 0;
}

void decide(int /*signal*/, siginfo_t* call, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const bool is_first = std::ranges::count(with_path_first, static_cast<std::uint32_t>(call->si_syscall)) > 0;
  const auto* name = std::bit_cast<const char*>(registers[is_first ? REG_RDI : REG_RSI]);
  // An empty path asks about a file that is already open.
  const std::string_view path = name != nullptr ? name : "";
  const auto holds_path = [path](const std::string& folder) { return stays_within(path, folder); };
  registers[REG_RAX] = -ENOENT;
  if (!path.empty() && std::ranges::none_of(allowed_folders(), holds_path)) return;
  const int earlier_error = errno;
  const long result = syscall(call->si_syscall, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                              registers[REG_R10], registers[REG_R8], long{approval});
  registers[REG_RAX] = result < 0 ? -errno : result;
  errno = earlier_error;
}

}  // namespace

void confine_files_to(std::vector<std::string> folders) {
  allowed_folders() = std::move(folders);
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
  for (const std::uint32_t call : with_path_first) answer_if(call, SECCOMP_RET_TRAP);
  for (const std::uint32_t call : with_path_second) answer_if(call, SECCOMP_RET_TRAP);
  answer(SECCOMP_RET_ALLOW);
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  if (sigaction(SIGSYS, &action, nullptr) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    throw RunError("this system has no seccomp, which is what keeps the compiler from reading your files");
}

}  // namespace warpglass::kernel_lab
