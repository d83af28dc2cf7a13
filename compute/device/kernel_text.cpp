// Finds the kernels in a text, and adds what NVRTC or OpenCL needs round them.
#include "compute/device/kernel_text.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "compute/base/embedded.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr std::string_view global_mark = "__global__ void ";
constexpr std::string_view mark_2d = "(ThreadIndex thread,";
constexpr std::string_view mark_3d = "(ThreadIndex3 thread,";
constexpr std::array per_element_marks{mark_2d, mark_3d};

constexpr std::string_view entry_macros = R"(
#ifdef __OPENCL_C_VERSION__
#define THIS_THREAD {(int)get_global_id(0), (int)get_global_id(1)}
#define THIS_STACKED_THREAD(columns) THIS_THREAD
#else
#define THIS_THREAD {(int)(blockIdx.x * blockDim.x + threadIdx.x), (int)blockIdx.y}
// All the layers' rows can pass CUDA's limit of 65,535 blocks along y, so these blocks are numbered along x.
#define BLOCKS_ACROSS(columns) ((columns + blockDim.x - 1) / blockDim.x)
#define THIS_STACKED_THREAD(columns) \
  {(int)(blockIdx.x % BLOCKS_ACROSS(columns) * blockDim.x + threadIdx.x), \
   (int)(blockIdx.x / BLOCKS_ACROSS(columns))}
#endif
#if defined(MIN_BLOCKS_PER_SM) && !defined(__OPENCL_C_VERSION__)
#define ENTRY_BOUNDS __launch_bounds__(128, MIN_BLOCKS_PER_SM)
#else
#define ENTRY_BOUNDS
#endif
)";

/// The path of the project's file that a line includes. It is empty for any other line.
std::string_view included_by(std::string_view line) {
  constexpr std::string_view mark = "#include \"";
  return line.starts_with(mark) ? line.substr(mark.size(), line.rfind('"') - mark.size()) : "";
}

/// The text of an embedded file. For any other path, it is a line that makes the compiler report the mistake.
std::string text_of_include(std::string_view path) {
  const auto file = std::ranges::find(kernel_sources(), path, &EmbeddedFile::path);
  return file != kernel_sources().end() ? std::string(file->bytes)
                                        : formatted("#error \"there is no file {} to include\"\n", path);
}

// OpenCL can take headers as strings too, but through a separate compile and link that few drivers get right.
void expand(std::string_view source, std::set<std::string>& seen, std::string& text) {
  for (const std::string_view line : split_lines(source)) {
    if (const std::string_view path = included_by(line); !path.empty()) {
      if (seen.emplace(path).second) expand(text_of_include(path), seen, text);
    } else if (line != "#pragma once") {
      text.append(line).push_back('\n');
    }
  }
}

/// The head of a kernel's definition.
struct KernelHead {
  std::string_view name;
  std::string_view parameters;  ///< The text between the brackets.
  std::size_t body = 0;         ///< The offset just after its opening brace.
};

KernelHead head_with_bracket_at(std::string_view text, std::size_t bracket) {
  const std::size_t name = text.find_last_of(" \n", bracket) + 1;
  const std::size_t end = text.find(')', bracket);
  return {text.substr(name, bracket - name), text.substr(bracket + 1, end - bracket - 1),
          text.find('{', end) + 1};
}

std::vector<KernelHead> per_element_kernels(std::string_view text) {
  std::vector<KernelHead> heads;
  for (const std::string_view mark : per_element_marks) {
    for (std::size_t at = 0; (at = text.find(mark, at + 1)) != std::string_view::npos;) {
      const KernelHead head = head_with_bracket_at(text, at);
      if (text.substr(0, at - head.name.size()).ends_with("inline void ")) heads.push_back(head);
    }
  }
  return heads;
}

std::vector<KernelHead> global_kernels(std::string_view text) {
  std::vector<KernelHead> heads;
  for (std::size_t at = 0; (at = text.find(global_mark, at + 1)) != std::string_view::npos;) {
    // The parameters are in the last brackets before the body; __launch_bounds__ may come first.
    const std::size_t bracket = text.rfind('(', text.find('{', at));
    if (text[at - 1] != '\n' || bracket == std::string_view::npos || bracket < at) continue;
    // A malformed head is left as it is, for the compiler to report.
    if (const KernelHead head = head_with_bracket_at(text, bracket); head.body > bracket)
      heads.push_back(head);
  }
  return heads;
}

std::vector<std::string_view> split_at_commas(std::string_view parameters) {
  std::vector<std::string_view> parts;
  for (const auto part : std::views::split(parameters, ',')) parts.emplace_back(part.begin(), part.end());
  return parts;
}

/// The __global__ function that calls a per-element kernel once for each thread within the grid's bounds.
std::string entry_point(const KernelHead& kernel) {
  const std::string_view parameters = kernel.parameters.substr(kernel.parameters.find(',') + 1);
  std::string arguments;
  for (const std::string_view parameter : split_at_commas(parameters))
    arguments.append(", ").append(parameter.substr(parameter.find_last_of(" *") + 1));
  if (kernel.parameters.starts_with(mark_3d.substr(1))) {
    return formatted(
        "__global__ void ENTRY_BOUNDS run_{0}(int thread_columns, int thread_rows, unsigned "
        "thread_layer_rows,{1}) {{\n"
        "  const ThreadIndex stacked_thread = THIS_STACKED_THREAD(thread_columns);\n"
        "  const ThreadIndex3 thread = {{stacked_thread.x, (int)(stacked_thread.y % thread_layer_rows),\n"
        "                               (int)(stacked_thread.y / thread_layer_rows)}};\n"
        "  if (thread.x < thread_columns && stacked_thread.y < thread_rows) {0}(thread{2});\n}}\n",
        kernel.name, parameters, arguments);
  }
  return formatted(
      "__global__ void ENTRY_BOUNDS run_{0}(int thread_columns, int thread_rows,{1}) {{\n"
      "  const ThreadIndex thread = THIS_THREAD;\n"
      "  if (thread.x < thread_columns && thread.y < thread_rows) {0}(thread{2});\n}}\n",
      kernel.name, parameters, arguments);
}

std::string entry_points(std::string_view source) {
  std::string text;
  for (const KernelHead& kernel : per_element_kernels(source)) text += entry_point(kernel);
  return text;
}

std::string with_includes_and_entry_points(std::string_view source) {
  std::string text = "\n";
  std::set<std::string> seen;
  expand("#include \"compute/device/cuda_names.h\"", seen, text);
  expand(source, seen, text);
  text.append(entry_macros).append(entry_points(source));
  for (const std::string_view line : split_lines(source)) {
    if (const std::string_view path = included_by(line); !path.empty())
      text += entry_points(text_of_include(path));
  }
  return text;
}

/// Pieces of text to insert, each under the offset at which it goes.
using Insertions = std::map<std::size_t, std::string_view>;

std::string with_insertions(std::string text, const Insertions& insertions) {
  for (const auto& [offset, added] : std::views::reverse(insertions)) text.insert(offset, added);
  return text;
}

}  // namespace

std::string source_with(std::string_view kernel) {
  for (const std::string_view mark : per_element_marks) {
    const std::string definition = formatted(" {}{}", kernel, mark);
    for (const EmbeddedFile& file : kernel_sources()) {
      if (file.bytes.find(definition) != std::string_view::npos)
        return formatted("#include \"{}\"\n", file.path);
    }
  }
  throw std::logic_error(formatted("no *_kernels.h defines {}", kernel));
}

std::string cuda_text(std::string_view source, std::string_view prologue) {
  const std::string text = with_includes_and_entry_points(source);
  Insertions insertions;
  for (const KernelHead& kernel : global_kernels(text)) {
    insertions[text.rfind(global_mark, kernel.body)] = "extern \"C\" ";
    insertions[kernel.body] = prologue;
  }
  return with_insertions(text, insertions);
}

std::string opencl_text(std::string_view source) {
  const std::string text = with_includes_and_entry_points(source);
  Insertions insertions;
  for (const auto& kernels : {per_element_kernels(text), global_kernels(text)}) {
    for (const KernelHead& kernel : kernels) {
      for (const std::string_view parameter : split_at_commas(kernel.parameters)) {
        if (parameter.find('*') != std::string_view::npos)
          insertions[static_cast<std::size_t>(parameter.data() - text.data())] = "__global ";
      }
    }
  }
  return with_insertions(text, insertions);
}

}  // namespace warpglass
