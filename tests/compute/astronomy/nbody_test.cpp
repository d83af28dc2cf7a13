// The N-body kernels against a sum in long double, known orbits and models, and the reading of bodies.
#include <cmath>
#include <numbers>

#include "compute/io/writers.h"
#include "compute/simulations/astronomy/nbody/gravity.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace nbody;

namespace {

constexpr std::array precisions{Precision::single, Precision::double_single, Precision::full_double};

double furthest_apart(const Table& a, const Table& b, const Settings& columns) {
  double largest = 0;
  for (const std::string& column : columns) {
    for (std::size_t row = 0; row < a.rows(); ++row)
      largest = std::max(largest, std::abs(a.column(column)[row] - b.column(column)[row]));
  }
  return largest;
}

/// The acceleration of one body, and the potential at it, in long double.
std::array<double, 4> acceleration_of(std::span<const Particle> particles, std::size_t target,
                                      double softening) {
  std::array<long double, 4> sum{};
  for (std::size_t other = 0; other < particles.size(); ++other) {
    if (other == target) continue;
    const Vector3 offset = plus(particles[other].position, particles[target].position, -1);
    const long double distance = std::hypot(length_of(offset), softening);
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum.at(axis) += particles[other].mass * offset.at(axis) / (distance * distance * distance);
    sum[3] -= particles[other].mass / distance;
  }
  return {static_cast<double>(sum[0]), static_cast<double>(sum[1]), static_cast<double>(sum[2]),
          static_cast<double>(sum[3])};
}

}  // namespace

ON_EVERY_BACKEND(
    "Every N-body kernel gives the accelerations of a plain sum, in each precision and at awkward sizes") {
  for (const int count : {2, 127, device.processor() == Processor::cpu ? 701 : 33'001}) {
    std::vector<Particle> particles = populate({.count = count}, {}).particles;
    for (std::size_t i = 0; i < particles.size(); ++i)
      particles[i] = {particles[i].mass * static_cast<double>(1 + i % 5), particles[i].position};
    const double softening = count == 127 ? 0 : 0.05;
    for (const Precision precision : precisions) {
      const double tolerance = precision == Precision::full_double ? 1e-12 : 2e-5;
      for (const GravityKernel kernel : {GravityKernel::tuned, GravityKernel::tiled, GravityKernel::plain}) {
        INFO(count << " bodies, " << name_of(precision) << ", kernel " << static_cast<int>(kernel));
        // The bodies start at rest, and the step is too short to move them, so velocity / dt is the
        // acceleration.
        constexpr double dt = 0x1p-40;
        Gravity gravity(device, particles, precision, softening, kernel);
        gravity.step(dt, kernel);
        const std::vector<Particle> after = gravity.particles();
        double worst = 0;
        double energy = 0;
        for (std::size_t i = (count - 1) % (1 + count / 800); i < particles.size(); i += 1 + count / 800) {
          const auto [x, y, z, potential] = acceleration_of(particles, i, softening);
          worst = std::max(
              worst, length_of(plus({x, y, z}, after[i].velocity, -1 / dt)) / (length_of({x, y, z}) + 0.1));
          energy += particles[i].mass * potential / 2;
        }
        CHECK(worst < tolerance);
        if (count < 800) CHECK(std::abs(gravity.potential_energy(particles) / energy - 1) < tolerance / 10);
      }
    }
  }
}

ON_EVERY_BACKEND("The figure eight has its energy, and closes after one period") {
  const Snapshot first = start(device, "nbody/figure-eight", {"precision=double"})->snapshot({});
  CHECK(std::abs(scalar_of(first, "energy") + 1.287141992) < 1e-9);
  const auto gap_after = [&](const Settings& settings) {
    const Snapshot end = run(device, "nbody/figure-eight", settings);
    return furthest_apart(*end.table("bodies"), *first.table("bodies"), {"x", "y", "z"});
  };
  const Snapshot end = run(device, "nbody/figure-eight", {"precision=double"});
  CHECK(scalar_of(end, "steps") == 1000);
  const double gap = gap_after({"precision=double"});
  CHECK(std::abs(gap - 6.4e-5) < 0.1e-5);
  // The leapfrog is of second order.
  CHECK(std::abs(gap / gap_after({"precision=double", "dt=0.00316295699"}) - 4) < 0.02);
  CHECK(std::abs(gap_after({"precision=double-single"}) - gap) < 2e-6);
  CHECK(gap_after({"precision=single"}) < 2e-4);
  const Snapshot early = run(device, "nbody/figure-eight", {"precision=double", "end_time=1", "dt=0.0005"});
  CHECK(std::abs(early.table("bodies")->column("x")[1] + 0.050734285275) < 2e-6);
  CHECK(std::abs(early.table("bodies")->column("vy")[2] - 0.412544482389) < 2e-6);
}

ON_EVERY_BACKEND("A Plummer sphere has its energies and its half-mass radius, and keeps them") {
  if (is_opencl_on_cpu(device)) {
    // The analytic values need many bodies, so PoCL is only compared with the CPU back end.
    const Settings small{"count=500", "end_time=1", "dt=0.04"};
    const Snapshot result = run(device, "nbody/plummer", small);
    const Snapshot expected = run(*device_for(Backend::cpu), "nbody/plummer", small);
    for (const char* name : {"potential_energy", "kinetic_energy", "half_mass_radius"})
      CHECK(std::abs(scalar_of(result, name) / scalar_of(expected, name) - 1) < 1e-4);
    return;
  }
  // Each margin is about four standard errors of 20,000 bodies.
  const auto sphere = start(device, "nbody/plummer", {"count=20000", "softening=0"});
  const Snapshot first = sphere->snapshot({});
  CHECK(std::abs(scalar_of(first, "potential_energy") / (-3 * std::numbers::pi / 32) - 1) < 0.004);
  CHECK(std::abs(scalar_of(first, "kinetic_energy") / (3 * std::numbers::pi / 64) - 1) < 0.02);
  CHECK(std::abs(scalar_of(first, "half_mass_radius") / 1.304766 - 1) < 0.02);

  const Snapshot later = run(device, "nbody/plummer", {"count=1500", "end_time=8", "dt=0.04"});
  CHECK(scalar_of(later, "energy_error") < 1e-3);
  CHECK(std::abs(scalar_of(later, "virial_ratio") - 1) < 0.1);
  CHECK(std::abs(scalar_of(later, "half_mass_radius") / 1.304766 - 1) < 0.1);
}

TEST_CASE("A cold sphere collapses in its free-fall time") {
  const Snapshot result = run(*device_for(Backend::cpu), "nbody/cold-collapse",
                              {"count=1000", "spin=0", "end_time=1.4", "dt=0.002"});
  const Table& radii = *result.table("radius");
  const std::vector<double>& radius = radii.column("half_mass_radius");
  CHECK(std::abs(radii.column("time")[std::ranges::min_element(radius) - radius.begin()] -
                 std::numbers::pi / std::sqrt(8)) < 0.08);
  CHECK(std::ranges::min(radius) < 0.2 * radius.front());
}

ON_EVERY_BACKEND("Far from the origin, double-single keeps the energy that single loses") {
  const Snapshot result = run(device, "nbody/precisions", {"count=200", "end_time=0.5"});
  const Table& runs = *result.table("precisions");
  REQUIRE(runs.row_names == Settings{"single", "double-single", "double"});
  const std::vector<double>& errors = runs.column("largest_error");
  CHECK(errors[0] > 20 * errors[1]);
  CHECK(errors[1] < errors[2] + 3e-7);
  CHECK(errors[2] < 1e-6);
  CHECK(std::ranges::min(runs.column("rate")) > 0);
}

TEST_CASE("Bodies go out and come in again, in their order") {
  const auto cpu = device_for(Backend::cpu);
  const Scratch scratch;
  const Settings discs{"count=61", "precision=double", "dt=0.125"};
  write_csv(scratch.path("half.csv"),
            *run(*cpu, "nbody/colliding-discs", discs + Settings{"end_time=1"}).table("bodies"));
  CHECK(bytes_of(scratch.path("half.csv")).starts_with("mass,x,y,z,vx,vy,vz\n"));
  const Snapshot resumed = run(*cpu, "nbody/colliding-discs",
                               discs + Settings{"end_time=1", "bodies=" + scratch.path("half.csv")});
  const Snapshot whole = run(*cpu, "nbody/colliding-discs", discs + Settings{"end_time=2"});
  CHECK(furthest_apart(*resumed.table("bodies"), *whole.table("bodies"),
                       {"mass", "x", "y", "z", "vx", "vy", "vz"}) == 0);

  const auto complaint = [&](const std::string& text) {
    return refusal([&] { start(*cpu, "nbody", {"bodies=" + scratch.write("bad.txt", text)}); });
  };
  CHECK_MENTIONS(complaint("1 0 0 0 0 0 0\n-1 1 0 0 0 0 0\n"), "bad.txt:2: a mass cannot be negative");
  CHECK_MENTIONS(complaint("2e30 0 0 0 0 0 0\n"), "G is 1 here");
  CHECK_MENTIONS(complaint("0 0 0 0 0 0 0\n"), "no body has any mass");
}

TEST_CASE("Bodies in physical units are read by their header, and keep their orbit") {
  const Scratch scratch;
  const std::string file =
      scratch.write("sun.csv",
                    "name,pos_x [au],pos_y [au],pos_z [au],vel_x [km/s],vel_y [km/s],vel_z "
                    "[km/s],mass [Msun]\nSun,0,0,0,0,0,0,1\nEarth,1,0,0,0,29.7847,0,0\n");
  const Snapshot half_a_year = run(*device_for(Backend::cpu), "nbody",
                                   {"bodies=" + file, "softening=0", "dt=0.001", "end_time=3.1416"});
  CHECK(std::abs(half_a_year.table("bodies")->column("x").at(1) + 1) < 1e-3);
  const Snapshot in_si =
      run(*device_for(Backend::cpu), "nbody",
          {"bodies=" + scratch.write("si.txt", "1.98841e30 0 0 0 0 0 0\n0 1.495979e11 0 0 0 29784.7 0\n"),
           "body_columns=(kg), (m), (m), (m), (m/s), (m/s), (m/s)", "dt=0.1", "end_time=128.91"});
  CHECK(std::abs(in_si.table("bodies")->column("x").at(1) / 1.495979e11 + 1) < 1e-3);
  CHECK_MENTIONS(half_a_year.inputs.at(0).text, "that of time 58.13");
}

ON_EVERY_BACKEND("Bodies at one position, and massless ones, stay finite") {
  const Snapshot result =
      run(device, "nbody",
          {"bodies=[[1,0,0,0,0,0,0], [1,0,0,0,0,0,0], [0,2,0,0,0,1,0]]", "softening=0", "end_time=3"});
  const Table& bodies = *result.table("bodies");
  CHECK(bodies.column("x")[0] == 0);
  CHECK(std::abs(bodies.column("x")[2] - 2 * std::cos(1.5)) < 1e-4);
}

TEST_CASE("Figure 1 times each back end that there is, at each size") {
  const Snapshot result =
      run(*device_for(Backend::cpu), "nbody/paper-figure-1", {"count=1000", "end_time=0.1"});
  const Table& times = *result.table("step_time");
  CHECK(times.column("bodies") == std::vector<double>{256, 512, 1000});
  for (const Column& column : times.columns)
    CHECK(std::ranges::all_of(column.values, [](double value) { return value > 0; }));
  CHECK(result.table("printed")->column("printed") == std::vector{1.5, 50.0});
}

}  // namespace warpglass::test
