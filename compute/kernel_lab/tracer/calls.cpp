// Runs calls: of device functions, which get a frame of registers and local memory, and of printf and assert.
#include <cmath>
#include <cstdio>
#include <cstring>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/tracer/interpreter.h"

namespace warpglass::kernel_lab {
namespace {

constexpr int max_stack_registers = 40'000;
constexpr int max_stack_bytes = 512 << 10;

/// `conversion` is made here from checked parts, and never by the user.
template <class Number>
std::string printed(const std::string& conversion, Number number) {
  std::array<char, 1500> text{};
  std::snprintf(text.data(), text.size(), conversion.c_str(), number);
  return text.data();
}

/// Takes the flags, width and precision that follow a %.
std::string take_conversion(std::string_view& pattern, const std::function<Word(int)>& next_argument) {
  std::string conversion = "%";
  const auto take_while = [&](std::string_view letters) {
    const std::string_view taken = pattern.substr(0, pattern.find_first_not_of(letters));
    pattern.remove_prefix(taken.size());
    return taken;
  };
  const auto take_number = [&] {
    const double given = take_while("*").empty() ? parse_number(take_while("0123456789")).value_or(0)
                                                 : from_word<int>(next_argument(4));
    return static_cast<int>(std::clamp(given, -500.0, 500.0));
  };
  conversion += take_while("-+ #0");
  if (const int width = take_number(); width != 0) conversion += std::to_string(width);
  if (!take_while(".").empty()) conversion += "." + std::to_string(std::max(take_number(), 0));
  return conversion;
}

}  // namespace

std::string format_printf(std::string_view pattern, const std::function<Word(int)>& next_argument,
                          const std::function<std::string(Word)>& string_at) {
  std::string text;
  while (!pattern.empty()) {
    const std::size_t start = std::min(pattern.find('%'), pattern.size());
    text += pattern.substr(0, start);
    pattern.remove_prefix(std::min(start + 1, pattern.size()));
    const std::string conversion = take_conversion(pattern, next_argument);
    const std::string_view length = pattern.substr(0, pattern.find_first_not_of("hlzjtL"));
    if (length.size() == pattern.size()) break;
    const char kind = pattern[length.size()];
    const int bytes = length.find_first_of("lzjt") == std::string_view::npos ? 4 : 8;
    const auto is_one_of = [kind](std::string_view kinds) {
      return kinds.find(kind) != std::string_view::npos;
    };
    pattern.remove_prefix(length.size() + 1);
    if (is_one_of("di")) {
      text += printed(conversion + "ld", extended(next_argument(bytes), bytes == 8 ? Type::s64 : Type::s32));
    } else if (is_one_of("uoxX")) {
      text += printed(conversion + 'l' + kind, next_argument(bytes));
    } else if (is_one_of("fFeEgGaA")) {
      // The host's NaN is negative, where a GPU's is not.
      const auto value = from_word<double>(next_argument(8));
      std::string number = printed(conversion + kind, std::isnan(value) ? std::abs(value) : value);
      std::ranges::replace(number, ',', '.');  // The window may have set a locale with a decimal comma.
      text += number;
    } else if (kind == 's') {
      text += printed(conversion + 's', string_at(next_argument(8)).c_str());
    } else if (kind == 'c') {
      text += printed(conversion + 'c', from_word<int>(next_argument(4)));
    } else {
      text += kind == 'p' ? formatted("{:#x}", next_argument(8)) : std::string(1, kind);
    }
  }
  return text;
}

std::span<const std::byte> Interpreter::bytes_at(const Site& site, int lane, Word address,
                                                 std::size_t count) {
  const std::size_t index = addresses_.index_of(address);
  const Region& region = addresses_.regions()[index];
  const std::span<const std::byte> whole =
      index == address_map::local ? std::span(site.warp.local[lane]) : std::span(data_[index], region.size);
  const Word offset = address - region.base;
  return offset < whole.size() && count <= whole.size() - offset ? whole.subspan(offset, count)
                                                                 : whole.first(0);
}

std::string Interpreter::string_at(const Site& site, int lane, Word address) {
  constexpr std::size_t max_length = 4096;
  std::string text;
  while (text.size() < max_length) {
    const std::span letter = bytes_at(site, lane, address + text.size(), 1);
    if (letter.empty() || letter[0] == std::byte{}) break;
    text += static_cast<char>(letter[0]);
  }
  return text;
}

void Interpreter::call_library(const Site& site, const Function& function) {
  const Call& made = module_->calls[site.instruction.target];
  const auto word_at = [&](int lane, Word address, int bytes) {
    Word word = 0;
    std::ranges::copy(bytes_at(site, lane, address, bytes), reinterpret_cast<std::byte*>(&word));
    return word;
  };
  const auto argument = [&](int lane, std::size_t index) {
    const Word frame = address_map::window_of(address_map::local) + site.registers[frame_address][lane];
    return index < made.arguments.size() ? word_at(lane, frame + made.arguments[index].offset, 8) : 0;
  };
  if (function.name == "vprintf") {
    return for_each_lane(site.mask, [&](int lane) {
      if (report_->printed.size() >= Report::max_printed_bytes) return;
      Word next = argument(lane, 1);
      const auto next_argument = [&](int bytes) {
        next = (next + bytes - 1) / bytes * bytes + bytes;
        return word_at(lane, next - bytes, bytes);
      };
      report_->printed += format_printf(string_at(site, lane, argument(lane, 0)), next_argument,
                                        [&](Word address) { return string_at(site, lane, address); });
    });
  }
  const int lane = first_lane(site.mask);
  if (function.name == "__assertfail") {
    return stop(Ending::trapped, Finding::Kind::assertion, site.instruction.line,
                formatted("The assertion {} fails in {}.", excerpt(string_at(site, lane, argument(lane, 0))),
                          thread_name(site, lane)));
  }
  stop(
      Ending::undecided, Finding::Kind::undecided, site.instruction.line,
      formatted("The tracer lacks the function {}, so it stopped there.", excerpt(demangled(function.name))));
}

void Interpreter::call(const Site& site) {
  Warp& warp = site.warp;
  const Lanes& targets = source(site, 0);
  const Word target = targets[first_lane(site.mask)];
  Mask together = 0;
  for_each_lane(site.mask, [&](int lane) { together |= targets[lane] == target ? Mask{1} << lane : 0; });
  const Word number = target - address_map::base_of(address_map::functions);
  if (number >= module_->functions.size() || module_->functions[number].is_kernel) {
    return stop(Ending::trapped, Finding::Kind::out_of_bounds, site.instruction.line,
                formatted("The pointer that {} calls leads to no function.",
                          thread_name(site, first_lane(site.mask))));
  }
  // Lanes that call other functions come back to this instruction, and all meet after it.
  if (together != site.mask) {
    const Instruction split{.target = site.path.pc, .rejoin = site.path.pc + 2};
    const Mask others = site.path.mask & ~together;
    warp.diverge(site.path, split, others);
    --warp.paths.back().pc;
    return;
  }
  const Function& function = module_->functions[number];
  if (function.end < 0) {
    call_library(site, function);
    site.path.pc += 2;
    return;
  }
  const Call& made = module_->calls[site.instruction.target];
  const int frame = site.path.frame + module_->functions[made.caller].registers;
  const int caller_start = site.path.local_end - module_->functions[made.caller].local_bytes;
  const int start = site.path.local_end;
  if (frame > max_stack_registers || start + function.local_bytes > max_stack_bytes) {
    return stop(Ending::trapped, Finding::Kind::out_of_bounds, site.instruction.line,
                formatted("The calls in {} go so deep that its stack overflows.",
                          thread_name(site, first_lane(site.mask))));
  }
  ++site.path.pc;
  warp.enter(function, site.mask, frame, start);
  for (std::size_t i = 0; i < std::min(made.arguments.size(), function.parameters.size()); ++i) {
    const Slot& to = function.parameters[i];
    for_each_lane(site.mask, [&](int lane) {
      std::byte* const local = warp.local[lane].data();
      std::copy_n(local + caller_start + made.arguments[i].offset, std::min(made.arguments[i].size, to.size),
                  local + start + to.offset);
      std::fill_n(warp.is_local_written[lane].begin() + start + to.offset, to.size, true);
    });
  }
}

void Interpreter::take_result(const Site& site) {
  const Call& made = module_->calls[site.instruction.target];
  const int caller_start = site.path.local_end - module_->functions[made.caller].local_bytes;
  for_each_lane(made.result.size > 0 ? site.mask : 0, [&](int lane) {
    ByteVector& local = site.warp.local[lane];
    if (site.path.local_end + made.result.size <= std::ssize(local))
      std::copy_n(&local[site.path.local_end], made.result.size, &local[caller_start + made.result.offset]);
  });
}

}  // namespace warpglass::kernel_lab
