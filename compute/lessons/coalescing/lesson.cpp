
#include "compute/base/format.h"
#include "compute/lessons/coalescing/exercises.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/models.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { stride, offset, structures };
  Topic topic = Topic::stride;
  int offset = 0;
  int stride = 1;
  int fields = 8;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"stride", "offset", "structures"}));
    add(&Settings::stride, {.name = "stride",
                            .label = "Stride",
                            .unit = "words",
                            .help = "How far apart neighbouring lanes read.",
                            .limits = {1, warp_size},
                            .applies = on_topics({"stride", "offset"})});
    add(&Settings::offset, {.name = "offset",
                            .label = "Offset",
                            .unit = "words",
                            .help = "Where the first lane reads.",
                            .limits = {0, warp_size},
                            .applies = on_topics({"stride", "offset"})});
    add(&Settings::fields, {.name = "fields",
                            .label = "Fields",
                            .help = "How many numbers describe a particle.",
                            .limits = {2, 16},
                            .applies = on_topics({"structures"})});
  });
  return table;
}

double used_fraction(const Addresses& words) {
  return 1.0 * warp_size / static_cast<double>(sector_words * sectors_of(words).size());
}

void draw_request(Sketch& sketch, Box box, const std::string& title, const Addresses& words, double done) {
  const std::vector<int> sectors = sectors_of(words);
  const auto count = static_cast<int>(sectors.size());
  frame_figure(sketch, box, title,
               formatted("{} sectors, {} bytes moved for 128 used ({:.0f}%)", count, count * sector_bytes,
                         100 * used_fraction(words)));
  Box names = box.take_left(58);
  const Box lanes = box.take_top(22);
  const Box memory = box.take_bottom(std::min(38.0, box.height() / 3));
  sketch.write(names.take_top(22), "lanes", {.ink = Ink::quiet, .size = 13});
  sketch.write(names.take_bottom(memory.height()), "memory", {.ink = Ink::quiet, .size = 13});

  const int shown = std::max(sectors.back() + 1, 8);
  const auto paint_of = [&](int sector) {
    const auto turn = static_cast<int>(std::ranges::find(sectors, sector) - sectors.begin());
    return turn < begun(done, count) ? Paint{hue(turn)} : Paint{Ink::control};
  };
  const auto word_box = [&](int word) {
    const int sector = word / sector_words;
    return cell_of(cell_of(memory, sector, shown).inset(memory.width() / shown > 40 ? 2 : 0, 3),
                   word % sector_words, sector_words);
  };
  for (int sector = 0; sector < shown; ++sector) {
    const Paint paint = paint_of(sector);
    sketch.fill(cell_of(memory, sector, shown), {paint.ink, paint.ink == Ink::control ? 0.7 : 0.3});
    for (int word = 0; word < sector_words && memory.width() / shown > 40; ++word)
      sketch.fill(word_box(sector * sector_words + word), {Ink::backdrop, 0.5});
  }
  draw_lanes(sketch, lanes, [&](int lane) { return paint_of(words.at(lane) / sector_words); });
  for (int lane = 0; lane < warp_size; ++lane) {
    const Paint paint = paint_of(words.at(lane) / sector_words);
    Box word = word_box(words.at(lane));
    word.right = std::max(word.right, word.left + 1.5);
    sketch.line(lanes.column(lane, warp_size).at(0.5, 1), word.at(0.5, 0),
                {paint.ink, paint.ink == Ink::control ? 1 : 0.75}, 1.3);
    sketch.fill(word, paint.ink == Ink::control ? Paint{Ink::quiet, 0.5} : paint);
  }
}

Page page(const Values& values, const Classroom& /*classroom*/) {
  using enum Settings::Topic;
  const Settings settings = parameters().read(values);
  const Addresses words =
      settings.topic == structures ? strided(settings.fields) : strided(settings.stride, settings.offset);
  const std::vector<Scalar> scalars{
      {{"sectors", "Sectors a request"}, static_cast<int>(sectors_of(words).size())},
      {{"used_share", "Share of the bytes used"}, used_fraction(words)}};
  if (settings.topic == structures) {
    return {structures_exercise(), nearest_of(structure_sizes, settings.fields), "push_particles",
            [words](Sketch& sketch, const Moment& moment) {
              const auto [left, right] = halves_of(sketch.room());
              draw_request(sketch, left, "Array of structures: particle[i].x", words, moment.done);
              draw_request(sketch, right, "Structure of arrays: x[i]", strided(1), moment.done);
            },
            scalars};
  }
  return {settings.topic == stride ? stride_exercise() : offset_exercise(),
          settings.topic == stride ? settings.stride - 1 : settings.offset, "copy_pattern",
          [words, title = formatted("One warp reads from[{} + {} × lane]", settings.offset, settings.stride)](
              Sketch& sketch, const Moment& moment) {
            draw_request(sketch, sketch.room(), title, words, moment.done);
          },
          scalars};
}

}  // namespace

const Lesson& coalescing() {
  static const Lesson lesson{"coalescing",
                             "Coalescing",
                             parameters().parameters(),
                             page,
                             {stride_exercise(), offset_exercise(), structures_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
