#include "compute/simulations/astronomy/microlensing/image_plane.h"

#include <bit>
#include <utility>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"

namespace warpglass::microlensing {
namespace {

/// Enough to hold the bright images of a source anywhere on the map. If that is more stars than the picture
/// could show, it is a smaller square, about the source's mean image.
Rectangle whole_for(const LensSettings& settings, std::span<const PointMass> stars, Size pixels) {
  const std::size_t max_stars = pixels.count() / 64;
  const Point half_sides = LensPlane(settings).half_sides;
  const double fraction =
      std::min((settings.width / 2 + 1) / (settings.width / 2 + margin_of(settings)), 1.0);
  const Point least = settings.least_half_sides;
  const auto grown = [fraction](double side, double needed) {
    return side == needed ? side : side * fraction;
  };
  const double half = std::max(grown(half_sides.x, least.x), grown(half_sides.y, least.y));
  const auto image_of = [&](double place, double stretch) {
    return std::abs(stretch) > 1e-9 ? std::clamp(place / stretch, -half, half) : 0;
  };
  Point middle{image_of(settings.source.x, 1 - settings.kappa + settings.gamma),
               image_of(settings.source.y, 1 - settings.kappa - settings.gamma)};
  std::vector<double> distances;
  for (const PointMass& star : stars) {
    if (std::max(std::abs(star.x), std::abs(star.y)) < half)
      distances.push_back(std::max(std::abs(star.x - middle.x), std::abs(star.y - middle.y)));
  }
  if (distances.size() <= max_stars) return {{-half, half}, {-half, half}};
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(max_stars));
  // A power of two, in whole steps, so that it mostly keeps still while the stars or the source move.
  const double less = std::exp2(std::floor(std::log2(std::max(distances[max_stars], 1e-6))));
  middle = {std::round(2 * middle.x / less) * less / 2, std::round(2 * middle.y / less) * less / 2};
  return {{middle.x - less, middle.x + less}, {middle.y - less, middle.y + less}};
}

Point point_of(Complex place) { return {place.real(), place.imag()}; }

}  // namespace

ImagePlane::ImagePlane(Device& device, const LensSettings& settings, Stars stars)
    : stretch_(LensPlane(settings).stretch), stars_(std::move(stars)) {
  const auto side =
      static_cast<int>(std::bit_floor(static_cast<unsigned>(std::clamp(settings.pixels, 128, 1024))));
  const Rectangle whole = whole_for(settings, *stars_, {side, side});
  field_ = {.info = &info_of(LensField::image_plane),
            .size = {side, side},
            .extent = zoomed(whole, settings.image_zoom, settings.image_centre),
            .range = {0.5, 128},
            .whole = whole};
  blocks_.resize(Size{side / block_side, side / block_side}.count());
  std::vector<float> values(field_.size.count());
  fill(LensCell(*stars_), 0, 0, side, values);
  field_.values = std::make_shared<const Buffer<float>>(device, values);
}

bool ImagePlane::shows(const LensSettings& settings, const Stars& stars) const {
  return stars == stars_ && field_.extent == zoomed(whole_for(settings, *stars, field_.size),
                                                    settings.image_zoom, settings.image_centre);
}

Complex ImagePlane::place_of(double x, double y) const {
  const Point place = field_.extent.at({(x + 0.5) / field_.size.x, (y + 0.5) / field_.size.y});
  return {place.x, place.y};
}

ImagePlane::Node ImagePlane::node_at(const LensCell& cell, Complex place) const {
  const auto [pull, slope] = cell.at(place);
  return {{stretch_.x * place.real() - pull.real(), stretch_.y * place.imag() + pull.imag()},
          (stretch_.x - slope.real()) * (stretch_.y + slope.real()) - slope.imag() * slope.imag()};
}

void ImagePlane::fill(const LensCell& outer, int x, int y, int side, std::vector<float>& values) {
  const double pixel = field_.extent.x.width() / field_.size.x;
  const LensCell cell(outer, place_of(x + side / 2.0, y + side / 2.0), 0.78 * side * pixel, 1e-5 * pixel);
  if (side > block_side) {
    cpu::parallel_for(4, 1, [&](std::size_t begin, std::size_t end) {
      for (auto k = static_cast<int>(begin); std::cmp_less(k, end); ++k)
        fill(cell, x + k % 2 * side / 2, y + k / 2 * side / 2, side / 2, values);
    });
    return;
  }
  Block& block = blocks_[(y * field_.size.x / block_side + x) / block_side];
  block = {x, y, {}, {{unlimited, -unlimited}, {unlimited, -unlimited}}};
  block.nodes.reserve(Size{block_side + 1, block_side + 1}.count());
  const auto widen = [](Interval& span, double value) {
    span = {std::min(span.low, value), std::max(span.high, value)};
  };
  for (int j = 0; j <= block_side; ++j) {
    for (int i = 0; i <= block_side; ++i) {
      const Node& node = block.nodes.emplace_back(node_at(cell, place_of(x + i, y + j)));
      widen(block.landings.x, node.landing.real());
      widen(block.landings.y, node.landing.imag());
      if (i < block_side && j < block_side)
        values[(y + j) * field_.size.x + x + i] =
            static_cast<float>(1 / std::clamp(std::abs(node.determinant), 1e-30, 1e30));
    }
  }
}

/// Marching squares: where the height is zero.
template <class Height>
void ImagePlane::add_contours(const Block& block, const Height& height_of, Shapes::Tone tone,
                              std::vector<Shapes::Stroke>& strokes) const {
  std::array<double, std::size_t{block_side + 1} * (block_side + 1)> heights{};
  std::ranges::transform(block.nodes, heights.begin(), height_of);
  constexpr std::array<Point, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  for (int j = 0; j < block_side && block.y + j + 1 < field_.size.y; ++j) {
    for (int i = 0; i < block_side && block.x + i + 1 < field_.size.x; ++i) {
      const int at = j * (block_side + 1) + i;
      const std::array around{heights[at], heights[at + 1], heights[at + block_side + 2],
                              heights[at + block_side + 1], heights[at]};
      std::optional<Point> start;
      for (std::size_t k = 0; k < 4; ++k) {
        if ((around[k] < 0) == (around[k + 1] < 0)) continue;
        const double fraction = around[k] / (around[k] - around[k + 1]);
        const Point crossing =
            point_of(place_of(block.x + i + std::lerp(corners[k].x, corners[k + 1].x, fraction),
                              block.y + j + std::lerp(corners[k].y, corners[k + 1].y, fraction)));
        if (start && *start != crossing) strokes.push_back({*start, crossing, tone});
        start = start ? std::nullopt : std::optional(crossing);
      }
    }
  }
}

std::vector<Shapes::Stroke> ImagePlane::critical_curves() const {
  std::vector<std::vector<Shapes::Stroke>> parts(blocks_.size());
  cpu::parallel_for(blocks_.size(), 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      add_contours(
          blocks_[i], [](const Node& node) { return node.determinant; }, Shapes::Tone::fine, parts[i]);
  });
  std::vector<Shapes::Stroke> strokes;
  for (const auto& part : parts) strokes.insert(strokes.end(), part.begin(), part.end());
  return strokes;
}

std::vector<Shapes::Stroke> ImagePlane::outlines_of(Point source, double radius) const {
  std::vector<Shapes::Stroke> strokes;
  const Complex centre(source.x, source.y);
  for (const Block& block : blocks_) {
    const auto& [x, y] = block.landings;
    if (!Rectangle{{x.low - radius, x.high + radius}, {y.low - radius, y.high + radius}}.contains(source))
      continue;
    add_contours(
        block, [&](const Node& node) { return length_of(node.landing - centre) - radius; },
        Shapes::Tone::accent, strokes);
  }
  return strokes;
}

const std::optional<std::vector<LensImage>>& ImagePlane::images_of(Point source) {
  if (std::exchange(imaged_source_, source) != source) images_ = find_images(stretch_, *stars_, source);
  return images_;
}

}  // namespace warpglass::microlensing
