// Rays and transmission loss against exact answers and wave solutions, at the default number of beams.
#include <complex>
#include <numbers>

#include "compute/io/table/table.h"
#include "tests/compute/acoustics/sea.h"

namespace warpglass::test {
namespace {

using Complex = std::complex<double>;
constexpr double radians_per_degree = std::numbers::pi / 180;

const Settings munk{"sound_speed=1500 * (1 + 0.00737 * ((z - 1300) / 650 - 1 + exp(-(z - 1300) / 650)))",
                    "depth=5000",
                    "range=100000",
                    "source_depth=1000",
                    "frequency=50",
                    "fan=60"};
const Settings lloyd{"sound_speed=1500", "depth=1000",    "bed=absorbing", "range=5000",
                     "source_depth=25",  "frequency=150", "fan=89"};
const Settings pekeris{"sound_speed=1500", "depth=100",      "range=2000",          "source_depth=36",
                       "frequency=1000",   "bed_speed=1800", "bed_attenuation=0.5", "fan=85"};

NumberTable reference(const std::string& file, const std::vector<std::string>& names) {
  TableRequest request;
  for (const std::string& name : names) request.columns.push_back({.names = {name}, .chosen = name});
  return read_table(shared_file("reference/systems/acoustics/" + file), request);
}

/// The median error against a column of a reference file, whose receivers are all at one depth.
double error_against(Device& device, const Settings& settings, const std::string& file,
                     const std::vector<std::pair<std::string, double>>& columns) {
  std::vector<Point> points;
  std::vector<double> expected;
  for (const auto& [name, depth] : columns) {
    const NumberTable table = reference(file, {"range_m", name});
    for (std::size_t row = 0; row < table.rows(); ++row) {
      points.push_back({table.at(row, 0), depth});
      expected.push_back(table.at(row, 1));
    }
  }
  return error_quantile(losses_at(device, settings, points), expected);
}

/// The row of each launch angle and range.
std::map<std::pair<double, double>, std::size_t> rows_of(const Table& rays) {
  std::map<std::pair<double, double>, std::size_t> rows;
  for (std::size_t row = 0; row < rays.rows(); ++row)
    rows[{rays.columns[0].values[row], rays.columns[1].values[row]}] = row;
  return rows;
}

Table rays_of(Device& device, const Settings& settings) {
  return *start(device, "acoustics", settings + Settings{"pixels=[1, 1]"})->snapshot({}).table("rays");
}

/// Munk's ray, by Störmer–Verlet steps of a metre in double. Snell's law makes it z″ = −c′/(c³ξ²).
std::vector<double> munk_ray_every_kilometre(double degrees) {
  const auto speed = [](double z) {
    return 1500 * (1 + 0.00737 * ((z - 1300) / 650 - 1 + std::exp(-(z - 1300) / 650)));
  };
  const double xi = std::cos(degrees * radians_per_degree) / speed(1000);
  double z = 1000;
  double slope = std::tan(degrees * radians_per_degree);
  std::vector<double> depths;
  for (int r = 1; r <= 100'000; ++r) {
    z += slope / 2;
    const double c = speed(z);
    slope -= 1500 * 0.00737 / 650 * (1 - std::exp(-(z - 1300) / 650)) / (c * c * c * xi * xi);
    z += slope / 2;
    if (r % 1000 == 0) depths.push_back(z);
  }
  return depths;
}

Complex spherical_wave(double frequency, double distance) {
  return std::polar(1 / distance, 2 * std::numbers::pi * frequency * distance / 1500);
}
double decibels(Complex pressure) { return -20 * std::log10(std::abs(pressure)); }

/// Sums the images in water 100 m deep of a source at 36 m, as far as the fan of 85° reaches.
double image_loss(Point at, const std::function<Complex(double)>& reflection, bool is_coherent = true) {
  Complex pressure;
  double intensity = 0;
  for (int n = -120; n <= 120; ++n) {
    for (const int sign : {1, -1}) {
      const double height = std::abs(200 * n + sign * 36 - at.y);
      if (height > at.x * std::tan(85 * radians_per_degree)) continue;
      const Complex wave = std::pow(-reflection(std::atan2(height, at.x)), std::abs(n)) * (1.0 * sign) *
                           spherical_wave(1000, std::hypot(at.x, height));
      pressure += wave;
      intensity += std::norm(wave);
    }
  }
  return decibels(is_coherent ? pressure : std::sqrt(intensity));
}

Complex pekeris_reflection(double grazing) {
  const Complex index = 1500.0 / 1800 * Complex(1, 0.5 / 54.575);
  const Complex below = std::sqrt(index * index - std::pow(std::cos(grazing), 2));
  return (1.8 * std::sin(grazing) - below) / (1.8 * std::sin(grazing) + below);
}

/// A wedge of 10° with a rigid bed has 36 images round its apex. Positions are measured from that.
double wedge_loss(Point source, Point receiver) {
  const double angle = std::atan2(receiver.y, receiver.x);
  Complex pressure;
  for (int n = 0; n < 18; ++n) {
    for (const int sign : {1, -1}) {
      const Complex image =
          std::polar(std::hypot(receiver.x, receiver.y), n * 20 * radians_per_degree + sign * angle);
      const Complex path = image - Complex(source.x, source.y);
      // Images of the receiver give the launch angle, on which the spreading round the source's axis depends.
      const double spreading = std::sqrt(std::abs(path.real()) / std::abs(receiver.x - source.x));
      // Only sound that sets out towards the receiver, and arrives without turning back, is followed.
      const Complex arrival = path * std::polar(1.0, -n * 20 * radians_per_degree);
      const double way = receiver.x - source.x;
      if (path.real() * way > 0 && arrival.real() * way > 0)
        pressure += (n % 2 == 0 ? sign : -sign) * spreading * spherical_wave(400, std::abs(path));
    }
  }
  return decibels(pressure);
}

}  // namespace

ON_EVERY_BACKEND("Munk's rays keep within 0.1 m of their true depths for 100 km", "[acoustics]") {
  const Table rays = rays_of(device, munk);
  const auto rows = rows_of(rays);
  for (const double degrees : {-13, -6, 0, 2, 10}) {
    std::vector<double> depths;
    for (int km = 1; km <= 100; ++km) depths.push_back(rays.column("depth")[rows.at({degrees, 1000 * km})]);
    CHECK(error_quantile(depths, munk_ray_every_kilometre(degrees), 1) < 0.1);
  }
}

ON_EVERY_BACKEND("Munk's rays match the reference in depth, time and bounces", "[acoustics]") {
  const NumberTable expected =
      reference("munk_rays.csv", {"launch_degrees", "range_m", "depth_m", "time_s", "bounces"});
  const Table rays = rays_of(device, munk);
  const auto rows = rows_of(rays);
  for (const auto& [column, limit] : {std::pair(2, 0.1), std::pair(3, 5e-5), std::pair(4, 0.5)}) {
    std::vector<double> found;
    found.reserve(expected.rows());
    for (std::size_t row = 0; row < expected.rows(); ++row)
      found.push_back(rays.columns[column].values[rows.at({expected.at(row, 0), expected.at(row, 1)})]);
    CHECK(error_quantile(found, expected.columns[column].values, 1) < limit);
  }
}

ON_EVERY_BACKEND("Lloyd's mirror is the source less its image, at receivers and in every pixel",
                 "[acoustics]") {
  const auto exact = [](double x, double z) {
    return decibels(spherical_wave(150, std::hypot(x, z - 25)) - spherical_wave(150, std::hypot(x, z + 25)));
  };
  const std::vector<Point> points = receivers_along(200, 20, 250);
  std::vector<double> expected;
  expected.reserve(points.size());
  for (const Point point : points) expected.push_back(exact(point.x, point.y));
  CHECK(error_quantile(losses_at(device, lloyd, points), expected, 0.99) < 0.05);

  // The default fan reaches a receiver that is straight beneath the source.
  const Settings unsaid(lloyd.begin(), lloyd.end() - 1);
  CHECK(std::abs(losses_at(device, unsaid, std::vector<Point>{{0, 200}})[0] - exact(0, 200)) < 0.05);

  // The source is in the middle, so the picture has both directions. Its row 0 is at the surface.
  const Snapshot both =
      run(device, "acoustics", lloyd + Settings{"source_range=2000", "pixels=[50, 77]", "plot_depth=200"});
  CHECK(mean_error(both, "loss", [&](double r, double z) { return exact(r - 2000, z); }) < 0.05);
  CHECK(error_quantile(both.table("transect")->column("tl_db"), both.table("transect")->column("exact_db"),
                       1) < 0.05);
}

ON_EVERY_BACKEND("Pekeris's waveguide at 1 kHz matches its images and the wave solution", "[acoustics]") {
  const std::vector<Point> points = receivers_along(46, 100, 20);
  const std::vector<double> by_wavenumbers{40.36, 38.32, 47.18, 42.08, 54.02, 45.56, 46.56,
                                           52.91, 60.29, 48.72, 68.14, 55.26, 63.98, 51.16,
                                           53.00, 64.62, 56.88, 62.40, 48.41, 79.33};
  const std::vector<double> found = losses_at(device, pekeris, points);
  CHECK(error_quantile(found, by_wavenumbers) < 0.3);
  std::vector<double> coherent;
  std::vector<double> incoherent;
  for (const Point point : points) {
    coherent.push_back(image_loss(point, pekeris_reflection));
    incoherent.push_back(image_loss(point, pekeris_reflection, false));
  }
  CHECK(error_quantile(found, coherent) < 0.02);
  CHECK(error_quantile(losses_at(device, pekeris + Settings{"sum=incoherent"}, points), incoherent, 1) <
        0.02);
}

ON_EVERY_BACKEND("A rigid bed keeps every image, however steep", "[acoustics]") {
  std::vector<Point> points = receivers_along(46, 50, 16);
  std::ranges::copy(receivers_along(100, 50, 16), std::back_inserter(points));
  std::vector<double> expected;
  expected.reserve(points.size());
  for (const Point point : points) expected.push_back(image_loss(point, [](double) { return 1.0; }));
  CHECK(error_quantile(losses_at(device, pekeris + Settings{"bed=rigid", "range=800"}, points), expected,
                       0.9) < 0.05);
}

ON_EVERY_BACKEND("Munk's channel at 50 Hz matches the wave solution", "[acoustics]") {
  const std::vector<double> by_wavenumbers{
      94.70, 68.01, 75.12,  72.88, 86.24, 92.74,  93.21,  86.30, 92.76, 94.66, 84.44, 98.69, 93.40, 92.18,
      95.64, 80.97, 85.77,  83.03, 85.75, 84.53,  92.27,  77.17, 81.79, 82.30, 91.58, 86.66, 92.09, 87.84,
      87.07, 93.43, 112.67, 97.98, 94.26, 106.01, 102.01, 85.94, 82.64, 98.21, 88.48, 90.12};
  CHECK(error_quantile(losses_at(device, munk, receivers_along(800, 2500, 40)), by_wavenumbers) < 1.2);
}

ON_EVERY_BACKEND("The loss matches the reference files for Lloyd, Pekeris and Munk", "[acoustics]") {
  CHECK(error_against(device, lloyd, "lloyd.csv", {{"tl_db", 200}}) < 0.05);
  CHECK(error_against(device, pekeris, "pekeris_1khz.csv", {{"tl_db", 46}}) < 0.3);
  CHECK(error_against(device, munk, "munk_tl.csv",
                      {{"tl_db_at_200m", 200}, {"tl_db_at_800m", 800}, {"tl_db_at_3000m", 3000}}) < 1.2);
}

ON_EVERY_BACKEND("On the axis of a narrow duct, the level is that of its modes", "[acoustics]") {
  // Each loss is a sum of modes from finite differences, averaged in intensity from 3 to 5 km.
  const auto error = [&](const Settings& duct, double depth, double by_modes) {
    const Settings sea{"depth=200",
                       "range=5000",
                       "frequency=1000",
                       "fan=10",
                       "bed_speed=1800",
                       "bed_attenuation=0",
                       formatted("source_depth={}", depth)};
    const std::vector<Point> points = receivers_along(depth, 50, 99);
    double intensity = 0;
    for (const double loss : losses_at(device, sea + duct, std::span(points).last(40)))
      intensity += std::pow(10, -loss / 10) / 40;
    return std::abs(-10 * std::log10(intensity) - by_modes);
  };
  const std::string cusp = "sound_speed=1500 + 0.3 * abs(z - 100)";
  CHECK(error({cusp, "sum=incoherent"}, 100, 53.7) < 0.5);
  CHECK(error({cusp}, 100, 53.6) < 1.5);
  CHECK(error({"sound_speed=1500 + 0.3 * z"}, 1, 67.1) < 1.5);
  CHECK(error({"sound_speed=1500 - exp(-((z - 100) / 0.4)^2)", "sum=incoherent"}, 100, 60.3) < 3);
}

TEST_CASE("Beams in a parabolic duct are not spread", "[acoustics]") {
  const Settings duct{"sound_speed=1500 + 0.003 * (z - 100)^2",
                      "depth=200",
                      "range=5000",
                      "source_depth=100",
                      "frequency=1000",
                      "fan=5",
                      "sum=incoherent"};
  // Midway between two foci, which are 500π m apart, a tube is 500 m wide for each radian.
  const double range = 1250 * std::numbers::pi;
  CHECK(std::abs(losses_at(*device_for(Backend::cpu), duct, std::vector<Point>{{range, 100}})[0] -
                 10 * std::log10(500 * range)) < 0.05);
}

ON_EVERY_BACKEND("A wedge matches its images, up the slope and down it", "[acoustics]") {
  std::vector<Point> points;
  std::vector<double> expected;
  for (int r = 50; r < 2000; r += 100) {
    for (const double depth : {20, 90, 170}) {
      points.push_back({1.0 * r, depth});
      expected.push_back(wedge_loss({2000, 120}, {1000.0 + r, depth}));
    }
  }
  const Settings wedge{"sound_speed=1500",  "depth=(1000 + r) * tan(pi / 18)",
                       "bed=rigid",         "range=2000",
                       "source_range=1000", "source_depth=120",
                       "frequency=400",     "fan=89"};
  const std::vector<double> found = losses_at(device, wedge, points);
  CHECK(error_quantile(std::span(found).first(30), std::span(expected).first(30)) < 0.05);
  CHECK(error_quantile(std::span(found).last(30), std::span(expected).last(30)) < 0.05);
}

ON_EVERY_BACKEND("Where the speed is linear in range and depth, rays are circles", "[acoustics]") {
  const Settings tilted{"sound_speed=1400 + 0.03 * r + 0.04 * z",
                        "depth=6000",
                        "bed=absorbing",
                        "range=6000",
                        "source_range=2000",
                        "source_depth=3000",
                        "fan=25"};
  const auto speed = [](double r, double z) { return 1400 + 0.03 * r + 0.04 * z; };
  constexpr double gradient = 0.05;
  const double c0 = speed(2000, 3000);
  const auto travel_time = [&](double r, double z) {
    return std::acosh(1 + std::pow(gradient * std::hypot(r - 2000, z - 3000), 2) / (2 * c0 * speed(r, z))) /
           gradient;
  };
  const Table rays = rays_of(device, tilted + Settings{"ray_spacing=10"});
  REQUIRE(rays.rows() > 1900);
  double off_circle = 0;
  double off_time = 0;
  std::vector<Point> points;
  std::vector<double> expected;
  for (std::size_t row = 0; row < rays.rows(); ++row) {
    const double angle = rays.column("launch_degrees")[row] * radians_per_degree;
    const Point at{rays.column("range")[row], rays.column("depth")[row]};
    // The centre lies along the ray's normal, where the speed would be zero.
    const Point normal{(at.x < 2000 ? 1 : -1) * std::sin(angle), std::cos(angle)};
    const double radius = -c0 / (0.03 * normal.x + 0.04 * normal.y);
    off_circle = std::max(
        off_circle, std::abs(std::hypot(at.x - 2000 - radius * normal.x, at.y - 3000 - radius * normal.y) -
                             std::abs(radius)));
    off_time = std::max(off_time, std::abs(rays.column("time")[row] - travel_time(at.x, at.y)));
    if (row % 50 != 25 || std::abs(at.x - 2000) < 100) continue;
    // A tube that leaves Δθ wide has the width c sinh(g t) Δθ / g.
    points.push_back(at);
    expected.push_back(10 *
                       std::log10(c0 * std::abs(at.x - 2000) * std::sinh(gradient * travel_time(at.x, at.y)) /
                                  (gradient * std::cos(angle))));
  }
  CHECK(off_circle < 0.01);
  CHECK(off_time < 5e-6);
  CHECK(error_quantile(losses_at(device, tilted, points), expected, 1) < 0.02);
}

ON_EVERY_BACKEND("Sea water absorbs only when asked to, by Thorp's formula", "[acoustics]") {
  const Settings open_water{"sound_speed=1500", "bed=absorbing", "range=2000", "frequency=10000", "fan=5"};
  const std::vector<Point> point{{2000, 1000}};
  const double spherical = 20 * std::log10(2000);
  CHECK(std::abs(losses_at(device, open_water, point)[0] - spherical) < 0.01);
  CHECK(std::abs(losses_at(device, open_water + Settings{"absorption=thorp"}, point)[0] - spherical -
                 2 * 1.19) < 0.02);
}

TEST_CASE("The default number of beams has converged in a duct and behind a seamount", "[acoustics]") {
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  for (const char* scene : {"acoustics/surface-duct", "acoustics/seamount"}) {
    INFO(scene);
    const Settings coarse{"pixels=[40, 30]", "ray_fan=0"};
    const Snapshot usual = run(*device, scene, coarse);
    const std::vector<float> found = values_of(usual, "loss");
    const std::vector<float> finer = values_of(
        run(*device, scene, coarse + Settings{formatted("beams={}", 3 * scalar_of(usual, "beam_count"))}),
        "loss");
    std::vector<double> changes;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (finer[i] < 110) changes.push_back(found[i] - finer[i]);
    }
    CHECK(error_quantile(changes, std::vector<double>(changes.size())) < 0.1);
  }
}

}  // namespace warpglass::test
