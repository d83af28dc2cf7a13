// Every buffer gets n or n × n elements, and every size that the kernel takes is n. That suits most of a
// course's kernels, and is a starting point for the others.
#include "compute/kernel_lab/source/proposal.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::kernel_lab {
namespace {

bool has_any(const std::string& name, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return lower_case(name).find(part) != std::string::npos; });
}

std::string buffer_type_name(Type type) {
  constexpr std::array names{"uchar", "uchar", "ushort", "unsigned", "ulong",    "char",  "short", "int",
                             "long",  "half",  "ushort", "unsigned", "unsigned", "float", "double"};
  return names.at(static_cast<std::size_t>(type));
}

class Proposer {
 public:
  Proposer(const Source& source, const KernelSignature& kernel, bool has_slider)
      : source_(&source), kernel_(&kernel), axes_(uses_axis("z") ? 3 : (uses_axis("y") ? 2 : 1)) {
    choose_block();
    const int usual = std::array{1024, 64, 16}.at(axes_ - 1);
    n_ = std::max(usual / block_[0], 2) * block_[0];
    size_ = has_slider ? "n" : std::to_string(n_);
    // A kernel that takes no size has its own in a constant, or is launched to fit its data exactly.
    for (const char* name : {"N", "WIDTH", "Width", "SIZE", "DIM"}) {
      const std::optional<double> value = mentions(kernel.body, name) ? value_in(source, name) : std::nullopt;
      if (value && *value >= 1 && *value < 1e9) size_ = exact_text(*value);
    }
  }

  Proposal proposal() && {
    std::vector<std::string> arguments;
    arguments.reserve(kernel_->parameters.size());
    for (const Declarator& parameter : kernel_->parameters) arguments.push_back(argument_for(parameter));
    add_constant_arrays();
    std::vector<std::string> template_arguments;
    for (const Declarator& each : kernel_->template_parameters) {
      if (each.has_default) break;
      template_arguments.push_back(each.type == "typename" ? "float"
                                   : each.type == "bool"   ? "true"
                                                           : template_value(each));
    }
    const std::string name =
        kernel_->name + (template_arguments.empty() ? "" : "<" + joined(template_arguments) + ">");
    return {kernel_->name, size_ == "n" ? std::optional(n_) : std::nullopt, joined(buffers_, "\n"),
            formatted("{}<<<{}>>>({})", name, configuration(), joined(arguments))};
  }

 private:
  [[nodiscard]] bool uses(std::string_view variable, std::string_view axis) const {
    const std::array<std::string_view, 3> words{variable, ".", axis};
    return !std::ranges::search(kernel_->body, words, {}, &CppToken::text).empty();
  }
  [[nodiscard]] bool uses_axis(std::string_view axis) const {
    return uses("threadIdx", axis) || uses("blockIdx", axis);
  }

  [[nodiscard]] std::string template_value(const Declarator& parameter) const {
    const bool is_size = has_any(parameter.name, {"block", "tile", "size", "threads", "dim", "width"});
    return std::to_string(is_size ? block_[0] : 2);
  }

  /// A shared array usually has an element for each thread, and perhaps a column of padding.
  void choose_block() {
    block_ = std::array<std::array<int, 3>, 3>{{{256, 1, 1}, {16, 16, 1}, {8, 8, 8}}}.at(axes_ - 1);
    for (const CppTokens statement : split_tokens(kernel_->body, ";")) {
      if (!mentions(statement, "__shared__")) continue;
      const auto start = std::ranges::find(statement, "__shared__", &CppToken::text);
      const Declarator array = declarator_of(split_tokens(CppTokens(start, statement.end()), ",").front());
      if (array.sizes.empty() || std::exchange(has_shared_array_, true)) continue;
      if (array.sizes.front().empty()) dynamic_element_ = size_of(element_of(array.type).front().type);
      const double size = value_in(*source_, array.sizes.front()).value_or(0);
      const bool fits = size >= 2 && std::pow(size, axes_) <= 1024 && (axes_ > 1 || size > 32);
      // A size that is no power of two has a halo.
      if (fits)
        std::fill_n(block_.begin(), axes_, static_cast<int>(std::bit_floor(static_cast<unsigned>(size))));
    }
    // Such a constant says how many rows of threads work through a taller tile.
    if (const auto rows = value_in(*source_, "BLOCK_ROWS");
        rows && *rows >= 1 && *rows <= 32 && mentions(kernel_->body, "BLOCK_ROWS")) {
      block_[0] = static_cast<int>(std::clamp(value_in(*source_, "TILE_DIM").value_or(block_[0]), 1.0, 32.0));
      block_[1] = static_cast<int>(*rows);
    }
  }

  [[nodiscard]] std::string configuration() const {
    std::vector<std::string> grid;
    std::vector<std::string> block;
    const std::optional<double> size = parse_number(size_);
    for (int axis = 0; axis < axes_; ++axis) {
      grid.push_back(size ? exact_text(std::ceil(*size / block_[0]))
                          : formatted("(n + {}) / {}", block_[0] - 1, block_[0]));
      block.push_back(std::to_string(block_.at(axis)));
    }
    const auto dim3 = [&](const std::vector<std::string>& sizes) {
      return axes_ > 1 ? "dim3(" + joined(sizes) + ")" : sizes.front();
    };
    const int shared = dynamic_element_ * block_[0] * block_[1] * block_[2];
    return formatted(
        "{}, {}{}",
        mentions(kernel_->body, "blockIdx") || mentions(kernel_->body, "this_grid") ? dim3(grid) : "1",
        dim3(block), shared > 0 ? formatted(", {}", shared) : "");
  }

  [[nodiscard]] std::vector<Member> element_of(const std::string& type) const {
    const std::vector<Member> members = members_of(*source_, type);
    return members.empty() ? std::vector<Member>{{.type = Type::f32}} : members;
  }

  /// Whether the kernel only stores to the array, or adds to it with atomics.
  [[nodiscard]] bool is_output(const std::string& name) const {
    const CppTokens body = kernel_->body;
    bool is_written = false;
    for (std::size_t at = 2; at + 1 < body.size(); ++at) {
      if (body[at] != name) continue;
      const std::size_t after = body[at + 1] == "[" ? closing_bracket(body, at + 1) + 1 : at + 1;
      const bool is_assigned = after + 1 < body.size() && body[after] == "=" && body[after + 1] != "=";
      const auto is_atomic = [](const CppToken& token) { return token.text.starts_with("atomic"); };
      if (!is_assigned && std::ranges::none_of(body.subspan(at - std::min<std::size_t>(at, 4), 3), is_atomic))
        return false;
      is_written = true;
    }
    return is_written;
  }

  std::string add_buffer(const Declarator& pointer, std::vector<std::string> sizes) {
    const std::vector<Member> element = element_of(pointer.type);
    const Type type = element.front().type;
    if (element.size() > 1 && sizes.size() < 3)
      sizes.push_back(std::to_string(element.size()));
    else if (element.size() > 1)
      sizes.back() += formatted(" * {}", element.size());
    const std::string name = pointer.name.empty() ? formatted("buffer{}", buffers_.size() + 1) : pointer.name;
    // Small whole numbers are safe as indices too, and floats hold their sums exactly.
    const std::string values = formatted("mod({} + {}, {})", sizes.size() > 1 ? "x + 3 * y" : "x",
                                         buffers_.size(), is_float(type) ? 32 : 16);
    buffers_.push_back(formatted("{} {}[{}]{}", buffer_type_name(type), name, joined(sizes, "]["),
                                 is_output(pointer.name) ? "" : " = " + values));
    return name;
  }

  [[nodiscard]] std::string number_for(const std::string& name, Type type) const {
    if (is_float(type)) return has_any(name, {"dt", "eps"}) ? "0.1" : "2";
    if (has_any(name, {"offset", "start", "seed"})) return "0";
    if (has_any(name, {"radius", "channel"}) || name == "r" || size_of(type) == 1) return "1";
    if (has_any(name, {"mask", "filter", "kernel"})) return "3";
    if (has_any(name, {"bins", "iter", "steps"})) return "16";
    return has_any(name, {"stride"}) && axes_ == 1 ? "1" : size_;
  }

  std::string argument_for(const Declarator& parameter) {
    std::vector<std::string> sizes(axes_, size_);
    // A thread of a 1D launch often takes a whole row of a matrix.
    const auto is_extent = [](const Declarator& each) {
      return !each.is_pointer && has_any(each.name, {"rows", "cols", "width", "height"});
    };
    if (axes_ == 1 && std::ranges::count_if(kernel_->parameters, is_extent) > 1) sizes.push_back(size_);
    if (parameter.is_pointer) return add_buffer(parameter, sizes);
    const std::vector<Member> members = element_of(parameter.type);
    if (members.size() == 1 && !members.front().is_pointer)
      return number_for(parameter.name, members.front().type);
    std::vector<std::string> values;
    values.reserve(members.size());
    for (const Member& member : members) {
      values.push_back(
          member.is_pointer
              ? add_buffer({parameter.name + "_" + member.name, buffer_type_name(member.type)}, sizes)
              : number_for(member.name, member.type));
    }
    return "{" + joined(values) + "}";
  }

  /// Host code would have filled these with cudaMemcpyToSymbol.
  void add_constant_arrays() {
    for (const SourceFile& file : source_->files) {
      for (const CppDeclaration& each : file.declarations) {
        Declarator array = declarator_of(each.tokens);
        if (!mentions(each.head, "__constant__") || array.has_default || !mentions(kernel_->body, array.name))
          continue;
        for (std::string& size : array.sizes) size = exact_text(value_in(*source_, size).value_or(1));
        add_buffer(array, array.sizes.empty() ? std::vector<std::string>{"1"} : array.sizes);
      }
    }
  }

  const Source* source_;
  const KernelSignature* kernel_;
  int axes_;
  std::array<int, 3> block_{};
  bool has_shared_array_ = false;
  int dynamic_element_ = 0;  ///< The bytes in an element of dynamic shared memory, if it has any.
  int n_ = 0;
  std::string size_;
  std::vector<std::string> buffers_;
};

}  // namespace

Proposal propose(const Source& source, const KernelSignature& kernel, bool has_slider) {
  return Proposer(source, kernel, has_slider).proposal();
}

}  // namespace warpglass::kernel_lab
