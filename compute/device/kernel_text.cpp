#include "compute/device/kernel_text.h"

#include <format>
#include <set>

#include "compute/base/embedded.h"
#include "compute/base/files.h"

namespace warpglass {
namespace {

constexpr std::string_view kernel_mark = "KERNEL void ";

constexpr std::string_view entry_macros = R"(
#ifdef __OPENCL_C_VERSION__
#define ENTRY __kernel
#define THIS_ITEM {(int)get_global_id(0), (int)get_global_id(1)}
#else
#ifdef BLOCKS_ON_A_PROCESSOR
#define ENTRY extern "C" __global__ __launch_bounds__(128, BLOCKS_ON_A_PROCESSOR)
#else
#define ENTRY extern "C" __global__
#endif
#define THIS_ITEM {(int)(blockIdx.x * blockDim.x + threadIdx.x), (int)blockIdx.y}
#endif
)";

/// Empty unless the line includes one of the project's files.
std::string_view included_by(std::string_view line) {
  constexpr std::string_view mark = "#include \"";
  return line.starts_with(mark) ? line.substr(mark.size(), line.rfind('"') - mark.size()) : "";
}

// OpenCL can take headers as strings too, but through a separate compile and link that few drivers get right.
void expand(std::string_view source, std::set<std::string_view>& seen, std::string& text) {
  for (const std::string_view line : split_lines(source)) {
    if (const std::string_view path = included_by(line); !path.empty()) {
      if (seen.insert(path).second) expand(embedded(kernel_sources(), path), seen, text);
    } else if (line != "#pragma once") {
      text.append(line).push_back('\n');
    }
  }
}

/// `head` is "name(Item item, type name, …".
std::string entry_point(std::string_view head) {
  const std::string_view name = head.substr(0, head.find('('));
  const std::string_view parameters = head.substr(head.find(','));
  std::string arguments;
  for (std::string_view rest = parameters; !rest.empty();) {
    const std::string_view parameter = rest.substr(0, rest.find(',', 1));
    arguments.append(", ").append(parameter.substr(parameter.find_last_of(" *") + 1));
    rest.remove_prefix(parameter.size());
  }
  return std::format(
      "ENTRY void run_{0}(int item_columns, int item_rows{1}) {{\n"
      "  const Item item = THIS_ITEM;\n"
      "  if (item.x < item_columns && item.y < item_rows) {0}(item{2});\n}}\n",
      name, parameters, arguments);
}

std::string entry_points(std::string_view source) {
  std::string text;
  for (std::size_t at = source.find(kernel_mark); at != std::string_view::npos;
       at = source.find(kernel_mark, at)) {
    at += kernel_mark.size();
    text += entry_point(source.substr(at, source.find(')', at) - at));
  }
  return text;
}

}  // namespace

std::string source_with(std::string_view kernel) {
  const std::string definition = std::format("{}{}(", kernel_mark, kernel);
  for (const EmbeddedFile& file : kernel_sources()) {
    if (file.bytes.find(definition) != std::string_view::npos)
      return std::format("#include \"{}\"\n", file.path);
  }
  throw std::logic_error(std::format("no *_kernels.h defines {}", kernel));
}

std::string whole_text(std::string_view source) {
  std::string text;
  std::set<std::string_view> seen;
  expand(source, seen, text);
  text.append(entry_macros).append(entry_points(source));
  for (const std::string_view line : split_lines(source)) {
    if (const std::string_view path = included_by(line); !path.empty())
      text += entry_points(embedded(kernel_sources(), path));
  }
  return text;
}

}  // namespace warpglass
