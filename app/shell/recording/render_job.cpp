// The child process's arguments, and the reading of its progress and its messages.
#include "app/shell/recording/render_job.h"

#include <thread>

#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"

namespace warpglass {
namespace {

std::vector<std::string> common_arguments(const std::string& input, const std::filesystem::path& path,
                                          Replace replace, const DeviceInfo& device) {
  std::vector<std::string> arguments{
      "render",   input,       "-o",        std::filesystem::absolute(path).string(),
      "--device", device.id(), "--threads", std::to_string(cpu::thread_count()),
      "--json"};
  if (replace == Replace::any) arguments.emplace_back("--overwrite");
  if (!served_folder().empty()) arguments.push_back("--folder=" + served_folder().string());
  return arguments;
}

std::vector<std::string> lecture_arguments(const Lecture& lecture, const std::filesystem::path& path,
                                           const DeviceInfo& device) {
  // The dialog has not asked about the names of numbered pictures.
  const Replace replace = lower_case(path.extension().string()) == ".png" ? Replace::own : Replace::any;
  std::vector<std::string> arguments =
      common_arguments(lecture.file.empty() ? lecture.name : lecture.file.string(), path, replace, device);
  for (const std::string& assignment : lecture.assignments) arguments.push_back("--set=" + assignment);
  return arguments;
}

std::vector<std::string> render_arguments(const Scene& scene, const std::filesystem::path& path,
                                          Replace replace, const DeviceInfo& device) {
  std::vector<std::string> arguments = common_arguments(scene_from_window, path, replace, device);
  // This flag is what asks for numbered PNGs, and not for a still.
  if (lower_case(path.extension().string()) == ".png")
    arguments.insert(arguments.end(), {"--fps", exact_text(scene.render_settings().fps)});
  return arguments;
}

/// The last whole line of the job's progress.
Json latest_progress(const ChildProcess& process) {
  const std::string output = process.output(1 << 14);
  const std::vector<std::string_view> lines =
      split_lines(std::string_view(output).substr(0, output.rfind('\n') + 1));
  const Json latest = lines.empty() ? Json() : Json::parse(lines.back(), nullptr, false);
  return latest.is_object() ? latest : Json::object();
}

}  // namespace

RenderJob::RenderJob(const std::filesystem::path& program, const Scene& scene,
                     const std::filesystem::path& path, Replace replace, const DeviceInfo& device)
    : path_(path), process_(program, render_arguments(scene, path, replace, device), scene_text(scene)) {}

RenderJob::RenderJob(const std::filesystem::path& program, const Lecture& lecture,
                     const std::filesystem::path& path, const DeviceInfo& device)
    : path_(path), process_(program, lecture_arguments(lecture, path, device)) {}

RecordingStatus::Job RenderJob::progress() const {
  const Json latest = latest_progress(process_);
  RecordingStatus::Job job{.name = path_.filename(), .cancelled = cancelled_};
  if (!latest.contains("frames")) return job;
  job.fraction_done = latest.value("frames_done", 0.0) / latest.value("frames", 1.0);
  job.time_left = Seconds(latest.value("seconds_left", 0.0));
  return job;
}

void RenderJob::cancel() {
  if (!std::exchange(cancelled_, true)) process_.interrupt();
}

std::string RenderJob::wait() {
  while (!has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  const std::string errors = process_.errors(1 << 14);
  constexpr std::string_view prefix = "warpglass: ";
  std::vector<std::string> messages;
  for (const std::string_view line : split_lines(errors)) {
    if (line.starts_with(prefix) && line != "warpglass: interrupted" &&
        (process_.failure() || line.starts_with("warpglass: note: ")))
      messages.emplace_back(line.substr(prefix.size()));
  }
  const Json latest = latest_progress(process_);
  const std::optional<std::string> failure = process_.failure();
  if (!failure && latest.contains("file"))
    return formatted("Saved {}{}{}", latest.value("file", ""), messages.empty() ? "" : "; ",
                     joined(messages, "; "));
  if (cancelled_)
    return messages.empty() ? "Cancelled, and nothing was written" : "Cancelled; " + messages.back();
  throw RunError(messages.empty() ? "The render " + failure.value_or("failed")
                                  : "The render failed: " + messages.back());
}

}  // namespace warpglass
