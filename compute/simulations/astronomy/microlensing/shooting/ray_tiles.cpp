// Builds the fast method's tiles from a quadtree on the host's threads, and sorts them for launching.
#include "compute/simulations/astronomy/microlensing/shooting/ray_tiles.h"

#include <atomic>
#include <bit>
#include <list>
#include <mutex>
#include <numeric>
#include <utility>

#include "compute/base/error.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/lens/taylor_cell.h"

namespace warpglass::microlensing {
namespace {

constexpr int max_tiles = 500'000;
constexpr std::int64_t max_tile_side = 1 << 15;
constexpr double skew = static_cast<double>(SKEW) / 64;

/// A square of the lattice of rays, measured in lines and rows.
struct Square {
  std::int64_t line, row, side;
};

struct Leaves {
  std::vector<RayTile> tiles;
  std::vector<RayTiles::Geometry> geometry;
  std::vector<Star> stars;
};

/// A tile is split while it has more rays along a side, or more ray–star pairs, than these. The limits are
/// where the host's time on one more level equals what it saves the device.
struct SplitLimits {
  std::int64_t max_side;
  double max_pairs;
};

SplitLimits split_limits_for(Processor processor, double rays) {
  SplitLimits limits{512, 3e6};
  if (processor == Processor::integrated_gpu) limits = {256, 3e5};
  if (processor == Processor::cpu) limits = {128, 3e4};
  // A small map must still fill the device, and a vast one must not fill the memory.
  const auto tiles = [&] { return rays / static_cast<double>(limits.max_side * limits.max_side); };
  while (tiles() < 1000 && limits.max_side > 32) limits.max_side /= 2;
  while (tiles() > 2e5 && limits.max_side < max_tile_side) limits.max_side *= 2;
  limits.max_pairs = std::max(limits.max_pairs, rays / 2e4);
  return limits;
}

class Tiler {
 public:
  Tiler(const LensPlane& plane, double accuracy_pixels, SplitLimits limits)
      : plane_(&plane),
        limits_(limits),
        columns_(static_cast<std::int64_t>(plane.columns)),
        rows_(static_cast<std::int64_t>(plane.rows)),
        tolerance_(accuracy_pixels / plane.pixels_per_unit) {}

  /// Returns an empty list if there are too many tiles.
  std::list<Leaves> run(std::span<const PointMass> stars) {
    const std::int64_t overhang = rows_ * SKEW / 64 + 1;
    const auto side = static_cast<std::int64_t>(
        std::bit_ceil(static_cast<std::uint64_t>(std::max(columns_ + overhang, rows_))));
    // The error budget: 20% for the tree's levels, 60% for truncating each tile's series, and 20% for
    // float32.
    level_tolerance_ =
        0.2 * tolerance_ / static_cast<double>(std::bit_width(static_cast<std::uint64_t>(side)));
    visit(TaylorCell(stars), {-overhang, 0, side}, new_leaves());
    if (tile_count_ > max_tiles) leaves_.clear();
    return std::move(leaves_);
  }

 private:
  enum class MapOverlap : std::uint8_t { none, slight, likely };

  Leaves& new_leaves() {
    const std::scoped_lock lock(mutex_);
    return leaves_.emplace_back();
  }

  [[nodiscard]] double half_side(Square square) const {
    return 0.5 * plane_->spacing * static_cast<double>(square.side);
  }

  /// The centre of a square of one ray is that ray's own position.
  [[nodiscard]] Complex centre_of(Square square) const {
    const double half = square.side > 1 ? 0.5 * static_cast<double>(square.side) : 0;
    const double row = static_cast<double>(square.row) +
                       (square.side > 1 ? half : shift_of_line(static_cast<unsigned>(square.line)));
    return plane_->spacing *
           Complex(static_cast<double>(square.line) + half + skew * row - plane_->columns / 2,
                   row - plane_->rows / 2);
  }

  [[nodiscard]] bool has_rays(Square square) const {
    const std::int64_t corner = 64 * square.line + SKEW * square.row;
    return square.row < rows_ && corner < 64 * columns_ && corner + (64 + SKEW) * (square.side - 1) >= 0;
  }

  void visit(const TaylorCell& outer, Square square, Leaves& leaves) {
    if (!has_rays(square) || tile_count_.load(std::memory_order_relaxed) > max_tiles) return;
    const double radius = square.side > 1 ? half_side(square) * std::sqrt((1 + skew) * (1 + skew) + 1) : 0;
    const Complex centre = centre_of(square);
    const auto& [x, y] = plane_->contributing;
    if (!Rectangle{{x.low - radius, x.high + radius}, {y.low - radius, y.high + radius}}.contains(
            {centre.real(), centre.imag()}))
      return;
    const TaylorCell cell(outer, centre, radius, level_tolerance_);
    const MapOverlap overlap = overlap_of(cell, half_side(square));
    if (overlap == MapOverlap::none) return;
    if (!should_split(square, cell.near().size(), overlap)) return add_tile(cell, square, leaves);

    const std::int64_t half = square.side / 2;
    const auto quadrant = [&](std::size_t k) {
      return Square{square.line + (k % 2 == 1 ? half : 0), square.row + (k >= 2 ? half : 0), half};
    };
    if (half < 16 * limits_.max_side && cell.near().size() < 20'000) {
      leaves.tiles.reserve(64);
      for (std::size_t k = 0; k < 4; ++k) visit(cell, quadrant(k), leaves);
      return;
    }
    cpu::parallel_for(4, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) visit(cell, quadrant(k), new_leaves());
    });
  }

  [[nodiscard]] bool should_split(Square square, std::size_t near_stars, MapOverlap overlap) const {
    if (square.side > limits_.max_side) return true;
    const auto side = static_cast<double>(square.side);
    const auto near = static_cast<double>(near_stars);
    // A single ray has no near stars at all.
    if (square.side > 1 && std::max<double>(side, RAY_PACKET) * near > Device::max_work_per_thread / 2)
      return true;
    constexpr double pairs_per_ray = 7;
    return square.side > 16 &&
           side * side * (near + (overlap == MapOverlap::slight ? pairs_per_ray : 0)) > limits_.max_pairs;
  }

  /// Whether the cell's rays can reach the map, from a rectangle that bounds where they land. A star outside
  /// the cell's disc maps it to another disc. A star inside deflects every ray by at least its mass over the
  /// greatest distance.
  [[nodiscard]] MapOverlap overlap_of(const TaylorCell& cell, double half) const {
    if (cell.near().size() > 48 || cell.radius() == 0) return MapOverlap::likely;
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    Complex f_centre = series[0];
    double spread = tolerance_;
    for (const Complex& term : series.subspan(2)) spread += length_of(term);
    double min_alpha = 0;
    for (const PointMass& star : cell.near()) {
      const Complex d = cell.centre() - Complex(star.x, star.y);
      const double clearance = squared_length_of(d) - radius * radius;
      if (clearance > 0.2 * radius * radius) {
        f_centre += star.mass * std::conj(d) / clearance;
        spread += star.mass * radius / clearance;
        continue;
      }
      if (min_alpha > 0) return MapOverlap::likely;
      min_alpha = star.mass / (length_of(d) + radius);
    }
    const auto source_position = [&](Complex z, Complex f) {
      return Complex(plane_->jacobian.x * z.real() - f.real(), plane_->jacobian.y * z.imag() + f.imag());
    };
    const Complex across = source_position(half, series[1] * (half / radius));
    const Complex along =
        source_position(half * Complex(skew, 1), multiply(series[1], Complex(skew, 1)) * (half / radius));
    const Complex offset =
        source_position(cell.centre(), f_centre) - Complex(plane_->map.x.at(0.5), plane_->map.y.at(0.5));
    const double map_half = plane_->map.x.width() / 2;
    const Complex reach(spread + std::abs(across.real()) + std::abs(along.real()),
                        spread + std::abs(across.imag()) + std::abs(along.imag()));
    const Complex gap(std::abs(offset.real()), std::abs(offset.imag()));
    if (min_alpha > 0)
      return min_alpha > length_of(gap + reach + Complex(map_half, map_half)) ? MapOverlap::none
                                                                              : MapOverlap::likely;
    if (gap.real() > reach.real() + map_half || gap.imag() > reach.imag() + map_half) return MapOverlap::none;
    return std::max(reach.real(), reach.imag()) > 1.5 * map_half ? MapOverlap::slight : MapOverlap::likely;
  }

  void add_tile(const TaylorCell& cell, Square square, Leaves& leaves) {
    const bool is_one_ray = square.side == 1;
    const double half = half_side(square);
    const double in_pixels = plane_->pixels_per_unit;
    const std::int64_t corner = 64 * square.line + SKEW * square.row;
    const auto edge = [&](std::int64_t at) {
      return static_cast<int>(std::clamp<std::int64_t>(at - corner, 0, 128 * square.side));
    };
    RayTile tile{.jacobian_x = is_one_ray ? 0 : static_cast<float>(plane_->jacobian.x * half * in_pixels),
                 .jacobian_y = is_one_ray ? 0 : static_cast<float>(plane_->jacobian.y * half * in_pixels),
                 .first_star = static_cast<int>(leaves.stars.size()),
                 .stars = is_one_ray ? 0 : static_cast<int>(cell.near().size()),
                 .first_line = static_cast<unsigned>(square.line),
                 .pass_scramble =
                     random_bits(static_cast<unsigned>(square.line), static_cast<unsigned>(square.row), 0),
                 .rows = static_cast<int>(std::min(square.side, rows_ - square.row)),
                 .left = edge(0),
                 .right = edge(64 * columns_)};

    // Any terms that the tile has no room for are smaller than float32's rounding of the first.
    const std::span<const Complex> series = cell.series(0.6 * tolerance_);
    tile.terms = std::min<int>(static_cast<int>(series.size()), MAX_TAYLOR_TERMS);
    const Point undeflected = plane_->in_pixels(
        {plane_->jacobian.x * cell.centre().real(), plane_->jacobian.y * cell.centre().imag()});
    const Complex rotation = is_one_ray ? 0 : Complex(skew, 1) * (half / cell.radius());
    Complex factor = -in_pixels;
    for (std::size_t k = 0; std::cmp_less(k, tile.terms); ++k, factor = multiply(factor, rotation)) {
      const Complex term =
          std::conj(multiply(series[k], factor)) + (k == 0 ? Complex(undeflected.x, undeflected.y) : 0);
      std::span(tile.taylor)[2 * k] = static_cast<float>(term.real());
      std::span(tile.taylor)[2 * k + 1] = static_cast<float>(term.imag());
    }
    for (const PointMass& star : cell.near().first(tile.stars)) {
      const double inverse_mass = -half / (star.mass * in_pixels);
      leaves.stars.push_back({static_cast<float>((star.x - cell.centre().real()) / half * inverse_mass),
                              static_cast<float>((star.y - cell.centre().imag()) / half * inverse_mass),
                              static_cast<float>(inverse_mass), 0});
    }
    leaves.tiles.push_back(tile);
    // Tiles are counted four at a time, or all threads would contend for the counter's cache line.
    if (leaves.tiles.size() % 4 == 0) tile_count_ += 4;
    leaves.geometry.push_back({{cell.centre().real(), cell.centre().imag()},
                               static_cast<int>(square.side),
                               tile.terms > USUAL_TAYLOR_TERMS});
  }

  const LensPlane* plane_;
  SplitLimits limits_;
  std::int64_t columns_;
  std::int64_t rows_;
  double tolerance_;
  double level_tolerance_ = 0;
  std::atomic<int> tile_count_ = 0;
  std::mutex mutex_;
  std::list<Leaves> leaves_;
};

}  // namespace

RayTiles::RayTiles(const LensPlane& plane, std::span<const PointMass> stars, double accuracy_pixels,
                   double zoom, Processor processor) {
  // A zoom onto a caustic keeps far more rays than this estimate, and then the tiles must be made larger.
  SplitLimits limits = split_limits_for(processor, plane.rays() / (zoom * zoom));
  std::list<Leaves> found;
  while ((found = Tiler(plane, accuracy_pixels, limits).run(stars)).empty()) {
    if (limits.max_side == max_tile_side)
      throw InputError("zoom",
                       "this view is so magnified that it needs over 1e14 rays; zoom out, or use fewer");
    limits = {std::min(8 * limits.max_side, max_tile_side), 64 * limits.max_pairs};
  }

  // A counting sort by side and by length of series, since each combination is a separate launch.
  std::array<std::size_t, 33> next{};
  const auto rank_of = [](const Geometry& tile) {
    return 2 * (15 - std::countr_zero(static_cast<unsigned>(tile.side))) + (tile.is_long ? 0 : 1);
  };
  std::size_t star_count = 0;
  for (const Leaves& leaves : found) {
    for (const Geometry& tile : leaves.geometry) ++next.at(rank_of(tile) + 1);
    star_count += leaves.stars.size();
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  tiles.resize(next.back());
  geometry.resize(next.back());
  near_stars.reserve(star_count);
  for (const Leaves& leaves : found) {
    for (std::size_t i = 0; i < leaves.tiles.size(); ++i) {
      const std::size_t at = next.at(rank_of(leaves.geometry[i]))++;
      geometry[at] = leaves.geometry[i];
      tiles[at] = leaves.tiles[i];
      tiles[at].first_star += static_cast<int>(near_stars.size());
    }
    near_stars.insert(near_stars.end(), leaves.stars.begin(), leaves.stars.end());
  }
}

}  // namespace warpglass::microlensing
