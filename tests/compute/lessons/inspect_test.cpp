// The profiler: layouts of blocks, instrumented launches, comparisons of kernels, and the source page.
#include <ranges>

#include "app/engine/run/experiment.h"
#include "app/scene/library.h"
#include "compute/analysis/profiling/source.h"
#include "compute/lessons/execution/occupancy_calculator.h"
#include "compute/lessons/timings.h"
#include "compute/numerics/finite_volume/strips.h"
#include "tests/support/process.h"

namespace warpglass::test {
namespace {

Snapshot inspected(Device& device, const std::string& name, const Settings& settings,
                   const Goal& goal = {.steps = 5}) {
  const Scene scene = load_scene(name, settings);
  Experiment experiment(device.shared_from_this(), *scene.type, scene.setup);
  finish(experiment, goal);
  return experiment.snapshot(scene.shown_fields());
}

std::vector<CellRect> pieces_of(const BlockLayout& layout, int wanted) {
  std::vector<CellRect> found;
  for_each_warp(layout, {0, 0, layout.block.x, layout.block.y},
                [&](int warp, std::span<const CellRect> pieces) {
                  if (warp == wanted) found.insert(found.end(), pieces.begin(), pieces.end());
                });
  return found;
}

}  // namespace

TEST_CASE("Warps lie in blocks as CUDA counts threads, and every cell is in exactly one") {
  CHECK(pieces_of(plain_layout({64, 64}, {32, 8}), 3) == std::vector{CellRect{0, 3, 32, 1}});
  CHECK(pieces_of(plain_layout({64, 64}, {16, 16}), 1) ==
        std::vector{CellRect{0, 2, 16, 1}, CellRect{0, 3, 16, 1}});
  CHECK(pieces_of(plain_layout({64, 64}, {10, 10}), 3) == std::vector{CellRect{6, 9, 4, 1}});

  const CellRect all{0, 0, 131, 45};
  int layouts = 0;
  for (const BlockLayout& layout :
       {plain_layout({131, 45}, {32, 8}), plain_layout({131, 45}, {10, 10}),
        plain_layout({131, 45}, {1, 256}), strips_2d({131, 45}, 2, 4, 6).layout,
        strips_2d({131, 45}, 3, 4, 500).layout, strips_3d({131, 45, 20}, 2, 8, 50).layout}) {
    INFO("layout " << ++layouts);
    std::vector<int> visits(static_cast<std::size_t>(all.columns) * all.rows);
    for_each_block(layout, all, [&](int number, CellRect block) {
      CHECK((number >= 0 && number < layout.blocks));
      for_each_warp(layout, block, [&](int /*warp*/, std::span<const CellRect> pieces) {
        for (const CellRect piece : pieces) {
          const CellRect part = piece.within(all);
          for (int x = part.x; x < part.x + part.columns && !part.empty(); ++x)
            ++visits[part.y * all.columns + x];
        }
      });
    });
    CHECK(visits == std::vector(visits.size(), 1));
  }
}

ON_EVERY_BACKEND("Neither inspecting nor a block's shape changes a run") {
  const Settings small{"cells=[75, 50]", "kernels=portable"};
  const std::vector<float> plain =
      values_of(inspected(device, "shallow-water/dam-break", small, {.steps = 40}), "depth");
  for (const std::string shape : {"auto", "10x10", "1x256"}) {
    const Scene scene = load_scene(
        "shallow-water/dam-break",
        small + Settings{"inspect.panel=kernel", "inspect.overlay=fronts", "inspect.block=" + shape});
    Experiment experiment(device.shared_from_this(), *scene.type, scene.setup);
    finish(experiment, {.steps = 20});
    const auto inspection = experiment.snapshot({}).inspection;
    CHECK(inspection->trial->difference == 0);
    CHECK(inspection->step_profile->launch.kernel == "water_stage");
    if (shape == "10x10") CHECK(inspection->step_profile->launch.layout.blocks == 8 * 5);
    finish(experiment, {.steps = 40});
    CHECK(values_of(experiment.snapshot({}), "depth") == plain);
  }
}

ON_EVERY_BACKEND(
    "Every simulation shows its kernel's launch and source, and agrees with its plainest kernel") {
  const bool is_cuda = device.backend() == Backend::cuda;
  const std::vector<std::pair<std::string, Settings>> runs{
      {"shallow-water/dam-break", {"cells=[150, 90]"}},
      {"euler/shock-bubble", {"cells=[150, 90]"}},
      {"euler/shock-bubble", {"cells=[90, 60]", "scheme=weno5"}},
      {"euler-3d/explosion", {"cells=[30, 20, 12]"}},
      {"heat/spreading-spot", {}},
      {"wave/double-slit", {}},
      {"advection/swirl", {}},
      {"microlensing/star-field", {"pixels=64", "rays=10", "method=direct"}},
      {"microlensing/star-field", {"pixels=64", "rays=10"}},
      {"minimise/landscape-5d", {"grid=12", "method=brute-force"}},
      {"acoustics/seamount", {"pixels=[64, 32]", "beams=100"}},
      {"navier-stokes/wing", {"cells=[40, 18]"}},
      {"inpaint/writing", {"size=[96, 54]"}},
      {"nbody/plummer", {"count=700"}},
      {"algebraic/kummer", {"pixels=64", "spin=0"}},
      {"simplify/wipe", {"model_triangles=1000"}},
      {"tessellate/jug", {"pixel_error=4"}},
      {"patches/curl", {"levels=6"}},
      {"correlation/brute-force", {"galaxies=3000"}},
      {"matrix", {"size=[256, 256, 256]"}}};
  for (const auto& [name, settings] : runs) {
    INFO(name << " " << Value(Value::List(settings.begin(), settings.end())).literal());
    const Snapshot snapshot =
        inspected(device, name, settings + Settings{"inspect.panel=kernel"}, {.position = 1e-3});
    const Inspection& inspection = *snapshot.inspection;
    REQUIRE(inspection.error.empty());
    CHECK(inspection.trial->difference < 1e-3);
    CHECK(inspection.trial->work_per_second > 0);
    const Launch& launch = inspection.step_profile->launch;
    INFO(launch.kernel);
    const KernelSource source = find_source(launch.kernel, launch.file).value_or(KernelSource{});
    REQUIRE(source.end_line > source.first_line + 2);
    CHECK(source.lines[source.end_line - 1].ends_with('}'));
    CHECK(inspection.step_profile->schedule_is_modelled == !is_cuda);
    CHECK(std::ssize(launch.blocks) == launch.layout.blocks);
    if (inspection.kernel_profile.halo > 0) CHECK(inspection.layout_on(snapshot.fields.front()));
    if (!is_cuda) continue;

    CHECK(std::ranges::all_of(launch.blocks, [&](BlockRun run) {
      return run.end_microseconds >= run.start_microseconds && run.end_microseconds < 1e6F &&
             run.sm < 2 * device.sm_count();
    }));
    const KernelResources resources = launch.resources.value_or(KernelResources{});
    CHECK(resources.registers > 0);
    CHECK(lessons::Occupancy(lessons::gpu_like(lessons::architecture_of(device)),
                             {launch.layout.threads, resources.registers, resources.shared_bytes})
              .blocks == resources.blocks_per_sm);
  }
}

TEST_CASE("An instrumented launch finds blocks on every SM, and starts as many as fit", "[cuda]") {
  const auto device = device_for(Backend::cuda);
  for (const std::string kernels : {"tuned", "portable"}) {
    // When another program takes a turn on the GPU, blocks may come back on other SMs. So the test tries
    // again.
    CHECK(eventually([&] {
      const Snapshot snapshot =
          inspected(*device, "euler/shock-bubble",
                    {"cells=[2048, 2048]", "inspect.overlay=order", "kernels=" + kernels});
      const Launch& launch = snapshot.inspection->step_profile->launch;
      // Later, warps give their registers back one by one, and a block can start before another has ended.
      const float early =
          0.5F * std::ranges::min(launch.blocks, {}, &BlockRun::end_microseconds).end_microseconds;
      std::map<int, int> at_once;
      for (const BlockRun run : launch.blocks) at_once[run.sm] += run.start_microseconds < early ? 1 : 0;
      return std::ssize(at_once) == device->sm_count() &&
             std::ranges::max(at_once | std::views::values) ==
                 launch.resources.value_or(KernelResources{}).blocks_per_sm;
    }));
  }
}

ON_EVERY_BACKEND("The warps that straddle a shoreline or a shock are those that it runs through") {
  const Settings common{"cells=[128, 8]",         "x=[0, 128]",        "y=[0, 8]", "kernels=portable",
                        "inspect.overlay=fronts", "inspect.block=32x1"};
  const auto found = [&](const char* simulation, const std::string& setting) {
    return inspected(device, simulation, common + Settings{setting}, {.steps = 0})
        .inspection->front_warps.value_or(FrontWarps{});
  };
  const FrontWarps shore = found("shallow-water", "surface=x < 40 && y < 3 ? 1 : 0");
  CHECK(shore.warps == 32);
  CHECK(shore.cells == std::vector{CellRect{32, 0, 32, 1}, CellRect{32, 1, 32, 1}, CellRect{32, 2, 32, 1}});
  CHECK(found("shallow-water", "surface=x < 64 ? 1 : 0").count == 0);
  const FrontWarps shock = found("euler", "pressure=x < 100 ? 5 : 1");
  CHECK(shock.count == 8);
  CHECK(shock.cells.at(0) == CellRect{96, 0, 32, 1});
  CHECK(found("euler", "pressure=1 + x / 100").count == 0);
}

TEST_CASE("A kernel's source is found with its comment, and cut into tokens that cover it") {
  const KernelSource source = find_source("conduct_heat").value_or(KernelSource{});
  REQUIRE(source.file == "compute/simulations/pde/heat/heat_kernels.h");
  CHECK(source.lines[source.first_line].starts_with("/// Each cell"));
  CHECK(source.lines[source.end_line - 1] == "}");
  CHECK(!find_source("cublasSgemm"));
  std::string whole;
  std::map<std::string_view, Token::Kind> kinds;
  for (const Token& token : tokens_of("  const Cell x = 0.5F * threadIdx.x;  // Half of it.")) {
    whole += token.text;
    kinds[token.text] = token.kind;
  }
  CHECK(whole == "  const Cell x = 0.5F * threadIdx.x;  // Half of it.");
  CHECK(kinds.at("const") == Token::Kind::keyword);
  CHECK(kinds.at("Cell") == Token::Kind::type);
  CHECK(kinds.at("0.5F") == Token::Kind::number);
  CHECK(kinds.at("threadIdx") == Token::Kind::gpu);
  CHECK(kinds.at("// Half of it.") == Token::Kind::comment);

  const auto first_kind = [](std::string_view line) { return tokens_of(line).front().kind; };
  for (const char* line :
       {"__global__ void", "__launch_bounds__(256, 1)", "__shared__", "__syncthreads();", "atomicAdd(a, 1)"})
    CHECK(first_kind(line) == Token::Kind::gpu);
  CHECK(tokens_of("#pragma unroll").front().text == "#pragma");
  CHECK(first_kind("#pragma unroll") == Token::Kind::keyword);
  CHECK(first_kind("size_t i") == Token::Kind::type);
}

TEST_CASE("Text is looked for in the kernel first, and then in the rest of its file") {
  const KernelSource source = find_source("sum_sequential").value_or(KernelSource{});
  const std::size_t barrier = find_line(source, "__syncthreads").value_or(0);
  CHECK((barrier > source.first_line && barrier < source.end_line));
  CHECK(find_line(source, "sum_by_atomics").value_or(source.end_line) < source.first_line);
  CHECK(!find_line(source, "wait_for_group"));
  CHECK(!find_line(source, ""));
}

TEST_CASE("A saved scene that looks for text which a kernel no longer has shows the source, and says so") {
  opengl();
  const Scratch scratch;
  const auto still = [&](const std::string& wanted) {
    const std::string scene = scratch.write(
        "saved.toml",
        "format = 1\nbase = \"atomics/barrier\"\n[inspect]\npanel = \"source\"\nfind = \"" + wanted + "\"\n");
    const std::string picture = scratch.path("still " + wanted + ".png");
    const Result result =
        warpglass({"render", scene, "--backend", "cpu", "--size", "640x360", "-o", picture});
    INFO(result.err);
    REQUIRE(result.status == 0);
    return read_png(picture).rgb;
  };
  const auto plain = still("");
  const auto stale = still("wait_for_group");
  // The remark is one line of text. All else, and so the source, is drawn as if nothing were looked for.
  constexpr std::ptrdiff_t row_bytes = std::ptrdiff_t{3} * 640;
  // A letter's pixels can round differently when it lies elsewhere in the font's texture.
  const auto is_close = [](int a, int b) { return std::abs(a - b) <= 8; };
  const auto first = std::ranges::mismatch(plain, stale, is_close).in1;
  REQUIRE(first != plain.end());
  const auto last = std::mismatch(plain.rbegin(), plain.rend(), stale.rbegin(), is_close).first.base();
  CHECK(last - first < 20 * row_bytes);
}

}  // namespace warpglass::test
