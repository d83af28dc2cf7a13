// Finds how crowded each point's surroundings are, and places points and marks in the pictures.
#include "compute/simulations/astronomy/correlation/pictures.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/correlation/correlation.h"

namespace warpglass::correlation {
namespace {

constexpr std::size_t max_drawn = 1'000'000;

std::size_t stride_for(std::size_t count, std::size_t most) {
  return 1 + (std::max<std::size_t>(count, 1) - 1) / most;
}

std::vector<SkyPosition> positions_of(const SortedObjects& objects) {
  std::vector<SkyPosition> positions(objects.size());
  cpu::parallel_for(positions.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      positions[i] = sky_position_of(objects.position(static_cast<int>(i)));
  });
  return positions;
}

/// A colour bar that spans the usual density, and far above it.
Interval range_round_median(std::vector<float> densities, double top) {
  const auto middle = densities.begin() + std::ssize(densities) / 2;
  std::ranges::nth_element(densities, middle);
  return {*middle / 4, top * *middle};
}

/// How much shorter a degree of RA is than one of Dec, in the middle of a patch.
double narrowing_of(Rectangle box) { return std::max(std::cos(box.y.at(0.5) * degree), 0.05); }

/// The density round a point, from the distance to its fourth neighbour within its own leaf.
double density_at(const SortedObjects& objects, int index) {
  constexpr int rank = 4;
  const int first = std::max(std::min(index - KdTree::leaf_size / 2, objects.size() - KdTree::leaf_size), 0);
  std::array<double, KdTree::leaf_size> squares{};
  for (int i = 0; i < KdTree::leaf_size; ++i)
    squares.at(i) =
        squared_distance(objects.position(index), objects.position(std::min(first + i, objects.size() - 1)));
  std::ranges::nth_element(squares, squares.begin() + rank);
  return std::clamp(rank / (4 * std::numbers::pi / 3 * std::pow(squares[rank], 1.5)), 1e-36, 1e36);
}

}  // namespace

Pictures::Pictures(Device& device, const Survey& survey) {
  std::vector<SkyPosition> all;
  for (const SortedObjects& objects : survey.catalogues)
    std::ranges::copy(positions_of(objects), std::back_inserter(all));
  Rectangle box = bounding_box(all);
  if (box.x.width() > 330) box.x = {0, 360};
  const double margin = 0.01 * std::max({box.x.width(), box.y.width(), 1e-3});
  box_ = {{box.x.low - margin, box.x.high + margin}, {box.y.low - margin, box.y.high + margin}};
  const SkyPosition centre{box_.x.at(0.5), box_.y.at(0.5)};
  axes_ = {Compass(centre).west, direction_of(centre), Compass(centre).north};

  std::span<const SkyPosition> rest = all;
  for (std::size_t role = 0; role < survey.catalogues.size(); ++role) {
    const std::size_t count = survey.catalogues.at(role).size();
    if (count > 0) add_sky(device, simulation_type().fields.at(role), rest.first(count));
    rest = rest.subspan(count);
  }
  const SortedObjects& galaxies = survey[Role::galaxies];
  if (survey.settings.is_in_3d()) add_space(device, survey);
  if (!galaxies.shears.empty()) add_whiskers(galaxies, std::span(all).first(galaxies.size()));
  if (survey.settings.statistic == Statistic::match) {
    caption_ = "Green detections are matched, and pink ones are not";
    return;
  }
  const SortedObjects& other = survey[Role::other];
  for (int index = 0; index < other.size(); index += static_cast<int>(stride_for(other.size(), 2000)))
    fixed_marks_.push_back({other.position(index), other.position(index), Shapes::Tone::green});
}

Point Pictures::on_sky(SkyPosition position) const {
  return {box_.x.at(0.5) + std::remainder(position.ra - box_.x.at(0.5), 360), position.dec};
}

Point3 Pictures::in_space(Point3 position) const {
  return {dot(position, axes_[0]), dot(position, axes_[1]), dot(position, axes_[2])};
}

void Pictures::add_sky(Device& device, const OutputInfo& info, std::span<const SkyPosition> positions) {
  Field& field = fields_.emplace_back(
      Field{.info = &info, .extent = box_, .legend = {.axes = {"RA (°)", "Dec (°)"}, .is_sky = true}});
  // A patch away from the equator is drawn with its true proportions.
  if (narrowing_of(box_) < 0.99 && box_.x.width() < 180)
    field.legend.aspect = narrowing_of(box_) * box_.x.width() / box_.y.width();
  const double cell = std::sqrt(box_.x.width() * box_.y.width() /
                                std::clamp(static_cast<double>(positions.size()) / 4, 16.0, 1e6));
  const auto cells_along = [cell](Interval side) {
    return static_cast<int>(std::clamp(side.width() / cell, 1.0, 4096.0));
  };
  const Size size = field.size = {cells_along(box_.x), cells_along(box_.y)};
  std::vector<float> density(size.count());
  for (const SkyPosition position : positions) density[field.cell_at(on_sky(position)).value_or(0)] += 1;
  for (int row = 0; row < size.y; ++row) {
    const auto sine_at = [&](int edge) {
      return std::sin(std::clamp(box_.y.at(1.0 * edge / size.y), -90.0, 90.0) * degree);
    };
    const double area = box_.x.width() / size.x * (sine_at(row + 1) - sine_at(row)) / degree;
    for (float& count : std::span(density).subspan(static_cast<std::size_t>(row) * size.x, size.x))
      count = count > 0 ? static_cast<float>(count / area) : 0;
  }
  field.values = std::make_shared<const Buffer<float>>(device, density);

  const Point centre = box_.at({0.5, 0.5});
  std::vector<float> vertices;
  std::vector<float> values;
  for (std::size_t i = 0; i < positions.size(); i += stride_for(positions.size(), max_drawn)) {
    const Point at = on_sky(positions[i]);
    values.push_back(density[field.cell_at(at).value_or(0)]);
    vertices.insert(vertices.end(), {static_cast<float>(at.x - centre.x), static_cast<float>(at.y - centre.y),
                                     0.0F, values.back()});
  }
  field.range = range_round_median(std::move(values), 16);
  points_.push_back({{.info = &info,
                      .vertices = std::make_shared<const Buffer<float>>(device, vertices),
                      .origin = {centre.x, centre.y, 0},
                      .extent = box_,
                      .range = field.range,
                      .legend = field.legend}});
}

void Pictures::add_space(Device& device, const Survey& survey) {
  const SortedObjects& galaxies = survey[Role::galaxies];
  const std::size_t stride = stride_for(galaxies.size(), max_drawn);
  std::vector<Point3> drawn((galaxies.size() + stride - 1) / stride);
  std::vector<float> densities(drawn.size());
  cpu::parallel_for(drawn.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      drawn[i] = in_space(galaxies.position(static_cast<int>(i * stride)));
      densities[i] = static_cast<float>(density_at(galaxies, static_cast<int>(i * stride)));
    }
  });
  Box3 box = Box3().with(drawn);
  const double margin = 0.01 * std::max(box.diagonal(), 1e-3 * survey.max_distance);
  box = {box.low - Point3{margin, margin, margin}, box.high + Point3{margin, margin, margin}};
  const Point3 centre = box.centre();
  std::vector<float> vertices;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const auto [x, y, z] = drawn[i] - centre;
    vertices.insert(vertices.end(),
                    {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), densities[i]});
  }
  const std::string unit = survey.distance_unit.empty() ? "" : " (" + survey.distance_unit + ")";
  points_.push_back({{.info = &simulation_type().field("positions"),
                      .vertices = std::make_shared<const Buffer<float>>(device, vertices),
                      .origin = {centre.x, centre.y, centre.z},
                      .extent = {{box.low.x, box.high.x}, {box.low.y, box.high.y}},
                      .z = {box.low.z, box.high.z},
                      .range = range_round_median(std::move(densities), 300),
                      .legend = {.axes = {"west" + unit, "distance" + unit, "north" + unit}}}});
}

// A whisker lies along the mean stretch of the galaxies in its cell, and is longer where that is stronger.
void Pictures::add_whiskers(const SortedObjects& galaxies, std::span<const SkyPosition> positions) {
  const double width = box_.x.width() * narrowing_of(box_);
  const double cell = std::sqrt(width * box_.y.width() / std::clamp(galaxies.size() / 12.0, 1.0, 2000.0));
  const auto cells_along = [cell](double side) {
    return static_cast<int>(std::clamp(side / cell, 1.0, 200.0));
  };
  const Field grid{.size = {cells_along(width), cells_along(box_.y.width())}, .extent = box_};
  std::vector<Point3> sums(grid.size.count());  // Each has g1, g2 and the weight.
  for (int index = 0; index < galaxies.size(); ++index) {
    Point3& sum = sums[grid.cell_at(on_sky(positions[index])).value_or(0)];
    sum = sum + galaxies.weight(index) * Point3{galaxies.shears[index].x, galaxies.shears[index].y, 1};
  }
  std::vector<double> strengths;
  for (const auto [g1, g2, weight] : sums) {
    if (weight > 0) strengths.push_back(std::hypot(g1, g2) / weight);
  }
  const auto strong = strengths.begin() + std::ssize(strengths) * 9 / 10;
  std::ranges::nth_element(strengths, strong);
  if (*strong == 0) return;
  caption_ = formatted("Whiskers show the mean shear; the longest, {:.2g} or more", *strong);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const auto [g1, g2, weight] = sums[i];
    if (weight == 0 || std::hypot(g1, g2) == 0) continue;
    const std::size_t row = i / grid.size.x;
    const Point at = box_.at({(static_cast<double>(i % grid.size.x) + 0.5) / grid.size.x,
                              (static_cast<double>(row) + 0.5) / grid.size.y});
    const Compass compass({at.x, at.y});
    const double angle = std::atan2(g2, g1) / 2;
    // Towards a pole the map is stretched along RA, so the whiskers shrink to stay in their cells.
    const double room = cell * degree * std::min(std::cos(at.y * degree) / narrowing_of(box_), 1.0);
    const Point3 half = 0.5 * room * std::min(std::hypot(g1, g2) / weight / *strong, 1.0) *
                        (std::cos(angle) * compass.west + std::sin(angle) * compass.north);
    fixed_marks_.push_back({direction_of({at.x, at.y}) - half, direction_of({at.x, at.y}) + half});
  }
}

void Pictures::add_to(Snapshot& snapshot, double lit_fraction, std::span<const Mark> marks) const {
  snapshot.fields.insert(snapshot.fields.begin(), fields_.begin(), fields_.end());
  for (const Points& points : points_) snapshot.points.emplace_back(points).lit_fraction = lit_fraction;
  snapshot.points.front().legend.caption = caption_;
  Shapes& sky = snapshot.own_shapes[points_.front().info];
  Shapes& space = snapshot.own_shapes[&simulation_type().field("positions")];
  for (const std::span<const Mark> some : {std::span(fixed_marks_), marks}) {
    for (const auto& [from, to, tone] : some) {
      const Point start = on_sky(sky_position_of(from));
      // A line that leaves one side of a whole sky would cross the picture to come back in at the other.
      if (const Point end = on_sky(sky_position_of(to)); std::abs(start.x - end.x) < 180)
        sky.strokes.push_back({start, end, tone});
      if (points_.back().z.empty()) continue;
      const auto [a, b] = std::pair(in_space(from), in_space(to));
      space.strokes.push_back({{a.x, a.y}, {b.x, b.y}, tone, a.z, b.z});
    }
  }
}

}  // namespace warpglass::correlation
