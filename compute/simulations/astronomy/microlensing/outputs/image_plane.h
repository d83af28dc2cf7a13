// The image plane: the sky as an observer would see it, if a telescope could resolve the micro-images.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens/images.h"
#include "compute/simulations/astronomy/microlensing/lens/star_field.h"
#include "compute/simulations/astronomy/microlensing/lens/taylor_cell.h"

namespace warpglass::microlensing {

/// The lens equation and its Jacobian determinant, sampled on a grid in the lens plane.
class ImagePlane {
 public:
  ImagePlane(Device& device, const LensSettings& settings, Stars stars);

  /// Whether these settings and stars would give the same grid, so that it can be reused.
  [[nodiscard]] bool shows(const LensSettings& settings, const Stars& stars) const;

  /// |μ|: the absolute magnification that an image would have at each position.
  [[nodiscard]] const Field& field() const { return field_; }
  /// The curves on which the magnification is infinite.
  [[nodiscard]] std::vector<Shapes::Stroke> critical_curves() const;
  /// The outlines of the images of a circular source.
  [[nodiscard]] std::vector<Shapes::Stroke> outlines_of(Point source, double radius) const;
  /// Calls find_images, and caches the latest answer.
  const std::optional<std::vector<LensImage>>& images_of(Point source);

 private:
  static constexpr int patch_side = 32;

  struct Node {
    Complex source_position;
    double determinant;
  };
  /// A square patch of the grid. Its nodes are its pixels' centres, and one more row and column to meet the
  /// next patch.
  struct Patch {
    int x = 0;
    int y = 0;
    std::vector<Node> nodes;
    Rectangle source_bounds;
  };

  void fill(const TaylorCell& outer, int x, int y, int side, std::vector<float>& values);
  [[nodiscard]] Complex position_of(double x, double y) const;
  [[nodiscard]] Node node_at(const TaylorCell& cell, Complex position) const;
  template <class NodeValue>
  void add_contours(const Patch& patch, const NodeValue& value_of, Shapes::Tone tone,
                    std::vector<Shapes::Stroke>& strokes) const;

  Point jacobian_;
  Stars stars_;
  Field field_;
  std::vector<Patch> patches_;
  Point imaged_source_{NAN, NAN};
  std::optional<std::vector<LensImage>> images_;
};

}  // namespace warpglass::microlensing
