// `warpglass sweep`: its axes and outputs, failed runs, resuming after a kill, and sharing the runs under MPI
// and Slurm.
#include <csignal>
#include <fstream>
#include <list>

#include "app/cli/compute/cluster.h"
#include "app/cli/compute/lease.h"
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

/// The number of runs that the processes of a shared sweep say they did, in all.
int runs_reported(const std::string& err) {
  const std::string phrase = "this process did ";
  int runs = 0;
  for (std::size_t at = 0; (at = err.find(phrase, at)) != std::string::npos;)
    runs += std::stoi(err.substr(at += phrase.size()));
  return runs;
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
  CHECK(mpirun.out() == scratch.path("a/results.csv\n"));
  CHECK(table_in(scratch.path("a")) == serial_table(scratch));
}

TEST_CASE("A process that is alone does the whole sweep, whatever rank it has inherited") {
  const Scratch scratch;
  const Settings serial = serial_table(scratch);
  const std::map<std::string, Settings> jobs{
      {"shell", {"SLURM_PROCID=0", "SLURM_LOCALID=0", "SLURM_NTASKS=4", "SLURM_STEP_NUM_TASKS=4"}},
      {"batch", {"SLURM_PROCID=0", "SLURM_LOCALID=0", "SLURM_NTASKS=4"}},
      {"array", {"SLURM_ARRAY_TASK_ID=2", "SLURM_ARRAY_TASK_COUNT=4", "SLURM_ARRAY_TASK_MAX=3"}},
      {"gaps", {"SLURM_ARRAY_TASK_ID=7", "SLURM_ARRAY_TASK_COUNT=2", "SLURM_ARRAY_TASK_MAX=7"}},
      {"mpi", {"OMPI_COMM_WORLD_RANK=1", "OMPI_COMM_WORLD_LOCAL_RANK=1", "OMPI_COMM_WORLD_SIZE=3"}}};
  for (const auto& [name, variables] : jobs) {
    INFO(name);
    CHECK(warpglass(tubes + Settings{"--out", scratch.path(name)}, no_opengl + variables).status == 0);
    CHECK(table_in(scratch.path(name)) == serial);
  }
}

TEST_CASE("Processes in one folder do each run once, also on a file system with no locks") {
  const Scratch scratch;
  const Settings sweep = tubes + Settings{"--backend", "cpu", "--vary", "cfl=0.1:0.4:10", "--out"};
  REQUIRE(warpglass(sweep + Settings{scratch.path("serial")}, no_opengl).status == 0);
  for (const std::string faults : {"none", "no-locks"}) {
    INFO(faults);
    const std::string out = scratch.path(faults);
    std::filesystem::create_directory(out);
    std::filesystem::copy(scratch.path("serial/run-0001"), scratch.path(faults + "-first"));
    // The first run is held back until all the others are done.
    std::unique_ptr<Lease> first = Leases(out).try_acquire("run-0001", TakeOver::no);
    std::list<Process> processes;
    for (int i = 0; i < 3; ++i)
      processes.emplace_back(with_faults(faults) + no_opengl + Settings{program()} + sweep + Settings{out});
    for (const Process& process : processes)
      REQUIRE(eventually([&] { return process.err().find("80 runs") != std::string::npos; }));
    REQUIRE(eventually([&] { return std::filesystem::exists(out + "/run-0080/summary.json"); }));
    CHECK(!std::filesystem::exists(out + "/run-0001"));
    // That run is supplied from here, since a process that did every run would report no count.
    std::filesystem::rename(scratch.path(faults + "-first"), out + "/run-0001");
    first.reset();
    int runs = 0;
    for (Process& process : processes) {
      CHECK(process.wait() == 0);
      runs += runs_reported(process.err());
    }
    CHECK(runs == 79);
    CHECK(table_in(out) == table_in(scratch.path("serial")));
    CHECK(files_in(out) == files_in(scratch.path("serial")));
  }
}

TEST_CASE("A process waits for another's run, and takes it over if that one is killed") {
  const Scratch scratch;
  const std::string out = scratch.path("a");
  const Settings sweep = no_opengl + Settings{program()} + tubes +
                         Settings{"--backend", "cpu", "--set", "cells=[1200, 2]", "--out", out};
  const Process doomed(sweep);
  REQUIRE(eventually([&] { return std::filesystem::exists(out + "/run-0001"); }));
  doomed.signal(SIGSTOP);
  Process impatient(sweep);
  Process survivor(sweep);
  REQUIRE(eventually([&] { return std::filesystem::exists(out + "/run-0008/summary.json"); }));
  REQUIRE(eventually([&] { return impatient.err().find("8 runs") != std::string::npos; }));
  // The stopped process still has the first run, unless the signal came late.
  if (!std::filesystem::exists(out + "/run-0001/summary.json")) {
    impatient.signal(SIGTERM);
    CHECK(impatient.wait() == 130);
    CHECK(!std::filesystem::exists(out + "/results.csv"));
  }
  doomed.signal(SIGKILL);
  CHECK(survivor.wait() == 0);
  const Settings table = table_in(out);
  CHECK(std::ranges::count_if(table, [](const auto& row) { return row.find(",ok,") != row.npos; }) == 8);
}

TEST_CASE("A lease from another node is taken over only once it goes a whole term without renewal") {
  const Scratch scratch;
  constexpr std::chrono::milliseconds term(100);
  Leases leases(scratch.path(""), term);
  std::string text = "another node\n";
  for (int renewal = 0; renewal < 3; ++renewal) {
    std::ofstream(scratch.path(".run.lease")) << (text += '.');
    CHECK(leases.try_acquire("run", TakeOver::yes) == nullptr);
    std::this_thread::sleep_for(term);
  }
  CHECK(leases.try_acquire("run", TakeOver::no) == nullptr);
  std::unique_ptr<Lease> lease = leases.try_acquire("run", TakeOver::yes);
  REQUIRE(lease != nullptr);
  CHECK(lease->is_held());
  CHECK(eventually([&] { return bytes_of(scratch.path(".run.lease")).ends_with("..."); }));

  // A holder that has been replaced knows it, and leaves its successor's file alone.
  std::filesystem::remove(scratch.path(".run.lease"));
  const std::unique_ptr<Lease> successor = leases.try_acquire("run", TakeOver::no);
  CHECK(!lease->is_held());
  lease.reset();
  CHECK(successor->is_held());
}

TEST_CASE("The processes on a node take its GPUs in turn") {
  const auto local_rank = [](const std::map<std::string, int>& variables) {
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread reads the environment.
    for (const auto& [name, value] : variables) setenv(name.c_str(), std::to_string(value).c_str(), 1);
    const Rank rank = Rank::of_this_process();
    for (const auto& [name, value] : variables) unsetenv(name.c_str());
    // NOLINTEND(concurrency-mt-unsafe)
    return rank.local_rank;
  };
  CHECK(local_rank({{"SLURM_PROCID", 6}, {"SLURM_LOCALID", 2}, {"PMI_RANK", 6}}) == 2);
  CHECK(local_rank({{"SLURM_PROCID", 0}, {"SLURM_LOCALID", 0}, {"PMI_RANK", 7}, {"MPI_LOCALRANKID", 3}}) ==
        3);
  CHECK(local_rank({{"SLURM_PROCID", 0},
                    {"SLURM_LOCALID", 0},
                    {"OMPI_COMM_WORLD_RANK", 5},
                    {"OMPI_COMM_WORLD_LOCAL_RANK", 1}}) == 1);
  CHECK(local_rank({{"SLURM_ARRAY_TASK_ID", 7}, {"SLURM_ARRAY_TASK_MIN", 1}, {"SLURM_ARRAY_TASK_STEP", 2}}) ==
        3);
  CHECK(local_rank({{"SLURM_ARRAY_TASK_ID", 1},
                    {"SLURM_PROCID", 1},
                    {"SLURM_LOCALID", 1},
                    {"SLURM_STEP_NUM_TASKS", 2}}) == 3);
}

}  // namespace warpglass::test
