// Evaluates the lens equation on a grid, by a quadtree of Taylor expansions, and traces contours through it.
#include "compute/simulations/astronomy/microlensing/outputs/image_plane.h"

#include <bit>
#include <utility>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {
namespace {

/// A square that holds the bright images of a source anywhere on the map. If that has more stars than the
/// picture could show, this gives a smaller square about the source's mean image.
Rectangle unzoomed_extent(const LensSettings& settings, std::span<const PointMass> stars, Size pixels) {
  const std::size_t max_stars = pixels.count() / 64;
  const Point half_sides = LensPlane(settings).half_sides;
  const double fraction =
      std::min((settings.width / 2 + 1) / (settings.width / 2 + margin_of(settings)), 1.0);
  const Point min_half_sides = settings.min_half_sides;
  const auto shrunk = [fraction](double side, double needed) {
    return side == needed ? side : side * fraction;
  };
  const double half =
      std::max(shrunk(half_sides.x, min_half_sides.x), shrunk(half_sides.y, min_half_sides.y));
  const auto image_of = [&](double position, double eigenvalue) {
    return std::abs(eigenvalue) > 1e-9 ? std::clamp(position / eigenvalue, -half, half) : 0;
  };
  Point centre{image_of(settings.source.x, 1 - settings.kappa + settings.gamma),
               image_of(settings.source.y, 1 - settings.kappa - settings.gamma)};
  std::vector<double> distances;
  for (const PointMass& star : stars) {
    if (std::max(std::abs(star.x), std::abs(star.y)) < half)
      distances.push_back(std::max(std::abs(star.x - centre.x), std::abs(star.y - centre.y)));
  }
  if (distances.size() <= max_stars) return {{-half, half}, {-half, half}};
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(max_stars));
  // The size is a power of two and the centre moves in whole steps, so that the view mostly keeps still while
  // the stars or the source move.
  const double reduced_half = std::exp2(std::floor(std::log2(std::max(distances[max_stars], 1e-6))));
  centre = {std::round(2 * centre.x / reduced_half) * reduced_half / 2,
            std::round(2 * centre.y / reduced_half) * reduced_half / 2};
  return {{centre.x - reduced_half, centre.x + reduced_half},
          {centre.y - reduced_half, centre.y + reduced_half}};
}

Point point_of(Complex position) { return {position.real(), position.imag()}; }

}  // namespace

ImagePlane::ImagePlane(Device& device, const LensSettings& settings, Stars stars)
    : jacobian_(LensPlane(settings).jacobian), stars_(std::move(stars)) {
  const auto side =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(settings.pixels, 128, 1024))));
  const Rectangle whole = unzoomed_extent(settings, *stars_, {side, side});
  field_ = {.info = &info_of(LensField::image_plane),
            .size = {side, side},
            .extent = zoomed(whole, settings.image_zoom, settings.image_centre),
            .range = {0.5, 128},
            .whole = whole};
  patches_.resize(Size{side / patch_side, side / patch_side}.count());
  std::vector<float> values(field_.size.count());
  fill(TaylorCell(*stars_), 0, 0, side, values);
  field_.values = std::make_shared<const Buffer<float>>(device, values);
}

bool ImagePlane::shows(const LensSettings& settings, const Stars& stars) const {
  return stars == stars_ && field_.extent == zoomed(unzoomed_extent(settings, *stars, field_.size),
                                                    settings.image_zoom, settings.image_centre);
}

Complex ImagePlane::position_of(double x, double y) const {
  const Point position = field_.extent.at({(x + 0.5) / field_.size.x, (y + 0.5) / field_.size.y});
  return {position.x, position.y};
}

ImagePlane::Node ImagePlane::node_at(const TaylorCell& cell, Complex position) const {
  const auto [f, df_dz] = cell.at(position);
  return {{jacobian_.x * position.real() - f.real(), jacobian_.y * position.imag() + f.imag()},
          (jacobian_.x - df_dz.real()) * (jacobian_.y + df_dz.real()) - df_dz.imag() * df_dz.imag()};
}

void ImagePlane::fill(const TaylorCell& outer, int x, int y, int side, std::vector<float>& values) {
  const double pixel = field_.extent.x.width() / field_.size.x;
  const TaylorCell cell(outer, position_of(x + side / 2.0, y + side / 2.0), 0.78 * side * pixel,
                        1e-5 * pixel);
  if (side > patch_side) {
    cpu::parallel_for(4, 1, [&](std::size_t begin, std::size_t end) {
      for (auto k = static_cast<int>(begin); std::cmp_less(k, end); ++k)
        fill(cell, x + k % 2 * side / 2, y + k / 2 * side / 2, side / 2, values);
    });
    return;
  }
  Patch& patch = patches_[(y * field_.size.x / patch_side + x) / patch_side];
  patch = {x, y, {}, {{unlimited, -unlimited}, {unlimited, -unlimited}}};
  patch.nodes.reserve(Size{patch_side + 1, patch_side + 1}.count());
  const auto widen = [](Interval& span, double value) {
    span = {std::min(span.low, value), std::max(span.high, value)};
  };
  for (int j = 0; j <= patch_side; ++j) {
    for (int i = 0; i <= patch_side; ++i) {
      const Node& node = patch.nodes.emplace_back(node_at(cell, position_of(x + i, y + j)));
      widen(patch.source_bounds.x, node.source_position.real());
      widen(patch.source_bounds.y, node.source_position.imag());
      if (i < patch_side && j < patch_side)
        values[(y + j) * field_.size.x + x + i] =
            static_cast<float>(1 / std::clamp(std::abs(node.determinant), 1e-30, 1e30));
    }
  }
}

/// Traces the contour on which `value_of` is zero, by marching squares.
template <class NodeValue>
void ImagePlane::add_contours(const Patch& patch, const NodeValue& value_of, Shapes::Tone tone,
                              std::vector<Shapes::Stroke>& strokes) const {
  std::array<double, std::size_t{patch_side + 1} * (patch_side + 1)> values{};
  std::ranges::transform(patch.nodes, values.begin(), value_of);
  constexpr std::array<Point, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  for (int j = 0; j < patch_side && patch.y + j + 1 < field_.size.y; ++j) {
    for (int i = 0; i < patch_side && patch.x + i + 1 < field_.size.x; ++i) {
      const int at = j * (patch_side + 1) + i;
      const std::array corner_values{values[at], values[at + 1], values[at + patch_side + 2],
                                     values[at + patch_side + 1], values[at]};
      std::optional<Point> start;
      for (std::size_t k = 0; k < 4; ++k) {
        if ((corner_values[k] < 0) == (corner_values[k + 1] < 0)) continue;
        const double fraction = corner_values[k] / (corner_values[k] - corner_values[k + 1]);
        const Point crossing =
            point_of(position_of(patch.x + i + std::lerp(corners[k].x, corners[k + 1].x, fraction),
                                 patch.y + j + std::lerp(corners[k].y, corners[k + 1].y, fraction)));
        if (start && *start != crossing) strokes.push_back({*start, crossing, tone});
        start = start ? std::nullopt : std::optional(crossing);
      }
    }
  }
}

std::vector<Shapes::Stroke> ImagePlane::critical_curves() const {
  std::vector<std::vector<Shapes::Stroke>> parts(patches_.size());
  cpu::parallel_for(patches_.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      add_contours(
          patches_[i], [](const Node& node) { return node.determinant; }, Shapes::Tone::fine, parts[i]);
  });
  std::vector<Shapes::Stroke> strokes;
  for (const auto& part : parts) strokes.insert(strokes.end(), part.begin(), part.end());
  return strokes;
}

std::vector<Shapes::Stroke> ImagePlane::outlines_of(Point source, double radius) const {
  std::vector<Shapes::Stroke> strokes;
  const Complex centre(source.x, source.y);
  for (const Patch& patch : patches_) {
    const auto& [x, y] = patch.source_bounds;
    if (!Rectangle{{x.low - radius, x.high + radius}, {y.low - radius, y.high + radius}}.contains(source))
      continue;
    add_contours(
        patch, [&](const Node& node) { return length_of(node.source_position - centre) - radius; },
        Shapes::Tone::accent, strokes);
  }
  return strokes;
}

const std::optional<std::vector<LensImage>>& ImagePlane::images_of(Point source) {
  if (std::exchange(imaged_source_, source) != source) images_ = find_images(jacobian_, *stars_, source);
  return images_;
}

}  // namespace warpglass::microlensing
