// Small value types: intervals, points, rectangles and grid sizes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace warpglass {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

struct Interval {
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] bool empty() const { return !(high > low); }
  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  /// The value that lies `fraction` of the way from low to high, and the inverse of that.
  [[nodiscard]] double at(double fraction) const { return low + fraction * width(); }
  [[nodiscard]] double fraction_of(double value) const { return (value - low) / width(); }
  bool operator==(const Interval&) const = default;
};

struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

/// A point or a direction in space.
struct Point3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend Point3 operator+(Point3 a, Point3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Point3 operator-(Point3 a, Point3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Point3 operator*(double factor, Point3 a) { return {factor * a.x, factor * a.y, factor * a.z}; }
  friend double dot(Point3 a, Point3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Point3 cross(Point3 a, Point3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend double length(Point3 a) { return std::hypot(a.x, a.y, a.z); }
  bool operator==(const Point3&) const = default;
};

/// A box in space, with its sides along the axes. It starts empty.
struct Box3 {
  Point3 low{unlimited, unlimited, unlimited};
  Point3 high{-unlimited, -unlimited, -unlimited};

  /// The least box that holds this one and those points.
  [[nodiscard]] Box3 with(std::span<const Point3> points) const {
    Box3 box = *this;
    for (const Point3 p : points) {
      box.low = {std::min(box.low.x, p.x), std::min(box.low.y, p.y), std::min(box.low.z, p.z)};
      box.high = {std::max(box.high.x, p.x), std::max(box.high.y, p.y), std::max(box.high.z, p.z)};
    }
    return box;
  }
  [[nodiscard]] Point3 centre() const { return 0.5 * (low + high); }
  [[nodiscard]] double diagonal() const { return length(high - low); }
};

/// The axis that a camera keeps upright.
enum class UpAxis : std::uint8_t { z, y };
/// Turns a direction that was worked out for an upright z, so that it suits `up`.
inline Point3 turned_upright(Point3 a, UpAxis up) { return up == UpAxis::z ? a : Point3{a.x, a.z, -a.y}; }

struct Rectangle {
  Interval x;
  Interval y;

  [[nodiscard]] bool contains(Point point) const { return x.contains(point.x) && y.contains(point.y); }
  [[nodiscard]] bool overlaps(Rectangle other) const {
    return x.low < other.x.high && other.x.low < x.high && y.low < other.y.high && other.y.low < y.high;
  }
  [[nodiscard]] Point at(Point fraction) const { return {x.at(fraction.x), y.at(fraction.y)}; }
  [[nodiscard]] Point fraction_of(Point point) const {
    return {x.fraction_of(point.x), y.fraction_of(point.y)};
  }
  bool operator==(const Rectangle&) const = default;
};

/// How many parts of `size` it takes to cover `count`.
constexpr int ceil_div(int count, int size) { return (count + size - 1) / size; }

/// A count of cells, pixels or threads along each axis.
struct Size {
  int x = 1;
  int y = 1;

  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(x) * static_cast<std::size_t>(y);
  }
  bool operator==(const Size&) const = default;
};

struct Size3 {
  int x = 1;
  int y = 1;
  int z = 1;

  [[nodiscard]] std::size_t count() const { return Size{x, y}.count() * static_cast<std::size_t>(z); }
  bool operator==(const Size3&) const = default;
};

}  // namespace warpglass
