// The slices, projections, volume and corner plot of a known bowl, and the mouse tools that act on them.
#include <cmath>

#include "app/scene/library.h"
#include "compute/simulations/minimise/views/views.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

/// Each axis has its own centre and weight, so that no two can be taken for each other.
constexpr Coordinates centre{0.5, -0.25, 0.75, -0.5, 0.25};
constexpr Coordinates probe_point{0.1, 0.2, -0.3, 0.4, -0.6};
const Settings bowl{
    "function=(x - 0.5)^2 + 2 * (y + 0.25)^2 + 3 * (z - 0.75)^2 + 4 * (v + 0.5)^2 + 5 * (w - 0.25)^2",
    "bounds=[[-1,1],[-1,1],[-1,1],[-1,1],[-1,1]]",
    "grid=17",
    "starts=3",
    "show=both",
    "follow=false",
    "slice_x=0.1",
    "slice_y=0.2",
    "slice_z=-0.3",
    "slice_v=0.4",
    "slice_w=-0.6"};

double bowl_at(Coordinates others, const std::vector<int>& axes, const std::vector<double>& positions) {
  for (std::size_t i = 0; i < axes.size(); ++i) others.at(axes[i]) = positions[i];
  double sum = 0;
  for (int axis = 0; axis < max_dimensions; ++axis)
    sum += (axis + 1) * std::pow(others.at(axis) - centre.at(axis), 2);
  return sum;
}

bool has_dot(const Shapes& shapes, Point at, double z = 0) {
  return std::ranges::any_of(shapes.strokes, [&](const Shapes::Stroke& each) {
    return each.is_dot() && std::hypot(each.from.x - at.x, each.from.y - at.y, each.from_z - z) < 1e-5;
  });
}

}  // namespace

ON_EVERY_BACKEND(
    "The corner plot has minima below its diagonal, slices above, and the minimum marked in each") {
  const Snapshot result = run(device, "minimise", bowl);
  const Field& corner = *result.field("corner");
  REQUIRE(result.corner_plot("corner")->panels.size() == 25);
  for (const CornerPlot::Panel& panel : result.corner_plot("corner")->panels) {
    const auto [across, up] = axes_of(panel, 5);
    INFO(across << " across, " << up << " up");
    CHECK(panel.axes == std::array{usual_axis_names.at(across), usual_axis_names.at(up)});
    REQUIRE(panel.plot.has_value() == (across == up));
    if (across == up) continue;
    const auto placed = [&](Point own) { return panel.cell.at(panel.extent.fraction_of(own)); };
    // The tolerance allows for half a pixel, on slopes of up to 12.
    CHECK(std::abs(corner.at(placed({0.5, -0.25})).value_or(NAN) -
                   bowl_at(across < up ? centre : probe_point, {across, up}, {0.5, -0.25})) < 0.1);
    CHECK(has_dot(result.shapes_on(*corner.info), placed({centre.at(across), centre.at(up)})));
  }
}

ON_EVERY_BACKEND("Any pair is a map, and any three axes a volume, with their marks") {
  for (const std::string show : {"minimum", "slice"}) {
    const Snapshot result =
        run(device, "minimise", bowl + Settings{"pair=[5, 2]", "triple=[4, 1, 3]", "show=" + show});
    CHECK(mean_error(result, "landscape",
                     [](double w, double y) { return bowl_at(probe_point, {4, 1}, {w, y}); }) < 1e-5);
    CHECK(mean_error(result, "sweep", [](double w, double y) { return bowl_at(centre, {4, 1}, {w, y}); }) <
          1e-5);
    CHECK(result.field("sweep")->legend.caption == "Lowest over x, z, v");
    CHECK(result.field("landscape")->legend.caption ==
          "Slice at x = 0.1, z = -0.3, v = 0.4. Small dots may lie off it.");
    CHECK(has_dot(result.shapes_on(*result.field("sweep")->info), {0.25, -0.25}));

    const Field& volume = *result.field("volume");
    CHECK(volume.legend.axes == std::array<std::string, 3>{"v", "x", "z"});
    const Point position = volume.extent.at({2.5 / volume.size.x, 5.5 / volume.size.y});
    const double expected = bowl_at(show == "slice" ? probe_point : centre, {3, 0, 2},
                                    {position.x, position.y, volume.z.at(9.5 / volume.layers)});
    CHECK(std::abs(values_of(result, "volume").at((9 * volume.size.y + 5) * volume.size.x + 2) - expected) <
          1e-4);
    CHECK(has_dot(result.shapes_on(*volume.info), {-0.5, 0.5}, 0.75));

    const Table& profile = *result.table("profile");
    CHECK(std::abs(profile.column("slice")[300] - bowl_at(probe_point, {4}, {profile.column("w")[300]})) <
          1e-4);
    CHECK(std::abs(profile.column("lowest")[300] - bowl_at(centre, {4}, {profile.column("w")[300]})) < 0.01);
    CHECK(has_dot(profile.shapes, {0.25, 0}));
  }
}

TEST_CASE("A drag in a panel moves the point along its two axes, and a click starts a simplex") {
  const Scene scene = load_scene("minimise", bowl);
  const auto result = std::make_shared<const Snapshot>(run(*device_for(Backend::cpu), "minimise", bowl));
  const CornerPlot::Panel& panel = *std::ranges::find(
      result->corner_plot("corner")->panels, std::array<std::string, 2>{"y", "v"}, &CornerPlot::Panel::axes);
  Drag drag{with_defaults(scene.type->parameters, scene.setup.parameters),
            result,
            result->field("corner")->info,
            panel.cell.at({0.5, 0.5}),
            panel.cell.at({0.75, 1.3}),
            0.1};
  CHECK(scene.type->tools[0].edit(drag) == Values{{"follow", false},
                                                  {"pair", Value::pair(2, 4)},
                                                  {"slice_x", 0.1},
                                                  {"slice_y", 0.5},
                                                  {"slice_z", -0.3},
                                                  {"slice_v", 1},
                                                  {"slice_w", -0.6}});
  CHECK(scene.type->tools[1].edit(drag).empty());
  drag.is_click = true;
  CHECK(scene.type->tools[1].edit(drag).at("start").literal() == "[[0.1, 0.5, -0.3, 1, -0.6]]");

  // On a map, only a drag that begins at the point takes it.
  drag = {drag.parameters, result, result->field("landscape")->info, {0.8, 0.8}, {-0.5, 0.3}, 0.1};
  CHECK(scene.type->tools[0].edit(drag).empty());
  drag.from = {0.12, 0.2};
  CHECK(scene.type->tools[0].edit(drag).at("slice_x") == -0.5);
}

}  // namespace warpglass::test
