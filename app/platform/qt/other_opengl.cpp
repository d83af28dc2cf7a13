// Probes an OpenGL in a child process, and restarts this one with the variables that select it.
#include "app/platform/qt/other_opengl.h"

#include <unistd.h>

#include <QString>
#include <QtEnvironmentVariables>
#include <algorithm>
#include <fstream>

#include "app/video/ffmpeg.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

constexpr const char* env_program = "/usr/bin/env";
constexpr const char* failure_variable = "WARPGLASS_OPENGL_FAILURE";

bool has_nvidia_driver() {
  try {
    return !devices_of(Backend::cuda).empty();
  } catch (const DeviceError& error) {
    return error.kind() != DeviceError::Kind::absent;
  }
}

std::string this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

/// Returns the description of the OpenGL that these environment variables select. Empty if it does not work.
std::string probe_opengl(const Arguments& variables) {
  try {
    ChildProcess child(env_program, variables + Arguments{this_program(), "--probe-display", "--no-interop"});
    child.finish();
    return child.output();
  } catch (const RunError&) {
    return "";
  }
}

void restart_with(const Arguments& variables) {
  Arguments words = Arguments{env_program} + variables + Arguments{this_program()};
  std::ifstream command_line("/proc/self/cmdline");
  std::string word;
  std::getline(command_line, word, '\0');
  while (std::getline(command_line, word, '\0')) words.push_back(word);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& each) { return each.data(); });
  execv(env_program, pointers.data());
}

}  // namespace

bool is_nvidia(std::string_view description) { return description.find("NVIDIA") != std::string_view::npos; }

void restart_on_nvidia() {
  constexpr std::array choices{"__NV_PRIME_RENDER_OFFLOAD", "__GLX_VENDOR_LIBRARY_NAME", "DRI_PRIME",
                               "LIBGL_ALWAYS_SOFTWARE"};
  if (std::ranges::any_of(choices, qEnvironmentVariableIsSet) || !has_nvidia_driver()) return;
  // The first is for a laptop. The second is for a server whose display knows nothing of the card.
  for (const Arguments& variables :
       {Arguments{"__NV_PRIME_RENDER_OFFLOAD=1", "__GLX_VENDOR_LIBRARY_NAME=nvidia"},
        Arguments{"__GLX_VENDOR_LIBRARY_NAME=nvidia"}}) {
    if (is_nvidia(probe_opengl(variables))) restart_with(variables);
  }
}

void restart_on_any_opengl(const std::string& failure) {
  restart_on_nvidia();
  if (qEnvironmentVariableIsSet("LIBGL_ALWAYS_SOFTWARE")) return;
  const Arguments variables{"LIBGL_ALWAYS_SOFTWARE=1", "__GLX_VENDOR_LIBRARY_NAME=mesa",
                            failure_variable + ("=" + failure)};
  if (!probe_opengl(variables).empty()) restart_with(variables);
}

std::string software_opengl_note() {
  const std::string failure = qEnvironmentVariable(failure_variable).toStdString();
  return failure.empty() ? "" : failure + ". Until then the window is drawn in software, which is slow";
}

}  // namespace warpglass
