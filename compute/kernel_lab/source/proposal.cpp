// A launch that the file itself makes is taken whole if it is small, and otherwise lends its block. The rest
// is guessed: every buffer gets n or n × n elements, and every size that the kernel takes is n.
#include "compute/kernel_lab/source/proposal.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/source/host_code.h"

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
      : source_(&source),
        kernel_(&kernel),
        own_(host_launch_of(source, kernel)),
        axes_(uses_axis("z") ? 3 : (uses_axis("y") ? 2 : 1)) {
    choose_block();
    const int usual = std::array{1024, 64, 16}.at(axes_ - 1);
    const int step = std::ranges::max(tile_);
    n_ = std::max(usual / step, 2) * step;
    size_ = has_slider ? "n" : std::to_string(n_);
    // A kernel that takes no size has its own in a constant, or is launched to fit its data exactly.
    for (const char* name : {"N", "WIDTH", "Width", "SIZE", "DIM"}) {
      const bool is_constant =
          mentions(kernel.body, name) && std::ranges::count(kernel.parameters, name, &Declarator::name) == 0;
      const std::optional<double> value = is_constant ? value_in(source, name) : std::nullopt;
      if (value && *value >= 1 && *value < 1e9) size_ = exact_text(*value);
      has_fixed_size_ = has_fixed_size_ || value;
    }
    const std::optional<double> own_size = size_of_own_launch();
    takes_own_launch_ = own_size.has_value();
    if (own_size && !has_fixed_size_) size_ = exact_text(*own_size);
  }

  Proposal proposal() && {
    std::vector<std::string> arguments;
    arguments.reserve(kernel_->parameters.size());
    for (const Declarator& parameter : kernel_->parameters)
      arguments.push_back(argument_for(parameter, own_.arguments[arguments.size()]));
    add_constants();
    std::vector<std::string> template_arguments;
    for (const Declarator& each : kernel_->template_parameters) {
      const std::optional<double> own = own_.template_arguments[template_arguments.size()];
      if (each.has_default && !own) break;
      template_arguments.push_back(own ? exact_text(*own) : template_value(each));
    }
    const std::string name =
        kernel_->name + (template_arguments.empty() ? "" : "<" + joined(template_arguments) + ">");
    return {kernel_->name, size_ == "n" && !takes_own_launch_ ? std::optional(n_) : std::nullopt,
            joined(buffers_, "\n"), formatted("{}<<<{}>>>({})", name, configuration(), joined(arguments))};
  }

 private:
  [[nodiscard]] bool has_words(std::initializer_list<std::string_view> words) const {
    return !std::ranges::search(kernel_->body, words, {}, &CppToken::text).empty();
  }
  [[nodiscard]] bool uses_axis(std::string_view axis) const {
    return has_words({"threadIdx", ".", axis}) || has_words({"blockIdx", ".", axis});
  }
  static double count_of(const HostLaunch::Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

  /// The longest side of the file's own launch, or its largest integer. There is none unless all of that
  /// launch is known, and it is small enough to trace or the only size that the kernel has.
  [[nodiscard]] std::optional<double> size_of_own_launch() const {
    constexpr double max_threads = 1 << 17;
    constexpr double max_elements = 1 << 24;
    if (!own_.grid || !own_.block ||
        (count_of(*own_.grid) * count_of(*own_.block) > max_threads && !has_fixed_size_))
      return std::nullopt;
    double size = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      size = std::max(size, own_.grid->at(axis) * own_.block->at(axis));
    double bytes = 0;
    bool knows_allocations = true;
    for (std::size_t i = 0; i < own_.arguments.size(); ++i) {
      const HostLaunch::Argument& own = own_.arguments[i];
      const std::vector<Member> members = element_of(kernel_->parameters[i].type);
      if (kernel_->parameters[i].is_pointer) {
        knows_allocations = knows_allocations && own.allocated_bytes >= 1;
        bytes = std::max(bytes, own.allocated_bytes.value_or(0));
      } else if (members.size() > 1 || (!own.value && !is_float(members.front().type))) {
        return std::nullopt;
      } else if (!is_float(members.front().type)) {
        size = std::max(size, own.value.value_or(0));
      }
    }
    const bool fits =
        bytes <= 4 * max_elements && (knows_allocations || std::pow(size, axes_) <= max_elements);
    return fits ? std::optional(size) : std::nullopt;
  }

  [[nodiscard]] std::string template_value(const Declarator& parameter) const {
    if (parameter.type == "typename" || parameter.type == "bool")
      return parameter.type == "bool" ? "true" : "float";
    const bool is_size = has_any(parameter.name, {"block", "tile", "size", "threads", "dim", "width"});
    return std::to_string(is_size ? tile_[0] : 2);
  }

  /// A shared array usually has an element for each thread, and perhaps a column of padding.
  void choose_tile() {
    tile_ = std::array<std::array<int, 3>, 3>{{{256, 1, 1}, {16, 16, 1}, {8, 8, 8}}}.at(axes_ - 1);
    bool has_shared_array = false;
    for (const Declarator& array : shared_variables_of(*kernel_)) {
      if (array.sizes.empty() || std::exchange(has_shared_array, true)) continue;
      if (array.sizes.front().empty()) dynamic_element_ = static_cast<int>(size_of(element_of(array.type)));
      const double size = value_in(*source_, array.sizes.front()).value_or(0);
      // A size that is no power of two has a halo.
      if (size >= 2 && std::pow(size, axes_) <= 1024)
        std::fill_n(tile_.begin(), axes_, static_cast<int>(std::bit_floor(static_cast<unsigned>(size))));
    }
    const auto hands_out_shared_memory = [this](const CppDeclaration& each) {
      return mentions(each.tokens, "extern") && mentions(each.tokens, "__shared__") &&
             !source_->has_word(each.head, "__global__");
    };
    if (!has_shared_array &&
        std::ranges::any_of(source_->files.front().declarations, hands_out_shared_memory))
      dynamic_element_ = 4;
  }

  void choose_block() {
    choose_tile();
    // The threads of a flat block may find their row and column in the tile by division.
    const bool is_flat =
        axes_ == 2 && !has_words({"threadIdx", ".", "y"}) && has_words({"threadIdx", ".", "x", "/"});
    for (int axis = 0; axis < axes_ && !is_flat; ++axis) {
      const bool has_threads =
          axes_ == 1 || has_words({"threadIdx", ".", std::string_view("xyz").substr(axis, 1)});
      if (!has_threads) tile_.at(axis) = 1;
    }
    block_ = is_flat ? std::array{tile_[0] * tile_[1], 1, 1} : tile_;
    if (own_.block && count_of(*own_.block) <= 1024) {
      std::ranges::transform(*own_.block, block_.begin(), [](double size) { return static_cast<int>(size); });
      const auto side = static_cast<int>(std::sqrt(block_[0]));
      tile_ = is_flat ? std::array{side, side, 1} : block_;
    }
    // Such a constant says how many rows of threads work through a taller tile.
    if (const auto rows = value_in(*source_, "BLOCK_ROWS");
        rows && *rows >= 1 && *rows <= 32 && mentions(kernel_->body, "BLOCK_ROWS")) {
      block_[0] = tile_[0] = tile_[1] =
          static_cast<int>(std::clamp(value_in(*source_, "TILE_DIM").value_or(block_[0]), 1.0, 32.0));
      block_[1] = static_cast<int>(*rows);
    }
  }

  [[nodiscard]] std::string configuration() const {
    const bool has_grid = mentions(kernel_->body, "blockIdx") || mentions(kernel_->body, "this_grid");
    const std::optional<double> size = parse_number(size_);
    std::vector<std::string> grid;
    std::vector<std::string> block;
    for (int axis = 0; axis < 3; ++axis) {
      const int tile = tile_.at(axis);
      block.push_back(std::to_string(block_.at(axis)));
      if (takes_own_launch_ && own_.grid) {
        grid.push_back(exact_text(own_.grid->at(axis)));
      } else if (axis >= axes_ || !has_grid) {
        grid.emplace_back("1");
      } else {
        grid.push_back(size ? exact_text(std::ceil(*size / tile))
                            : (tile == 1 ? "n" : formatted("(n + {}) / {}", tile - 1, tile)));
      }
    }
    const auto dim3 = [](std::vector<std::string> sizes) {
      while (sizes.size() > 1 && sizes.back() == "1") sizes.pop_back();
      return sizes.size() > 1 ? "dim3(" + joined(sizes) + ")" : sizes.front();
    };
    const double shared = own_.shared_bytes.value_or(dynamic_element_ * block_[0] * block_[1] * block_[2]);
    return formatted("{}, {}{}", dim3(grid), dim3(block), shared > 0 ? ", " + exact_text(shared) : "");
  }

  [[nodiscard]] std::vector<Member> element_of(const std::string& type) const {
    const std::vector<Member> members = members_of(*source_, type);
    return members.empty() ? std::vector<Member>{{.type = Type::f32}} : members;
  }

  /// Whether the kernel first stores to the array, or adds to it with an atomic.
  [[nodiscard]] bool is_output(const std::string& name) const {
    const CppTokens body = kernel_->body;
    const auto found = std::ranges::find(body, name, &CppToken::text);
    const auto at = static_cast<std::size_t>(found - body.begin());
    if (at + 1 >= body.size()) return false;
    const auto is_atomic = [](const CppToken& token) { return token.text.starts_with("atomic"); };
    if (std::ranges::any_of(body.first(at).last(std::min<std::size_t>(at, 3)), is_atomic)) return true;
    const std::size_t after = body[at + 1] == "[" ? closing_bracket(body, at + 1) + 1 : at + 1;
    if (after + 1 >= body.size() || body[after] != "=" || body[after + 1] == "=") return false;
    return !mentions(split_tokens(body.subspan(after), ";").front(), name);
  }

  std::string add_buffer(const Declarator& pointer, std::vector<std::string> sizes) {
    const std::vector<Member> element = element_of(pointer.type);
    const Type type = element.front().type;
    const std::size_t parts = size_of(element) / size_of(type);
    if (parts > 1 && sizes.size() < 3)
      sizes.push_back(std::to_string(parts));
    else if (parts > 1)
      sizes.back() += formatted(" * {}", parts);
    const std::string name = pointer.name.empty() ? formatted("buffer{}", buffers_.size() + 1) : pointer.name;
    // Small whole numbers are safe as indices too, and floats hold their sums exactly.
    const std::string values =
        formatted("mod({}{}, {})", sizes.size() > 1 ? "x + 3 * y" : "x",
                  buffers_.empty() ? "" : formatted(" + {}", buffers_.size()), is_float(type) ? 32 : 16) +
        (type == Type::bf16 ? " + 16256  // The bits of 1 and up." : "");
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

  /// The bytes of a pixel, where a picture's index ends as in [3 * i + 2].
  [[nodiscard]] int channels_of(const Declarator& pointer) const {
    const CppTokens body = kernel_->body;
    int channels = 1;
    for (std::size_t at = 0; at + 1 < body.size() && scalar_type(pointer.type) == Type::u8; ++at) {
      const std::size_t close =
          body[at] == pointer.name && body[at + 1] == "[" ? closing_bracket(body, at + 1) : 0;
      if (close > 2 && body[close - 2] == "+")
        channels = std::max(channels, body[close - 1] == "3" ? 4 : (body[close - 1] == "2" ? 3 : 1));
    }
    return channels;
  }

  /// An allocation is drawn as rows, if one of the launch's numbers can be their length.
  [[nodiscard]] std::vector<std::string> shape_of(double count) const {
    std::vector<double> widths{std::floor(std::sqrt(count))};
    for (const HostLaunch::Argument& each : own_.arguments) widths.push_back(each.value.value_or(0));
    for (const double width : widths) {
      const bool fits = axes_ > 1 && width > 1 && std::ranges::count(widths, count / width) > 0 &&
                        std::fmod(count, width) == 0;
      if (fits) return {exact_text(count / width), exact_text(width)};
    }
    return {exact_text(count)};
  }

  std::string argument_for(const Declarator& parameter, const HostLaunch::Argument& own) {
    const std::vector<Member> members = element_of(parameter.type);
    const bool has_offset = own.offset > 0 && axes_ == 1;
    const std::string offset = has_offset ? " + " + exact_text(own.offset) : "";
    if (parameter.is_pointer && takes_own_launch_ && own.allocated_bytes >= 1)
      return add_buffer(parameter, shape_of(std::ceil(own.allocated_bytes.value_or(1) /
                                                      static_cast<double>(size_of(members))))) +
             offset;
    // An offset makes room for a halo, of which there is as much at the other end.
    std::vector<std::string> sizes(
        axes_, has_offset ? formatted("{} + {}", size_, exact_text(2 * own.offset)) : size_);
    // A thread of a 1D launch often takes a whole row of a matrix.
    const auto is_extent = [](const Declarator& each) {
      return !each.is_pointer && has_any(each.name, {"rows", "cols", "width", "height"});
    };
    if (axes_ == 1 && std::ranges::count_if(kernel_->parameters, is_extent) > 1) sizes.push_back(size_);
    if (const int channels = channels_of(parameter); channels > 1 && sizes.size() < 3)
      sizes.push_back(std::to_string(channels));
    if (parameter.is_pointer) return add_buffer(parameter, sizes) + offset;
    if (members.size() == 1 && !members.front().is_pointer) {
      // A small number is no size, so it holds for a launch of any size.
      const bool is_kept =
          own.value && (takes_own_launch_ || is_float(members.front().type) || std::abs(*own.value) < 16);
      return is_kept ? exact_text(*own.value) : number_for(parameter.name, members.front().type);
    }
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
  void add_constants() {
    for (const SourceFile& file : source_->files) {
      for (const CppDeclaration& each : file.declarations) {
        if (!mentions(each.head, "__constant__")) continue;
        for (Declarator& array : declarators_of(each.tokens)) {
          if (array.has_default || !mentions(kernel_->body, array.name)) continue;
          for (std::string& size : array.sizes) size = exact_text(value_in(*source_, size).value_or(1));
          add_buffer(array, array.sizes.empty() ? std::vector<std::string>{"1"} : array.sizes);
        }
      }
    }
  }

  const Source* source_;
  const KernelSignature* kernel_;
  HostLaunch own_;
  int axes_;
  std::array<int, 3> tile_{};  ///< The elements that a block covers.
  std::array<int, 3> block_{};
  bool has_fixed_size_ = false;
  bool takes_own_launch_ = false;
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
