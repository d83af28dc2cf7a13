// The transform from the fixed picture to the moving one, on the host: fixed(p) = moving(T(p)).
#pragma once

#include <cmath>
#include <memory>
#include <numbers>

#include "compute/device/buffer.h"
#include "compute/simulations/imaging/register/warp_kernels.h"

namespace warpglass::registration {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

inline RasterShape shape_of(Size size) { return {size.x, size.y}; }
inline Point centre_of(Size size) { return {(size.x - 1) / 2.0, (size.y - 1) / 2.0}; }

struct Affine {
  double xx = 1, xy = 0, x0 = 0;
  double yx = 0, yy = 1, y0 = 0;

  /// With y downwards, a positive angle is clockwise.
  static Affine rotation(double degrees) {
    const double angle = degrees * radians_per_degree;
    return {std::cos(angle), -std::sin(angle), 0, std::sin(angle), std::cos(angle), 0};
  }
  /// From the pixels of a pyramid's level to those of the whole picture. Their outer edges coincide.
  static Affine from_level(int level) {
    const double scale = std::ldexp(1, level);
    return Affine{.xx = scale, .yy = scale}.taking({-0.5, -0.5}, {-0.5, -0.5});
  }

  [[nodiscard]] Point operator()(Point p) const {
    return {xx * p.x + xy * p.y + x0, yx * p.x + yy * p.y + y0};
  }
  /// First `b`, and then this.
  [[nodiscard]] Affine operator*(const Affine& b) const {
    const Point origin = (*this)({b.x0, b.y0});
    return {xx * b.xx + xy * b.yx, xx * b.xy + xy * b.yy, origin.x,
            yx * b.xx + yy * b.yx, yx * b.xy + yy * b.yy, origin.y};
  }
  /// The same matrix, with the shift that takes `from` to `to`.
  [[nodiscard]] Affine taking(Point from, Point to) const {
    return {xx, xy, to.x - xx * from.x - xy * from.y, yx, yy, to.y - yx * from.x - yy * from.y};
  }
  [[nodiscard]] double determinant() const { return xx * yy - xy * yx; }
  [[nodiscard]] Affine inverse() const {
    const double d = determinant();
    return Affine{yy / d, -xy / d, 0, -yx / d, xx / d, 0}.taking({x0, y0}, {});
  }
  /// The angle of the nearest rotation.
  [[nodiscard]] double degrees() const { return std::atan2(yx - xy, xx + yy) / radians_per_degree; }
  [[nodiscard]] AffineMap in_floats() const {
    const auto f = [](double value) { return static_cast<float>(value); };
    return {f(xx), f(xy), f(x0), f(yx), f(yy), f(y0)};
  }
  bool operator==(const Affine&) const = default;
};

/// T(p) = affine(p + u(p)), in the pixels of the whole pictures. A displacement is never changed once it is
/// made, so checkpoints share it.
struct Transform {
  Affine affine;
  std::shared_ptr<const Buffer<float>> displacement;  ///< Never null, since kernels need an address.
  Size cells{0, 0};                                   ///< None until the picture has begun to bend.
  int cell_level = 0;

  /// As a kernel sees it: from that level of the fixed picture, and followed by `after`.
  [[nodiscard]] PictureWarp from_level(int level, const Affine& after = {}) const {
    return {(after * affine * Affine::from_level(level)).in_floats(), shape_of(cells),
            std::ldexp(1.0F, cell_level - level)};
  }
};

}  // namespace warpglass::registration
