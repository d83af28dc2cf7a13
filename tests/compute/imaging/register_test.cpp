// Registration against known transforms: the reference pictures, the built-in ones, and files as users bring
// them.
#include <cmath>
#include <fstream>
#include <functional>
#include <random>

#include "app/scene/library.h"
#include "compute/base/text.h"
#include "compute/io/pictures.h"
#include "compute/simulations/imaging/register/phantom.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using registration::Landmark;

const std::string by_information = "metric=mutual-information";

Snapshot registered(Device& device, const Settings& settings, const Settings& fields = {"map_x", "map_y"},
                    const std::string& scene = "register") {
  const auto simulation = start(device, scene, settings);
  finish(*simulation, {});
  return simulation->snapshot(fields);
}

/// The landmarks of the fixed picture are at whole pixels.
double landmark_error(const Snapshot& snapshot, const std::vector<Landmark>& landmarks) {
  const std::vector<float> x = values_of(snapshot, "map_x");
  const std::vector<float> y = values_of(snapshot, "map_y");
  double sum = 0;
  for (const auto& [fixed, moving] : landmarks) {
    const auto i = static_cast<std::size_t>(fixed.y * snapshot.field("map_x")->size.x + fixed.x);
    sum += std::hypot(x.at(i) - moving.x, y.at(i) - moving.y);
  }
  REQUIRE(landmarks.size() > 30);
  return sum / static_cast<double>(landmarks.size());
}

Settings reference_pair(const std::string& name) {
  return {"fixed=" + shared_file("reference/systems/registration/fixed_" + name + ".png"),
          "moving=" + shared_file("reference/systems/registration/moving.png")};
}

std::vector<Landmark> reference_landmarks(const std::string& name) {
  std::ifstream file(shared_file("reference/systems/registration/landmarks_" + name + ".csv"));
  std::string header;
  std::getline(file, header);
  std::vector<Landmark> landmarks;
  char comma = 0;
  for (Landmark each;
       file >> each.fixed.x >> comma >> each.fixed.y >> comma >> each.moving.x >> comma >> each.moving.y;)
    landmarks.push_back(each);
  return landmarks;
}

/// Two windows on one picture, which lie `shift` apart. Returns the landmarks.
std::vector<Landmark> cut_pair(const PixelArray& whole, PixelArray& fixed, PixelArray& moving, Size shift) {
  for (PixelArray* part : {&fixed, &moving}) {
    const Size corner = part == &fixed ? shift : Size{0, 0};
    *part = {part->size, whole.channels, whole.bits};
    for (std::ptrdiff_t row = corner.y; row < corner.y + part->size.y; ++row) {
      const auto first = whole.samples.begin() + (row * whole.size.x + corner.x) * whole.channels;
      part->samples.insert(part->samples.end(), first, first + std::ptrdiff_t{part->size.x} * whole.channels);
    }
  }
  std::vector<Landmark> landmarks;
  for (int y = 0; y < fixed.size.y; y += fixed.size.y / 7) {
    for (int x = 0; x < fixed.size.x; x += fixed.size.x / 7)
      landmarks.push_back({{1.0 * x, 1.0 * y}, {1.0 * x + shift.x, 1.0 * y + shift.y}});
  }
  return landmarks;
}

PixelArray pebbles_of(int side) {
  return registration::make_phantom({.subject = registration::Subject::pebbles, .pixels = side}).moving;
}

Settings saved_pair(const Scratch& scratch, const PixelArray& fixed, const PixelArray& moving) {
  write_pixels(scratch.path("fixed.png"), fixed);
  write_pixels(scratch.path("moving.png"), moving);
  return {"fixed=" + scratch.path("fixed.png"), "moving=" + scratch.path("moving.png")};
}

/// How much of the subject shows at a point, which is measured from the centre of a picture of 160 × 128.
using Opening = std::function<double(Point)>;

double round_opening(Point p, double softness) {
  return std::clamp(0.5 + (58 - std::hypot(p.x, p.y)) / softness, 0.0, 1.0);
}

double pale_pattern(Point p) {
  return 180 + 12 * std::sin(p.x / 6 + 2 * std::sin(p.y / 11)) +
         12 * std::sin(p.y / 5 + p.x * p.x / 900 + p.x / 17);
}

/// Two grey pictures, each with its own noise. `level_at` gets a point, and how far the subject has moved.
Settings drawn_pair(const Scratch& scratch, Point shift, double noise,
                    const std::function<double(Point, Point)>& level_at) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the fixture must be the same each time.
  std::mt19937 random(1);
  const auto draw = [&](Point moved) {
    PixelArray picture{{160, 128}, 1};
    for (int i = 0; i < 160 * 128; ++i) {
      const auto [row, column] = std::div(i, 160);
      const double level =
          level_at({column - 79.5, row - 63.5}, moved) + noise * (std::ldexp(random(), -31) - 1);
      picture.samples.push_back(std::lround(std::clamp(level, 0.0, 255.0)));
    }
    return picture;
  };
  const PixelArray fixed = draw({});
  return saved_pair(scratch, fixed, draw(shift));
}

/// How far the worst corner of the fixed picture is from where the shift takes it.
double corner_error(const Snapshot& snapshot, Point shift) {
  const std::vector<float> x = values_of(snapshot, "map_x");
  const std::vector<float> y = values_of(snapshot, "map_y");
  return std::max(std::hypot(x.front() - shift.x, y.front() - shift.y),
                  std::hypot(x.back() - 159 - shift.x, y.back() - 127 - shift.y));
}

}  // namespace

ON_EVERY_BACKEND("Registration finds the reference pictures' transforms", "[register]") {
  struct Case {
    std::string name;
    Settings settings;
    double limit;
  };
  for (const auto& [name, settings, limit] :
       {Case{"rigid", {}, 0.05}, Case{"affine", {"method=affine"}, 0.05},
        Case{"multimodal", {by_information}, 0.1}, Case{"deformable", {"method=deformable"}, 0.35}}) {
    INFO(name);
    const Snapshot end = registered(device, reference_pair(name) + settings);
    CHECK(landmark_error(end, reference_landmarks(name)) < limit);
    CHECK(scalar_of(end, "least_jacobian") > 0);
    CHECK(end.notes.empty());
  }
  if (is_opencl_on_cpu(device)) return;
  const Snapshot wrong_metric = registered(device, reference_pair("multimodal"));
  CHECK(landmark_error(wrong_metric, reference_landmarks("multimodal")) > 5);
  CHECK(scalar_of(wrong_metric, "failed") == 1);
}

ON_EVERY_BACKEND("Each method finds a planted transform with each metric", "[register]") {
  const Settings bent{"method=deformable", "planted_bend=0.03"};
  const Settings stretched{"method=affine", "planted_stretch=0.15"};
  const std::vector<std::pair<Settings, double>> cases{
      {{"search=true", "planted_angle=130", "planted_shift=[0.25, -0.2]"}, 0.05},
      {{by_information, "other_contrast=true"}, 0.1},
      {stretched, 0.05},
      {stretched + Settings{by_information}, 0.05},
      {bent, 0.35},
      {bent + Settings{by_information, "other_contrast=true"}, 0.35}};
  for (const auto& [settings, limit] : cases) {
    INFO(joined(settings));
    const Snapshot end = registered(device, Settings{"pixels=192"} + settings);
    CHECK(scalar_of(end, "planted_error") < limit);
    CHECK(scalar_of(end, "least_jacobian") > 0.3);
    CHECK(end.notes.empty());
  }
}

ON_EVERY_BACKEND("The inverse undoes the map, and the Jacobian is the map's own", "[register]") {
  constexpr int side = 128;
  const Snapshot end = run(device, "register/deformable", {"pixels=128"});
  const std::array maps{values_of(end, "map_x"), values_of(end, "map_y")};
  const std::array inverses{values_of(end, "inverse_x"), values_of(end, "inverse_y")};
  const std::vector<float> jacobian = values_of(end, "jacobian");
  const auto between = [](const std::vector<float>& values, double x, double y) {
    const auto i = static_cast<std::size_t>(std::floor(y) * side + std::floor(x));
    const auto row = [&](std::size_t at) {
      return std::lerp(values.at(at), values.at(at + 1), x - std::floor(x));
    };
    return std::lerp(row(i), row(i + side), y - std::floor(y));
  };
  double worst_trip = 0;
  double worst_area = 0;
  for (int y = 24; y < side - 24; y += 3) {
    for (int x = 24; x < side - 24; x += 3) {
      const int i = y * side + x;
      worst_trip = std::max(worst_trip, std::hypot(between(maps[0], inverses[0][i], inverses[1][i]) - x,
                                                   between(maps[1], inverses[0][i], inverses[1][i]) - y));
      const auto slope = [&](int map, int step) {
        return (maps.at(map)[i + step] - maps.at(map)[i - step]) / 2.0;
      };
      worst_area = std::max(
          worst_area, std::abs(slope(0, 1) * slope(1, side) - slope(0, side) * slope(1, 1) - jacobian[i]));
    }
  }
  CHECK(worst_trip < 0.002);
  CHECK(worst_area < 0.001);
  CHECK(std::abs(std::ranges::min(jacobian) - scalar_of(end, "least_jacobian")) < 1e-5);
  CHECK(scalar_of(end, "least_jacobian") < 0.9);
  // The device's picture and the file's are the same but for rounding.
  for (const char* name : {"result", "inverse"}) {
    const std::vector<std::uint32_t> shown = end.image(name)->pixels->download();
    CHECK(std::ranges::equal(
        shown, rgba_words(pixels_of(*end.image(name))),
        [](std::uint32_t a, std::uint32_t b) { return std::abs(1.0 * (a & 255U) - (b & 255U)) <= 1; }));
  }
}

ON_EVERY_BACKEND("A registration gives the same bits however it is sliced or restored", "[register]") {
  const Settings settings{"pixels=64", by_information};
  const Settings fields{"map_x", "landscape", "difference"};
  const std::vector<float> whole =
      values_of(registered(device, settings, fields, "register/deformable"), "map_x");
  const auto sliced = start(device, "register/deformable", settings);
  for (const double position : {0.05, 0.6}) {
    finish(*sliced, {.position = position, .budget = Seconds(0)});
    const Checkpoint saved = sliced->save();
    finish(*sliced, {.position = position + 0.2});
    sliced->snapshot(fields);
    sliced->restore(saved);
  }
  finish(*sliced, {});
  CHECK((values_of(sliced->snapshot(fields), "map_x") == whole));
}

ON_EVERY_BACKEND("The landscape is lowest at the planted shift and angle", "[register]") {
  for (const std::string metric : {"squares", "mutual-information"}) {
    const Snapshot end =
        registered(device, {"pixels=120", "metric=" + metric}, {"landscape"}, "register/landscape");
    const Field& field = *end.field("landscape");
    const std::vector<float> costs = values_of(end, "landscape");
    const auto [row, column] =
        std::div(static_cast<int>(std::ranges::min_element(costs) - costs.begin()), field.size.x);
    const Point lowest = field.extent.at({(column + 0.5) / field.size.x, (row + 0.5) / field.size.y});
    CHECK(std::abs(lowest.x - 0.05 * 120) < field.extent.x.width() / field.size.x);
    CHECK(std::abs(lowest.y - 12) < field.extent.y.width() / field.size.y);
  }
}

TEST_CASE("Registration takes pictures of other sizes, depths and exposures, with holes in them",
          "[register]") {
  const Scratch scratch;
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  PixelArray fixed{{110, 90}};
  PixelArray colour{{200, 170}};
  std::vector<Landmark> landmarks = cut_pair(pebbles_of(200), fixed, colour, {75, 14});
  // This has 16 bits, of which it uses few, and a hot pixel. Stripes lie under its transparent part.
  PixelArray deep{colour.size, 2, 16};
  for (int i = 0; const float level : grey_levels(colour)) {
    const bool is_hole = i % 200 > 150 && i / 200 < 60;
    deep.samples.push_back(is_hole ? 60'000 * (i % 2) : 31'000 + std::lround(300 * level));
    deep.samples.push_back(is_hole ? 0 : 65'535);
    ++i;
  }
  deep.samples[2] = 65'535;
  const Snapshot end = registered(*device, saved_pair(scratch, fixed, deep), {"map_x", "map_y", "result"});
  CHECK(landmark_error(end, landmarks) < 0.05);
  CHECK_MENTIONS(end.inputs.at(1).text, "moving.png: 200 × 170 pixels, in grey of 16 bits");
  const PixelArray result = pixels_of(*end.image("result"));
  REQUIRE(std::tie(result.size, result.channels, result.bits) ==
          std::tie(fixed.size, deep.channels, deep.bits));
  CHECK(std::abs(result.samples[std::size_t{2} * (50 * 110 + 20)] -
                 deep.samples[std::size_t{2} * (64 * 200 + 95)]) <= 2);
  CHECK(result.samples[2 * (10 * 110 + 100) + 1] == 0);

  for (Landmark& each : landmarks) std::swap(each.fixed, each.moving);
  CHECK(landmark_error(registered(*device, saved_pair(scratch, deep, fixed) + Settings{by_information}),
                       landmarks) < 0.05);

  const Snapshot doubled =
      registered(*device, saved_pair(scratch, pebbles_of(100), pebbles_of(200)) + Settings{"method=affine"});
  landmarks.clear();
  for (int y = 5; y < 100; y += 10) {
    for (int x = 5; x < 100; x += 10) landmarks.push_back({{1.0 * x, 1.0 * y}, {2 * x + 0.5, 2 * y + 0.5}});
  }
  CHECK(landmark_error(doubled, landmarks) < 0.05);
}

ON_EVERY_BACKEND("Registration finds a shift of a thousand pixels between wide pictures", "[register]") {
  if (is_opencl_on_cpu(device)) SKIP("PoCL is too slow for pictures of this size");
  const Scratch scratch;
  const int rows = is_gpu(device) ? 2400 : 200;
  PixelArray whole{{5100, rows + 40}, 1};
  for (int y = 0; y < whole.size.y; ++y) {
    for (int x = 0; x < whole.size.x; ++x) {
      const auto block = [&](unsigned side) {
        const unsigned bits = (x / side * 7919 + y / side + side) * 2654435761U;
        return (bits ^ bits >> 15U) * 2246822519U >> 26U;
      };
      whole.samples.push_back(block(7) + block(53) + 2 * block(181));
    }
  }
  PixelArray fixed{{4000, rows}};
  PixelArray moving = fixed;
  const std::vector<Landmark> landmarks = cut_pair(whole, fixed, moving, {1037, 31});
  CHECK(landmark_error(registered(device, saved_pair(scratch, fixed, moving)), landmarks) < 0.05);
}

ON_EVERY_BACKEND("Registration leaves out a frame that both pictures share", "[register]") {
  struct Case {
    std::string name;
    Opening opening;
    double frame_level = 0;
    double noise = 0;
    Point shift{-12, -7};
  };
  const Opening round = [](Point p) { return round_opening(p, 0.01); };
  // A JPEG leaves ripples like these on both sides of an edge.
  const Opening rippled = [&](Point p) {
    return round(p) +
           (std::abs(std::hypot(p.x, p.y) - 58) < 4 ? 0.05 * std::sin(2 * p.x) * std::sin(2.5 * p.y) : 0);
  };
  const Scratch scratch;
  for (const Case& each :
       {Case{"round", round}, Case{"letterbox", [](Point p) { return std::abs(p.y) < 48; }},
        Case{"white margin", [](Point p) { return std::abs(p.x) < 70 && std::abs(p.y) < 54; }, 255},
        Case{"soft and noisy", [](Point p) { return round_opening(p, 8); }, 15, 2},
        Case{"rippled", rippled, 10}, Case{"slight drift", round, 0, 0, {0.5, -0.3}}}) {
    INFO(each.name);
    const Settings pair = drawn_pair(scratch, each.shift, each.noise, [&](Point p, Point moved) {
      return std::lerp(each.frame_level, pale_pattern({p.x - moved.x, p.y - moved.y}), each.opening(p));
    });
    const Snapshot end = registered(device, pair);
    CHECK(corner_error(end, each.shift) < 0.1);
    CHECK_MENTIONS(end.inputs.at(0).text, "A frame that both pictures share is left out");
    CHECK(scalar_of(end, "failed") == 0);
    // Noise on so smooth a pattern raises a doubt, with or without a frame.
    if (each.noise == 0) CHECK(end.notes.empty());
    if (is_opencl_on_cpu(device)) break;
    if (each.name == "round")
      CHECK(corner_error(registered(device, pair + Settings{"ignore_frame=false"}), each.shift) > 10);
  }
}

TEST_CASE("Registration leaves out a margin and the field of view within it", "[register]") {
  const Scratch scratch;
  const Settings pair = drawn_pair(scratch, {9, 4}, 0, [](Point p, Point moved) {
    return std::abs(p.x) > 72 ? 255 : pale_pattern({p.x - moved.x, p.y - moved.y}) * round_opening(p, 1);
  });
  CHECK(corner_error(registered(*device_for(Backend::cpu), pair), {9, 4}) < 0.1);
}

TEST_CASE("Registration keeps the outline of a subject that has hardly moved", "[register]") {
  const Scratch scratch;
  // Without their outlines, neither stripes nor a silhouette could be placed.
  for (const double stripes : {0, 50}) {
    for (const auto& [shift, noise] : {std::pair(Point{}, 0), {{}, 3}, {{0.4, -0.3}, 3}, {{1, 0}, 3}}) {
      CAPTURE(stripes, shift.x, noise);
      const Snapshot end =
          registered(*device_for(Backend::cpu), drawn_pair(scratch, shift, noise, [&](Point p, Point moved) {
            const Point q{p.x - moved.x, p.y - moved.y};
            return round_opening({q.x, 1.5 * q.y}, 3) * (150 + stripes * std::sin(q.x / 5 + q.y / 9));
          }));
      CHECK(corner_error(end, shift) < 0.05);
      CHECK(end.inputs.at(0).text.find("frame") == std::string::npos);
    }
  }
}

TEST_CASE("A registration that fails says so, and one that cannot start says why", "[register]") {
  const Scratch scratch;
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  const PixelArray shell = registration::make_phantom({.pixels = 96}).moving;
  const Settings unrelated = saved_pair(scratch, shell, pebbles_of(96));
  for (const Settings& settings :
       {unrelated, unrelated + Settings{by_information, "method=deformable"},
        Settings{"pixels=96", "search=false", "start_shift=[500, 0]", "method=deformable"},
        Settings{"pixels=96", "search=false", "start_angle=-120"}}) {
    INFO(joined(settings));
    const Snapshot end = registered(*device, settings);
    CHECK_MENTIONS(joined(end.notes), "failed");
    CHECK(std::ranges::all_of(values_of(end, "map_x"), [](float x) { return std::isfinite(x); }));
  }
  // The edges of these two agree about as well, but only the first is wrong.
  const Snapshot wrong = registered(*device, {"pixels=200", "metric=squares"}, {}, "register/two-contrasts");
  CHECK_MENTIONS(joined(wrong.notes), "mutual information");
  CHECK(scalar_of(wrong, "failed") == 1);
  const Snapshot noisy = registered(*device, {"pixels=240", "noise=60"});
  CHECK(scalar_of(noisy, "edge_agreement") < 0.65);
  CHECK(scalar_of(noisy, "failed") == 0);

  const auto cause = [&](const PixelArray& moving) {
    return refusal([&] { start(*device, "register", saved_pair(scratch, shell, moving)); });
  };
  CHECK_MENTIONS(cause({{20, 20}, 1, 8, std::vector<std::uint16_t>(400, 7)}),
                 "moving.png: it has the same brightness all over");
  CHECK_MENTIONS(cause({{2, 1}, 1, 8, {0, 9}}), "each side needs 16");
  const Scene alone = load_scene("register", Settings{unrelated[0]});
  CHECK_MENTIONS(refusal([&] { alone.type->check_before_compute(alone.setup); }), "needs two pictures");
}

TEST_CASE("Every registration scene ends in line", "[register]") {
  for (const std::string name : {"rigid", "affine", "two-contrasts", "landscape", "deformable"}) {
    INFO(name);
    const Snapshot end = registered(*device_for(Backend::cpu), {}, {}, "register/" + name);
    CHECK(scalar_of(end, "planted_error") < (name == "deformable" ? 0.6 : 0.1));
    CHECK(end.notes.empty());
  }
}

}  // namespace warpglass::test
