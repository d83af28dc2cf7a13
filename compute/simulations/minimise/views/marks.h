#pragma once

#include "compute/simulations/minimise/views/sheet.h"
#include "compute/simulations/minimise/views/standpoint.h"

namespace warpglass::minimise {

/// Minima, simplexes and their paths, in all dimensions. Each view draws its own shadow of them.
class Marks {
 public:
  /// With at most that many of a crowd's simplexes.
  Marks(const Standpoint& standpoint, const Findings& findings, std::size_t max_simplexes);

  /// Seen along all but one, two or three `axes`, and cut off at the box. On a slice, a point that is far
  /// from it is only a small dot: it would seem to sit on ground that is not its own.
  [[nodiscard]] Shapes on_map(std::span<const int> axes, bool is_slice) const;
  /// Against one axis, with the value upwards.
  [[nodiscard]] Shapes on_profile(int axis, Interval values) const;

 private:
  struct Line {
    Sample from;
    Sample to;
    Shapes::Tone tone;
    bool is_dot = false;
    std::string label;
  };
  using Shadow = std::array<double, 3>;

  void add_dot(const Sample& at, Shapes::Tone tone, std::string label = {});
  void add_path(std::span<const Sample> path, Shapes::Tone tone);
  void add_edges(std::span<const Sample> vertices, Shapes::Tone tone);
  void add_crowd(const Swarm& swarm, std::size_t most);
  void add_walk(const Walk& walk);
  void add_cells(const Search& search, std::span<const Sample> minima);
  void add_minima(std::span<const Sample> minima, bool is_final);
  [[nodiscard]] Shapes cast(const std::function<Shadow(const Sample&)>& shadow_of,
                            const std::array<Interval, 3>& box,
                            const std::function<bool(const Sample&)>& is_near) const;

  const Standpoint* standpoint_;
  std::vector<Line> lines_;
  std::vector<std::pair<Coordinates, Coordinates>> cells_;  ///< Opposite corners.
};

}  // namespace warpglass::minimise
