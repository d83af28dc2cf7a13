#pragma once

#include "compute/simulations/astronomy/microlensing/images.h"
#include "compute/simulations/astronomy/microlensing/lens_cell.h"
#include "compute/simulations/astronomy/microlensing/star_field.h"

namespace warpglass::microlensing {

/// The sky as an observer would see it, if a telescope could: the lens equation on a grid of the lens plane.
class ImagePlane {
 public:
  ImagePlane(Device& device, const LensSettings& settings, Stars stars);

  /// Whether it is the one that these would make.
  [[nodiscard]] bool shows(const LensSettings& settings, const Stars& stars) const;

  /// The size of the magnification that an image would have at each place.
  [[nodiscard]] const Field& field() const { return field_; }
  /// Where that is infinite.
  [[nodiscard]] std::vector<Shapes::Stroke> critical_curves() const;
  /// Of a round source.
  [[nodiscard]] std::vector<Shapes::Stroke> outlines_of(Point source, double radius) const;
  /// See find_images. The last answer is kept.
  const std::optional<std::vector<LensImage>>& images_of(Point source);

 private:
  static constexpr int block_side = 32;

  struct Node {
    Complex landing;
    double determinant;
  };
  /// Its nodes are its pixels' centres, and one more row and column to meet the next block.
  struct Block {
    int x = 0;
    int y = 0;
    std::vector<Node> nodes;
    Rectangle landings;
  };

  void fill(const LensCell& outer, int x, int y, int side, std::vector<float>& values);
  [[nodiscard]] Complex place_of(double x, double y) const;
  [[nodiscard]] Node node_at(const LensCell& cell, Complex place) const;
  template <class Height>
  void add_contours(const Block& block, const Height& height_of, Shapes::Tone tone,
                    std::vector<Shapes::Stroke>& strokes) const;

  Point stretch_;
  Stars stars_;
  Field field_;
  std::vector<Block> blocks_;
  Point imaged_source_{NAN, NAN};
  std::optional<std::vector<LensImage>> images_;
};

}  // namespace warpglass::microlensing
