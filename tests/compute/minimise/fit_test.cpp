// Fits: their parameters and errors against known answers, the files that they read, and their warnings.
#include <cmath>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/io/fits.h"
#include "compute/simulations/minimise/search.h"
#include "tests/support/fits_bytes.h"
#include "tests/support/process.h"

namespace warpglass::test {

using namespace minimise;

namespace {

const Settings line{"model=a + b * x", "names=a, b", "bounds=[[-10, 10], [-10, 10]]", "grid=21", "starts=2"};

const std::vector<double>& parameters(const Snapshot& snapshot, const char* column) {
  return snapshot.table("parameters")->column(column);
}

/// Each parameter's distance from the planted one, in its own σ.
std::vector<double> pulls_of(const Snapshot& snapshot) {
  std::vector<double> pulls = parameters(snapshot, "value");
  for (std::size_t i = 0; i < pulls.size(); ++i)
    pulls[i] = (pulls[i] - parameters(snapshot, "planted")[i]) / parameters(snapshot, "error")[i];
  return pulls;
}

/// The same from the search alone, which is far quicker than drawing a snapshot.
std::vector<double> pulls_of(Device& device, const Scene& scene) {
  const SearchSettings settings = search_parameters().read(scene.setup.parameters);
  const auto problem = std::make_shared<const Problem>(settings, scene.setup.definitions);
  SearchPlan plan = SearchPlan::of(*problem, settings, settings.grid);
  plan.closes_up = false;
  Search search(Objective(device, problem), plan);
  while (!search.finished()) search.advance(1, Seconds(1), Kernels::tuned);
  REQUIRE(search.errors() != nullptr);
  const FitErrors& errors = *search.errors();
  const Coordinates planted = problem->positions_of(problem->data->planted.value_or(Coordinates{}));
  std::vector<double> pulls(problem->axes.size());
  for (std::size_t i = 0; i < pulls.size(); ++i)
    pulls[i] = (errors.best.point[i] - planted[i]) / errors.sigma[i];
  return pulls;
}

/// The two fitting scenes, and settings that make each small.
const std::array<std::pair<std::string, Settings>, 2> small_fits{
    {{"minimise/fit-gaussian",
      {"grid=6", "mock_size=[12, 12]", "bounds=[[1, 12], [1, 12], [1, 4], [1, 10], [-1, 3]]",
       "planted=[[6.2, 5.7, 1.8, 6, 1]]", "noise=0.5"}},
     {"minimise/fit-period", {R"(bounds=[[2, 8, 300, "log"], [-1.6, 4.7], [0.2, 2], [-1, 1]])", "grid=5"}}}};

/// How far the 2σ contour reaches along the first axis, in that parameter's σ.
double reach_of_contour(const Snapshot& snapshot) {
  double furthest = 0;
  for (const Shapes::Stroke& stroke : snapshot.shapes_on(*snapshot.field("sweep")->info).strokes) {
    if (stroke.tone == Shapes::Tone::plain)
      furthest = std::max(furthest, stroke.from.x - parameters(snapshot, "value")[0]);
  }
  return furthest / parameters(snapshot, "error")[0];
}

/// 6 × 4 pixels of 16 bits, scaled to 100 + 2x + 0.5y; the first is blank.
std::string ramp_pixels() {
  std::string bytes;
  for (int pixel = 0; pixel < 24; ++pixel)
    bytes += {'\0', static_cast<char>(pixel == 0 ? 99 : 4 * (pixel % 6 + 1) + pixel / 6 + 1)};
  return fits_padded(bytes, '\0');
}

const Settings scaling{"BSCALE=0.5", "BZERO=100", "BLANK=99"};
const Settings plane{"model=a + b * x + c * y",
                     "names=a, b, c",
                     "bounds=[[0, 200], [-5, 5], [-5, 5]]",
                     "grid=11",
                     "starts=2",
                     "noise=1"};

}  // namespace

ON_EVERY_BACKEND("A straight line gets the textbook's parameters and errors") {
  // With weights 1, 1, 4, 4, 1: S = 11, Sx = 25, Sxx = 69, Sy = 61.7 and Sxy = 165.3.
  const Snapshot result =
      run(device, "minimise",
          line + Settings{"data=[[0, 1.1, 1], [1, 2.9, 1], [2, 5.2, 0.5], [3, 6.9, 0.5], [4, 9.3, 1]]"});
  constexpr double determinant = 11 * 69 - 25 * 25;
  constexpr double sxy = 2.9 + 4 * 10.4 + 4 * 20.7 + 37.2;
  CHECK(std::abs(parameters(result, "value")[0] - (69 * 61.7 - 25 * sxy) / determinant) < 1e-6);
  CHECK(std::abs(parameters(result, "value")[1] - (11 * sxy - 25 * 61.7) / determinant) < 1e-6);
  CHECK(std::abs(parameters(result, "error")[0] - std::sqrt(69 / determinant)) < 1e-6);
  CHECK(std::abs(parameters(result, "error")[1] - std::sqrt(11 / determinant)) < 1e-6);
  double chi_squared = 0;
  const Table& residuals = *result.table("residuals");
  for (std::size_t row = 0; row < 5; ++row)
    chi_squared += std::pow(residuals.column("residual")[row] / residuals.column("sigma")[row], 2);
  CHECK(std::abs(chi_squared - scalar_of(result, "best_value")) < 1e-9);
  CHECK(std::abs(chi_squared / 3 - scalar_of(result, "reduced_chi_squared")) < 1e-9);

  // For a line χ² is exactly a bowl, so each contour reaches √Δχ² times σ along an axis.
  CHECK(std::abs(reach_of_contour(result) - std::sqrt(6.180)) < 0.02);
}

TEST_CASE("Contours are the right size however closely the parameters are correlated") {
  const Settings years{"data=[[2000, 1, 1], [2005, 2, 1], [2010, 3, 1], [2015, 3, 1], [2020, 5, 1]]",
                       "bounds=[[-5000, 5000], [-5, 5]]"};
  const Settings parabola{"model=a + b * x + c * x^2", "names=a, b, c",
                          "data=[[20, 1, 1], [21, 2, 1], [22, 3, 1], [23, 3, 1], [24, 5, 1]]",
                          "bounds=[[-5000, 5000], [-500, 500], [-50, 50]]"};
  for (const Settings& fit : {years, parabola}) {
    const Snapshot result = run(*device_for(Backend::cpu), "minimise", line + fit);
    CHECK(std::abs(reach_of_contour(result) - std::sqrt(6.180)) < 0.02);
    CHECK(result.notes.empty());
  }
}

TEST_CASE("Without errors, a fit takes its σ from the residuals") {
  const auto cpu = device_for(Backend::cpu);
  const Settings bare = line + Settings{"data=[[-1, 0], [0, 3], [1, 0]]"};
  // The residuals are −1, 2 and −1, with one degree of freedom.
  CHECK(std::abs(parameters(run(*cpu, "minimise", bare), "error")[0] - std::sqrt(6.0 / 3)) < 1e-6);
  CHECK(std::abs(parameters(run(*cpu, "minimise", bare + Settings{"noise=0.3"}), "error")[0] -
                 0.3 / std::sqrt(3)) < 1e-6);
}

ON_EVERY_BACKEND("The fitting scenes recover what was planted") {
  for (const auto& [scene, sizes] : small_fits) {
    const auto fit = start(device, scene, is_opencl_on_cpu(device) ? sizes : Settings{"grid=10"});
    finish(*fit, {});
    const Snapshot result = fit->snapshot(is_gpu(device) ? Settings{"corner", "volume"} : Settings{});
    for (const double pull : pulls_of(result)) CHECK(std::abs(pull) < 3);
    CHECK(std::abs(scalar_of(result, "reduced_chi_squared") - 1) < 0.4);
    CHECK(result.notes.empty());
    // The middle node of the close-up is the best fit, so it holds the device's own float32 χ² there.
    CHECK(
        std::abs(result.field("sweep")->values->device().range(*result.field("sweep")->values, nullptr).low -
                 scalar_of(result, "best_value")) < 0.01);
  }
}

TEST_CASE("A fit's 1σ intervals hold the planted values 68% of the time") {
  const auto cpu = device_for(Backend::cpu);
  for (const auto& [scene, sizes] : small_fits) {
    std::vector<double> pulls;
    for (int seed = 1; seed <= 120; ++seed) {
      const Scene fit = load_scene(scene, sizes + Settings{"starts=2", formatted("seed={}", seed)});
      std::ranges::copy(pulls_of(*cpu, fit), std::back_inserter(pulls));
    }
    const auto fraction_within = [&](double sigmas) {
      return static_cast<double>(
                 std::ranges::count_if(pulls, [=](double pull) { return std::abs(pull) < sigmas; })) /
             static_cast<double>(pulls.size());
    };
    // The tolerances are three standard errors of 480 pulls.
    CHECK(std::abs(fraction_within(1) - 0.683) < 0.064);
    CHECK(std::abs(fraction_within(2) - 0.954) < 0.029);
    CHECK(fraction_within(4.5) == 1);
  }
}

TEST_CASE("The period search has many false minima, which trap simplexes") {
  const auto search =
      start(*device_for(Backend::cpu), "minimise/fit-period", {"method=simplex", "starts=600", "step=0.01"});
  finish(*search, {});
  const Snapshot result = search->snapshot({});
  CHECK(result.table("minima")->rows() > 100);
  CHECK(scalar_of(result, "success_rate") < 0.05);
}

TEST_CASE("A table as people save it gives the same fit as a clean one") {
  const auto cpu = device_for(Backend::cpu);
  const Scratch scratch;
  const auto fit = [&](const std::string& text, const Settings& more = {}) {
    return run(*cpu, "minimise", line + more + Settings{"data=" + scratch.write("data.txt", text)});
  };
  const auto same = [](const Snapshot& a, const Snapshot& b) {
    return parameters(a, "value") == parameters(b, "value") &&
           parameters(a, "error") == parameters(b, "error");
  };
  const Snapshot clean = fit("0 1.5 0.5\n1 2.5 0.25\n2 5.5 1\n3 6.5 0.5\n");
  for (const char* text :
       {"\xEF\xBB\xBFx,y,sigma\r\n0,1.5,0.5\r\n1,2.5,0.25\r\n2,5.5,1\r\n3,6.5,0.5\r\n",
        "Light curve\nerr;band;Flux;MJD\n0,5;V;1,5;0\n0,25;V;2,5;1\n1;B;5,5;2\n0,5;V;6,5;3\n",
        "mjd,mag,mag_error,airmass\n0,1.5,0.5,1\n1,2.5,0.25,1\n2,5.5,1,2\n3,6.5,0.5,2\n",
        "# flux against time\n0 1.5 0.5\n1 2.5 0.25\n2 5.5 1\n3 6.5 0.5\n",
        "# t y σ\n0\t1.5\t0.5\n1\t2.5\t0.25\n\n1.5\tNaN\tNaN\n2\t5.5\t1\n3\t6.5\t0.5"}) {
    INFO(text);
    CHECK(same(fit(text), clean));
  }
  const Snapshot bare = fit("0 1.5\n1 2.5\n2 5.5\n3 6.5\n");
  CHECK(!same(bare, clean));
  for (const char* text :
       {"id,x,y\n1,0,1.5\n2,1,2.5\n3,2,5.5\n4,3,6.5\n", ",a,b\n0,0,1.5\n1,1,2.5\n2,2,5.5\n3,3,6.5\n",
        "0 1.5 V\n1 2.5 V\n2 5.5 B\n3 6.5 V\n", "x,y,sigma\n0,1.5,\n1,2.5,\n2,5.5,\n3,6.5,\n"}) {
    INFO(text);
    CHECK(same(fit(text), bare));
  }
  const std::string dated = "2459000 1.5\n2459001 2.5\n2459002 5.5\n2459003 6.5\n";
  CHECK_MENTIONS(fit(dated, {"model=a * sin(b * x)"}).notes.at(0), "Add 2459000 to origin");
  CHECK(same(fit(dated, {"origin=2459000"}), bare));
  const std::string flagged = "x y flag\n0 1.5 0.5\n1 2.5 0.25\n2 5.5 1\n3 6.5 0.5\n";
  CHECK_MENTIONS(refusal([&] { fit(flagged); }), "set sigma_column to that column, or to none");
  CHECK(same(fit(flagged, {"sigma_column=flag"}), clean));
  CHECK(same(fit(flagged, {"sigma_column=none"}), bare));
  CHECK_MENTIONS(refusal([&] { fit("time,mag,mag_err (mmag)\n0,1,20\n1,2,20\n2,4,20\n"); }),
                 "σ is in 'mmag'");
  CHECK_MENTIONS(refusal([&] { fit("time,mag,signal_over_error\n0,1,20\n1,2,20\n2,4,20\n"); }), "may hold σ");
  CHECK_MENTIONS(refusal([&] { fit("hjd,mjd,mag\n0,0,1\n1,1,2\n2,2,4\n"); }), "choose one with x_column");
  CHECK_MENTIONS(refusal([&] { fit("0 1 1\n1 2 0\n2 3 1\n"); }),
                 "data.txt:2: sigma should be above zero, but is 0");
  CHECK_MENTIONS(refusal([&] { fit("0 1 1\n1 two 1\n2 3 1\n"); }), "data.txt:2: y should be a number");
  CHECK_MENTIONS(refusal([&] { fit("0 1\n1 2\n"); }), "2 parameters need more than 2 data");
}

TEST_CASE("A FITS image is fitted in its own pixels, however it is stored") {
  const auto cpu = device_for(Backend::cpu);
  const Scratch scratch;
  const Settings sides{"BITPIX=16", "NAXIS=2", "NAXIS1=6", "NAXIS2=4"};
  const std::string plain = fits_header(Settings{"SIMPLE=T"} + sides + scaling) + ramp_pixels();
  const std::string empty = fits_header({"SIMPLE=T", "BITPIX=8", "NAXIS=0", "EXTEND=T"});
  const auto with_planes = [](int planes) {
    return fits_header(Settings{"SIMPLE=T", "BITPIX=16", "NAXIS=4", "NAXIS1=6", "NAXIS2=4",
                                formatted("NAXIS3={}", planes), "NAXIS4=1"} +
                       scaling) +
           ramp_pixels();
  };
  const auto fit = [&](const std::string& path, const Settings& more = {}) {
    return run(*cpu, "minimise", plane + more + Settings{"data=" + path});
  };
  REQUIRE(Process({"gzip", scratch.write("packed.fits", plain)}).wait() == 0);
  write_fits(scratch.path("floats.fits"), *fit(scratch.write("a.fits", plain)).field("data"), {});
  for (const std::string& path :
       {scratch.write("m31 [red].FIT", plain), scratch.write("radio.fits", with_planes(1)),
        scratch.path("packed.fits.gz"), scratch.path("floats.fits"),
        scratch.write("second.fits", empty +
                                         fits_header(Settings{"XTENSION='IMAGE   '"} + sides +
                                                     Settings{"PCOUNT=0", "GCOUNT=1"} + scaling) +
                                         ramp_pixels())}) {
    for (const Settings& part : {Settings{}, Settings{"region=[[3, 5], [2, 4]]"}}) {
      INFO(path);
      const Snapshot result = fit(path, part);
      const std::vector<double>& best = parameters(result, "value");
      CHECK(std::abs(best[0] - 100) + std::abs(best[1] - 2) + std::abs(best[2] - 0.5) < 1e-5);
      CHECK(result.field("residual")->size == (part.empty() ? Size{6, 4} : Size{3, 3}));
      CHECK(std::abs(values_of(result, "model").back() - (part.empty() ? 114.0F : 112.0F)) < 1e-4);
      CHECK_MENTIONS(result.inputs.at(0).text, part.empty() ? "1 are blank" : "0 are blank");
    }
  }
  const auto complaint = [&](const std::string& bytes, const Settings& more = {}) {
    return refusal([&] { fit(scratch.write("bad.fits", bytes), more); });
  };
  CHECK_MENTIONS(complaint(plain.substr(0, 2880 + 20)), "bad.fits: its pixels are cut short");
  CHECK_MENTIONS(complaint("<html>Not found</html>"), "not a whole FITS file");
  CHECK_MENTIONS(complaint(empty), "it holds no table");
  CHECK_MENTIONS(complaint(with_planes(3)), "a cube of 3 planes");
  CHECK_MENTIONS(complaint(plain, {"region=[[0, 5], [1, 4]]"}), "not within its 6 × 4 pixels");
  CHECK_MENTIONS(
      complaint(fits_header({"SIMPLE=T", "BITPIX=16", "NAXIS=2", "NAXIS1=100000", "NAXIS2=100000"})),
      "choose a region");
}

TEST_CASE("A fit says when its errors cannot be trusted") {
  const auto cpu = device_for(Backend::cpu);
  const Settings data = line + Settings{"data=[[0, 1, 1], [1, 3, 1], [2, 5, 1]]"};
  CHECK_MENTIONS(run(*cpu, "minimise", data + Settings{"model=(a + b) * x"}).notes.at(0),
                 "The fit has no errors");
  CHECK_MENTIONS(run(*cpu, "minimise", data + Settings{"bounds=[[-10, 10], [-10, 1]]"}).notes.at(0),
                 "The best b is at a bound");
  CHECK_MENTIONS(run(*cpu, "minimise", data + Settings{"valid=b < 1.5"}).notes.at(0), "or the mask's edge");
  CHECK_MENTIONS(
      run(*cpu, "minimise", line + Settings{"data=[[0, 1, 0.1], [1, 4, 0.1], [2, 5, 0.1]]"}).notes.at(0),
      "The reduced χ² is 66.7");
  CHECK_MENTIONS(run(*cpu, "minimise/fit-period", {"method=simplex", "starts=8", "step=0.01"}).notes.at(0),
                 "Only one start of 8 reached this fit");
}

TEST_CASE("Bounds that are far too wide cost a fit no precision") {
  const auto cpu = device_for(Backend::cpu);
  const Settings decay{"model=a * exp(-x * b / 1e3)",
                       "data=[[0, 5.1, 0.1], [100, 3.0, 0.1], [200, 1.9, 0.1], [300, 1.1, 0.1]]"};
  const Snapshot snug = run(*cpu, "minimise", line + decay);
  const Snapshot wide = run(*cpu, "minimise", line + decay + Settings{"bounds=[[-1e9, 1e9], [-20, 20]]"});
  for (std::size_t i = 0; i < 2; ++i) {
    CHECK(std::abs(parameters(wide, "value")[i] - parameters(snug, "value")[i]) < 1e-5);
    CHECK(std::abs(parameters(wide, "error")[i] / parameters(snug, "error")[i] - 1) < 1e-5);
  }
  CHECK(wide.notes.empty());
  for (const std::string method : {"hybrid", "simplex"})
    CHECK(scalar_of(run(*cpu, "minimise",
                        {"function=(x - 1)^2 + (y - 2)^2", "bounds=[[-1e10, 1e10], [-1e10, 1e10]]",
                         "method=" + method}),
                    "best_value") < 1e-12);
}

}  // namespace warpglass::test
