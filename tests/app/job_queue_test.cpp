// The job queue by itself. The tests play the runner's part, on made-up devices, so there is no worker
// thread.
#include "app/engine/session/job_queue.h"

#include "app/scene/library.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

const DeviceInfo made_up_cuda{.backend = Backend::cuda, .processor = Processor::discrete_gpu};
const DeviceInfo made_up_opencl{.backend = Backend::opencl, .processor = Processor::discrete_gpu};

/// A queue that notes down its jobs. After CUDA it tries OpenCL, and then the CPU.
struct QueueFixture {
  struct StartedJob {
    int number;
    DeviceInfo device;
    bool restart;
  };

  explicit QueueFixture(const std::string& scene = "euler/sod") : document(load_scene(scene), made_up_cuda) {}

  /// Returns the job's number.
  int edit(const std::string& key, const Value& value) {
    document.apply({{{key, value}}});
    queue.submit({.state = document.state(), .edited_key = key}, false);
    return started.back().number;
  }
  int open(const std::string& name) {
    queue.submit({.state = document.propose(load_scene(name)), .opens = true}, true);
    return started.back().number;
  }
  /// Refuses the latest job with a fault of its device.
  std::optional<Notice> fail(DeviceError::Kind kind) {
    const StartedJob job = started.back();
    const DeviceError fault(job.device.backend, kind, "fault " + std::to_string(job.number));
    return queue.refuse({job.number, InputError(fault.what()), fault});
  }

  std::vector<StartedJob> started;
  bool holds_memory = false;
  Document document;
  JobQueue queue{
      document,
      {.start = [this](int job, const DocumentState& state,
                       bool restart) { started.push_back({job, state.device, restart}); },
       .free_memory = [this] { return std::exchange(holds_memory, false); },
       .next_device =
           [](const DeviceInfo& failed) { return failed == made_up_cuda ? made_up_opencl : DeviceInfo{}; }}};
};

}  // namespace

TEST_CASE("A refused job takes the set-up back to the last good one, and leaves the view") {
  QueueFixture fixture;
  fixture.edit("gamma", 1.5);
  // The runner skipped the first job, so one answer settles both.
  fixture.queue.accept(fixture.edit("gamma", 1.6));
  CHECK(!fixture.queue.is_busy());

  const int bad = fixture.edit("density", "1 +");
  fixture.document.set("view.zoom", 3);
  const Notice notice =
      fixture.queue.refuse({bad, InputError("density", "it ends early")}).value_or(Notice{});
  CHECK(notice.text == "density: it ends early");
  CHECK(notice.edited_key == "density");
  CHECK(notice.refused_values.empty());
  const Scene& scene = fixture.document.scene();
  CHECK(scene.get("density") == fixture.document.state().opened.get("density"));
  CHECK(scene.get("gamma") == Value(1.6));
  CHECK(scene.get("view.zoom") == Value(3));
}

TEST_CASE("A refusal is ignored while a newer job is under way") {
  QueueFixture fixture;
  const int older = fixture.edit("density", "1 +");
  const int newer = fixture.edit("density", "1 + x");
  CHECK(!fixture.queue.refuse({older, InputError("density", "it ends early")}));
  CHECK(fixture.document.scene().get("density") == Value("1 + x"));
  fixture.queue.accept(newer);
  CHECK(fixture.queue.last_good().scene.get("density") == Value("1 + x"));
}

TEST_CASE("The refusal of a file holds on to it, with its columns") {
  QueueFixture fixture("shallow-water");
  const int job = fixture.edit("wave", "/data/tide.csv");
  const InputError reason = InputError("wave", "which column is the level?").with_columns({"a", "b"});
  const Notice notice = fixture.queue.refuse({job, reason}).value_or(Notice{});
  CHECK(notice.refused_values == Values{{"wave", "/data/tide.csv"}});
  CHECK(notice.refused_file.key == "wave");
  CHECK(notice.refused_file.columns == Settings{"a", "b"});
}

TEST_CASE("A scene replaces the document only when its job is accepted") {
  QueueFixture fixture;
  CHECK(fixture.queue.refuse({fixture.open("wave"), InputError("it cannot run")}));
  CHECK(!fixture.document.can_undo());
  const int job = fixture.open("heat");
  CHECK(fixture.queue.is_opening());
  CHECK(fixture.document.scene().name == "euler/sod");
  fixture.queue.accept(job);
  CHECK(!fixture.queue.is_opening());
  CHECK(fixture.document.scene().name == "heat");
  CHECK(fixture.document.can_undo());
}

TEST_CASE("A scene that does not fit is tried with memory freed, and then on each next device") {
  QueueFixture fixture;
  fixture.holds_memory = true;
  fixture.open("heat");
  for (const DeviceInfo& next : {made_up_cuda, made_up_opencl, DeviceInfo{}}) {
    REQUIRE(!fixture.fail(DeviceError::Kind::out_of_memory));
    CHECK(fixture.started.back().device == next);
    CHECK(fixture.document.state().device == made_up_cuda);
  }
  CHECK(fixture.queue.accept(fixture.started.back().number).fallback_reason == "fault 2");
  CHECK(fixture.document.state().device.backend == Backend::cpu);
}

TEST_CASE("A job stays on its device if it is only too large, or if the user named that") {
  QueueFixture fixture;
  fixture.edit("cells", Value::pair(9000, 9000));
  CHECK(fixture.fail(DeviceError::Kind::out_of_memory));

  fixture.document.use_device(made_up_opencl);
  fixture.queue.submit({.state = fixture.document.state(), .device_is_chosen = true}, true);
  CHECK(fixture.fail(DeviceError::Kind::unusable));
  CHECK(fixture.queue.refusal_fault());
  CHECK(fixture.started.size() == 2);
  CHECK(fixture.document.state().device == made_up_cuda);
}

TEST_CASE("A lost device moves the scene on once, however often it is reported") {
  QueueFixture fixture;
  fixture.queue.remember_gpu(made_up_cuda);
  fixture.queue.recover_from({Backend::opencl, DeviceError::Kind::lost, "another device is lost"});
  CHECK(fixture.started.empty());
  for (int report = 0; report < 2; ++report)
    fixture.queue.recover_from({Backend::cuda, DeviceError::Kind::lost, "it is lost"});
  REQUIRE(fixture.started.size() == 1);
  CHECK(fixture.started.back().restart);
  CHECK(fixture.document.state().device == made_up_opencl);
  CHECK(!fixture.queue.last_gpu());
}

TEST_CASE("When one side of a comparison loses its device, it joins the other") {
  QueueFixture fixture;
  fixture.queue.accept(fixture.edit("compare.backend_a", "opencl"));
  fixture.queue.recover_from({Backend::opencl, DeviceError::Kind::lost, "it is lost"});
  CHECK(fixture.document.scene().get("compare.backend_a") == Value("same"));
  CHECK(fixture.started.back().device == made_up_cuda);
  CHECK(fixture.queue.accept(fixture.started.back().number).fallback_reason == "it is lost");
}

TEST_CASE("A rewind takes back the sliders in the document and in the last good state") {
  QueueFixture fixture;
  const Setup then = fixture.document.state().sized().setup;
  fixture.queue.accept(fixture.edit("cfl", 0.25));
  fixture.queue.rewind_to(then);
  CHECK(fixture.document.scene().get("cfl") == fixture.document.state().opened.get("cfl"));
  CHECK((fixture.queue.last_good() == fixture.document.state()));
}

}  // namespace warpglass::test
