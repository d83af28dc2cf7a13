
#include "compute/base/format.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/models.h"
#include "compute/lessons/occupancy/calculator.h"
#include "compute/lessons/occupancy/exercises.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Card : std::uint8_t { current };  ///< Then one for each of known_gpus().
  Card gpu = Card::current;
  int block = 256;
  int registers = 32;
  int shared_bytes = 0;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    std::vector<std::string> names{"current"};
    for (const Gpu& gpu : known_gpus()) names.emplace_back(gpu.name);
    add(&Settings::gpu,
        {.name = "gpu",
         .label = "GPU",
         .help =
             "The current one is the CUDA card in use, or else the one that the recorded timings come from.",
         .choices = names});
    add(&Settings::block, {.name = "block",
                           .label = "Threads a block",
                           .help = "They are rounded up to whole warps.",
                           .limits = {1, 1024}});
    add(&Settings::registers, {.name = "registers",
                               .label = "Registers a thread",
                               .help = "The compiler decides; the Machine panel shows a real kernel's.",
                               .limits = {0, 255}});
    add(&Settings::shared_bytes, {.name = "shared",
                                  .label = "Shared memory a block",
                                  .unit = "bytes",
                                  .help = "What the kernel declares or asks for. The driver may add its own.",
                                  .limits = {0, 1 << 20},
                                  .slider = {0, 48 * 1024}});
  });
  return table;
}

void draw_resources(Sketch& sketch, Box box, const Gpu& gpu, const Occupancy& found, int threads,
                    double done) {
  frame_figure(sketch, box, formatted("One multiprocessor: {}", gpu.label),
               found.blocks == 0
                   ? "such a block cannot run here"
                   : formatted("{} block{}, {} of {} warps: occupancy {:.0f}%; {:.0f}% of their lanes work",
                               found.blocks, found.blocks == 1 ? "" : "s", found.warps, gpu.warps,
                               100 * found.fraction, 100 * fraction_of_lanes(threads)));
  box = box.inset(0, std::max(box.height() - 190, 0.0) / 2);
  double index = 0;
  for (const auto& [name, capacity, taken, allows] : found.resources) {
    Box row = box.row(index++, 4).inset(0, 3);
    const bool is_limit = allows == found.blocks;
    sketch.write(row.take_left(138), formatted("{} {}", capacity, name),
                 {.ink = is_limit ? Ink::text : Ink::quiet, .size = 14});
    sketch.write(row.take_right(88), allows > 1000 ? "no limit" : formatted("room for {}", allows),
                 {is_limit ? Ink::accent : Ink::quiet, 14, 1,
                  is_limit ? Lettering::Face::strong : Lettering::Face::plain});
    sketch.fill(row, {Ink::control, 0.7});
    for (int block = 0; block < begun(std::min(2 * done, 1.0), found.blocks) && taken > 0; ++block)
      sketch.fill(row.between(1.0 * block * taken / capacity, (block + 1.0) * taken / capacity)
                      .inset(taken * row.width() > 4 * capacity ? 0.7 : 0, 0),
                  {hue(block)});
  }
}

/// One scheduler and its warps, each of which works for a turn and then waits.
void draw_scheduler(Sketch& sketch, Box box, int warps, double done) {
  constexpr int period = 12;
  constexpr int rounds = 3;
  const int running = std::min(warps, period);
  frame_figure(sketch, box, formatted("If a warp waits {} turns for each that it works", period - 1),
               formatted("a scheduler with {} is busy {:.0f}% of the time", warps, 100.0 * running / period));
  const int round = std::max(warps, period);
  std::vector<Track> tracks(warps);
  Track scheduler{"scheduler"};
  for (int turn = 0; turn < rounds * period; ++turn) {
    const int warp = turn % round;
    if (warp >= warps) continue;
    const Stint work{1.0 * turn, turn + 1.0, {hue(warp)}};
    scheduler.stints.push_back(work);
    tracks[warp].stints.push_back(work);
    tracks[warp].stints.push_back(
        {work.to, std::min(work.from + period, 1.0 * rounds * period), {hue(warp), 0.18}});
  }
  const Box foot = box.take_bottom(24);
  draw_tracks(sketch, foot, std::array{scheduler}, rounds * period, done);
  sketch.write(Box(box).take_left(70), "warps", {.ink = Ink::quiet, .size = 14});
  box.take_top(std::max(box.height() - 22.0 * warps, 0.0) / 2);
  if (warps > 0)
    draw_tracks(sketch, box.take_top(std::min(box.height() - 4, 22.0 * warps)), tracks, rounds * period,
                done);
}

Page page(const Values& values, const Classroom& classroom) {
  constexpr int usual_architecture = 90;
  const Settings settings = parameters().read(values);
  const Gpu& gpu = settings.gpu == Settings::Card::current
                       ? gpu_like(classroom.architecture > 0 ? classroom.architecture : usual_architecture)
                       : known_gpus()[static_cast<std::size_t>(settings.gpu) - 1];
  const Occupancy found(gpu, {settings.block, settings.registers, settings.shared_bytes});
  const int schedulers = gpu.architecture < 20 ? 1 : (gpu.architecture < 30 ? 2 : 4);
  return {latency_exercise(),
          found.warps > 0 ? nearest_of(resident_warps, found.warps) : -1,
          "copy_four_at_a_time",
          [&gpu, found, threads = settings.block, warps = (found.warps + schedulers - 1) / schedulers](
              Sketch& sketch, const Moment& moment) {
            const auto [left, right] = halves_of(sketch.room(), 0.6);
            draw_resources(sketch, left, gpu, found, threads, moment.done);
            draw_scheduler(sketch, right, warps, moment.done);
          },
          {{{"blocks_per_sm", "Blocks a multiprocessor"}, found.blocks},
           {{"occupancy", "Occupancy"}, found.fraction},
           {{"warps_per_sm", "Warps a multiprocessor"}, found.warps},
           {{"busy_lanes", "Share of lanes with work"}, fraction_of_lanes(settings.block)}}};
}

}  // namespace

const Lesson& occupancy() {
  static const Lesson lesson{"occupancy", "Occupancy", parameters().parameters(), page, {latency_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
