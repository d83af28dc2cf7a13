// Debian's packages are named exactly. Other systems get the names of the drivers themselves.
#include "compute/device/driver_advice.h"

#include <fstream>
#include <sstream>

#include "compute/base/files.h"

namespace warpglass {
namespace {

/// The value on the line that starts with `start`, without its quotes.
std::string os_release_value(std::string_view os_release, std::string_view start) {
  for (const std::string_view line : split_lines(os_release)) {
    if (!line.starts_with(start)) continue;
    std::string value(line.substr(start.size()));
    std::erase_if(value, [](char letter) { return letter == '"' || letter == '\''; });
    return value;
  }
  return "";
}

}  // namespace

std::string opencl_advice_for(std::string_view os_release) {
  const std::string version =
      os_release_value(os_release, "ID=") == "debian" ? os_release_value(os_release, "VERSION_ID=") : "";
  if (version == "12") {
    return "On Debian 12, the OpenCL driver for Intel graphics is intel-opencl-icd. AMD graphics need Debian "
           "13, or AMD's own ROCm";
  }
  if (version == "13") {
    return "On Debian 13, the OpenCL driver is mesa-opencl-icd. Set RUSTICL_ENABLE=radeonsi for AMD "
           "graphics, or RUSTICL_ENABLE=iris for Intel";
  }
  return "Install the graphics card's OpenCL driver: its maker's, or Mesa's rusticl, which needs "
         "RUSTICL_ENABLE=iris for Intel graphics, and Mesa 23.1 or newer with RUSTICL_ENABLE=radeonsi for "
         "AMD";
}

std::string opencl_advice() {
  std::ostringstream text;
  text << std::ifstream("/etc/os-release").rdbuf();
  return opencl_advice_for(text.view());
}

}  // namespace warpglass
