// Sends a session's requests to its worker, each with its time limit.
#include "compute/kernel_lab/process/gpu_session.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "compute/base/format.h"
#include "compute/base/interruption.h"

namespace warpglass::kernel_lab {
namespace {

/// For what runs none of the user's code.
constexpr double ample_seconds = 60;

void require_whole(ssize_t copied, std::size_t size) {
  if (std::cmp_not_equal(copied, size))
    throw WorkerError("a buffer could not be passed to or from its process", WorkerError::Cause::refusal);
}

}  // namespace

GpuSession::GpuSession(int device_index, const GpuCode& code, const TraceSetup& setup,
                       double time_limit_seconds)
    : module_(setup.module), time_limit_seconds_(time_limit_seconds) {
  std::vector<Allocation> allocations;
  for (const BufferInfo& buffer : setup.buffers) {
    const std::optional<std::size_t> variable = variable_for(*module_, buffer);
    allocations.emplace_back(buffer.bytes(), variable ? module_->variables[*variable].name : "");
  }
  for (std::size_t i = 0; i < module_->variables.size(); ++i) {
    const Variable& variable = module_->variables[i];
    const bool holds_buffer = std::ranges::count(allocations, variable.name, &Allocation::second) > 0;
    if (variable.space != Space::global || holds_buffer) continue;
    if (!variable.starts_with_address) variables_.emplace_back(i, allocations.size());
    allocations.emplace_back(variable.size, variable.name);
  }
  for (const auto& [bytes, variable] : allocations) sizes_.push_back(bytes);
  ask(WorkerRequest::load, Message::of(device_index, code, allocations), ample_seconds);
}

GpuSession::~GpuSession() {
  try {
    const Interruptible never([] { return false; });
    if (is_usable_) ask(WorkerRequest::unload, {}, ample_seconds);
  } catch (const std::exception&) {
    return;  // The worker is ended instead, which frees its memory too.
  }
}

Message GpuSession::ask(WorkerRequest request, const Message& arguments, double seconds) {
  if (!std::exchange(is_usable_, false) && request != WorkerRequest::load)
    throw WorkerError("its last run was cut short", WorkerError::Cause::crash);
  Message answer = worker_.ask(request, arguments, std::chrono::duration<double>(seconds));
  is_usable_ = true;
  return answer;
}

void GpuSession::upload(std::size_t buffer, const ByteVector& bytes) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += exchange_bytes) {
    const std::size_t size = std::min(bytes.size() - offset, exchange_bytes);
    require_whole(pwrite(worker_.exchange(), &bytes[offset], size, 0), size);
    ask(WorkerRequest::upload, Message::of(buffer, offset, size), ample_seconds);
  }
}

void GpuSession::upload(Contents contents) {
  for (std::size_t buffer = 0; buffer < contents.buffers.size(); ++buffer)
    upload(buffer, *contents.buffers[buffer]);
  start_variables(*module_, contents);
  for (const auto& [variable, buffer] : variables_) upload(buffer, *contents.variables[variable]);
}

std::shared_ptr<ByteVector> GpuSession::download(std::size_t buffer) {
  auto bytes = std::make_shared<ByteVector>(sizes_.at(buffer));
  for (std::size_t offset = 0; offset < bytes->size(); offset += exchange_bytes) {
    const std::size_t size = std::min(bytes->size() - offset, exchange_bytes);
    ask(WorkerRequest::download, Message::of(buffer, offset, size), ample_seconds);
    require_whole(pread(worker_.exchange(), &(*bytes)[offset], size, 0), size);
  }
  return bytes;
}

void GpuSession::download_variables(Contents& contents) {
  start_variables(*module_, contents);
  for (const auto& [variable, buffer] : variables_) contents.variables[variable] = download(buffer);
}

double GpuSession::run(const std::vector<Launch>& launches, Report& report) {
  Message answer = ask(WorkerRequest::run, Message::of(launches), time_limit_seconds_);
  const auto seconds = answer.take<double>();
  if (report.printed.size() < Report::max_printed_bytes)
    report.printed += worker_.printed(Report::max_printed_bytes);
  const auto [fault, line] = answer.take<GuardRecord>();
  if (fault == GuardRecord::Fault::none) return seconds;
  // In the order of GuardRecord::Fault.
  constexpr std::array causes{"", "an illegal memory access", "a misaligned address",
                              "a failed assert or a trap"};
  throw WorkerError(formatted("a thread was stopped {}for {}", line > 0 ? formatted("at line {} ", line) : "",
                              causes.at(static_cast<std::size_t>(fault))),
                    WorkerError::Cause::guard, line);
}

double GpuSession::time(const std::vector<Launch>& launches) {
  return ask(WorkerRequest::time, Message::of(launches), 2 * time_limit_seconds_ + 1).take<double>();
}

void try_with_guards(int device_index, const GpuCode& guarded, const TraceSetup& setup,
                     double time_limit_seconds, const Contents& contents,
                     const std::vector<Launch>& launches) {
  GpuSession session(device_index, guarded, setup, time_limit_seconds);
  session.upload(contents);
  Report unused;
  session.run(launches, unused);
}

std::string explain_gpu_failure(const WorkerError& error, Report& report) {
  using enum Finding::Kind;
  const std::string cause = error.what();
  const std::string sentence =
      error.cause == WorkerError::Cause::time_limit
          ? formatted("On the GPU, {}, so it was stopped. If it needs longer, raise time_limit.", cause)
          : formatted("On the GPU, the run failed: {}.", cause);
  for (const auto& [sign, kind] :
       {std::pair("had not finished", endless), std::pair("misaligned", misaligned),
        std::pair("illegal memory", out_of_bounds), std::pair("assert", assertion)}) {
    if (cause.find(sign) != std::string::npos &&
        std::ranges::count(report.findings, kind, &Finding::kind) == 0)
      report.add(kind, error.line, 0, [&] { return sentence; });
  }
  return sentence;
}

}  // namespace warpglass::kernel_lab
