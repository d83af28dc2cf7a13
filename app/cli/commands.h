// The parsed command line, and a function for each subcommand. They throw InputError, RunError or
// Interrupted.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace warpglass {

/// What the command line said. Each subcommand reads the part that it offers.
struct Options {
  std::string scene;
  std::vector<std::string> assignments;  ///< Each --set, as KEY=VALUE.
  std::vector<std::string> varied;       ///< Each --vary.
  std::string backend = "auto";
  std::vector<std::string> devices;
  std::optional<int> threads;
  std::optional<double> until;
  std::optional<std::int64_t> steps;
  std::optional<int> step;  ///< A lecture's step, counted from 1.
  std::optional<double> seconds;
  std::optional<double> fps;
  std::optional<double> at_seconds;
  std::string out;
  std::string size;
  std::vector<std::string> benchmarks;
  std::vector<std::string> exercises;    ///< Each --exercise.
  std::vector<std::string> submissions;  ///< The files and folders to mark.
  std::string report;
  std::string recordings;
  std::string folder;  ///< The one that users' files are confined to.
  std::optional<int> port;
  std::string listen = "127.0.0.1";
  std::string public_url;
  bool overwrite = false;
  bool json = false;
  bool panels = false;
  bool no_interop = false;
  bool no_rivals = false;
  bool probe_display = false;
};

void window_command(const Options& options);
void serve_command(const Options& options);
void list_command(const Options& options);
void compute_command(const Options& options);
void render_command(const Options& options);
void sweep_command(const Options& options);
void bench_command(const Options& options);
/// What mark_command throws once it has printed marks that are not all passes.
struct NotAllPassed {};
void mark_command(const Options& options);
void doctor_command(const Options& options);
/// Prints, as JSON, which OpenGL a window would get. The program runs this in a child process.
void probe_display_command(const Options& options);

}  // namespace warpglass
