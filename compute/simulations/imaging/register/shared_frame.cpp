// Rays go in from the four sides, along each row and column, until the picture stops being flat. A frame
// stops them at the same places in both pictures.
#include "compute/simulations/imaging/register/shared_frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace warpglass::registration {
namespace {

constexpr float flat_within = 0.03F;
constexpr float outline_height = 0.1F;  ///< Noise and a JPEG's ripples seldom reach it.

struct InwardRay {
  int side;  ///< Left, right, top or bottom.
  int first, step, length;
  /// How far it goes in each picture, to a fraction of a pixel. It is 0 if it does not begin in the border.
  std::array<double, 2> depths{};

  [[nodiscard]] int pixel(int depth) const { return first + step * std::min(depth, length - 1); }
  [[nodiscard]] double depth() const { return std::min(depths[0], depths[1]); }
  [[nodiscard]] bool meets_outline() const { return depth() > 0 && depth() < length; }
};

double median_or_zero(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

/// The commonest level round the picture's edge.
float border_level(std::span<const InwardRay> rays, std::span<const float> levels) {
  std::vector<float> edge;
  for (const InwardRay& ray : rays) {
    if (has_level(levels[ray.first])) edge.push_back(levels[ray.first]);
  }
  std::ranges::sort(edge);
  std::span<const float> most;
  for (auto from = edge.begin(); from != edge.end(); ++from) {
    const std::span<const float> alike(from, std::upper_bound(from, edge.end(), *from + flat_within));
    if (alike.size() > most.size()) most = alike;
  }
  return most.empty() ? NAN : most[most.size() / 2];
}

double flat_depth(const InwardRay& ray, std::span<const float> levels, float border) {
  const auto height = [&](int depth) { return std::abs(levels[ray.pixel(depth)] - border); };
  int end = 0;
  while (end < ray.length && (height(end) < outline_height || height(end + 1) < outline_height)) ++end;
  double sum = 0;
  for (int depth = 0; 2 * depth < end; ++depth) sum += levels[ray.pixel(depth)] - border;
  if (!(std::abs(sum) < flat_within * end / 2) || !has_level(height(end))) return 0;
  return end == ray.length ? end : end - (height(end) - outline_height) / (height(end) - height(end - 1));
}

/// How many pixels the outline takes to rise, on average over the rays.
int outline_width(std::span<const InwardRay> rays, std::span<const float> levels, float border, int limit) {
  double steepest = 0;
  for (int width = 0; width < limit; ++width) {
    double rise = 0;
    for (const InwardRay& ray : rays) {
      const int depth = static_cast<int>(ray.depths[0]) + width;
      const float step =
          std::abs(levels[ray.pixel(depth + 1)] - border) - std::abs(levels[ray.pixel(depth)] - border);
      if (ray.meets_outline() && has_level(step)) rise += step;
    }
    if (rise <= 0.03 * steepest) return width;
    steepest = std::max(steepest, rise);
  }
  return limit;
}

/// Most of the outline must be in one place. If opposite sides have gone the same way, even by part of a
/// pixel, it is the outline of a subject that has moved.
bool is_outline_still(std::span<const InwardRay> rays, int width) {
  std::array<std::vector<double>, 4> moves;
  std::size_t met = 0;
  std::size_t still = 0;
  for (const InwardRay& ray : rays) {
    if (!ray.meets_outline()) continue;
    const double move = (ray.depths[1] - ray.depths[0]) * (ray.step > 0 ? 1 : -1);
    moves.at(ray.side).push_back(move);
    ++met;
    if (std::abs(move) < 1.5 + 0.2 * width) ++still;
  }
  for (const int side : {0, 2}) {
    const double a = median_or_zero(moves.at(side));
    const double b = median_or_zero(moves.at(side + 1));
    const bool is_long = std::min(moves.at(side).size(), moves.at(side + 1).size()) > met / 20;
    if (is_long && a * b > 0 && std::min(std::abs(a), std::abs(b)) > 0.1 + 0.02 * width) return false;
  }
  return still > met / 2 && still > rays.size() / 10;
}

/// Whether some blocks of pixels stand out from their neighbours by more than noise or even shading would
/// make them. A silhouette has only its outline to go by.
bool has_detail(Size size, std::span<const float> levels) {
  const int side = std::max(8, std::min(size.x, size.y) / 30);
  const int columns = size.x / side;
  std::vector<double> means(Size{columns, size.y / side}.count());
  std::vector<double> grain;
  for (int y = 0; y < size.y / side * side; ++y) {
    for (int x = 0; x < columns * side; ++x) {
      const int i = y * size.x + x;
      means[y / side * columns + x / side] += levels[i] / (1.0 * side * side);
      if (x % side == 1 && has_level(levels[i] - levels[i - 1]))
        grain.push_back(std::abs(levels[i] - levels[i - 1]));
    }
  }
  const double least = 0.015 + 10 * std::min(median_or_zero(grain), 0.04) / side;
  int count = 0;
  for (int i = 0; i + columns + 1 < std::ssize(means); ++i)
    count += std::abs(means[i] - means[i + 1] - means[i + columns] + means[i + columns + 1]) > least ? 1 : 0;
  return count >= 4;
}

/// The levels, brought to a mean of 0 and a variance of 1.
std::vector<float> standardised(std::vector<float> levels) {
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const double level : levels) {
    if (std::isnan(level)) continue;
    ++count;
    sum += level;
    squares += level * level;
  }
  const double gain = count / std::sqrt(count * squares - sum * sum);
  for (float& level : levels) level = static_cast<float>(gain * (level - sum / count));
  return levels;
}

/// Whether standardised pictures differ only by a little noise. A movement would make their difference follow
/// their gradient, so that the products would add up within a block, and not cancel.
bool are_in_line(Size size, std::span<const float> fixed, std::span<const float> moving) {
  constexpr int side = 16;
  const Size blocks{ceil_div(size.x, side), ceil_div(size.y, side)};
  std::vector<double> sums(2 * blocks.count());
  double by_chance = 0;
  double excess = 0;
  for (int i = size.x; i < size.x * (size.y - 1); ++i) {
    const double difference = fixed[i] - moving[i];
    for (const int axis : {0, 1}) {
      const int step = axis == 0 ? 1 : size.x;
      const double product =
          difference * (fixed[i + step] - fixed[i - step] + moving[i + step] - moving[i - step]);
      if (std::isnan(product)) continue;
      sums[2 * (i / size.x / side * blocks.x + i % size.x / side) + axis] += product;
      by_chance += product * product;
      excess += difference * difference - 0.5;
    }
  }
  return excess < 0 && std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) <= 3 * by_chance;
}

}  // namespace

bool leave_out_shared_frame(Size size, std::vector<float>& fixed, std::vector<float>& moving) {
  std::vector<InwardRay> rays;
  rays.reserve(2 * static_cast<std::size_t>(size.x + size.y));
  for (int y = 0; y < size.y; ++y) rays.push_back({0, y * size.x, 1, size.x});
  for (int y = 0; y < size.y; ++y) rays.push_back({1, (y + 1) * size.x - 1, -1, size.x});
  for (int x = 0; x < size.x; ++x) rays.push_back({2, x, size.x, size.y});
  for (int x = 0; x < size.x; ++x) rays.push_back({3, (size.y - 1) * size.x + x, -size.x, size.y});
  for (InwardRay& ray : rays) {
    // It begins past what is already left out.
    for (; ray.length > 1 && !has_level(fixed[ray.first] + moving[ray.first]); --ray.length)
      ray.first += ray.step;
  }
  const std::array borders{border_level(rays, fixed), border_level(rays, moving)};
  for (InwardRay& ray : rays)
    ray.depths = {flat_depth(ray, fixed, borders[0]), flat_depth(ray, moving, borders[1])};
  const int width = outline_width(rays, fixed, borders[0], std::min(size.x, size.y) / 6);
  if (!is_outline_still(rays, width)) return false;

  std::array insides{fixed, moving};
  for (int i = 0; i < std::ssize(rays); ++i) {
    // A ray that noise has stopped early goes as far as its neighbours.
    double depth = 0;
    for (int k = std::max(i - 2, 0); k <= i + 2 && k < std::ssize(rays); ++k)
      depth = std::max(depth, rays[k].side == rays[i].side ? rays[k].depth() : 0);
    for (int k = 0; depth > 0 && k < depth + width + 3; ++k)
      insides[0][rays[i].pixel(k)] = insides[1][rays[i].pixel(k)] = NAN;
  }
  if (!has_detail(size, insides[0]) || !has_detail(size, insides[1]) ||
      are_in_line(size, standardised(insides[0]), standardised(insides[1])))
    return false;
  fixed = std::move(insides[0]);
  moving = std::move(insides[1]);
  return true;
}

}  // namespace warpglass::registration
