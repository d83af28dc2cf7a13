// With a served folder, no key, formula, lecture or side file reaches a file outside it.
#include "compute/base/served_folder.h"

#include "app/lecture/lecture.h"
#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/simulations/registry.h"
#include "tests/support/process.h"
#include "tests/support/rasters.h"

namespace warpglass::test {

TEST_CASE("Nothing that a scene or a lecture names can leave the served folder", "[serve]") {
  if (rerun_in_child({})) return;
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("served"));
  const std::string grid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n";
  const std::string outside = scratch.write("secret.cu", grid);
  const std::string link = scratch.path("served/link.cu");
  std::filesystem::create_symlink(outside, link);
  const auto file_with = [&](const std::string& text) {
    return scratch.write("served/file.toml", "format = 1\n" + text);
  };
  serve_folder(scratch.path("served"), {});
  const std::shared_ptr<Device> device = device_for(Backend::cpu);
  const auto check_refused = [](const std::function<void()>& work) {
    CHECK_MENTIONS(refusal(work), "outside the served folder");
  };

  int keys_tried = 0;
  for (const std::string& name : {outside, link, scratch.path("absent.cu")}) {
    for (const SimulationType* type : simulation_types()) {
      for (const Parameter& parameter : type->parameters) {
        if (!parameter.names_file(name)) continue;
        INFO(type->name << ": " << parameter.name << " = " << name);
        Settings settings{parameter.name + "=" + name};
        if (parameter.name == "measured") settings.emplace_back("gauges=[[0.5, 0.5]]");
        if (parameter.name == "results" || parameter.name == "timings_file")
          settings.emplace_back("timings=recorded");
        if (type->name == "correlation" && parameter.name == "other")
          settings.emplace_back("statistic=cross");
        if (type->name == "matrix") settings.emplace_back("method=ladder");
        if (type->name == "minimise") settings.emplace_back("model=a * x");
        check_refused([&] { proofread(load_scene(type->name, settings)); });
        // Recorded timings are read only by a run that has something to time.
        check_refused(
            [&] { run(*device, parameter.name == "timings_file" ? "kernel/bfs" : type->name, settings); });
        ++keys_tried;
      }
    }
    const std::string quoted = Value(name).literal();
    check_refused([&] { start(*device, "shallow-water", {"grids.g=" + quoted, "bed=g"}); });
    check_refused([&] { start(*device, "shallow-water", {"series.s=" + quoted, "rain=s"}); });
    for (const std::string& step : {"image = " + quoted, "page = 1\npdf = " + quoted, "scene = " + quoted})
      check_refused([&] { check_figures(*find_lecture(file_with("lecture = \"T\"\n[[steps]]\n" + step))); });
    check_refused([&] { load_scene(name); });
    check_refused([&] { write_file(name, {"new"}); });
  }
  CHECK(keys_tried > 45);
  CHECK(bytes_of(outside) == grid);
  start(*device, "shallow-water", {"terrain=" + scratch.write("served/grid.asc", grid)});
}

TEST_CASE("A raster's library cannot follow a side file out of the served folder", "[serve]") {
  require_gdal();
  if (rerun_in_child({})) return;
  const Scratch scratch;
  std::filesystem::create_directory(scratch.path("served"));
  const std::string header =
      "ENVI\nsamples = 2\nlines = 2\nbands = 1\ndata type = 1\ninterleave = bsq\nmap info = {UTM, 1, 1, 0, "
      "0, 1, 1, 32, North, WGS-84}\n";
  for (const char* name : {"served/own.img", "served/linked.img"})
    std::ignore = scratch.write(name, "\1\2\3\4");
  std::ignore = scratch.write("served/own.hdr", header);
  std::filesystem::create_symlink(scratch.write("secret.hdr", header), scratch.path("served/linked.hdr"));
  const auto open = [&](const char* name) {
    start(*device_for(Backend::cpu), "shallow-water", {"terrain=" + scratch.path(name)});
  };
  open("served/own.img");
  serve_folder(scratch.path("served"), {});
  std::filesystem::copy_file(scratch.path("served/own.img"), scratch.path("served/again.img"));
  std::ignore = scratch.write("served/again.hdr", header);
  open("served/again.img");
  CHECK_MENTIONS(refusal([&] { open("served/linked.img"); }), "outside the served folder");
}

}  // namespace warpglass::test
