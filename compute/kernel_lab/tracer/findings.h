// The faults that the tracer finds in a kernel, and what the kernel prints.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace warpglass::kernel_lab {

struct Finding {
  enum class Kind : std::uint8_t {
    race,
    out_of_bounds,
    uninitialised,
    divergent_barrier,
    misaligned,
    endless,
    undecided,
    assertion
  };

  Kind kind = Kind::race;
  int line = 0;
  int other_line = 0;
  std::string message;

  [[nodiscard]] std::string kind_name() const {
    constexpr std::array names{"race",       "out-of-bounds", "uninitialised", "divergent-barrier",
                               "misaligned", "endless",       "undecided",     "assertion"};
    return names.at(static_cast<std::size_t>(kind));
  }
};

struct Report {
  static constexpr std::size_t max_findings = 100;
  static constexpr std::size_t max_printed_bytes = 1 << 20;

  /// Keeps the first finding of each kind at each pair of lines. `explain` is called only for that one.
  template <class Explain>
  void add(Finding::Kind kind, int line, int other_line, const Explain& explain) {
    const auto is_same = [&](const Finding& each) {
      return each.kind == kind && std::minmax(each.line, each.other_line) == std::minmax(line, other_line);
    };
    // One that stops the run is always kept.
    if ((findings.size() < max_findings || kind >= Finding::Kind::endless) &&
        std::ranges::none_of(findings, is_same))
      findings.push_back({kind, line, other_line, explain()});
  }

  /// A read that comes too early finds nothing written yet. The race is the cause, so it alone is kept.
  void drop_consequences() {
    const std::vector<Finding> all = findings;
    std::erase_if(findings, [&](const Finding& read) {
      return read.kind == Finding::Kind::uninitialised && std::ranges::any_of(all, [&](const Finding& race) {
               return race.kind == Finding::Kind::race &&
                      (race.line == read.line || race.other_line == read.line);
             });
    });
  }

  std::vector<Finding> findings;
  std::string printed;
};

}  // namespace warpglass::kernel_lab
