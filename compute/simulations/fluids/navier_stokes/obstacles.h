// Where the solids are: from a formula, from a picture, and from the mouse.
#pragma once

#include "compute/core/strokes.h"
#include "compute/simulations/fluids/navier_stokes/settings.h"

namespace warpglass::navier_stokes {

/// The figure in a picture, at the picture's own size.
struct Silhouette {
  /// Throws InputError.
  explicit Silhouette(const std::string& path);

  /// The largest rectangle of the picture's proportions that fits in the middle of `box`.
  [[nodiscard]] Rectangle fitted_in(Rectangle box) const;
  /// `fraction` is a position within the picture, from its lower left corner.
  [[nodiscard]] bool contains(Point fraction) const;

  Size size;
  std::vector<float> cover;  ///< From 0 in the background to 1 in the figure, with row 0 at the top.
  InputReport report;
};

/// The solids are sampled on a lattice of half cells, which holds every face and every centre.
class Obstacles {
 public:
  /// `picture` may be null. Throws InputError.
  Obstacles(const FlowSettings& settings, const Definitions& definitions,
            std::shared_ptr<const Silhouette> picture);

  /// Becomes `other`, but keeps any samples that still hold. Returns whether the solids have changed.
  bool change_to(Obstacles other);
  [[nodiscard]] bool has_strokes() const { return !strokes_.empty(); }
  [[nodiscard]] const std::shared_ptr<const Silhouette>& picture() const { return picture_; }

  /// Samples the formula and the picture if that is not done yet, and then draws the strokes over them.
  void sample();
  /// Whether there should be obstacles, but most of them are too thin for the lattice to follow.
  [[nodiscard]] bool is_unresolved() const { return is_unresolved_; }
  [[nodiscard]] Size lattice() const { return {2 * domain_.cells.x + 1, 2 * domain_.cells.y + 1}; }
  [[nodiscard]] bool is_empty() const { return samples_.empty(); }
  /// Across a periodic side, the lattice wraps. Beyond any other, nothing is solid.
  [[nodiscard]] bool is_solid(int half_x, int half_y) const;
  /// How far it is from a point of the lattice to the wall, as a fraction of the way to the solid point that
  /// lies `step_x` and `step_y` from it.
  [[nodiscard]] double wall_fraction(int half_x, int half_y, int step_x, int step_y) const;

 private:
  enum Sample : std::uint8_t { solid = 1, drawn = 2 };

  [[nodiscard]] bool picture_contains(Point point) const;
  void sample_shapes();
  void draw(const BrushStroke& stroke);
  [[nodiscard]] bool is_mostly_thin() const;

  Domain domain_;
  std::array<bool, 2> wraps_;
  PlaneFormula formula_;
  std::shared_ptr<const Silhouette> picture_;
  Rectangle picture_box_;
  std::vector<BrushStroke> strokes_;
  bool is_unresolved_ = false;
  std::optional<std::vector<std::uint8_t>> shapes_;  ///< The samples without the strokes.
  std::vector<std::uint8_t> samples_;                ///< Both are empty if nothing is solid.
};

}  // namespace warpglass::navier_stokes
