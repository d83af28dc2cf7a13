// What to install for OpenCL. The answer differs from one release of a distribution to the next.
#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// A sentence or two, with no full stop at the end, for the system whose /etc/os-release has this text.
std::string opencl_advice_for(std::string_view os_release);

/// The advice for this computer.
std::string opencl_advice();

}  // namespace warpglass
