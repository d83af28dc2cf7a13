// The accuracy of the fast, tree and direct methods, their agreement, zooming, and the counts of rays.
#include <cmath>

#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/astronomy/microlensing/lens/star_field.h"
#include "compute/simulations/astronomy/microlensing/shooting/ray_tiles.h"
#include "compute/simulations/astronomy/microlensing/shooting/shooter.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace microlensing;

namespace {

DeflectionError error_of(Device& device, const Settings& settings, const std::vector<PointMass>& more = {}) {
  const LensSettings lens = lens_parameters().read(load_scene("microlensing", settings).setup.parameters);
  std::vector<PointMass> stars = *StarField(device, lens, {}).at(0);
  stars.insert(stars.end(), more.begin(), more.end());
  const LensPlane plane(lens);
  const DeflectionError error =
      deflection_error(*make_shooter(device, lens, plane, stars), plane, stars, 3000);
  REQUIRE(error.rays > 50);
  return error;
}

std::vector<float> map_of(Device& device, const Settings& settings) {
  const auto lens = start(device, "microlensing", settings);
  finish(*lens, {});
  return values_of(lens->snapshot({}), "magnification");
}

/// The mean absolute difference, over the mean.
double mismatch(std::span<const float> a, std::span<const float> b) {
  double difference = 0;
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    difference += std::abs(a[i] - b[i]);
    sum += b[i];
  }
  return difference / sum;
}

std::vector<float> pooled(std::span<const float> map, std::size_t side, std::size_t bins) {
  std::vector<float> means(bins * bins);
  const std::size_t pool = side / bins;
  for (std::size_t i = 0; i < map.size(); ++i)
    means[i / side / pool * bins + i % side / pool] += map[i] / static_cast<float>(pool * pool);
  return means;
}

}  // namespace

ON_EVERY_BACKEND("The fast method keeps its accuracy, against a direct sum in double") {
  for (const Settings& lens :
       {Settings{"kappa=0.4", "gamma=0.4", "width=25", "pixels=1024"},
        Settings{"kappa=0.69", "gamma=0.71", "masses=salpeter", "mass_range=[0.01, 30]"},
        Settings{"kappa=1.6", "gamma=0.1", "smooth=0.5", "field_radius=150", "pixels=100"},
        Settings{"zoom=300", "centre=[1.3, -2]", "pixels=256"}}) {
    for (const double accuracy : {1.0, 0.05, 0.005}) {
      INFO(joined(lens) << ", accuracy " << accuracy);
      CHECK(error_of(device, lens + Settings{formatted("accuracy={}", accuracy)}).largest <= accuracy);
    }
  }
}

ON_EVERY_BACKEND("The tree's error falls with its opening angle") {
  const auto error = [&](const char* angle) {
    return error_of(device, {"method=tree", "width=30", formatted("opening_angle={}", angle)}).rms;
  };
  CHECK(error("0.5") < error("1") / 10);
  CHECK(error("0.25") < 0.002);
  CHECK(error_of(device, {"method=direct", "width=30"}).rms < 0.002);
}

ON_EVERY_BACKEND("A dense clump, and stars at one position, are summed in full") {
  // Forty thousand light stars within a few rays of each other.
  std::vector<PointMass> clump(500, {-2, 1, 0.001});
  for (int i = 0; i < 40'000; ++i)
    clump.push_back(
        {1 + 1e-4 * std::sqrt(i) * std::cos(2.4 * i), 1e-4 * std::sqrt(i) * std::sin(2.4 * i), 2.5e-5});
  CHECK(error_of(device, {"pixels=128"}, clump).largest <= 0.05);
  CHECK(error_of(device, {"pixels=128", "method=tree"}, clump).rms <= 0.01);
}

ON_EVERY_BACKEND("A ray that meets a star exactly does no harm") {
  // At this size a ray's cell is 1/32 wide, and the line through the lattice's corner has a ray exactly
  // there.
  for (const std::string method : {"fast", "tree", "direct"}) {
    const Settings lens{"kappa=0",   "gamma=0", "width=2",         "margin=1",
                        "pixels=16", "rays=16", "method=" + method};
    const std::vector<float> hit = map_of(device, lens + Settings{"stars=[[-2, -2, 0.5], [0, 0, 1]]"});
    INFO(method);
    CHECK(mismatch(hit, map_of(device, lens + Settings{"stars=[[-2.00001, -2, 0.5], [0, 0, 1]]"})) < 1e-3);
  }
}

ON_EVERY_BACKEND("All three methods shoot the same rays, and so make the same map") {
  // The direct method shoots the whole lattice, so its work grows with the square of the zoom.
  const Settings zoomed = is_gpu(device) ? Settings{"pixels=40", "rays=9"} : Settings{"pixels=9", "rays=4"};
  for (const Settings& size :
       {Settings{"pixels=67", is_gpu(device) ? "rays=30" : "rays=3", "width=7"},
        Settings{"pixels=1", "rays=300", "width=1", "margin=0"},
        zoomed + Settings{"kappa=0.7", "gamma=0.6", "zoom=3", "centre=[2, -1]", "margin=2"}}) {
    INFO(joined(size));
    const std::vector<float> direct = map_of(device, size + Settings{"method=direct"});
    // The noise between two sets of rays would be several per cent.
    CHECK(mismatch(map_of(device, size + Settings{"accuracy=0.002"}), direct) < 1e-3);
    CHECK(mismatch(map_of(device, size + Settings{"method=tree", "opening_angle=0.2"}), direct) < 1e-3);
  }
}

ON_EVERY_BACKEND("A research-size map of given stars agrees with another code's") {
  const std::vector<float> peer = read_npy(shared_file("reference/lensing/peer_map_512.npy"));
  const Settings lens{"stars=" + shared_file("reference/lensing/peer_stars.csv"), "kappa=0.4", "gamma=0.4",
                      "width=25", "margin=6.326"};
  if (is_gpu(device)) {
    CHECK(mismatch(pooled(map_of(device, lens + Settings{"pixels=4096", "rays=20"}), 4096, 512), peer) <
          0.005);
  } else if (is_opencl_on_cpu(device)) {
    const Settings small = lens + Settings{"pixels=128", "rays=20"};
    CHECK(mismatch(map_of(device, small), map_of(*device_for(Backend::cpu), small)) < 1e-3);
  } else {
    // This is under a third of the rays, which is about the fewest whose noise stays within the limit.
    CHECK(mismatch(pooled(map_of(device, lens + Settings{"pixels=1024", "rays=96"}), 1024, 512), peer) <
          0.005);
  }
}

ON_EVERY_BACKEND("A zoomed map is that part of the whole one") {
  const Settings lens{"width=8", "masses=kroupa", "mass_range=[0.2, 2]"};
  const std::vector<float> whole = map_of(device, lens + Settings{"pixels=64", "rays=4096"});
  std::vector<float> part(256);
  for (std::size_t i = 0; i < 256; ++i) part[i] = whole[(8 + i / 16) * 64 + 40 + i % 16];
  CHECK(mismatch(pooled(map_of(device, lens + Settings{"zoom=4", "centre=[2, -2]", "pixels=256", "rays=16"}),
                        256, 16),
                 part) < 0.004);
}

TEST_CASE("A zoom into a wide map shoots few rays, and loses no light") {
  const auto cpu = device_for(Backend::cpu);
  const Settings wide{"kappa=0.7", "gamma=0.6", "smooth=0.9", "width=200"};
  const std::vector<float> whole = map_of(*cpu, wide + Settings{"pixels=20", "rays=2500", "accuracy=0.002"});
  const Snapshot part =
      run(*cpu, "microlensing",
          wide + Settings{"pixels=1", "rays=2500", "accuracy=0.002", "zoom=20", "centre=[55, -35]"});
  CHECK(std::abs(scalar_of(part, "mean_magnification") / whole.at(6 * 20 + 15) - 1) < 0.005);
  CHECK(scalar_of(part, "rays_shot") < 2500 * 400 / 0.27 / 5);
}

TEST_CASE("A zoom onto a caustic takes larger tiles, and not ever more") {
  const LensSettings lens =
      lens_parameters().read(load_scene("microlensing/single-lens", Settings{"zoom=3000"}).setup.parameters);
  const std::array star{PointMass{0, 0, 1}};
  CHECK(RayTiles(LensPlane(lens), star, 0.05, lens.zoom, Processor::cpu).tiles.size() < 600'000);
}

ON_EVERY_BACKEND("A count goes on past 32 bits") {
  RayCounts counts(device, 1);
  for (int launch = 0; launch < 5; ++launch) {
    Buffer<unsigned>& counter = counts.with_room_for(2e9);
    counter.upload(std::array{counter.download().front() + 2'000'000'000U});
  }
  CHECK(RayCounts(counts).map(1, 1e9).download().front() == 10);
  if (device.processor() == Processor::cpu) return;
  for (const std::string method : {"fast", "direct"})
    CHECK(std::abs(map_of(device,
                          {"kappa=0", "gamma=0", "margin=0.1", "pixels=1", "rays=1e10", "method=" + method})
                       .front() -
                   1) < 1e-4);
}

TEST_CASE("The race times each method at each size, and measures its error") {
  const Snapshot race =
      run(*device_for(Backend::cpu), "microlensing/three-methods", {"pixels=64", "race_stars=1000"});
  CHECK(race.table("race_time")->column("stars") == std::vector<double>{4, 16, 64, 256, 1000});
  CHECK(scalar_of(race, "star_count") == 1000);
  for (const char* method : {"fast", "tree", "direct"}) {
    CHECK(std::ranges::all_of(race.table("race_time")->column(method),
                              [](double seconds) { return seconds > 0; }));
    CHECK(Interval{1e-9, 0.05}.contains(race.table("race_error")->column(method).back()));
  }
}

}  // namespace warpglass::test
