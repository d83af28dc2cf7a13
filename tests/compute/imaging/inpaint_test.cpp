// Inpainting against direct solves, and on pictures and masks as users save them.
#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/io/pictures.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using SampleAt = std::function<int(int x, int y, int channel)>;

PixelArray drawn_picture(Size size, int channels, int bits, const SampleAt& sample_at) {
  PixelArray picture{.size = size, .channels = channels, .bits = bits};
  for (int i = 0; std::cmp_less(i, size.count() * channels); ++i)
    picture.samples.push_back(
        static_cast<std::uint16_t>(sample_at(i / channels % size.x, i / channels / size.x, i % channels)));
  return picture;
}

PixelArray result_of(const Snapshot& snapshot) { return pixels_of(*snapshot.image("result")); }

PixelArray inpainted(Device& device, const PixelArray& picture, const PixelArray& mask,
                     const Settings& settings = {}) {
  const Scratch scratch;
  write_pixels(scratch.path("picture.png"), picture);
  write_pixels(scratch.path("mask.png"), mask);
  return result_of(
      run(device, "inpaint",
          settings + Settings{"image=" + scratch.path("picture.png"), "mask=" + scratch.path("mask.png")}));
}

int furthest_level(const PixelArray& a, const PixelArray& b) {
  REQUIRE((a.size == b.size && a.channels == b.channels && a.bits == b.bits));
  int furthest = 0;
  for (std::size_t i = 0; i < a.samples.size(); ++i)
    furthest = std::max(furthest, std::abs(a.samples[i] - b.samples[i]));
  return furthest;
}

/// The masked pixels are taken from `other`.
PixelArray overwritten(PixelArray picture, const PixelArray& mask, const PixelArray& other) {
  for (std::size_t i = 0; i < picture.samples.size(); ++i) {
    if (mask.samples[i / picture.channels] > 0) picture.samples[i] = other.samples[i];
  }
  return picture;
}

/// Minus the five-point Laplacian, with edge pixels repeated.
std::vector<double> host_laplacian(const std::vector<double>& u, Size size) {
  std::vector<double> result(u.size());
  for (int i = 0; i < std::ssize(u); ++i) {
    const int x = i % size.x;
    result[i] = 4 * u[i] - u[x > 0 ? i - 1 : i] - u[x + 1 < size.x ? i + 1 : i] -
                u[i >= size.x ? i - size.x : i] - u[i + size.x < std::ssize(u) ? i + size.x : i];
  }
  return result;
}

/// Gaussian elimination in double, on a grey picture. `power` is 1 for the harmonic equation, and 2 for the
/// biharmonic.
PixelArray solved_directly(PixelArray picture, const PixelArray& mask, int power) {
  std::vector<std::size_t> holes;
  std::vector<double> known(picture.samples.begin(), picture.samples.end());
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (mask.samples[i] > 0) known[holes.emplace_back(i)] = 0;
  }
  const std::size_t n = holes.size();
  std::vector rows(n, std::vector<double>(n + 1));
  for (std::size_t column = 0; column <= n; ++column) {
    std::vector<double> u = column < n ? std::vector<double>(known.size()) : known;
    if (column < n) u[holes[column]] = 1;
    for (int i = 0; i < power; ++i) u = host_laplacian(u, picture.size);
    for (std::size_t row = 0; row < n; ++row) rows[row][column] = u[holes[row]];
  }
  for (std::size_t pivot = 0; pivot < n; ++pivot) {
    for (std::size_t row = 0; row < n; ++row) {
      const double factor = row != pivot ? rows[row][pivot] / rows[pivot][pivot] : 0;
      for (std::size_t column = pivot; factor != 0 && column <= n; ++column)
        rows[row][column] -= factor * rows[pivot][column];
    }
  }
  for (std::size_t row = 0; row < n; ++row) {
    const double value = std::clamp<double>(-rows[row][n] / rows[row][row], 0, picture.white());
    picture.samples[holes[row]] = static_cast<std::uint16_t>(std::lround(value));
  }
  return picture;
}

constexpr Size small_picture{35, 13};

/// It has a corner, a border, a blob and lone pixels, and crosses from one segment of the solver to the next.
PixelArray small_mask(int white = 255) {
  return drawn_picture(small_picture, 1, 8, [white](int x, int y, int) {
    return (x + y < 4 || (x > 29 && y > 8) || std::hypot(x - 15, y - 6) < 4 || (7 * x + 3 * y) % 19 == 0)
               ? white
               : 0;
  });
}

/// Its steps make the biharmonic answer overshoot.
int stepped_shade(int x, int y, int channel) {
  return (x / 6 + y / 5 + channel) % 2 == 0 ? 3 + 2 * y : 250 - x;
}

}  // namespace

ON_EVERY_BACKEND("Inpainting is within one level of the reference pictures", "[inpaint]") {
  for (const std::string name : {"photo", "ct"}) {
    const auto file = [&](const std::string& kind) {
      return shared_file(formatted("reference/systems/inpainting/{}{}.png", name, kind));
    };
    const PixelArray mask = read_pixels(file("_mask"));
    const PixelArray damaged = read_pixels(file("_damaged"));
    for (const std::string method : {"harmonic", "biharmonic"}) {
      CAPTURE(name, method);
      const auto result_from = [&](const std::string& kind) {
        return result_of(
            run(device, "inpaint", {"image=" + file(kind), "mask=" + file("_mask"), "method=" + method}));
      };
      const PixelArray result = result_from("_damaged");
      CHECK(furthest_level(result, read_pixels(file("_" + method))) <= 1);
      CHECK((overwritten(result, mask, damaged).samples == damaged.samples));
      CHECK((result_from("").samples == result.samples));
    }
  }
}

ON_EVERY_BACKEND("Inpainting matches a direct solve, keeps known pixels, and ignores masked ones",
                 "[inpaint]") {
  for (const int scale : {1, 257, 9}) {
    const int bits = scale == 1 ? 8 : 16;
    const PixelArray picture = drawn_picture(
        small_picture, 1, bits, [&](int x, int y, int) { return scale * stepped_shade(x, y, 0); });
    const PixelArray noise =
        drawn_picture(small_picture, 1, bits, [](int x, int y, int) { return (37 * x + 91 * y) % 256; });
    for (const auto& [method, power] : {std::pair("method=harmonic", 1), std::pair("method=biharmonic", 2)}) {
      CAPTURE(bits, scale, method);
      const PixelArray result = inpainted(device, picture, small_mask(), {method});
      CHECK(furthest_level(result, solved_directly(picture, small_mask(), power)) <= 1);
      CHECK((overwritten(result, small_mask(), picture).samples == picture.samples));
      CHECK((inpainted(device, overwritten(picture, small_mask(), noise), small_mask(), {method}).samples ==
             result.samples));
    }
  }
}

ON_EVERY_BACKEND("A large hole in a smooth picture is filled exactly", "[inpaint]") {
  const int side = is_gpu(device) ? 1600 : (is_opencl_on_cpu(device) ? 100 : 400);
  const PixelArray mask = drawn_picture({side, side}, 1, 8, [side](int x, int y, int) {
    return std::hypot(x - side / 2, y - side / 2) < 0.45 * side ? 255 : 0;
  });
  const auto picture_of = [side](double curvature_y) {
    return drawn_picture({side, side}, 1, 16, [=](int x, int y, int) {
      return static_cast<int>(std::lround(30000 + 1e5 * (std::pow(1.0 * x / side - 0.5, 2) +
                                                         curvature_y * std::pow(1.0 * y / side - 0.5, 2))));
    });
  };
  // A saddle is harmonic, and a bowl is not. The rounding of the known pixels spoils the slopes a little.
  CHECK(furthest_level(inpainted(device, picture_of(-1), mask, {"method=harmonic"}), picture_of(-1)) <= 1);
  CHECK(furthest_level(inpainted(device, picture_of(0.3), mask), picture_of(0.3)) <= 16);
  CHECK(furthest_level(inpainted(device, picture_of(0.3), mask, {"method=harmonic"}), picture_of(0.3)) >
        10000);
}

ON_EVERY_BACKEND("Inpainting keeps opacity, and the colour of transparent pixels does not bleed",
                 "[inpaint]") {
  // The left half is opaque blue, and the right half is transparent red.
  const PixelArray cut_out = drawn_picture(small_picture, 4, 8, [](int x, int, int channel) {
    return (x < 15 ? std::array{0, 40, 200, 255} : std::array{255, 0, 0, 0}).at(channel);
  });
  const PixelArray result = inpainted(device, cut_out, small_mask(), {"method=harmonic"});
  CHECK((overwritten(result, small_mask(), cut_out).samples == cut_out.samples));
  const std::span<const std::uint16_t> middle =
      std::span(result.samples).subspan(4UL * (6 * small_picture.x + 15), 4);
  CHECK((middle[0] == 0 && middle[1] == 40 && middle[2] == 200));
  CHECK(Interval{80, 160}.contains(middle[3]));
}

TEST_CASE("A mask means the same in 0 and 1, in colour, and on a transparent layer", "[inpaint]") {
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  const PixelArray picture = drawn_picture(small_picture, 3, 8, stepped_shade);
  const PixelArray expected = inpainted(*device, picture, small_mask());
  const PixelArray ones = small_mask(1);
  const auto painted = [&](const std::vector<int>& on, const std::vector<int>& off) {
    return drawn_picture(small_picture, static_cast<int>(on.size()), 8, [&](int x, int y, int channel) {
      return (ones.samples[y * small_picture.x + x] > 0 ? on : off)[channel];
    });
  };
  for (const PixelArray& mask : {ones, painted({0, 0, 255}, {9, 60, 0}), painted({255, 255}, {255, 0})})
    CHECK((inpainted(*device, picture, mask).samples == expected.samples));

  const auto refused = [&](const PixelArray& mask) {
    return refusal([&] { inpainted(*device, picture, mask); });
  };
  CHECK_MENTIONS(refused(painted({0, 255}, {0, 0})), "only black and transparent");
  CHECK_MENTIONS(refused(painted({255}, {255})), "every pixel is masked");
  CHECK_MENTIONS(refused(drawn_picture({13, 35}, 1, 8, stepped_shade)),
                 "13 × 35 pixels, but the picture has 35 × 13");
  CHECK((inpainted(*device, picture, painted({0}, {0})).samples == picture.samples));
}

ON_EVERY_BACKEND("The writing fades steadily, and ends the same however the run is cut up", "[inpaint]") {
  const auto run = start(device, "inpaint", {"size=[120, 70]"});
  const Checkpoint beginning = run->save();
  finish(*run, {});
  const Snapshot whole = run->snapshot({});
  run->restore(beginning);
  double psnr = 0;
  for (int moment = 0; moment <= 12; ++moment) {
    finish(*run, {.position = moment / 50.0});
    run->restore(run->save());
    CHECK(run->progress().position == moment / 50.0);
    const double earlier = std::exchange(psnr, scalar_of(run->snapshot({}), "psnr"));
    CHECK(psnr > earlier);
  }
  finish(*run, {});
  CHECK((result_of(run->snapshot({})).samples == result_of(whole).samples));
}

TEST_CASE("Painting adds strokes to the scene, and the run fills them", "[inpaint]") {
  Scene scene = load_scene("inpaint", Settings{"size=[80, 60]", "damage=none", "brush=1"});
  const auto run = scene.type->create(*device_for(Backend::cpu), scene.setup);
  const PixelArray untouched = result_of(run->snapshot({}));
  const auto drag_with = [&](int tool, const std::vector<Point>& path) {
    const Drag drag{.parameters = with_defaults(scene.type->parameters, scene.setup.parameters),
                    .from = path.front(),
                    .to = path.back(),
                    .path = path,
                    .radius = 3};
    scene.set("strokes", scene.type->tools.at(tool).edit(drag).at("strokes"));
    run->update(scene.setup);
    finish(*run, {});
    return run->snapshot(Settings{"unknown"});
  };
  const std::vector<Point> corner{{10, 10}, {40, 10}, {40, 30}};
  const Snapshot painted = drag_with(0, corner);
  CHECK(painted.field("unknown")->at({40, 12}) == 1.0F);
  CHECK(painted.field("unknown")->at({25, 20}) == 0.0F);
  CHECK(furthest_level(result_of(painted), untouched) > 5);
  CHECK(furthest_level(result_of(drag_with(1, corner)), untouched) == 0);
}

TEST_CASE("Widening a mask covers a soft edge", "[inpaint]") {
  const Snapshot end = run(*device_for(Backend::cpu), "inpaint",
                           {"size=[40, 25]", "damage=hole", "damage_fraction=0.001", "widen=2"});
  CHECK(scalar_of(end, "masked_fraction") == 25.0 / 1000);
}

TEST_CASE("A photograph opens for inpainting, a grey PNG as terrain, and a dropped mask as the mask",
          "[inpaint]") {
  const Scratch scratch;
  const std::string photo = scratch.path("my \"photo\".png");
  write_pixels(photo, drawn_picture(small_picture, 3, 8, stepped_shade));
  write_pixels(scratch.path("heights.png"), drawn_picture(small_picture, 1, 8, stepped_shade));
  write_pixels(scratch.path("mask.png"), small_mask());
  const Scene scene = load_scene(photo, {});
  REQUIRE(scene.type->name == "inpaint");
  CHECK(scene.get("damage") == Value("none"));
  CHECK(load_scene(scratch.path("heights.png"), {}).type->name == "shallow-water");
  const auto dropped = [&](const std::string& name) {
    return scene.type->take_dropped_file(with_defaults(scene.type->parameters, scene.setup.parameters),
                                         scratch.path(name));
  };
  CHECK(dropped("mask.png") == Values{{"mask", scratch.path("mask.png")}});
  CHECK(dropped("heights.png").at("image") == Value(scratch.path("heights.png")));
  CHECK(dropped("scene.toml").empty());
}

}  // namespace warpglass::test
