
#include "compute/base/format.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/index_space/exercises.h"
#include "compute/lessons/index_space/platform.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { groups, sizes };
  Topic topic = Topic::groups;
  int items = 400;
  int group = 100;

  [[nodiscard]] int groups() const { return (items + group - 1) / group; }
  [[nodiscard]] int warps_in_group() const { return (group + warp_size - 1) / warp_size; }
  [[nodiscard]] std::int64_t warps() const { return std::int64_t{groups()} * warps_in_group(); }
  [[nodiscard]] double busy_fraction() const {
    return items / (1.0 * warp_size * static_cast<double>(warps()));
  }
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"groups", "sizes"}));
    add(&Settings::items, {.name = "items",
                           .label = "Items",
                           .help = "The length of the vectors.",
                           .limits = {1, 1 << 24},
                           .logarithmic = true});
    add(&Settings::group, {.name = "group",
                           .label = "Items in a group",
                           .help = "What CUDA calls the threads of a block.",
                           .limits = {1, 1024},
                           .logarithmic = true});
  });
  return table;
}

void draw(Sketch& sketch, const Settings& settings, double done) {
  constexpr int across = 4;
  constexpr int most = 4 * across;
  const auto shown = static_cast<int>(std::min<std::int64_t>(settings.warps(), most));
  const auto item_at = [&](int warp, int lane) {
    const int place = warp % settings.warps_in_group() * warp_size + lane;
    const int item = warp / settings.warps_in_group() * settings.group + place;
    return place < settings.group && item < settings.items ? item : -1;
  };
  int in_view = 0;
  for (int lane = 0; lane < shown * warp_size; ++lane)
    in_view = std::max(in_view, item_at(lane / warp_size, lane % warp_size) + 1);
  const int now = begun(done, in_view) - 1;

  Box box = sketch.room();
  frame_figure(sketch, box,
               formatted("c[i] = a[i] + b[i],   i = group {} × {} + item {} = {}", now / settings.group,
                         settings.group, now % settings.group, now),
               formatted("{} items make {} groups and {} warps{}. {:.0f}% of the lanes have work.",
                         settings.items, settings.groups(), settings.warps(),
                         settings.warps() > most ? ", of which the first are shown" : "",
                         100 * settings.busy_fraction()));
  Box memory = box.take_bottom(std::min(20.0, box.height() / 7));
  box.take_bottom(6);
  sketch.write(memory.take_left(62), "c, in order", {.ink = Ink::quiet, .size = 13});
  sketch.fill(memory, {Ink::control});
  for (int first = 0; first <= now; first += settings.group)
    sketch.fill(
        memory.between(1.0 * first / in_view, std::min(first + settings.group, now + 1) / (1.0 * in_view)),
        {hue(first / settings.group)});

  for (int warp = 0; warp < shown; ++warp) {
    const int row = warp / across;
    const int group = warp / settings.warps_in_group();
    Box place = box.row(row, 4).column(warp % across, across).inset(4, 1);
    sketch.write(place.take_top(std::min(16.0, 0.55 * place.height())),
                 formatted("group {}, warp {}", group, warp % settings.warps_in_group()),
                 {.ink = Ink::quiet, .size = 13});
    draw_lanes(sketch, place.take_top(std::min(place.height(), 22.0)), [&](int lane) {
      const int item = item_at(warp, lane);
      return item < 0 ? Paint{Ink::control} : Paint{hue(group), item <= now ? 1 : 0.3};
    });
  }
}

Page page(const Values& values, const Classroom& /*classroom*/) {
  const Settings settings = parameters().read(values);
  const bool by_group = settings.topic == Settings::Topic::groups;
  return {by_group ? groups_exercise() : sizes_exercise(),
          by_group ? nearest_of(group_sizes, settings.group) : nearest_of(vector_lengths, settings.items),
          "add_vectors",
          [settings, by_group](Sketch& sketch, const Moment& moment) {
            by_group ? draw(sketch, settings, moment.done)
                     : draw_platform(sketch, settings.groups(), moment.readings.machine.multiprocessors,
                                     moment.done);
          },
          {{{"groups", "Groups"}, settings.groups()},
           {{"busy_lanes", "Share of lanes with work"}, settings.busy_fraction()}}};
}

}  // namespace

const Lesson& index_space() {
  static const Lesson lesson{"index-space",
                             "The index space",
                             parameters().parameters(),
                             page,
                             {groups_exercise(), sizes_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
