#pragma once

#include "compute/microlensing/lens_cell.h"
#include "compute/microlensing/star_field.h"

namespace warpglass {

/// The sky as an observer would see it, if a telescope could: the lens equation on a grid of the lens plane.
/// It is worked out on the host, in double, since the images are then found by Newton's method.
class ImagePlane {
 public:
  struct Image {
    Point at;
    double magnification;  ///< Negative for a mirrored one, at a saddle.
  };

  ImagePlane(Device& device, const LensSettings& settings, Stars stars);

  /// Whether it is the one that these would make.
  [[nodiscard]] bool shows(const LensSettings& settings, const Stars& stars) const;

  /// The size of the magnification that an image would have at each place.
  [[nodiscard]] const Field& field() const { return field_; }
  /// Where that is infinite.
  [[nodiscard]] std::vector<Shapes::Stroke> critical_curves() const;
  /// Of a round source.
  [[nodiscard]] std::vector<Shapes::Stroke> outlines_of(Point source, double radius) const;
  /// Of a point, brightest first. Only those in view are found.
  [[nodiscard]] std::vector<Image> images_of(Point source) const;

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
    std::unique_ptr<LensCell> cell;
    std::vector<Node> nodes;
    Rectangle landings;
  };

  void fill(const LensCell& outer, int x, int y, int side, std::vector<float>& values);
  [[nodiscard]] Complex place_of(double x, double y) const;
  [[nodiscard]] Node node_at(const LensCell& cell, Complex place) const;
  template <class Height>
  void add_contours(const Block& block, const Height& height_of, Shapes::Tone tone,
                    std::vector<Shapes::Stroke>& strokes) const;
  [[nodiscard]] std::vector<Complex> guesses_in(const Block& block, Complex source) const;
  [[nodiscard]] std::optional<Image> refined(const LensCell& cell, Complex guess, Complex source) const;

  Point stretch_;
  Stars stars_;
  Field field_;
  std::vector<Block> blocks_;
};

}  // namespace warpglass
