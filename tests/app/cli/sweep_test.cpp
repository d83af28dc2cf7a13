// `warpglass sweep`: its axes and outputs, failed runs, resuming after a kill, and sharing the runs under MPI
// and Slurm.
#include <csignal>

#include "app/scene/library.h"
#include "app/scene/sweep_plan.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "tests/support/video.h"
#include "tests/support/water.h"

namespace warpglass::test {
namespace {

const Settings tubes{"sweep",  "euler/sod",       "--set",  "cells=[60, 2]",
                     "--vary", "gamma=1.2:1.8:4", "--vary", "scheme=minmod,lax-friedrichs"};
/// Hides OpenGL. The contact sheet is slow to draw in software, and only one test looks at it.
const Settings no_opengl{"__EGL_VENDOR_LIBRARY_FILENAMES=/no/such/file"};

/// The table's lines, each without its last cell, which is a timing.
Settings table_in(const std::string& folder) {
  const std::string text = bytes_of(folder + "/results.csv");
  Settings lines;
  for (const std::string_view line : split_lines(text)) lines.emplace_back(line.substr(0, line.rfind(',')));
  return lines;
}

Settings serial_table(const Scratch& scratch) {
  REQUIRE(warpglass(tubes + Settings{"--out", scratch.path("serial")}, no_opengl).status == 0);
  REQUIRE(table_in(scratch.path("serial")).size() == 9);
  return table_in(scratch.path("serial"));
}

}  // namespace

TEST_CASE("An axis is linear, logarithmic or listed, and a bad one is refused") {
  const Scene scene = load_scene("euler/shock-bubble");
  const auto values = [&](const std::string& axis) {
    return Value(SweepPlan(scene, Settings{axis}).axes().front().values).literal();
  };
  CHECK(values("gravity=0.1:0.4:4") == "[0.1, 0.2, 0.3, 0.4]");
  CHECK(values("constants.bubble=0.01:1:3:log") == "[0.01, 0.1, 1]");
  CHECK(values("cells=[8,4]:[32,4]:3:log") == "[[8, 4], [16, 4], [32, 4]]");
  CHECK(values("gamma=1.4, 3/2") == "[1.4, 1.5]");
  CHECK(values("u=max(x, y),x < 1 ? 1 : 0") == R"-(["max(x, y)", "x < 1 ? 1 : 0"])-");
  const std::map<std::string, std::string> causes{{"gama=1,2", "did you mean 'gamma'"},
                                                  {"gamma", "expected KEY="},
                                                  {"gamma=1:2", "FROM:TO:COUNT"},
                                                  {"gamma=1:2:0", "the count"},
                                                  {"gamma=a:2:3", "a number"},
                                                  {"gravity=0:2:3:log", "above zero"},
                                                  {"gamma=1.4,,2", "missing"},
                                                  {"gamma=0,0.5", "from"},
                                                  {"scheme=minmod,roe", "no choice 'roe'"},
                                                  {"view.zoom=1,2", "can be varied"},
                                                  {"cells=[1,1]:[2,2]:5", "twice"}};
  for (const auto& entry : causes) CHECK_MENTIONS(refusal([&] { values(entry.first); }), entry.second);
}

ON_EVERY_BACKEND("sweep writes a table, a sheet and each run's data") {
  const Scratch scratch;
  const Settings backend{"--backend", std::string(name_of(device.backend())), "--until", "0.1"};
  const Result result = warpglass(tubes + backend + Settings{"--out", scratch.path("a")});
  REQUIRE(result.status == 0);
  CHECK_MENTIONS(result.err, "8 runs, which need about ");
  const Settings table = table_in(scratch.path("a"));
  REQUIRE(table.size() == 9);
  CHECK(table[0] == "gamma,scheme,time,steps,mass,energy,profile_error,status,error,folder");
  CHECK(table[4].starts_with("1.4,lax-friedrichs,0.1,"));
  CHECK(table[4].ends_with(",ok,,run-0004"));
  CHECK(read_npy(scratch.path("a/run-0004/density.npy")) ==
        values_of(run(device, "euler/sod", {"cells=[60, 2]", "scheme=lax-friedrichs", "end_time=0.1"}),
                  "density"));
  CHECK(count_colours(read_png(scratch.path("a/sheet.png"))) > 150);
  CHECK(load_scene(scratch.path("a/sheet.png")).varied.size() == 2);
  CHECK_MENTIONS(warpglass({"sweep", scratch.path("a/sheet.png"), "--out", scratch.path("a")}).err,
                 "8 are done");
}

TEST_CASE("A run that fails is marked and the rest go on, also with no OpenGL") {
  const Scratch scratch;
  const Result result = warpglass({"sweep", "euler/sod", "--set", "cells=[60, 2]", "--vary", "cfl=1.9,7,0.4",
                                   "--vary", "u=0,=1+1", "--out", scratch.path("a")},
                                  no_opengl);
  CHECK(result.status == 1);
  CHECK_MENTIONS(result.err, "sheet.png was skipped");
  CHECK_MENTIONS(result.err, "5 of 6 runs failed");
  const Settings table = table_in(scratch.path("a"));
  REQUIRE(table.size() == 7);
  CHECK_MENTIONS(table[1], ",failed,\"the solution blew up");
  CHECK_MENTIONS(table[3], ",failed,\"cfl: expected a value from");
  CHECK_MENTIONS(table[5], ",ok,");
  CHECK(table[6].starts_with("0.4,'=1+1,"));

  const Result hopeless = warpglass(tubes + Settings{"--set", "density=1 +", "--out", scratch.path("b")});
  CHECK(hopeless.status == 2);
  CHECK(!std::filesystem::exists(scratch.path("b")));
}

TEST_CASE("A killed sweep does only what is missing, and another sweep's folder is refused") {
  const Scratch scratch;
  const Settings slow = tubes + Settings{"--backend", "cpu", "--set", "cells=[1200, 2]", "--out"};
  const std::string out = scratch.path("a");
  {
    const Process first(no_opengl + Settings{program()} + slow + Settings{out});
    REQUIRE(eventually([&] { return std::filesystem::exists(out + "/run-0002/summary.json"); }));
    first.signal(SIGKILL);
  }
  REQUIRE(!std::filesystem::exists(out + "/results.csv"));
  std::filesystem::resize_file(out + "/run-0002/pressure.npy", 200);
  const auto written = std::filesystem::last_write_time(out + "/run-0001/density.npy");
  const Result again = warpglass(slow + Settings{out, "--set", "view.field=mach"}, no_opengl);
  CHECK(again.status == 0);
  CHECK_MENTIONS(again.err, "are done");
  CHECK((std::filesystem::last_write_time(out + "/run-0001/density.npy") == written));
  CHECK(read_npy(out + "/run-0002/pressure.npy").size() == 2400);
  REQUIRE(warpglass(slow + Settings{scratch.path("whole")}, no_opengl).status == 0);
  CHECK(table_in(out) == table_in(scratch.path("whole")));

  const std::string table = bytes_of(out + "/results.csv");
  for (const Settings& change :
       {Settings{"--set", "theta=2"}, {"--until", "0.1"}, {"--vary", "cfl=0.1,0.2"}}) {
    const Result refused = warpglass(slow + Settings{out} + change);
    CHECK(refused.status == 2);
    CHECK_MENTIONS(refused.err, "holds a different sweep");
  }
  CHECK(bytes_of(out + "/results.csv") == table);
}

TEST_CASE("A sweep stops if an input, or a file beside it, changes on the way") {
  const Scratch scratch;
  const std::string land =
      scratch.write("land.asc", esri_text({40, 40}, 1, [](int x, int) { return -1 - x; }));
  const std::string out = scratch.path("a");
  Process sweep(no_opengl + Settings{program(), "sweep", "shallow-water", "--backend", "cpu", "--set",
                                     "terrain=" + land, "--vary", "gravity=1:9:5000", "--out", out});
  REQUIRE(eventually([&] { return std::filesystem::exists(out + "/run-0002/summary.json"); }));
  std::ignore = scratch.write("land.prj", "\n");
  CHECK(sweep.wait() == 1);
  CHECK_MENTIONS(sweep.err(), "land.asc changed while the sweep ran");
}

TEST_CASE("A sweep of a million runs that cannot fit is refused within a second") {
  const Scratch scratch;
  Process sweep({program(), "sweep", "heat", "--backend", "cpu", "--set", "cells=[2000, 2000]", "--vary",
                 "diffusivity=1:2:1000", "--vary", "cfl=0.1:0.9:1000", "--out", scratch.path("a")});
  CHECK(sweep.wait() == 1);
  CHECK_MENTIONS(sweep.err(), "this sweep needs about 16");
  CHECK((is_sanitized || sweep.processor_time() < Seconds(1)));
  CHECK(files_in(scratch.path("")).empty());
}

TEST_CASE("No two columns of a sweep's table have one name") {
  const Scratch scratch;
  REQUIRE(
      warpglass({"sweep", "matrix", "--set", "size=[8, 8, 8]", "--vary", "a=1,2", "--out", scratch.path("a")},
                no_opengl)
          .status == 0);
  const std::string header = table_in(scratch.path("a")).front();
  CHECK_MENTIONS(header, ",result_error,");
  CHECK(header.find(",error,") == header.rfind(",error,"));
}

TEST_CASE("Under mpirun, processes share a sweep and write the serial table") {
  if (Process({"sh", "-c", "command -v mpirun"}).wait() != 0) SKIP("mpirun is not installed");
  const Scratch scratch;
  // Open MPI keeps sockets in its temporary folder, whose path must be short.
  Process mpirun(no_opengl +
                 Settings{"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1", "TMPDIR=/tmp",
                          "mpirun", "--oversubscribe", "-n", "3", program()} +
                 tubes + Settings{"--out", scratch.path("a")});
  const int status = mpirun.wait();
  INFO(mpirun.err());
  REQUIRE(status == 0);
  CHECK_MENTIONS(mpirun.err(), "shared among 3 processes");
  CHECK(table_in(scratch.path("a")) == serial_table(scratch));
}

TEST_CASE("Under Slurm, each task takes its share, and a lone batch script takes all") {
  const Scratch scratch;
  const Settings serial = serial_table(scratch);
  const auto task = [&](const std::string& out, const Settings& variables) {
    return warpglass(tubes + Settings{"--out", scratch.path(out)},
                     no_opengl + Settings{"SLURM_JOB_ID=7"} + variables)
        .status;
  };
  const Settings array{"SLURM_ARRAY_TASK_COUNT=2", "SLURM_ARRAY_TASK_MIN=1", "SLURM_ARRAY_TASK_MAX=3",
                       "SLURM_ARRAY_TASK_STEP=2"};
  for (int rank = 0; rank < 4; ++rank) {
    CHECK(!std::filesystem::exists(scratch.path("a/results.csv")));
    CHECK(task("a", array + Settings{formatted("SLURM_ARRAY_TASK_ID={}", rank / 2 * 2 + 1),
                                     formatted("SLURM_PROCID={}", rank % 2), "SLURM_STEP_NUM_TASKS=2"}) == 0);
    if (rank == 0) CHECK(files_in(scratch.path("a")) == Settings{"run-0001", "run-0005", "sweep.json"});
  }
  CHECK(table_in(scratch.path("a")) == serial);
  CHECK(task("b", {"SLURM_PROCID=0", "SLURM_NTASKS=4"}) == 0);
  CHECK(table_in(scratch.path("b")) == serial);
  CHECK(task("c", array + Settings{"SLURM_ARRAY_TASK_ID=1", "SLURM_ARRAY_TASK_MAX=7"}) == 2);
}

}  // namespace warpglass::test
