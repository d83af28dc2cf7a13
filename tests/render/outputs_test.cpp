// Images, points and meshes: a simulation that the program has never heard of gets them drawn, orbited and
// picked.
#include <glm/geometric.hpp>

#include "app/engine/worker/sweep_results.h"
#include "app/scene/library.h"
#include "app/ui/composer.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_file.h"
#include "compute/io/pictures.h"
#include "compute/io/writers.h"
#include "render/gl/png.h"
#include "render/picture.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

const SimulationType& gallery() {
  static const SimulationType type{
      .name = "gallery",
      .label = "Gallery",
      .timing = Timing(Timing::Kind::work),
      .fields = {{{"photo", "Photograph"}}, {{"stars", "Stars"}}, {{"ball", "Ball"}}, {{"ramp", "Ramp"}}}};
  return type;
}

template <class T>
std::shared_ptr<const Buffer<T>> on(Device& device, const std::vector<T>& values) {
  return std::make_shared<const Buffer<T>>(device, values);
}

constexpr double far_east = 4e6;

/// An octahedron with its corners at a distance of 1, far from the origin, whose value is its z.
Mesh octahedron(Device& device) {
  return {
      {.info = &gallery().field("ball"),
       .vertices =
           on<float>(device, {1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 1, 0, 0, -1, -1}),
       .origin = {far_east, 0, 0},
       .extent = {{far_east - 1, far_east + 1}, {-1, 1}},
       .z = {-1, 1},
       .range = {-1, 1}},
      on<std::uint32_t>(device, {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5})};
}

std::shared_ptr<const Snapshot> gallery_snapshot(Device& device, bool is_y_down = false) {
  constexpr std::uint32_t red = 0xFF0000FF;
  constexpr std::uint32_t green = 0xFF00FF00;
  constexpr std::uint32_t blue = 0xFFFF0000;
  Snapshot snapshot;
  snapshot.images = {{.info = &gallery().field("photo"),
                      .size = {2, 2},
                      .pixels = on<std::uint32_t>(device, {red, green, blue, 0}),
                      .legend = {.is_y_down = is_y_down, .is_pixelated = true}}};
  snapshot.fields = {{.info = &gallery().field("ramp"),
                      .size = {2, 2},
                      .extent = {{0, 2}, {0, 2}},
                      .values = on<float>(device, is_y_down ? std::vector<float>{2, 3, 0, 1}
                                                            : std::vector<float>{0, 1, 2, 3}),
                      .range = {0, 3},
                      .legend = {.is_y_down = is_y_down}}};
  const double y = is_y_down ? 1.5 : 0.5;
  snapshot.own_shapes[&gallery().field("ramp")].strokes = {{{0.5, y}, {1.5, y}}};
  snapshot.points = {{{.info = &gallery().field("stars"),
                       .vertices = on<float>(device, {0.5F, 0, 0.25F, 7, -0.5F, 0.5F, -0.75F, 9}),
                       .extent = {{-1, 1}, {-1, 1}},
                       .z = {-1, 1},
                       .range = {0, 10}}}};
  snapshot.meshes = {octahedron(device)};
  return std::make_shared<const Snapshot>(std::move(snapshot));
}

Bitmap drawn(Composer& composer, Device& device, const Values& keys, bool is_y_down = false) {
  Scene scene(gallery());
  scene.set("view.labels", false);
  for (const auto& [key, value] : keys) scene.set(key, value);
  Canvas canvas({200, 200}, 1);
  return composer.still({.scene = scene, .original = scene, .snapshot = gallery_snapshot(device, is_y_down)},
                        canvas, false);
}

glm::ivec3 pixel_of(const Bitmap& image, int x, int y) {
  const std::uint8_t* rgb = &image.rgb[3 * (static_cast<std::size_t>(y) * image.size.x + x)];
  return {rgb[0], rgb[1], rgb[2]};
}

}  // namespace

ON_EVERY_BACKEND("An image keeps its own colours, with its first row at the top") {
  const auto context = opengl();
  Composer composer(DisplayPath::interop, Quality::best);
  const Bitmap image =
      drawn(composer, device, {{"view.field", "photo"}, {"view.mode", "surface"}, {"view.zoom", 0.9}});
  CHECK((pixel_of(image, 50, 50) == glm::ivec3(255, 0, 0)));
  CHECK((pixel_of(image, 150, 50) == glm::ivec3(0, 255, 0)));
  CHECK((pixel_of(image, 50, 150) == glm::ivec3(0, 0, 255)));
  // The fourth pixel is transparent.
  CHECK((pixel_of(image, 150, 150) == pixel_of(image, 1, 1)));
}

TEST_CASE("With y down, mirrored data looks just as it did: its shapes, its light and its panning",
          "[pictures]") {
  const auto context = opengl();
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  Composer composer(DisplayPath::host_copy, Quality::best);
  for (const auto& [name, mode] : {std::pair("photo", "flat"), {"ramp", "flat"}, {"ramp", "surface"}}) {
    CAPTURE(name, mode);
    Values keys{{"view.field", name},
                {"view.mode", mode},
                {"view.zoom", 0.9},
                {"view.centre", Value::pair(0.45, 0.3)}};
    const Bitmap up = drawn(composer, *device, keys);
    keys["view.centre"] = Value::pair(0.45, 0.7);
    const Bitmap down = drawn(composer, *device, keys, true);
    double gap = 0;
    for (std::size_t i = 0; i < up.rgb.size(); ++i) gap += std::abs(up.rgb[i] - down.rgb[i]);
    CHECK(count_colours(down) > 3);
    // A surface's triangles keep their diagonals, so they are not quite the same.
    CHECK(gap / static_cast<double>(up.rgb.size()) < 0.5);
  }
  const Projection projection({}, {.floor = {{0, 1}, {0, 1}}, .is_y_down = true}, {100, 100});
  CHECK(glm::distance(glm::dvec2(projection.unproject({10, 20}, 0.5)), {0.1, 0.2}) < 1e-9);
}

ON_EVERY_BACKEND("A sweep keeps only a small copy of an image, on the host", "[pictures]") {
  // Columns of opaque red and of transparent green take turns.
  std::vector<std::uint32_t> pixels(std::size_t{1024} * 600, 0xFF0000FF);
  for (std::size_t i = 0; i < pixels.size(); i += 2) pixels[i] = 0x0000FF00;
  Snapshot snapshot;
  snapshot.images = {
      {.info = &gallery().field("photo"), .size = {1024, 600}, .pixels = on(device, pixels), .original = [] {
         return PixelArray{};
       }}};
  SweepResults results(SweepPlan(load_scene("heat"), Settings{"cfl=0.1,0.2"}));
  results.add(0, snapshot);
  const Image& small = results.tiles[0].snapshot->images.at(0);
  CHECK(small.pixels->device().backend() == Backend::cpu);
  CHECK(small.extent == snapshot.images[0].extent);
  CHECK(!small.original);
  CHECK((small.pixels->download() == std::vector<std::uint32_t>(std::size_t{512} * 512, 0x800000FF)));
}

TEST_CASE("An image's file gets its original, or else RGB if it is opaque", "[pictures]") {
  const Scratch scratch;
  Image image{.size = {1, 1}, .pixels = on<std::uint32_t>(*device_for(Backend::cpu), {0xFF030201})};
  write_png(scratch.path("a.png"), image);
  CHECK(read_pixels(scratch.path("a.png")).samples == std::vector<std::uint16_t>{1, 2, 3});
  image.original = [] { return PixelArray{{1, 1}, 1, 16, {1234}}; };
  write_png(scratch.path("a.png"), image);
  CHECK(read_pixels(scratch.path("a.png")).samples == std::vector<std::uint16_t>{1234});
}

TEST_CASE("A simulation that recognises a file opens it before one that takes all of its kind",
          "[pictures]") {
  const SimulationType any{.file_extensions = {".png"}};
  const SimulationType choosy{.file_extensions = {".png", ".jpg"},
                              .recognises_file = [](const std::filesystem::path& path) {
                                if (path.stem() == "broken") throw InputError("it is damaged");
                                return path.stem() == "photo";
                              }};
  for (const auto& types : {std::array{&any, &choosy}, std::array{&choosy, &any}}) {
    CHECK(reader_of("photo.PNG", types) == &choosy);
    CHECK(reader_of("heights.png", types) == &any);
    CHECK(reader_of("broken.png", types) == &any);
    CHECK(reader_of("broken.jpg", types) == &choosy);
    CHECK(reader_of("photo.gif", types) == nullptr);
  }
}

ON_EVERY_BACKEND("The orbit camera sees a mesh from above and from below") {
  const auto context = opengl();
  Composer composer(DisplayPath::interop, Quality::best);
  const auto centre_from = [&](double elevation) {
    return pixel_of(drawn(composer, device,
                          {{"view.field", "ball"}, {"view.mode", "surface"}, {"view.elevation", elevation}}),
                    98, 96);
  };
  // Viridis runs from purple at the bottom to yellow at the top.
  const glm::ivec3 top = centre_from(90);
  const glm::ivec3 bottom = centre_from(-90);
  CHECK(top.g > 2 * top.b);
  CHECK(bottom.b > 1.5 * bottom.g);
}

ON_EVERY_BACKEND("Images, points and meshes look the same by interop and through the host") {
  const auto context = opengl();
  const bool has_interop =
      device.backend() == Backend::cuda && gl::driver().renderer.find("NVIDIA") != std::string::npos;
  for (const std::string& name : gallery().field_names()) {
    INFO(name);
    Composer direct(DisplayPath::interop, Quality::best);
    Composer copying(DisplayPath::host_copy, Quality::best);
    const Values keys{{"view.field", name}, {"view.mode", "surface"}};
    const Bitmap image = drawn(direct, device, keys);
    CHECK(count_colours(image) > 3);
    CHECK((image.rgb == drawn(copying, device, keys).rgb));
    CHECK(direct.display_path() == (has_interop ? DisplayPath::interop : DisplayPath::host_copy));
  }
}

ON_EVERY_BACKEND("Picking finds a point, or a spot on a mesh, in three dimensions") {
  const auto context = opengl();
  const auto snapshot = gallery_snapshot(device);
  const PictureStyle style{.mode = ViewMode::surface, .colours = {&colour_map("grey"), {0, 10}}};
  const Camera camera{
      .centre = {0.55, 0.45}, .centre_z = 0.4, .azimuth_degrees = 120, .elevation_degrees = -30};
  const Projection projection(camera, {{{0, 1}, {0, 1}}, 1, CameraKind::orbit}, {640, 480});
  DisplayCache cache(DisplayPath::interop);
  Picture picture(Quality::best);
  const auto pick = [&](const char* name, glm::dvec3 world, glm::dvec2 miss = {}) {
    const Drawable drawable = Drawable::find(*snapshot, gallery().field(name)).value_or(Drawable{});
    const Point across = drawable.extent.fraction_of({world.x, world.y});
    const glm::dvec3 position(across.x, across.y, drawable.z.fraction_of(world.z));
    picture.draw({cache, drawable, style, projection}, snapshot);
    const std::optional<Pick> found = picture.pick(cache, projection.pixel_of(position) + miss);
    if (found) CHECK(glm::distance(found->position, position) < 0.005);
    return found;
  };
  CHECK(pick("ball", {far_east + 0.3, 0.3, -0.4}));
  CHECK(!pick("ball", {far_east + 0.3, 0.3, -0.4}, {200, 200}));
  CHECK(pick("stars", {0.5, 0, 0.25}).value_or(Pick{}).point.value_or(Vertex{}).value == 7);
  CHECK(pick("stars", {-0.5, 0.5, -0.75}, {3, -4}).value_or(Pick{}).point.value_or(Vertex{}).value == 9);
  CHECK(!pick("stars", {0.5, 0, 0.25}, {30, 0}));
}

TEST_CASE("An image is written as a PNG, and a mesh as an OBJ in world coordinates") {
  const Scratch scratch;
  const auto snapshot = gallery_snapshot(*device_for(Backend::cpu));
  write_png(scratch.path("photo.png"), snapshot->images.front());
  CHECK(decode_png(bytes_of(scratch.path("photo.png")), {2, 2}) ==
        std::vector<std::uint8_t>{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0});
  write_mesh(scratch.path("ball.obj"), download(snapshot->meshes.front()));
  const std::string text = bytes_of(scratch.path("ball.obj"));
  CHECK(text.starts_with("v 4000001 0 0\n"));
  CHECK(text.ends_with("f 4 3 6\nf 1 4 6\n"));
}

TEST_CASE("An orbit camera pans across the view, and a ground camera stays above the ground") {
  const Camera camera{.azimuth_degrees = 30, .elevation_degrees = -40};
  const Projection orbit(camera, {{{0, 1}, {0, 1}}, 1, CameraKind::orbit}, {640, 480});
  CHECK(orbit.eye().z < 0);
  const glm::dvec3 held = orbit.pan_point_at({100, 50}).value_or(glm::dvec3());
  CHECK(glm::distance(orbit.pixel_of(held), {100, 50}) < 1e-6);
  CHECK(std::abs(glm::dot(held - 0.5, orbit.view_axes()[2])) < 1e-9);
  CHECK(Projection(camera, {{{0, 1}, {0, 1}}, 0.2, CameraKind::ground}, {640, 480}).eye().z > 0.2);
}

TEST_CASE("A simulation's Viewpoint sees each point at the pixel where the pane draws it") {
  Camera camera{
      .centre = {0.55, 0.35}, .centre_z = 0.4, .zoom = 2.5, .azimuth_degrees = 120, .elevation_degrees = -30};
  for (const auto& [size, up] : {std::pair(Size{640, 480}, UpAxis::z), {Size{300, 900}, UpAxis::y}}) {
    camera.up = up;
    const Projection pane(camera, {{{0, 1}, {0, 1}}, 1, CameraKind::orbit, true}, {size.x, size.y});
    const Eye eye = Viewpoint{{0.55, 0.35, 0.4}, 2.5, 120, -30, size, up}.eye({10, 20, 30}, 4);
    CHECK((up == UpAxis::y ? eye.up.y : eye.up.z) > 0.8);
    for (const Point3 in_box : {Point3{0.5, 0.5, 0.5}, Point3{0.1, 0.7, 0.9}, Point3{0.8, 0.2, 0.3}}) {
      const Point3 from_eye = Point3{8, 18, 28} + 4.0 * in_box - eye.position;
      const double scale = eye.focal_pixels / dot(from_eye, eye.forward);
      const glm::dvec2 seen(size.x / 2.0 + scale * dot(from_eye, eye.right),
                            size.y / 2.0 - scale * dot(from_eye, eye.up));
      CHECK(glm::distance(seen, pane.pixel_of({in_box.x, in_box.y, in_box.z})) < 1e-6);
    }
  }
}

ON_EVERY_BACKEND("N-body's points and trails are made on the device, and match its table in each precision") {
  for (const std::string precision : {"single", "double-single", "double"}) {
    if (precision == "double" && !device.has_double()) continue;
    INFO(precision);
    // In single precision an offset would round the bodies themselves.
    const double offset = precision == "single" ? 0 : 1e6;
    const Settings cluster{"count=37", "trails=5", "dt=0.01", "precision=" + precision,
                           "offset=" + exact_text(offset)};
    const Snapshot start = run(device, "nbody", cluster + Settings{"end_time=0"});
    const Snapshot end = run(device, "nbody", cluster + Settings{"end_time=0.2"});
    const Points& points = *end.point_set("speed");
    const Table& bodies = *end.table("bodies");
    REQUIRE(&points.vertices->device() == &device);
    REQUIRE(points.count() == 37);
    for (std::size_t i = 0; i < points.count(); ++i) {
      const auto [position, speed] = points.vertex(i);
      const auto at = [&](const char* column) { return bodies.column(column)[i]; };
      CHECK(std::hypot(position[0] - at("x"), position[1] - at("y"), position[2] - at("z")) < 1e-5);
      CHECK(std::abs(speed - std::hypot(at("vx"), at("vy"), at("vz"))) < 1e-5);
    }
    // The last trail runs from where its body is now back to where it began.
    const std::vector<float> trails = points.trails->download();
    REQUIRE(trails.size() == floats_per_vertex * 5 * points.trail_length);
    CHECK(std::abs(offset + trails[floats_per_vertex * 4 * points.trail_length] - bodies.column("x")[4]) <
          1e-5);
    CHECK(std::abs(offset + trails[trails.size() - floats_per_vertex] -
                   start.table("bodies")->column("x")[4]) < 1e-5);
  }
}

}  // namespace warpglass::test
