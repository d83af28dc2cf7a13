// std::format, compiled once. Each file that calls it directly takes three seconds longer to build.
#pragma once

#include <format>
#include <string>
#include <string_view>

namespace warpglass {

/// Calls std::vformat.
std::string format_arguments(std::string_view pattern, std::format_args arguments);

template <class... Arguments>
std::string formatted(std::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace warpglass
