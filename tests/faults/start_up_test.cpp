// What the command line does and says on a machine whose drivers are missing, old or limited.
#include <nlohmann/json.hpp>

#include "compute/device/cuda/nvrtc.h"
#include "render/gl/gl.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

const Settings shock_tube_command{"compute", "euler/sod", "--set", "cells=[50, 2]", "--out"};

Result compute_shock_tube(const Settings& arguments, const Settings& environment) {
  const Scratch scratch;
  return warpglass(shock_tube_command + Settings{scratch.path("out")} + arguments, environment);
}

void check_fails(const Result& result, int status, const Settings& parts) {
  CHECK(result.status == status);
  CHECK(result.out.empty());
  for (const std::string& part : parts) CHECK_MENTIONS(result.err, part);
}

}  // namespace

TEST_CASE("With no driver, auto takes the CPU, and a named back end is an error with the remedy",
          "[faults]") {
  const Settings bare = with_faults("no-cuda,no-opencl");
  const Result usual = compute_shock_tube({}, bare);
  CHECK_MENTIONS(usual.out, "backend = cpu");
  CHECK(usual.err.find("note") == std::string::npos);
  check_fails(compute_shock_tube({"--backend", "cuda"}, bare), 1, {"CUDA is not available", "--backend cpu"});
  check_fails(compute_shock_tube({"--device", "cuda:0"}, bare), 1, {"CUDA is not available"});
  check_fails(compute_shock_tube({"--backend", "opencl"}, bare), 1,
              {"OpenCL is not available", "--backend cpu"});
  const Result doctor = warpglass({"doctor"}, bare);
  CHECK_MENTIONS(doctor.out, "CUDA      missing");
  CHECK_MENTIONS(doctor.out, "OpenCL    missing");
  CHECK_MENTIONS(doctor.out, "CPU       ok");
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("An NVIDIA driver that is too old is named, and passed over with a note", "[faults]") {
  const Settings old = with_faults("old-cuda,no-opencl");
  check_fails(compute_shock_tube({"--backend", "cuda"}, old), 1, {"only supports CUDA 12.2", "driver 580"});
  const Result usual = compute_shock_tube({}, old);
  CHECK_MENTIONS(usual.out, "backend = cpu");
  CHECK_MENTIONS(usual.err, "only supports CUDA 12.2. Install driver 580 or newer. Using the CPU instead");
  const Result doctor = warpglass({"doctor"}, old);
  CHECK_MENTIONS(doctor.out, "CUDA      FAILED");
  CHECK(doctor.status == 1);
}

TEST_CASE("A formula cannot be compiled without NVRTC", "[.][needs-a-fault]") {
  try {
    compile_with_nvrtc("", 75);
    FAIL("it was found");
  } catch (const DeviceError& error) {
    CHECK(error.kind() == DeviceError::Kind::unusable);
    CHECK_MENTIONS(error.what(),
                   "was not found, so CUDA cannot compile formulas or kernels. Start the program with ./run");
  }
}

TEST_CASE("A missing NVRTC is an error with the remedy", "[faults]") {
  Process child(with_faults("no-nvrtc") + Settings{program() + "_tests", "A formula cannot be compiled*"});
  CHECK(child.wait() == 0);
  CHECK_MENTIONS(child.out(), "All tests passed");
}
#endif

TEST_CASE("Without NVRTC, CUDA still runs all but formulas", "[faults][cuda]") {
  device_for(Backend::cuda);
  const Scratch scratch;
  CHECK(compute_shock_tube({"--backend", "cuda"}, with_faults("no-nvrtc")).status == 0);
  check_fails(warpglass({"compute", "minimise", "--out", scratch.path("out")}, with_faults("no-nvrtc")), 1,
              {"libnvrtc", "Or use --backend"});
  CHECK_MENTIONS(warpglass({"doctor"}, with_faults("no-nvrtc")).out, "NVRTC     FAILED");
}

TEST_CASE("auto prefers an OpenCL GPU to the CPU, but not one that is too old or broken",
          "[faults][opencl]") {
  const auto device = device_for(Backend::opencl);
  if (device->processor() == Processor::cpu)
    CHECK_MENTIONS(compute_shock_tube({}, with_faults("no-cuda")).out, "backend = cpu");
  CHECK_MENTIONS(compute_shock_tube({}, with_faults("no-cuda,modest-gpu")).out, "backend = opencl");
  const Scratch cache;
  for (const auto& [fault, cause] : {std::pair("old-opencl", "only offers OpenCL C 1.1, and 1.2 is needed"),
                                     std::pair("no-compiler", "the compiler is broken")}) {
    const Settings faulty = with_faults(std::string("no-cuda,modest-gpu,") + fault) +
                            Settings{"XDG_CACHE_HOME=" + cache.path("")};
    const Result usual = compute_shock_tube({}, faulty);
    CHECK_MENTIONS(usual.out, "backend = cpu");
    CHECK_MENTIONS(usual.err, cause);
    check_fails(compute_shock_tube({"--backend", "opencl"}, faulty), 1, {cause, "OpenCL driver"});
  }
}

TEST_CASE("A GPU with no doubles, no 64-bit atomics and small blocks runs every simulation",
          "[faults][opencl]") {
  const auto device = device_for(Backend::opencl);
  const Scratch scratch;
  const Settings modest = with_faults("modest-gpu") + with_program_cache(scratch.path("cache"));
  const std::vector<std::tuple<std::string, Settings, std::string>> jobs{
      {"shallow-water/dam-break", {"cells=[64, 40]", "end_time=5"}, "mass"},
      {"euler/sod", {"cells=[100, 3]"}, "profile_error"},
      {"microlensing", {"pixels=32", "rays=9", "width=5"}, "mean_magnification"},
      {"minimise/landscape-5d", {"grid=12", "method=brute-force"}, "best_value"}};
  for (const auto& [scene, settings, scalar] : jobs) {
    Settings command{"compute", scene, "--backend", "opencl", "--out", scratch.path("out")};
    for (const std::string& setting : settings) command = command + Settings{"--set", setting};
    const Result result = warpglass(command, modest);
    INFO(scene << ": " << result.err);
    REQUIRE(result.status == 0);
    const double found = nlohmann::json::parse(bytes_of(scratch.path("out/summary.json")))[scalar];
    CHECK(std::abs(found / scalar_of(run(*device_for(Backend::cpu), scene, settings), scalar) - 1) < 1e-3);
  }
  check_fails(compute_shock_tube({"--backend", "opencl", "--set", "cells=[2100, 2100]"}, modest), 1,
              {"OpenCL allows 64 MB", "Choose a smaller size"});
}

TEST_CASE("Compiled programs are cached, and a damaged cache is made again", "[faults][opencl]") {
  device_for(Backend::opencl);
  const Scratch scratch;
  const auto status_with = [&](const std::string& faults, const std::string& cache) {
    return warpglass({"compute", "microlensing", "--set", "pixels=4", "--backend", "opencl", "--out",
                      scratch.path("out")},
                     with_faults(faults) + with_program_cache(cache))
        .status;
  };
  const std::string cache = scratch.path("cache");
  CHECK(status_with("no-compiler", cache) == 1);
  CHECK(status_with("", cache) == 0);
  CHECK(status_with("no-compiler", cache) == 0);
  for (const auto& file : std::filesystem::directory_iterator(cache + "/warpglass/programs"))
    std::filesystem::resize_file(file, file.file_size() / 2);
  CHECK(status_with("", cache) == 0);
  CHECK(status_with("no-compiler", cache) == 0);
  CHECK(status_with("", scratch.write("not a folder", "")) == 0);
}

TEST_CASE("A device is chosen by id, number or name, and lists the choices if none matches", "[opencl]") {
  const auto device = device_for(Backend::opencl);
  const Settings two{"POCL_DEVICES=basic pthread"};
  const auto chosen = [&](const Settings& arguments) {
    const std::string out = compute_shock_tube(arguments, two).out;
    return out.substr(0, out.find("\ntime"));
  };
  CHECK_MENTIONS(chosen({"--device", "CPU", "--threads", "3"}), "(3 threads");
  CHECK_MENTIONS(chosen({"--device", "opencl:0"}), "backend = opencl");
  check_fails(compute_shock_tube({"--device", "Voodoo"}, two), 2,
              {"there is no 'Voodoo'; choose from", "opencl:0 ("});
  check_fails(compute_shock_tube({"--backend", "cpu", "--device", "opencl:0"}, two), 2, {"on CPU"});
  check_fails(compute_shock_tube({"--threads", "0"}, {}), 2, {"--threads: expected 1 to"});
  if (device->processor() != Processor::cpu) return;
  const std::string second = chosen({"--backend", "opencl", "--device", "1"});
  CHECK(second != chosen({"--backend", "opencl"}));
  CHECK(second == chosen({"--device", "opencl:1"}));
  CHECK(second == chosen({"--device", second.substr(second.find("device = ") + 9)}));
}

TEST_CASE("An OpenGL that is too old is named, and compute does without it", "[faults]") {
  const auto context = opengl();
  if (!gl::driver().is_software) SKIP("only Mesa can be made to seem older");
  const Scratch scratch;
  const Settings old{"MESA_GL_VERSION_OVERRIDE=3.3"};
  check_fails(warpglass({"render", "euler/sod", "-o", scratch.path("a.png")}, old), 1,
              {"OpenGL 4.1 is needed", "offers 3.3", "Update the graphics driver"});
  CHECK(compute_shock_tube({}, old).status == 0);
}

TEST_CASE("doctor runs every back end and the encoder, and gives a remedy for what fails") {
  const Result result = warpglass({"doctor"});
  INFO(result.out);
  CHECK(result.status == 0);
  for (const DeviceInfo& info : all_devices()) CHECK_MENTIONS(result.out, "ok       --device " + info.id());
  if (result.out.find("ffmpeg    missing") == std::string::npos)
    CHECK_MENTIONS(result.out, "writes MP4 and WebM");

  const Scratch scratch;
  const std::string ffmpeg =
      scratch.write("ffmpeg", "#!/bin/sh\necho \"Unknown encoder 'libx264'\" >&2\nexit 1\n");
  std::filesystem::permissions(ffmpeg, std::filesystem::perms::owner_all);
  const Result broken =
      warpglass({"doctor"}, with_faults("lost") + Settings{"WARPGLASS_FFMPEG=" + ffmpeg, "DISPLAY=:none"});
  CHECK(broken.status == 1);
  CHECK_MENTIONS(broken.out, "Name an ffmpeg with libx264");
  CHECK_MENTIONS(broken.out, "Window    FAILED");
  if (result.out.find("OpenCL    ok") != std::string::npos) CHECK_MENTIONS(broken.out, "OpenCL    FAILED");
}

}  // namespace warpglass::test
