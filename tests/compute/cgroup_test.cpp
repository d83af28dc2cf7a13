// The limits of containers and jobs, read from made-up trees of /proc and /sys.
#include "compute/base/cgroup.h"

#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using MachineFiles = std::map<std::string, std::string>;

Cgroups cgroups_of(const Scratch& scratch, const MachineFiles& files) {
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(scratch.path(name)).parent_path());
    std::ignore = scratch.write(name, text);
  }
  return Cgroups(scratch.path(""));
}

const std::string v2_mount = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n";

}  // namespace

TEST_CASE("Cgroups: in v2, the tightest limit between a task and the root applies") {
  const Scratch scratch;
  const std::string job = "sys/fs/cgroup/slurm/job_7/";
  const Cgroups groups =
      cgroups_of(scratch, {{"proc/self/cgroup", "0::/slurm/job_7/step_0/task_0\n"},
                           {"proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + v2_mount},
                           {"sys/fs/cgroup/slurm/memory.max", "90000\n"},
                           {"sys/fs/cgroup/slurm/cpu.max", "800000 100000\n"},
                           {"sys/fs/cgroup/slurm/job_8/memory.max", "10\n"},
                           {job + "memory.max", "5000\n"},
                           {job + "memory.stat", "anon 1000\nfile 3000\nshmem 200\nanon_thp 0\n"},
                           {job + "cpu.max", "250000 100000\n"},
                           {job + "step_0/memory.max", "4500\n"},
                           {job + "step_0/memory.stat", "anon 100\n"},
                           {job + "step_0/task_0/memory.max", "max\n"},
                           {job + "step_0/task_0/cpu.max", "max 100000\n"}});
  // The step has the lower limit, but the job's other steps have left less room.
  CHECK(groups.free_bytes() == 3800);
  CHECK(groups.max_cores() == 3);
  std::ignore = scratch.write(job + "step_0/task_0/memory.max", "700\n");
  CHECK(groups.free_bytes() == 700);
  std::ignore = scratch.write(job + "memory.stat", "anon 5001\n");
  CHECK(groups.free_bytes() == 0);
}

TEST_CASE("Cgroups: in v1, each controller has a hierarchy of its own") {
  const Scratch scratch;
  const std::string job = "my cgroups/memory/slurm/job_7/";
  const Cgroups groups = cgroups_of(
      scratch,
      {{"proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job_7/task_0\n2:cpu,cpuacct:/a:b/c\n0::/\n"},
       {"proc/self/mountinfo", v2_mount + "40 36 0:36 / /my\\040cgroups/memory rw - cgroup cgroup rw,memory\n"
                                          "41 36 0:37 / /cpuset rw - cgroup cgroup rw,cpuset\n"
                                          "42 36 0:38 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"},
       {job + "memory.limit_in_bytes", "5000\n"},
       {job + "memory.stat", "cache 0\nrss 0\ntotal_cache 3000\ntotal_rss 1000\ntotal_shmem 200\n"},
       {job + "task_0/memory.limit_in_bytes", "9223372036854771712\n"},
       {"cpu/a:b/cpu.cfs_quota_us", "100000\n"},
       {"cpu/a:b/cpu.cfs_period_us", "50000\n"},
       {"cpu/a:b/c/cpu.cfs_quota_us", "-1\n"},
       {"cpu/a:b/c/cpu.cfs_period_us", "100000\n"}});
  CHECK(groups.free_bytes() == 3800);
  CHECK(groups.max_cores() == 2);
}

TEST_CASE("Cgroups: a container sees only its own part of the tree") {
  CHECK(cgroups_of(Scratch(), {{"proc/self/cgroup", "0::/\n"},
                               {"proc/self/mountinfo", v2_mount},
                               {"sys/fs/cgroup/memory.max", "5000\n"}})
            .free_bytes() == 5000);
  MachineFiles v1{{"proc/self/cgroup", "4:memory:/pod/box\n"},
                  {"proc/self/mountinfo", "40 36 0:36 /pod/box /memory ro - cgroup cgroup rw,memory\n"},
                  {"memory/memory.limit_in_bytes", "5000\n"}};
  CHECK(cgroups_of(Scratch(), v1).free_bytes() == 5000);
  v1["memory/memory.stat"] = "hierarchical_memory_limit 3000\ntotal_rss 1000\n";
  CHECK(cgroups_of(Scratch(), v1).free_bytes() == 2000);
  v1["proc/self/cgroup"] = "4:memory:/pod/another\n";
  CHECK(!cgroups_of(Scratch(), v1).free_bytes());
}

TEST_CASE("Cgroups: a machine without them sets no limit") {
  const Scratch scratch;
  const Cgroups groups = cgroups_of(scratch, {});
  CHECK(!groups.free_bytes());
  CHECK(!groups.max_cores());
}

}  // namespace warpglass::test
