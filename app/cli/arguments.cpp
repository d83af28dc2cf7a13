// Declares every subcommand and flag with CLI11, runs the one that was chosen, and turns exceptions into
// messages and exit statuses.
#include "app/cli/arguments.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/commands.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"

#include "compute/kernel_lab/process/worker.h"

namespace warpglass {
namespace {

void add_backend_options(CLI::App& command, Options& options) {
  command
      .add_option("--backend", options.backend,
                  "auto, cuda, opencl or cpu; auto takes the first with a GPU that works, or else the CPU")
      ->type_name("NAME");
  command
      .add_option("--device", options.devices,
                  "An id that doctor lists, such as opencl:1, or part of a name. Repeat it, or give all, to "
                  "share one job among several")
      ->allow_extra_args(false)
      ->type_name("ID");
  command
      .add_option("--threads", options.threads, "How many threads compute on the CPU; default: one a core")
      ->type_name("N");
}

/// Adds --set and SCENE. Returns SCENE, so that a subcommand can require it.
CLI::Option* add_scene_options(CLI::App& command, Options& options) {
  command
      .add_option("--set", options.assignments, "Change a parameter, view.KEY or constants.KEY; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  return command
      .add_option("SCENE", options.scene,
                  "A built-in name, a TOML or .cu file, or a PNG or video that Warpglass wrote; or a lecture")
      ->type_name("");
}

CLI::Option* add_until_option(CLI::App& command, Options& options) {
  return command
      .add_option("--until", options.until, "Land exactly on this time; default: the scene's end_time")
      ->type_name("TIME");
}

void add_overwrite_flag(CLI::App& command, Options& options) {
  command.add_flag("--overwrite", options.overwrite,
                   "Also replace files that Warpglass did not write, or that are read-only; never an input");
}

void add_interop_flag(CLI::App& command, Options& options) {
  command.add_flag("--no-interop", options.no_interop,
                   "Copy fields through the host, even where interop works");
}

void add_picture_options(CLI::App& command, Options& options, const std::string& size_help) {
  command.add_option("--size", options.size, size_help)->type_name("WxH");
  command.add_option("--step", options.step, "Of a lecture: the step to start on, or the only one to render")
      ->type_name("N");
  add_interop_flag(command, options);
}

CLI::App* declare_mark(CLI::App& app, Options& options) {
  CLI::App* mark =
      app.add_subcommand("mark", "Mark answers to exercises; with no files, show your own progress");
  mark->footer("Exit status: 0 all passed, 3 some did not, 1 marking failed, 2 bad input, 130 interrupted.");
  mark->add_option("PATH", options.submissions, ".cu files, saved scenes, or folders of them")->type_name("");
  mark->add_option(
          "--exercise", options.exercises,
          "A built-in name or a scene file; repeatable. Default: the built-in one that each file names")
      ->type_name("EXERCISE")
      ->allow_extra_args(false);
  mark->add_option("-o,--out", options.out, "Also write the marks as CSV")->type_name("FILE");
  add_overwrite_flag(*mark, options);
  mark->add_option("--threads", options.threads, "How many to mark at once; default: one a core")
      ->type_name("N");
  mark->add_flag("--json", options.json, "Print JSON");
  return mark;
}

void add_report_option(CLI::App& command, Options& options) {
  command
      .add_option("--report", options.report,
                  "Keep the window's state in this JSON file, for scripts that drive it")
      ->type_name("FILE");
}

CLI::App* declare_serve(CLI::App& app, Options& options) {
  CLI::App* serve = app.add_subcommand("serve", "Run the window with no display, and show it in a browser");
  add_scene_options(*serve, options);
  add_backend_options(*serve, options);
  serve->add_option("--port", options.port, "0 takes any free one; default: 8642, or any if that is in use")
      ->type_name("N")
      ->check(CLI::Range(0, 65535).description(""));
  serve
      ->add_option("--listen", options.listen,
                   "0.0.0.0 lets other machines connect; default: only this one can")
      ->type_name("ADDRESS");
  serve
      ->add_option("--folder", options.folder,
                   "The only folder whose files can be opened or written; default: this one")
      ->type_name("DIR");
  serve->add_option("--public-url", options.public_url, "The address at which a proxy shows this server")
      ->type_name("URL");
  serve->add_option("--step", options.step, "Of a lecture: the step to start on")->type_name("N");
  add_interop_flag(*serve, options);
  serve->add_option("--recordings", options.recordings, "Where in that folder live recordings go")
      ->type_name("DIR");
  add_report_option(*serve, options);
  serve->add_flag("--json", options.json, "Print the two links as one line of JSON");
  return serve;
}

using Subcommands = std::vector<std::pair<CLI::App*, void (*)(const Options&)>>;

Subcommands declare_commands(CLI::App& app, Options& options) {
  app.footer(
      "With no subcommand, opens the window on SCENE.\nExit status: 0 done, 1 the run failed, 2 bad input, "
      "130 interrupted.");
  app.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
  app.require_subcommand(0, 1);
  add_scene_options(app, options);
  add_backend_options(app, options);
  add_picture_options(app, options, "The window's size");
  add_report_option(app, options);

  app.add_option("--recordings", options.recordings,
                 "Where live recordings go; default: your Videos folder, if there is one, or here")
      ->type_name("DIR");

  app.add_flag("--probe-display", options.probe_display)->group("");

  CLI::App* serve = declare_serve(app, options);
  CLI::App* list = app.add_subcommand("list",
                                      "Scene names; one scene's parameters, with units, ranges and help; "
                                      "`lectures`; a lecture's steps; or `parameters`, for all as Markdown");
  add_scene_options(*list, options);
  list->add_flag("--json", options.json, "Print JSON");

  CLI::App* compute = app.add_subcommand("compute", "Run a scene, and write its fields, tables and summary");
  add_scene_options(*compute, options)->required();
  add_backend_options(*compute, options);
  add_overwrite_flag(*compute, options);
  compute->add_option("--out", options.out, "The folder to write in")->type_name("DIR")->required();
  compute->add_option("--steps", options.steps, "Stop after this many steps")
      ->type_name("N")
      ->excludes(add_until_option(*compute, options));

  CLI::App* render =
      app.add_subcommand("render", "Run a scene, and make a picture or a video; needs no display");
  add_scene_options(*render, options)->required();
  add_backend_options(*render, options);
  add_overwrite_flag(*render, options);
  render
      ->add_option("-o,--out", options.out,
                   "A .png, .mp4, .webm or .gif. With --seconds or --fps, a .png is numbered frames")
      ->type_name("FILE")
      ->required();
  add_until_option(*render, options);
  add_picture_options(*render, options, "The picture's size; default: 1920x1080, or 800x450 for a GIF");
  render->add_option("--seconds", options.seconds, "The video's length; default: the scene's")
      ->type_name("S");
  render->add_option("--fps", options.fps, "Frames a second; default: 60, or 25 for a GIF")->type_name("N");
  render->add_option("--at", options.at_seconds, "Make a still of this moment of the video")
      ->type_name("SECONDS");
  render->add_flag("--panels", options.panels, "Draw the window's panels too");
  render->add_flag("--json", options.json, "Print progress and the result as lines of JSON");
  render->add_option("--folder", options.folder)
      ->group("");  // The server confines the renders that it starts.

  CLI::App* sweep =
      app.add_subcommand("sweep", "Run every combination of some values; alone, or under mpirun or Slurm");
  add_scene_options(*sweep, options)->required();
  add_backend_options(*sweep, options);
  add_overwrite_flag(*sweep, options);
  sweep
      ->add_option("--vary", options.varied,
                   "KEY=FROM:TO:COUNT, KEY=FROM:TO:COUNT:log or KEY=A,B,C; repeatable")
      ->type_name("AXIS")
      ->allow_extra_args(false);
  sweep->add_option("--out", options.out, "The folder to write in, or to carry on in")
      ->type_name("DIR")
      ->required();
  add_until_option(*sweep, options);

  CLI::App* bench = app.add_subcommand("bench", "Check, then time, the kernels that the window runs");
  bench
      ->add_option("NAME", options.benchmarks,
                   "Which benchmarks; default: all but lessons, whose JSON is a results file")
      ->type_name("");
  add_backend_options(*bench, options);
  bench->add_option("--set", options.assignments, "Change a parameter, such as kernels=portable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  bench->add_flag("--no-rivals", options.no_rivals,
                  "Leave out the other kernels and back ends that each is compared with");
  bench->add_flag("--json", options.json, "Print JSON");

  CLI::App* mark = declare_mark(app, options);
  CLI::App* doctor = app.add_subcommand(
      "doctor", "Run each back end, interop and the encoder, and say how to mend what fails");
  return {{serve, serve_command},   {list, list_command},    {compute, compute_command},
          {render, render_command}, {sweep, sweep_command},  {bench, bench_command},
          {mark, mark_command},     {doctor, doctor_command}};
}

/// A mistyped subcommand would otherwise be taken for a scene, and its arguments blamed.
void reject_mistyped_command(const Subcommands& subcommands, const std::string& word) {
  std::vector<std::string> names;
  for (const auto& [command, run] : subcommands) names.push_back(command->get_name());
  if (std::ranges::count(names, word) > 0 || word.starts_with('-') ||
      word.find_first_of("/.") != std::string::npos)
    return;
  const std::string hint = suggestion(word, names);
  if (hint.ends_with('?') && !std::filesystem::exists(word))
    throw InputError("there is no command " + excerpt(word) + hint);
}

std::string workaround_for(const DeviceError& error) {
  const std::vector<DeviceInfo> devices = all_devices();
  const auto other =
      std::ranges::find_if(devices, [&](const DeviceInfo& each) { return each.backend != error.backend(); });
  const std::string_view name = name_of(other->backend);
  if (error.kind() == DeviceError::Kind::out_of_memory)
    return "Choose a smaller size, close other programs that use the GPU, or use --backend cpu";
  return formatted("{} --backend {}",
                   error.kind() == DeviceError::Kind::lost ? "Try again, or use" : "Or use", name);
}

ExitStatus report_error(std::string_view message, ExitStatus status) {
  std::cerr << "warpglass: " << printable(message) << '\n';
  return status;
}

}  // namespace

ExitStatus run_command_line(int argc, char** argv) {
  if (argc == 3 && argv[1] == std::string_view(kernel_lab::worker_flag)) {
    kernel_lab::serve_requests(argv[2]);
    return ExitStatus::done;
  }
  Options options;
  CLI::App app("Warpglass shows GPU computations live, as they run.", "warpglass");
  const Subcommands subcommands = declare_commands(app, options);
  try {
    if (argc > 1) reject_mistyped_command(subcommands, argv[1]);
    app.parse(argc, argv);
    const auto chosen =
        std::ranges::find_if(subcommands, [](const auto& each) { return each.first->parsed(); });
    const auto default_command = options.probe_display ? probe_display_command : window_command;
    (chosen != subcommands.end() ? chosen->second : default_command)(options);
    return std::cout.flush() ? ExitStatus::done
                             : report_error("cannot write to standard output", ExitStatus::run_failed);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::done;
  } catch (const NotAllPassed&) {
    return std::cout.flush() ? ExitStatus::not_all_passed
                             : report_error("cannot write to standard output", ExitStatus::run_failed);
  } catch (const CLI::ParseError& error) {
    std::string message = error.what();
    if (message.starts_with("warpglass: ")) message.erase(0, message.find(' ') + 1);
    return report_error(message + "; see --help", ExitStatus::bad_input);
  } catch (const InputError& error) {
    return report_error(error.what(), ExitStatus::bad_input);
  } catch (const DeviceError& error) {
    return report_error(formatted("{}. {}", error.what(), workaround_for(error)), ExitStatus::run_failed);
  } catch (const Interrupted&) {
    return report_error("interrupted", ExitStatus::interrupted);
  } catch (const std::bad_alloc&) {
    return report_error("out of memory; choose a smaller size", ExitStatus::run_failed);
  } catch (const std::exception& error) {
    return report_error(error.what(), ExitStatus::run_failed);
  }
}

}  // namespace warpglass
