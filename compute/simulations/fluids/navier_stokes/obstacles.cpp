// Samples the solids on the host, and finds their edges by bisection.
#include "compute/simulations/fluids/navier_stokes/obstacles.h"

#include "compute/base/format.h"
#include "compute/io/pictures.h"

namespace warpglass::navier_stokes {
namespace {

double mean_of_border(std::span<const float> values, Size size) {
  double sum = 0;
  for (int x = 0; x < size.x; ++x) sum += values[x] + values[size.count() - 1 - x];
  for (std::size_t row = 0; row < size.count(); row += size.x) sum += values[row] + values[row + size.x - 1];
  return sum / (2.0 * (size.x + size.y));
}

}  // namespace

Silhouette::Silhouette(const std::string& path) {
  const PixelArray picture = read_pixels(path);
  size = picture.size;
  const auto white = static_cast<float>(picture.white());
  const auto count_of_figure = [this] {
    return std::ranges::count_if(cover, [](float each) { return each > 0.5F; });
  };
  for (std::size_t i = 1; picture.has_opacity() && i <= size.count(); ++i)
    cover.push_back(static_cast<float>(picture.samples[i * picture.channels - 1]) / white);
  std::string figure = "opaque";
  // A screenshot's rounded corners do not make a cut-out of it.
  if (cover.empty() || mean_of_border(cover, size) > 0.5) {
    cover = grey_levels(picture);
    const auto [darkest, lightest] = std::ranges::minmax(cover);
    const bool is_dark = mean_of_border(cover, size) > (darkest + lightest) / 2;
    figure = is_dark ? "dark" : "light";
    for (float& level : cover)
      level = lightest > darkest ? (is_dark ? lightest - level : level - darkest) / (lightest - darkest) : 0;
  }
  if (count_of_figure() == 0) throw InputError(path + " shows no figure: it is all of one shade");
  report = {"obstacle_picture",
            formatted("{} has {} × {} pixels. The {} ones are solid, and are {:.3g}% of them.",
                      std::filesystem::path(path).filename().string(), size.x, size.y, figure,
                      100.0 * static_cast<double>(count_of_figure()) / static_cast<double>(size.count()))};
}

Rectangle Silhouette::fitted_in(Rectangle box) const {
  const double half_pixel = std::min(box.x.width() / size.x, box.y.width() / size.y) / 2;
  const Point middle = box.at({0.5, 0.5});
  return {{middle.x - half_pixel * size.x, middle.x + half_pixel * size.x},
          {middle.y - half_pixel * size.y, middle.y + half_pixel * size.y}};
}

bool Silhouette::contains(Point fraction) const {
  if (!Rectangle{{0, 1}, {0, 1}}.contains(fraction)) return false;
  const double x = fraction.x * size.x - 0.5;
  const double y = (1 - fraction.y) * size.y - 0.5;
  const auto left = static_cast<int>(std::floor(x));
  const auto above = static_cast<int>(std::floor(y));
  const auto along_row = [&](int row) {
    const std::size_t first = static_cast<std::size_t>(clamp_index(row, size.y)) * size.x;
    return std::lerp<double>(cover[first + clamp_index(left, size.x)],
                             cover[first + clamp_index(left + 1, size.x)], x - left);
  };
  return std::lerp(along_row(above), along_row(above + 1), y - above) > 0.5;
}

Obstacles::Obstacles(const FlowSettings& settings, const Definitions& definitions,
                     std::shared_ptr<const Silhouette> picture)
    : domain_{settings.cells, {settings.x, settings.y}},
      wraps_{settings.left == Side::periodic, settings.bottom == Side::periodic},
      formula_("obstacle", settings.obstacle, definitions, domain_.extent),
      picture_(std::move(picture)),
      strokes_(strokes_of("walls", settings.walls, definitions, 1e30)) {
  if (formula_.depends_on_time())
    throw InputError(
        "obstacle",
        "obstacles cannot move, so it may not use t. A timeline can change a constant that it uses");
  if (!picture_) return;
  picture_box_ = picture_->fitted_in({settings.picture_x.empty() ? settings.x : settings.picture_x,
                                      settings.picture_y.empty() ? settings.y : settings.picture_y});
  if (!picture_box_.overlaps(domain_.extent))
    throw InputError("picture_x", "picture_x and picture_y put the picture outside the domain");
}

bool Obstacles::change_to(Obstacles other) {
  if (formula_.is_same_as(other.formula_) && picture_ == other.picture_ &&
      picture_box_ == other.picture_box_) {
    if (strokes_ == other.strokes_) return false;
    other.shapes_ = std::move(shapes_);
  }
  *this = std::move(other);
  return true;
}

bool Obstacles::picture_contains(Point point) const {
  return picture_ && picture_->contains(picture_box_.fraction_of(point));
}

void Obstacles::sample_shapes() {
  std::vector<std::uint8_t>& shapes = shapes_.emplace();
  if (!picture_ && formula_.is_uniform() && !(formula_.at({}) > 0)) return;
  const std::vector<double> xs = points_along(domain_.extent.x, lattice().x - 1);
  const std::vector<double> ys = points_along(domain_.extent.y, lattice().y - 1);
  shapes.reserve(lattice().count());
  // A band of rows at a time, since a double for each point would be more than the whole flow takes.
  constexpr std::size_t band = 256;
  for (std::size_t first = 0; first < ys.size(); first += band) {
    const std::span<const double> rows = std::span(ys).subspan(first, std::min(band, ys.size() - first));
    const std::vector<double> values = formula_.on(xs, rows);
    auto value = values.begin();
    for (const double y : rows) {
      for (const double x : xs) shapes.push_back(*value++ > 0 || picture_contains({x, y}) ? solid : 0);
    }
  }
}

void Obstacles::draw(const BrushStroke& stroke) {
  // A thinner line would leak between the faces.
  const double radius = std::max(std::abs(stroke.radius), 0.75 * std::max(domain_.dx(), domain_.dy()));
  const auto span_of = [radius](double from, double to, Interval side, int points) {
    const auto point_at = [&](double position) {
      return static_cast<int>(std::clamp(side.fraction_of(position), 0.0, 1.0) * (points - 1));
    };
    return std::pair(point_at(std::min(from, to) - radius), point_at(std::max(from, to) + radius));
  };
  const auto [left, right] = span_of(stroke.from.x, stroke.to.x, domain_.extent.x, lattice().x);
  const auto [bottom, top] = span_of(stroke.from.y, stroke.to.y, domain_.extent.y, lattice().y);
  const Point line{stroke.to.x - stroke.from.x, stroke.to.y - stroke.from.y};
  const double length_squared = line.x * line.x + line.y * line.y;
  for (int y = bottom; y <= top; ++y) {
    const double up = domain_.extent.y.low + y * domain_.dy() / 2 - stroke.from.y;
    for (int x = left; x <= right; ++x) {
      const double across = domain_.extent.x.low + x * domain_.dx() / 2 - stroke.from.x;
      const double along =
          length_squared > 0 ? std::clamp((across * line.x + up * line.y) / length_squared, 0.0, 1.0) : 0;
      if (std::pow(across - along * line.x, 2) + std::pow(up - along * line.y, 2) < radius * radius)
        samples_[static_cast<std::size_t>(y) * lattice().x + x] = stroke.radius > 0 ? drawn | solid : drawn;
    }
  }
}

/// A solid point is thin if the points on both sides of it, along x or along y, are not solid.
bool Obstacles::is_mostly_thin() const {
  std::int64_t thin_less_thick = 0;
  for (int y = 0; y < lattice().y; ++y) {
    for (int x = 0; x < lattice().x; ++x) {
      if (!is_solid(x, y)) continue;
      const bool is_thin =
          (!is_solid(x - 1, y) && !is_solid(x + 1, y)) || (!is_solid(x, y - 1) && !is_solid(x, y + 1));
      thin_less_thick += is_thin ? 1 : -1;
    }
  }
  return thin_less_thick >= 0;
}

void Obstacles::sample() {
  if (!shapes_) sample_shapes();
  samples_ = shapes_.value_or(std::vector<std::uint8_t>{});
  is_unresolved_ = !samples_.empty() && is_mostly_thin();
  if (has_strokes()) samples_.resize(lattice().count());
  for (const BrushStroke& stroke : strokes_) draw(stroke);
  if (std::ranges::none_of(samples_, [](std::uint8_t each) { return (each & solid) != 0; })) samples_.clear();
}

bool Obstacles::is_solid(int half_x, int half_y) const {
  if (samples_.empty()) return false;
  const Size points = lattice();
  if (wraps_[0]) half_x = (half_x + points.x - 1) % (points.x - 1);
  if (wraps_[1]) half_y = (half_y + points.y - 1) % (points.y - 1);
  return half_x >= 0 && half_x < points.x && half_y >= 0 && half_y < points.y &&
         (samples_[static_cast<std::size_t>(half_y) * points.x + half_x] & solid) != 0;
}

double Obstacles::wall_fraction(int half_x, int half_y, int step_x, int step_y) const {
  const Size points = lattice();
  const auto contains = [&](double fraction) {
    const auto within = [](double half, int count, bool wraps) {
      return wraps ? std::fmod(half + count - 1, count - 1) : half;
    };
    const double x = within(half_x + fraction * step_x, points.x, wraps_[0]);
    const double y = within(half_y + fraction * step_y, points.y, wraps_[1]);
    const std::uint8_t nearest = samples_[std::lround(y) * points.x + std::lround(x)];
    if ((nearest & drawn) != 0) return (nearest & solid) != 0;
    const Point point = domain_.extent.at({x / (points.x - 1), y / (points.y - 1)});
    return formula_.at(point) > 0 || picture_contains(point);
  };
  Interval bracket{0, 1};
  for (int halving = 0; halving < 8; ++halving)
    (contains(bracket.at(0.5)) ? bracket.high : bracket.low) = bracket.at(0.5);
  return bracket.at(0.5);
}

}  // namespace warpglass::navier_stokes
