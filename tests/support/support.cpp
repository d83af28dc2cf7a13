// The common test helpers, and a listener that keeps the tests out of the user's state folder.
#include "tests/support/support.h"

#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>

#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/core/sharing/work_queue.h"
#include "compute/kernel_lab/process/worker.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

/// Gives each test a state folder of its own, so that none reads or changes the user's.
class PrivateState : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;

  void testCaseStarting(const Catch::TestCaseInfo& /*test*/) override {
    kernel_lab::set_worker_program(program());
    folder_ = std::filesystem::temp_directory_path() / "warpglass-state-XXXXXX";
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no test is running.
    if (mkdtemp(folder_.data()) != nullptr) setenv("XDG_STATE_HOME", folder_.c_str(), 1);
  }
  void testCaseEnded(const Catch::TestCaseStats& /*stats*/) override {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

 private:
  std::string folder_;
};
CATCH_REGISTER_LISTENER(PrivateState)

/// One test's partners must not run on into the next, or into the end of the process.
class PartnerWaiter final : public Catch::EventListenerBase {
 public:
  using EventListenerBase::EventListenerBase;
  void testCaseEnded(const Catch::TestCaseStats& /*stats*/) override { wait_for_partners(); }
};
CATCH_REGISTER_LISTENER(PartnerWaiter)

}  // namespace

std::shared_ptr<Device> device_for(Backend backend) {
  try {
    return open_device(backend);
  } catch (const RunError& error) {
    SKIP(error.what());
  }
}

Settings operator+(Settings first, const Settings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::unique_ptr<Simulation> start(Device& device, const std::string& scene, const Settings& settings) {
  const Scene loaded = load_scene(scene, settings);
  return loaded.type->create(device, loaded.setup);
}

void finish(Simulation& simulation, const Goal& goal) {
  while (!goal.reached_by(simulation.progress())) simulation.advance(goal);
}

Snapshot run(Device& device, const std::string& scene, const Settings& settings) {
  const Scene loaded = load_scene(scene, settings);
  const auto simulation = loaded.type->create(device, loaded.setup);
  finish(*simulation, loaded.type->whole_run(loaded.setup));
  return simulation->snapshot(loaded.field_names());
}

std::vector<float> values_of(const Snapshot& snapshot, const std::string& field) {
  REQUIRE(snapshot.field(field) != nullptr);
  return snapshot.field(field)->values->download();
}

double scalar_of(const Snapshot& snapshot, const std::string& name) {
  REQUIRE(snapshot.scalar(name) != nullptr);
  return snapshot.scalar(name)->number();
}

double mean_error(const Snapshot& snapshot, const std::string& field,
                  const std::function<double(double, double)>& exact) {
  const std::vector<float> values = values_of(snapshot, field);
  const Size size = snapshot.field(field)->size;
  const Rectangle extent = snapshot.field(field)->extent;
  double sum = 0;
  auto value = values.begin();
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x)
      sum += std::abs(*value++ - exact(extent.x.at((x + 0.5) / size.x), extent.y.at((y + 0.5) / size.y)));
  }
  return sum / static_cast<double>(values.size());
}

double largest_difference(std::span<const float> a, std::span<const float> b) {
  REQUIRE(a.size() == b.size());
  double largest = 0;
  for (std::size_t i = 0; i < a.size() && !std::isnan(largest); ++i)
    largest = std::max<double>(std::abs(a[i] - b[i]), largest);
  return largest;
}

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.key().empty() ? error.what() : error.key() + ": " + error.what();
  }
  FAIL("bad input was accepted");
}

void check_mentions(const std::string& text, const std::string& part, int line) {
  INFO("at line " << line << ", \"" << text << "\" should mention \"" << part << '"');
  CHECK(text.find(part) != std::string::npos);
}

std::string shared_file(const std::string& name) {
  const char* chosen = std::getenv("WARPGLASS_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  const auto path = std::filesystem::path(chosen != nullptr ? chosen : WARPGLASS_SOURCE "/../shared") / name;
  if (!std::filesystem::exists(path))
    SKIP("the reference data has no " << name << "; set WARPGLASS_SHARED to its folder");
  return path;
}

std::filesystem::path source_file(const std::string& name) {
  if (!std::filesystem::exists(WARPGLASS_SOURCE "/CMakeLists.txt")) SKIP("the source tree is not here");
  return std::filesystem::path(WARPGLASS_SOURCE) / name;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "warpglass tëst 水 XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  write_file(path(name), {bytes});
  return path(name);
}

std::string bytes_of(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

std::vector<float> read_npy(const std::string& path) {
  const std::string bytes = bytes_of(path);
  REQUIRE(bytes.starts_with("\x93NUMPY"));
  const std::size_t start =
      10 + static_cast<unsigned char>(bytes[8]) + 256 * static_cast<unsigned char>(bytes[9]);
  std::vector<float> values((bytes.size() - start) / sizeof(float));
  std::memcpy(values.data(), &bytes[start], values.size() * sizeof(float));
  return values;
}

}  // namespace warpglass::test
