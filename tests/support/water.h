// What the tests of floods share.
#pragma once

#include <regex>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {

inline const Settings every_scheme{"scheme=hancock", "scheme=minmod", "scheme=lax-friedrichs"};
inline const Settings second_order_schemes{"scheme=hancock", "scheme=minmod"};
inline const Settings open_all_round{"left=open", "right=open", "bottom=open", "top=open"};

/// A channel that runs from one side of the grid to the opposite one. Settings for it say `s` for the
/// distance along it, `across` for that from one bank, `along` for the velocity's key, and `upstream` and
/// `downstream` for the sides' keys.
struct Channel {
  std::string upstream;  ///< The name of the side that the water comes from.
  double length = 0;
  double width = 0;
  Size cells;  ///< The number of cells along the channel, and across it.

  [[nodiscard]] bool runs_along_x() const { return upstream == "left" || upstream == "right"; }
  [[nodiscard]] bool runs_backwards() const { return upstream == "right" || upstream == "top"; }

  [[nodiscard]] Settings with(Settings settings) const {
    const std::string axis = runs_along_x() ? "x" : "y";
    const std::string other = runs_along_x() ? "y" : "x";
    const std::map<std::string, std::string> opposite{
        {"left", "right"}, {"right", "left"}, {"bottom", "top"}, {"top", "bottom"}};
    const std::map<std::string, std::string> words{
        {R"(\bs\b)", runs_backwards() ? formatted("({} - {})", length, axis) : axis},
        {R"(\bacross\b)", other},
        {"^along=", formatted("{}={}", runs_along_x() ? "u" : "v", runs_backwards() ? "-" : "")},
        {"^upstream", upstream},
        {"^downstream", opposite.at(upstream)}};
    for (const auto& [word, meaning] : words) {
      const std::regex pattern(word);
      for (std::string& setting : settings) setting = std::regex_replace(setting, pattern, meaning);
    }
    const Size grid = runs_along_x() ? cells : Size{cells.y, cells.x};
    return settings + Settings{formatted("cells=[{}, {}]", grid.x, grid.y),
                               formatted("{}=[0, {}]", axis, length), formatted("{}=[0, {}]", other, width)};
  }

  /// A field's values down the first line of cells, from upstream.
  [[nodiscard]] std::vector<float> profile(const Snapshot& snapshot, const std::string& field) const {
    const std::vector<float> values = values_of(snapshot, field);
    std::vector<float> line(cells.x);
    for (int i = 0; i < cells.x; ++i)
      line[runs_backwards() ? cells.x - 1 - i : i] = values[runs_along_x() ? i : i * cells.y];
    return line;
  }
};

/// The largest absolute value. It ignores NaN, which the fields of a flood hold in a wall.
inline double max_abs(const std::vector<float>& values) {
  double largest = 0;
  for (const float value : values) largest = std::fmax(largest, std::abs(value));
  return largest;
}

/// How far the mass is from what came in and went out, as a fraction of all the water that there has been.
inline double imbalance_of(const Snapshot& snapshot) {
  const Table& balance = *snapshot.table("balance");
  const double gained = balance.column("gained").back();
  const double first = scalar_of(snapshot, "mass") - gained;
  const double in = scalar_of(snapshot, "volume_in");
  return std::abs(gained - in + scalar_of(snapshot, "volume_out")) / (first + in);
}

/// An ESRI grid of those heights, whose rows count from the south.
inline std::string esri_text(Size cells, double spacing, const std::function<double(int, int)>& height,
                             Point corner = {}) {
  std::string text = formatted("ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\n", cells.x,
                               cells.y, corner.x, corner.y, spacing);
  for (int y = cells.y - 1; y >= 0; --y) {
    for (int x = 0; x < cells.x; ++x) text += formatted("{}{}", height(x, y), x + 1 < cells.x ? ' ' : '\n');
  }
  return text;
}

}  // namespace warpglass::test
