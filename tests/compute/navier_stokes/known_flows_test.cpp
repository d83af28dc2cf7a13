// Incompressible flows whose answers are known: exactly, or from the standard benchmarks.
#include "compute/base/format.h"
#include "compute/io/writers.h"
#include "tests/compute/fluids/cpu_agreement.h"

namespace warpglass::test {
namespace {

/// These need thousands of steps, which take OpenCL on a CPU minutes. Another test holds it to the CPU's
/// result.
void skip_if_slow(const Device& device) {
  if (is_opencl_on_cpu(device)) SKIP("OpenCL on a CPU is too slow for this benchmark");
}

/// The channel of Schäfer and Turek, with that many cells across its cylinder.
Settings channel(int across, double peak_inflow) {
  return {formatted("cells=[{}, {}]", 22 * across, 41 * across / 10),
          formatted("constants.speed={}", peak_inflow), formatted("body_speed={}", 2 * peak_inflow / 3),
          "dye=0", "dye_refinement=1"};
}

double largest_since(const Table& table, const std::string& column, double time) {
  double largest = -unlimited;
  for (std::size_t i = 0; i < table.rows(); ++i) {
    if (table.column("time")[i] > time) largest = std::max(largest, table.column(column)[i]);
  }
  return largest;
}

}  // namespace

ON_EVERY_BACKEND("Taylor–Green vortices keep their energy to 0.2%", "[navier-stokes]") {
  const Snapshot end = run(device, "navier-stokes/taylor-green", {"dye=0", "dye_refinement=1"});
  CHECK(std::abs(scalar_of(end, "energy") / (std::exp(-4 * 0.01 * 10) / 4) - 1) < 0.002);
  CHECK(scalar_of(end, "divergence") < 1e-5);
  const double amplitude = std::exp(-0.2);
  CHECK(mean_error(end, "u", [&](double x, double y) { return amplitude * std::sin(x) * std::cos(y); }) <
        1e-3);
  CHECK(mean_error(end, "vorticity",
                   [&](double x, double y) { return 2 * amplitude * std::sin(x) * std::sin(y); }) < 3e-3);
}

ON_EVERY_BACKEND("The pressure is right from the start, and after a last step of any length",
                 "[navier-stokes]") {
  const auto simulation = start(device, "navier-stokes/taylor-green", {"dye=0", "dye_refinement=1"});
  for (const double time : {0.0, 1.0, 1.0 + 1e-6}) {
    CAPTURE(time);
    finish(*simulation, {.end_time = time});
    const auto exact = [time](double x, double y) {
      return std::exp(-0.04 * time) * (std::cos(2 * x) + std::cos(2 * y)) / 4;
    };
    CHECK(mean_error(simulation->snapshot(Settings{"pressure"}), "pressure", exact) < 2e-3);
  }
}

ON_EVERY_BACKEND("The driven cavity meets its converged table at Re 100", "[navier-stokes]") {
  skip_if_slow(device);
  const Settings tables{
      "table_u=[[0.9766, 0.8437], [0.9688, 0.7919], [0.9609, 0.7405], [0.9531, 0.691], [0.8516, 0.2366], "
      "[0.7344, 0.0042], "
      "[0.6172, -0.1388], [0.5, -0.2092], [0.4531, -0.214], [0.2813, -0.1577], [0.1719, -0.1017], [0.1016, "
      "-0.0644], "
      "[0.0703, -0.0466], [0.0625, -0.042], [0.0547, -0.0372]]",
      "table_v=[[0.9688, -0.0622], [0.9609, -0.078], [0.9531, -0.0934], [0.9453, -0.1085], [0.9063, "
      "-0.1771], "
      "[0.8594, -0.2337], [0.8047, -0.2535], [0.5, 0.0575], [0.2344, 0.1796], [0.2266, 0.1794], [0.1563, "
      "0.1648], "
      "[0.0938, 0.1264], [0.0781, 0.1118], [0.0703, 0.1036], [0.0625, 0.0948]]"};
  const Snapshot end = run(device, "navier-stokes/cavity",
                           tables + Settings{"cells=[64, 64]", "viscosity=0.01", "end_time=20"});
  CHECK(Interval{1e-4, 0.003}.contains(scalar_of(end, "table_error")));
}

ON_EVERY_BACKEND("The driven cavity meets the spectral table at Re 1000", "[navier-stokes]") {
  skip_if_slow(device);
  const Snapshot end = run(device, "navier-stokes/cavity", {"cells=[128, 128]", "end_time=60"});
  CHECK(Interval{1e-4, 0.015}.contains(scalar_of(end, "table_error")));
}

ON_EVERY_BACKEND("A cylinder at Re 20 has its drag to 1%", "[navier-stokes]") {
  skip_if_slow(device);
  const Snapshot end =
      run(device, "navier-stokes/vortex-street", channel(20, 0.3) + Settings{"v=0", "end_time=7"});
  CHECK(std::abs(scalar_of(end, "drag_coefficient") / 5.5795 - 1) < 0.01);
  CHECK(std::abs(scalar_of(end, "lift_coefficient") - 0.0106) < 0.001);
  CHECK(std::abs(end.table("forces")->column("drag").back() / (5.5795 * 0.2 * 0.2 * 0.1 / 2) - 1) < 0.01);
  CHECK(std::isnan(scalar_of(end, "strouhal")));
}

ON_EVERY_BACKEND("A cylinder at Re 100 has its drag, lift and Strouhal number", "[navier-stokes]") {
  skip_if_slow(device);
  Settings fine = channel(40, 1.5) + Settings{"end_time=8"};
  const Scratch scratch;
  if (!is_gpu(device)) {
    // The street takes long to grow, so a CPU grows it on a coarser grid.
    const Snapshot coarse =
        run(device, "navier-stokes/vortex-street", channel(20, 1.5) + Settings{"end_time=5"});
    for (const std::string name : {"u", "v"}) write_npy(scratch.path(name + ".npy"), *coarse.field(name));
    fine = fine + Settings{"grids.u0=" + scratch.path("u.npy"), "grids.v0=" + scratch.path("v.npy"),
                           "u=x < 0.001 ? 4 * speed * y * (0.41 - y) / 0.41^2 : u0", "v=x < 0.001 ? 0 : v0",
                           "end_time=1.7"};
  }
  const Snapshot end = run(device, "navier-stokes/vortex-street", fine);
  const double last_period = end.progress.position - 0.34;
  CHECK(std::abs(largest_since(*end.table("coefficients"), "drag", last_period) / 3.227 - 1) < 0.015);
  CHECK(std::abs(largest_since(*end.table("coefficients"), "lift", last_period) / 0.987 - 1) < 0.04);
  CHECK(std::abs(scalar_of(end, "strouhal") / 0.3018 - 1) < 0.01);
}

ON_EVERY_BACKEND("Walls that lie between the faces give Poiseuille's flow, and feel all of its force",
                 "[navier-stokes]") {
  skip_if_slow(device);
  // The cells are 0.05 high, so a staircase would put each wall up to half of that out.
  const Snapshot end =
      run(device, "navier-stokes",
          {"cells=[3, 20]", "left=periodic", "right=periodic", "obstacle=y < 0.137 || y > 0.889",
           "viscosity=1", "force=[8, 0]", "end_time=0.7"});
  CHECK(mean_error(end, "u", [](double, double y) { return std::max(4 * (y - 0.137) * (0.889 - y), 0.0); }) <
        2e-3);
  CHECK(std::abs(scalar_of(end, "drag") / (8 * 0.75) - 1) < 1e-3);
}

ON_EVERY_BACKEND("A fixed side that slides drives a cavity just as a lid does", "[navier-stokes]") {
  const Settings box{"cells=[16, 16]", "viscosity=0.001", "end_time=0.3"};
  const Snapshot fixed = run(device, "navier-stokes", box + Settings{"top=fixed", "u=y > 0.999"});
  CHECK(fixed.notes.empty());
  CHECK(values_of(fixed, "u") == values_of(run(device, "navier-stokes", box + Settings{"lid=1"}), "u"));
}

ON_EVERY_BACKEND("A uniform stream passes open and slip sides unchanged, from any direction",
                 "[navier-stokes]") {
  for (const Settings& stream :
       {Settings{"u=2", "v=0", "left=fixed", "right=open", "bottom=slip", "top=slip"},
        Settings{"u=0", "v=-2", "left=slip", "right=slip", "bottom=open", "top=fixed"},
        Settings{"u=-1.2", "v=1.6", "left=open", "right=open", "bottom=open", "top=open"},
        Settings{"u=1.2", "v=1.6", "left=fixed", "right=fixed", "bottom=periodic", "top=periodic"}}) {
    INFO(joined(stream));
    const Snapshot end = run(device, "navier-stokes", stream + Settings{"cells=[13, 9]", "end_time=0.5"});
    CHECK(mean_error(end, "speed", [](double, double) { return 2; }) < 1e-5);
  }
}

ON_EVERY_BACKEND("Noise on a fast stream does not grow at the longest step", "[navier-stokes]") {
  skip_if_slow(device);
  const Settings noisy{"cells=[32, 32]",
                       "left=periodic",
                       "right=periodic",
                       "bottom=periodic",
                       "top=periodic",
                       "viscosity=0",
                       "u=1 + 0.01 * sin(5000 * x * y)",
                       "v=1 + 0.01 * cos(7000 * x * x + 3000 * y)",
                       "cfl=1",
                       "end_time=10"};
  for (const std::string scheme : {"central", "upwind"}) {
    CAPTURE(scheme);
    const Snapshot end = run(device, "navier-stokes", noisy + Settings{"scheme=" + scheme});
    CHECK(mean_error(end, "u", [](double, double) { return 1; }) < 0.005);
  }
}

ON_EVERY_BACKEND("The default advection does not ring where the grid is too coarse", "[navier-stokes]") {
  // A jump in v is carried along x. It is an exact solution, so it must stay within its first values.
  const Settings jump{"cells=[48, 4]",
                      "left=periodic",
                      "right=periodic",
                      "bottom=periodic",
                      "top=periodic",
                      "viscosity=1e-6",
                      "u=1",
                      "v=abs(x - 0.5) < 0.2 ? 0.2 : 0",
                      "end_time=0.5",
                      "cfl=0.4"};
  CHECK(run(device, "navier-stokes", jump).field("v")->range.high < 0.2001);
  CHECK(run(device, "navier-stokes", jump + Settings{"scheme=central"}).field("v")->range.high > 0.22);
}

ON_EVERY_BACKEND("Every back end gives the same wake, with jets and dye", "[navier-stokes]") {
  const Settings small{"cells=[66, 13]", "end_time=0.15", "jets=[[1, 0.2, 0.08, 1, 60, 100, 20, 0.2]]"};
  for (const char* field : {"u", "pressure", "dye"})
    check_agrees_with_cpu(device, "navier-stokes/vortex-street", small, field);
}

}  // namespace warpglass::test
