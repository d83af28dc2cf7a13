// The subcommands, a file each. They throw InputError, RunError or Interrupted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpglass {

/// What the command line said. Each subcommand reads the part that it offers.
struct Options {
  std::string scene;
  std::vector<std::string> assignments;
  std::vector<std::string> varied;
  std::string backend = "auto";
  std::string device;
  std::optional<int> threads;
  std::optional<double> until;
  std::optional<std::int64_t> steps;
  std::optional<int> step;  ///< Of a lecture, counted from 1.
  std::optional<double> seconds;
  std::optional<double> fps;
  std::optional<double> at_seconds;
  std::string out;
  std::string size;
  std::vector<std::string> benchmarks;
  std::string report;
  std::string recordings;
  bool overwrite = false;
  bool json = false;
  bool panels = false;
  bool no_interop = false;
  bool no_rivals = false;
  bool probes_display = false;
};

void window_command(const Options& options);
void list_command(const Options& options);
void compute_command(const Options& options);
void render_command(const Options& options);
void sweep_command(const Options& options);
void bench_command(const Options& options);
void doctor_command(const Options& options);
/// Prints, as JSON, the OpenGL that a window would get. The program asks this of a child process.
void probe_display_command(const Options& options);

}  // namespace warpglass
