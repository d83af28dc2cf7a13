// The dots and lines that are drawn over a landscape: minima, simplexes, their paths, and grid cells.
#pragma once

#include "compute/simulations/minimise/views/host_field.h"
#include "compute/simulations/minimise/views/view_state.h"

namespace warpglass::minimise {

/// Holds the marks in all dimensions. Each view draws its own projection of them.
class Marks {
 public:
  /// Draws at most `max_simplexes` of a multi-start's simplexes.
  Marks(const ViewState& view, const SearchResults& results, std::size_t max_simplexes);

  /// Projects the marks onto one, two or three `axes`, and clips them to the view's box. On a slice, a point
  /// that is far from it becomes a small dot, since it would seem to sit at the wrong height.
  [[nodiscard]] Shapes on_map(std::span<const int> axes, bool is_slice) const;
  /// Plots the marks against one axis, with their values upwards.
  [[nodiscard]] Shapes on_profile(int axis, Interval values) const;

 private:
  struct Line {
    Sample from;
    Sample to;
    Shapes::Tone tone;
    bool is_dot = false;
    std::string label;
  };
  using Projected = std::array<double, 3>;

  void add_dot(const Sample& at, Shapes::Tone tone, std::string label = {});
  void add_path(std::span<const Sample> path, Shapes::Tone tone);
  void add_edges(std::span<const Sample> vertices, Shapes::Tone tone);
  void add_simplexes(const SimplexBatch& batch, std::size_t max_count);
  void add_trace(const SimplexTrace& trace);
  void add_cells(const Search& search, std::span<const Sample> minima);
  void add_minima(std::span<const Sample> minima, bool is_final);
  [[nodiscard]] Shapes project(const std::function<Projected(const Sample&)>& projection_of,
                               const std::array<Interval, 3>& box,
                               const std::function<bool(const Sample&)>& is_near) const;

  const ViewState* view_;
  std::vector<Line> lines_;
  std::vector<std::pair<Coordinates, Coordinates>> cells_;  ///< Two opposite corners of each grid cell.
};

}  // namespace warpglass::minimise
