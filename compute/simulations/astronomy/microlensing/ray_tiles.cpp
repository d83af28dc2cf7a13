#include "compute/simulations/astronomy/microlensing/ray_tiles.h"

#include <atomic>
#include <bit>
#include <list>
#include <mutex>
#include <numeric>
#include <utility>

#include "compute/base/error.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/lens_cell.h"

namespace warpglass::microlensing {
namespace {

constexpr int max_tiles = 500'000;
constexpr std::int64_t max_rays_a_side = 1 << 15;
constexpr double lean = static_cast<double>(LEAN) / 64;

/// Of the lattice, in lines and rows.
struct Square {
  std::int64_t line, row, side;
};

struct Leaves {
  std::vector<RayTile> tiles;
  std::vector<RayTiles::Place> places;
  std::vector<Star> stars;
};

/// When the host's time on one more level is worth what it saves the device.
struct Thrift {
  std::int64_t largest_side;
  double pairs_worth_a_split;
};

Thrift thrift_for(Processor processor, double rays) {
  Thrift thrift{512, 3e6};
  if (processor == Processor::integrated_gpu) thrift = {256, 3e5};
  if (processor == Processor::cpu) thrift = {128, 3e4};
  // A small map must still fill the device, and a vast one must not fill the memory.
  const auto tiles = [&] { return rays / static_cast<double>(thrift.largest_side * thrift.largest_side); };
  while (tiles() < 1000 && thrift.largest_side > 32) thrift.largest_side /= 2;
  while (tiles() > 2e5 && thrift.largest_side < max_rays_a_side) thrift.largest_side *= 2;
  thrift.pairs_worth_a_split = std::max(thrift.pairs_worth_a_split, rays / 2e4);
  return thrift;
}

class Tiler {
 public:
  Tiler(const LensPlane& plane, double accuracy_pixels, Thrift thrift)
      : plane_(&plane),
        thrift_(thrift),
        columns_(static_cast<std::int64_t>(plane.columns)),
        rows_(static_cast<std::int64_t>(plane.rows)),
        tolerance_(accuracy_pixels / plane.pixels_per_unit) {}

  /// Nothing if there are too many tiles.
  std::list<Leaves> run(std::span<const PointMass> stars) {
    const std::int64_t overhang = rows_ * LEAN / 64 + 1;
    const auto side = static_cast<std::int64_t>(
        std::bit_ceil(static_cast<std::uint64_t>(std::max(columns_ + overhang, rows_))));
    // Of the tolerance, the tree gets two tenths, the tiles' short series six, and float32 the rest.
    level_tolerance_ =
        0.2 * tolerance_ / static_cast<double>(std::bit_width(static_cast<std::uint64_t>(side)));
    visit(LensCell(stars), {-overhang, 0, side}, new_leaves());
    if (tile_count_ > max_tiles) leaves_.clear();
    return std::move(leaves_);
  }

 private:
  enum class Aim : std::uint8_t { misses, grazes, hits };

  Leaves& new_leaves() {
    const std::scoped_lock lock(mutex_);
    return leaves_.emplace_back();
  }

  [[nodiscard]] double half_side(Square square) const {
    return 0.5 * plane_->spacing * static_cast<double>(square.side);
  }

  /// That of a single ray is the ray.
  [[nodiscard]] Complex centre_of(Square square) const {
    const double half = square.side > 1 ? 0.5 * static_cast<double>(square.side) : 0;
    const double row = static_cast<double>(square.row) +
                       (square.side > 1 ? half : shift_of_line(static_cast<unsigned>(square.line)));
    return plane_->spacing *
           Complex(static_cast<double>(square.line) + half + lean * row - plane_->columns / 2,
                   row - plane_->rows / 2);
  }

  [[nodiscard]] bool has_rays(Square square) const {
    const std::int64_t corner = 64 * square.line + LEAN * square.row;
    return square.row < rows_ && corner < 64 * columns_ && corner + (64 + LEAN) * (square.side - 1) >= 0;
  }

  void visit(const LensCell& outer, Square square, Leaves& leaves) {
    if (!has_rays(square) || tile_count_.load(std::memory_order_relaxed) > max_tiles) return;
    const double radius = square.side > 1 ? half_side(square) * std::sqrt((1 + lean) * (1 + lean) + 1) : 0;
    const Complex centre = centre_of(square);
    const auto& [x, y] = plane_->worthwhile;
    if (!Rectangle{{x.low - radius, x.high + radius}, {y.low - radius, y.high + radius}}.contains(
            {centre.real(), centre.imag()}))
      return;
    const LensCell cell(outer, centre, radius, level_tolerance_);
    const Aim aim = aim_of(cell, half_side(square));
    if (aim == Aim::misses) return;
    if (!should_split(square, cell.near().size(), aim)) return add_tile(cell, square, leaves);

    const std::int64_t half = square.side / 2;
    const auto quarter = [&](std::size_t k) {
      return Square{square.line + (k % 2 == 1 ? half : 0), square.row + (k >= 2 ? half : 0), half};
    };
    if (half < 16 * thrift_.largest_side && cell.near().size() < 20'000) {
      leaves.tiles.reserve(64);
      for (std::size_t k = 0; k < 4; ++k) visit(cell, quarter(k), leaves);
      return;
    }
    cpu::parallel_for(4, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k) visit(cell, quarter(k), new_leaves());
    });
  }

  [[nodiscard]] bool should_split(Square square, std::size_t near_stars, Aim aim) const {
    if (square.side > thrift_.largest_side) return true;
    const auto side = static_cast<double>(square.side);
    const auto near = static_cast<double>(near_stars);
    // A single ray has no near stars at all.
    if (square.side > 1 && std::max<double>(side, BUNDLE) * near > Device::max_work_per_thread / 2)
      return true;
    constexpr double pairs_in_a_ray = 7;
    return square.side > 16 &&
           side * side * (near + (aim == Aim::grazes ? pairs_in_a_ray : 0)) > thrift_.pairs_worth_a_split;
  }

  /// Bounds the landings by a rectangle. A star outside the cell's disc maps it to another disc. One inside
  /// throws every ray at least its mass over the furthest distance.
  [[nodiscard]] Aim aim_of(const LensCell& cell, double half) const {
    if (cell.near().size() > 48 || cell.radius() == 0) return Aim::hits;
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    Complex pull = series[0];
    double spread = tolerance_;
    for (const Complex& term : series.subspan(2)) spread += length_of(term);
    double thrown = 0;
    for (const PointMass& star : cell.near()) {
      const Complex apart = cell.centre() - Complex(star.x, star.y);
      const double clearance = square_of(apart) - radius * radius;
      if (clearance > 0.2 * radius * radius) {
        pull += star.mass * std::conj(apart) / clearance;
        spread += star.mass * radius / clearance;
        continue;
      }
      if (thrown > 0) return Aim::hits;
      thrown = star.mass / (length_of(apart) + radius);
    }
    const auto landing = [&](Complex place, Complex f) {
      return Complex(plane_->stretch.x * place.real() - f.real(),
                     plane_->stretch.y * place.imag() + f.imag());
    };
    const Complex across = landing(half, series[1] * (half / radius));
    const Complex along =
        landing(half * Complex(lean, 1), times(series[1], Complex(lean, 1)) * (half / radius));
    const Complex off = landing(cell.centre(), pull) - Complex(plane_->map.x.at(0.5), plane_->map.y.at(0.5));
    const double map_half = plane_->map.x.width() / 2;
    const Complex reach(spread + std::abs(across.real()) + std::abs(along.real()),
                        spread + std::abs(across.imag()) + std::abs(along.imag()));
    const Complex gap(std::abs(off.real()), std::abs(off.imag()));
    if (thrown > 0)
      return thrown > length_of(gap + reach + Complex(map_half, map_half)) ? Aim::misses : Aim::hits;
    if (gap.real() > reach.real() + map_half || gap.imag() > reach.imag() + map_half) return Aim::misses;
    return std::max(reach.real(), reach.imag()) > 1.5 * map_half ? Aim::grazes : Aim::hits;
  }

  void add_tile(const LensCell& cell, Square square, Leaves& leaves) {
    const bool is_one_ray = square.side == 1;
    const double half = half_side(square);
    const double in_pixels = plane_->pixels_per_unit;
    const std::int64_t corner = 64 * square.line + LEAN * square.row;
    const auto edge = [&](std::int64_t at) {
      return static_cast<int>(std::clamp<std::int64_t>(at - corner, 0, 128 * square.side));
    };
    RayTile tile{
        .span_x = is_one_ray ? 0 : static_cast<float>(plane_->stretch.x * half * in_pixels),
        .span_y = is_one_ray ? 0 : static_cast<float>(plane_->stretch.y * half * in_pixels),
        .first_star = static_cast<int>(leaves.stars.size()),
        .stars = is_one_ray ? 0 : static_cast<int>(cell.near().size()),
        .first_line = static_cast<unsigned>(square.line),
        .scrambled = random_bits(static_cast<unsigned>(square.line), static_cast<unsigned>(square.row), 0),
        .rows = static_cast<int>(std::min(square.side, rows_ - square.row)),
        .left = edge(0),
        .right = edge(64 * columns_)};

    // Terms beyond the tile's room are under float32's rounding of the first.
    const std::span<const Complex> series = cell.series(0.6 * tolerance_);
    tile.terms = std::min<int>(static_cast<int>(series.size()), TILE_TERMS);
    const Point straight = plane_->in_pixels(
        {plane_->stretch.x * cell.centre().real(), plane_->stretch.y * cell.centre().imag()});
    const Complex turn = is_one_ray ? 0 : Complex(lean, 1) * (half / cell.radius());
    Complex factor = -in_pixels;
    for (std::size_t k = 0; std::cmp_less(k, tile.terms); ++k, factor = times(factor, turn)) {
      const Complex term =
          std::conj(times(series[k], factor)) + (k == 0 ? Complex(straight.x, straight.y) : 0);
      std::span(tile.series)[2 * k] = static_cast<float>(term.real());
      std::span(tile.series)[2 * k + 1] = static_cast<float>(term.imag());
    }
    for (const PointMass& star : cell.near().first(tile.stars)) {
      const double inverse_mass = -half / (star.mass * in_pixels);
      leaves.stars.push_back({static_cast<float>((star.x - cell.centre().real()) / half * inverse_mass),
                              static_cast<float>((star.y - cell.centre().imag()) / half * inverse_mass),
                              static_cast<float>(inverse_mass), 0});
    }
    leaves.tiles.push_back(tile);
    // Not one by one, or all threads would fight over its cache line.
    if (leaves.tiles.size() % 4 == 0) tile_count_ += 4;
    leaves.places.push_back({{cell.centre().real(), cell.centre().imag()},
                             static_cast<int>(square.side),
                             tile.terms > USUAL_TERMS});
  }

  const LensPlane* plane_;
  Thrift thrift_;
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
  // A zoom onto a caustic keeps far more rays than this guess, and then the tiles must be larger.
  Thrift thrift = thrift_for(processor, plane.rays() / (zoom * zoom));
  std::list<Leaves> found;
  while ((found = Tiler(plane, accuracy_pixels, thrift).run(stars)).empty()) {
    if (thrift.largest_side == max_rays_a_side)
      throw InputError("zoom",
                       "this view is so magnified that it needs over 1e14 rays; zoom out, or use fewer");
    thrift = {std::min(8 * thrift.largest_side, max_rays_a_side), 64 * thrift.pairs_worth_a_split};
  }

  // A counting sort by side and length, since each kind is a launch.
  std::array<std::size_t, 33> next{};
  const auto rank_of = [](const Place& place) {
    return 2 * (15 - std::countr_zero(static_cast<unsigned>(place.side))) + (place.is_long ? 0 : 1);
  };
  std::size_t star_count = 0;
  for (const Leaves& leaves : found) {
    for (const Place& place : leaves.places) ++next.at(rank_of(place) + 1);
    star_count += leaves.stars.size();
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  tiles.resize(next.back());
  places.resize(next.back());
  near_stars.reserve(star_count);
  for (const Leaves& leaves : found) {
    for (std::size_t i = 0; i < leaves.tiles.size(); ++i) {
      const std::size_t at = next.at(rank_of(leaves.places[i]))++;
      places[at] = leaves.places[i];
      tiles[at] = leaves.tiles[i];
      tiles[at].first_star += static_cast<int>(near_stars.size());
    }
    near_stars.insert(near_stars.end(), leaves.stars.begin(), leaves.stars.end());
  }
}

}  // namespace warpglass::microlensing
