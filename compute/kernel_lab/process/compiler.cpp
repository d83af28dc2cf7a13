// Chooses NVRTC's options, and turns its log into diagnostics at the user's lines.
#include "compute/kernel_lab/process/compiler.h"

#include <algorithm>
#include <mutex>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/process/worker.h"

namespace warpglass::kernel_lab {
namespace {

std::shared_ptr<const NvrtcOutput> compile(const CompileJob& job, const std::string& target) {
  // Warning 47 is that a macro is defined again, as users do with those of the prelude.
  NvrtcJob made{job.code.files,
                {"--gpu-architecture=" + target, "--std=c++20", "--generate-line-info",
                 "--pre-include=prelude.cuh", "--diag-suppress=47", "--device-int128"},
                job.kernels};
  made.files.emplace_back("prelude.cuh", embedded(kernel_sources(), "compute/kernel_lab/source/prelude.cuh"));
  if (target.starts_with("sm_")) made.options.emplace_back("--ptxas-options=--verbose");
  for (const std::string& define : job.code.defines) made.options.push_back("-D" + define);
  const Message request = Message::of(made, job.precompiles_headers);

  constexpr std::size_t max_remembered = 16;
  static std::mutex mutex;
  static std::deque<std::pair<std::vector<std::uint8_t>, std::shared_ptr<const NvrtcOutput>>> remembered;
  std::unique_lock lock(mutex);
  for (const auto& [bytes, output] : remembered) {
    if (bytes == request.bytes) return output;
  }
  lock.unlock();
  auto output = std::make_shared<NvrtcOutput>();
  Worker worker(Worker::Role::compiler);
  try {
    *output =
        worker.ask(WorkerRequest::compile, request, std::chrono::duration<double>(job.time_limit_seconds))
            .take<NvrtcOutput>();
  } catch (const WorkerError& error) {
    if (error.cause == WorkerError::Cause::refusal) throw;
    output->log = formatted("(0): error: The compiler was stopped: {}.", error.what());
    return output;
  }
  lock.lock();
  remembered.emplace_front(request.bytes, output);
  remembered.resize(std::min(remembered.size(), max_remembered));
  return output;
}

/// The number that ends just before `words`, as in "12 registers".
int number_before(std::string_view text, std::string_view words) {
  const std::string_view before = text.substr(0, text.find(words));
  if (before.size() == text.size()) return 0;
  return static_cast<int>(parse_number(before.substr(before.find_last_not_of("0123456789") + 1)).value_or(0));
}

/// Reads a line such as: source.cu(3): warning #549-D: variable "s" is used before its value is set
std::optional<Diagnostic> diagnostic_at(std::string_view line, const Source& source) {
  const std::size_t close = line.find("): ");
  if (line.starts_with("ptxas") && line.find("error") != std::string_view::npos &&
      !line.starts_with("ptxas info"))
    return Diagnostic{0, 0, true, std::string(trimmed(line.substr(line.find(": ") + 1)))};
  if (close == std::string_view::npos || line.starts_with(' ')) return std::nullopt;
  const std::string_view file = line.substr(0, line.rfind('(', close));
  const std::string_view rest = line.substr(close + 3);
  const std::string_view severity = rest.substr(0, rest.find(": "));
  const bool is_error = severity.find("error") != std::string_view::npos;
  if ((!is_error && !severity.starts_with("warning")) || severity.size() == rest.size()) return std::nullopt;
  const int number = number_before(line, "): ");
  Diagnostic found{source.user_line(file, number), 0, is_error,
                   std::string(rest.substr(severity.size() + 2))};
  if (file != main_file_name && file.find('.') != std::string_view::npos)
    found.message.insert(
        0, formatted("In {}, line {}: ", std::filesystem::path(file).filename().string(), number));
  return found;
}

}  // namespace

std::shared_ptr<const NvrtcOutput> compile_to_ptx(const CompileJob& job) {
  // The oldest target gives the plainest PTX. The warp reductions came with the next.
  const auto reduces = [](const auto& file) { return file.second.find("__reduce_") != std::string::npos; };
  return compile(job, std::ranges::any_of(job.code.files, reduces) ? "compute_80" : "compute_75");
}

std::shared_ptr<const NvrtcOutput> compile_to_machine_code(const CompileJob& job, int architecture) {
  return compile(job, formatted("sm_{}", architecture));
}

std::vector<Diagnostic> diagnostics_in(std::string_view log, const Source& source) {
  constexpr std::size_t max_diagnostics = 100;
  constexpr std::size_t max_length = 400;
  std::vector<Diagnostic> diagnostics;
  bool is_in_own_file = false;
  for (const std::string_view line : split_lines(log)) {
    if (std::optional<Diagnostic> found = diagnostic_at(line, source)) {
      if (diagnostics.size() == max_diagnostics) break;
      found->message = printable(found->message.substr(0, max_length));
      diagnostics.push_back(*found);
      is_in_own_file = line.starts_with(main_file_name);
    } else if (trimmed(line) == "^" && std::exchange(is_in_own_file, false)) {
      diagnostics.back().column = static_cast<int>(line.find('^')) - 1;
    } else if (!diagnostics.empty() && diagnostics.back().line == 0) {
      // An error within one of CUDA's templates ends by saying where the user's code uses it.
      diagnostics.back().line = number_before(line, formatted(" of {}", main_file_name));
    }
  }
  return diagnostics;
}

std::optional<Resources> resources_in(std::string_view log, const std::string& mangled_name) {
  const std::size_t start = log.find(formatted("entry function '{}'", mangled_name));
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view part = log.substr(start, log.find("Compiling entry", start) - start);
  return Resources{number_before(part, " registers"), number_before(part, " bytes spill stores"),
                   number_before(part, " bytes stack frame"), number_before(part, " bytes smem")};
}

}  // namespace warpglass::kernel_lab
