// Runs a piece of CUDA in the kernel lab, and reads what came of it.
#pragma once

#include "compute/kernel_lab/pages/lab_view.h"
#include "tests/support/support.h"

namespace warpglass::test {

/// Skips the test in a build that has no CUDA compiler.
inline void require_nvrtc() {
  if (!WARPGLASS_HAS_CUDA) SKIP("this build has no NVRTC");
}

inline const kernel_lab::LabView& view_of(const Snapshot& snapshot) {
  return *std::any_cast<const std::shared_ptr<const kernel_lab::LabView>&>(snapshot.details);
}

inline Settings kernel_settings(const std::string& code, const std::string& buffers,
                                const std::string& launch) {
  require_nvrtc();
  return {"code=" + Value(code).literal(), "buffers=" + Value(buffers).literal(),
          "launch=" + Value(launch).literal()};
}

/// Why the code could not be launched; or nothing.
inline std::string problem_of(const Snapshot& snapshot) {
  const std::optional<InputError>& problem = view_of(snapshot).build->problem;
  return problem ? problem->key() + ": " + problem->what() : "";
}

/// Fails the test unless the code can be launched.
inline Snapshot run_kernel(const std::string& code, const std::string& buffers, const std::string& launch,
                           const Settings& more = {}, Backend backend = Backend::cpu) {
  Snapshot snapshot = run(*device_for(backend), "kernel", kernel_settings(code, buffers, launch) + more);
  INFO(problem_of(snapshot));
  REQUIRE(problem_of(snapshot).empty());
  return snapshot;
}

/// As in "race 3 4, endless 7".
inline std::string findings_of(const Snapshot& snapshot) {
  std::string text;
  for (const kernel_lab::Finding& each : view_of(snapshot).report.findings) {
    const auto [low, high] = std::minmax(each.line, each.other_line);
    text += (text.empty() ? "" : ", ") + each.kind_name() +
            (low > 0 && low != high ? " " + std::to_string(low) : "") + " " + std::to_string(high);
  }
  return text;
}

inline kernel_lab::ByteVector bytes_in(const Snapshot& snapshot, const std::string& buffer) {
  REQUIRE(snapshot.field(buffer) != nullptr);
  return *snapshot.field(buffer)->original->bytes;
}

}  // namespace warpglass::test
