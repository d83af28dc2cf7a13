// Running other programs from a test, warpglass among them; waiting; and reading the pictures that they
// write.
#pragma once

#include "render/gl/canvas.h"
#include "render/gl/headless_context.h"
#include "tests/support/support.h"

namespace warpglass::test {

/// A child process, with its output kept in files. It is ended if it outlives this object.
class Process {
 public:
  /// `command` is given to env(1), so it may start with NAME=VALUE and -u NAME.
  explicit Process(const Settings& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] int id() const { return id_; }
  void signal(int number) const;
  /// The exit status, or 1000 plus the signal that ended it.
  int wait();
  /// These two are known once it has ended.
  [[nodiscard]] Seconds processor_time() const { return processor_time_; }
  [[nodiscard]] double peak_bytes() const { return peak_bytes_; }
  [[nodiscard]] std::string out() const { return bytes_of(scratch_.path("out")); }
  [[nodiscard]] std::string err() const { return bytes_of(scratch_.path("err")); }

 private:
  Scratch scratch_;
  int id_ = 0;
  Seconds processor_time_{0};
  double peak_bytes_ = 0;
};

/// The warpglass that lies beside the tests.
std::string program();

struct Result {
  int status;
  std::string out;
  std::string err;
};
/// Runs warpglass to its end, with no display. `environment` is as for a Process.
Result warpglass(const Settings& arguments, const Settings& environment = {});

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

/// Polls until the condition holds, for up to a minute.
bool eventually(const std::function<bool()>& condition);

/// A headless OpenGL context. Skips the test if there is none.
std::unique_ptr<HeadlessContext> opengl();

/// The environment in which a program meets these faults; see tests/faults/shim.cpp.
Settings with_faults(const std::string& faults);

/// The environment in which warpglass caches its compiled programs under `folder`. PoCL keeps its usual
/// cache, which is safe because that goes by a program's whole text.
Settings with_program_cache(const std::string& folder);

/// For a test that needs a process of its own. Runs the current test again in a child with that environment,
/// checks that it passed, and returns true. In the child it returns false, and the test goes on.
bool rerun_in_child(const Settings& environment);

Bitmap read_png(const std::string& path);
/// The number of clearly different colours: a blank or flat picture has few.
std::size_t count_colours(const Bitmap& image);

}  // namespace warpglass::test
