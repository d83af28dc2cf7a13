// Child processes by posix_spawn, with their output in temporary files.
#include "tests/support/process.h"

#include <fcntl.h>
#include <png.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bitset>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "compute/base/format.h"

namespace warpglass::test {

Process::Process(const Settings& command) {
  Settings words = Settings{"env"} + command;
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, scratch_.path("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, scratch_.path("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  const int failure = posix_spawnp(&id_, "env", &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  REQUIRE(failure == 0);
}

Process::~Process() {
  if (id_ == 0) return;
  signal(SIGTERM);
  wait();
}

void Process::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

int Process::wait() {
  int status = 0;
  rusage usage{};
  if (!eventually([&] { return wait4(id_, &status, WNOHANG, &usage) != 0; })) {
    signal(SIGKILL);
    waitpid(id_, &status, 0);
  }
  id_ = 0;
  for (const timeval part : {usage.ru_utime, usage.ru_stime})
    processor_time_ += std::chrono::seconds(part.tv_sec) + std::chrono::microseconds(part.tv_usec);
  peak_bytes_ = 1024.0 * static_cast<double>(usage.ru_maxrss);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1000 + WTERMSIG(status);
}

std::string program() { return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warpglass"; }

Result warpglass(const Settings& arguments, const Settings& environment) {
  Process process(Settings{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM"} + environment +
                  Settings{program()} + arguments);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

bool eventually(const std::function<bool()>& condition) {
  constexpr std::chrono::minutes patience(is_sanitized ? 10 : 1);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

std::unique_ptr<HeadlessContext> opengl() {
  try {
    return std::make_unique<HeadlessContext>();
  } catch (const RunError& error) {
    SKIP(error.what());
  }
}

Settings with_faults(const std::string& faults) {
  const std::filesystem::path shim =
      std::filesystem::path(program()).parent_path() / "libwarpglass_faults.so";
  // The library is named by a file descriptor, since LD_PRELOAD would split a path at its spaces.
  static const int file = open(shim.c_str(), O_RDONLY);
  REQUIRE(file >= 0);
  return {formatted("LD_PRELOAD=/proc/{}/fd/{}", getpid(), file), "WARPGLASS_FAULTS=" + faults};
}

Settings with_program_cache(const std::string& folder) {
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return {"XDG_CACHE_HOME=" + folder,
          "POCL_CACHE_DIR=" + std::string(home != nullptr ? home : "/tmp") + "/.cache/pocl"};
}

bool rerun_in_child(const Settings& environment) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it.
  if (std::getenv("WARPGLASS_TEST_IS_CHILD") != nullptr) return false;
  std::string name;
  for (const char letter : Catch::getResultCapture().getCurrentTestName())
    name += letter == ',' ? "\\," : std::string(1, letter);  // Catch2 would split the name at a comma.
  Process child(environment + Settings{"WARPGLASS_TEST_IS_CHILD=1", program() + "_tests", name});
  const int status = child.wait();
  constexpr int all_skipped = 4;
  if (status == all_skipped) SKIP(child.out());
  INFO(child.out() << child.err());
  CHECK(status == 0);
  return true;
}

Bitmap read_png(const std::string& path) {
  png_image header{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&header, path.c_str()) != 0);
  header.format = PNG_FORMAT_RGB;
  Bitmap image{{static_cast<int>(header.width), static_cast<int>(header.height)}};
  image.rgb.resize(3 * image.size.count());
  REQUIRE(png_image_finish_read(&header, nullptr, image.rgb.data(), 0, nullptr) != 0);
  return image;
}

std::size_t count_colours(const Bitmap& image) {
  std::bitset<1 << 15> seen;
  for (std::size_t i = 0; i < image.rgb.size(); i += 3)
    seen.set(image.rgb[i] / 8 * 1024 + image.rgb[i + 1] / 8 * 32 + image.rgb[i + 2] / 8);
  return seen.count();
}

}  // namespace warpglass::test
