
#include "compute/base/format.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/models.h"
#include "compute/lessons/shared_memory/exercises.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { banks, levels, transpose, caches };
  Topic topic = Topic::banks;
  int stride = 2;
  int level = 4;
  int padding = 0;
  int distinct = 4;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"banks", "levels", "transpose", "caches"}));
    add(&Settings::stride, {.name = "stride",
                            .label = "Stride",
                            .unit = "words",
                            .help = "How far apart neighbouring lanes read.",
                            .limits = {0, max_bank_stride},
                            .applies = on_topics({"banks"})});
    add(&Settings::level,
        {.name = "level",
         .label = "Level",
         .help = "How far from the item its word is found, from 1 for shared memory to 4 for global.",
         .limits = {1, 4},
         .applies = on_topics({"levels"})});
    add(&Settings::padding, {.name = "padding",
                             .label = "Padding",
                             .unit = "words",
                             .help = "Unused words at the end of each row of the tile.",
                             .limits = {0, 2},
                             .applies = on_topics({"transpose"})});
    add(&Settings::distinct, {.name = "distinct",
                              .label = "Different words",
                              .help = "How many different words of the table a warp asks for at once.",
                              .limits = {1, warp_size},
                              .applies = on_topics({"caches"})});
  });
  return table;
}

std::string passes_text(int count, const char* one, const char* many) {
  return formatted("{} {}", count, count == 1 ? one : many);
}

void draw_banks(Sketch& sketch, Box box, const std::string& title, int stride, double done) {
  Addresses words = strided(stride);
  const std::vector<int> passes = passes_of(words);
  const int degree = conflict_degree(words);
  frame_figure(sketch, box, title,
               passes_text(degree, "pass", "passes") +
                   (degree == 1 ? ": no conflict" : formatted(": a {}-way conflict", degree)));
  for (int& word : words) word %= banks;
  draw_queues(sketch, box, words, passes, "banks", done);
}

/// The words of one bank are marked, and so is the column that a warp reads.
void draw_tile(Sketch& sketch, Box box, int pitch) {
  constexpr int column = 5;
  frame_figure(sketch, box, formatted("The tile, {} words wide", pitch),
               formatted("bank {}, in blue", column));
  const double side = std::min(box.height(), box.width());
  box = box.take_left(std::min(box.width(), 1.5 * side));
  sketch.fill(box.between(0, 1.0 * banks / pitch), {Ink::control, 0.6});
  sketch.fill(box.column(column, pitch), {Ink::accent, 0.45});
  for (int word = column; word < pitch * warp_size; word += banks) {
    const int row = word / pitch;
    sketch.fill(box.row(row, warp_size).column(word % pitch, pitch), {Ink::blue});
  }
  sketch.outline(box.column(column, pitch).inset(-1, -1), {Ink::accent}, 1.5);
}

void draw_caches(Sketch& sketch, int distinct, double done) {
  Addresses words{};
  for (int lane = 0; lane < warp_size; ++lane) words.at(lane) = lane % distinct;
  auto [left, right] = halves_of(sketch.room());
  frame_figure(sketch, left, "The constant cache: one word a turn", passes_text(distinct, "turn", "turns"));
  draw_queues(sketch, left, words, words, "words", done);
  frame_figure(sketch, right, "The texture and data caches: a line a turn", "1 turn");
  draw_queues(sketch, right, words, Addresses{}, "words", done);
}

/// A load goes out from an item to its level and back, at a pace in proportion to the real one.
void draw_levels(Sketch& sketch, int level, const Moment& moment) {
  constexpr std::array<std::array<const char*, 2>, 6> stores{{{"registers", "private to an item"},
                                                              {"shared", "local to a group"},
                                                              {"first cache", "one multiprocessor's"},
                                                              {"second cache", "the whole device's"},
                                                              {"global", "seen by all groups"},
                                                              {"host memory", "across the bus"}}};
  const double slowness = moment.readings.ratio(0, level, 0, 0);
  Box box = sketch.room();
  frame_figure(sketch, box, "Where a word can live, and who can see it",
               "the nearer it is, the smaller and the quicker");
  const Box road = box.take_bottom(24);
  const auto place_of = [&](int store) { return road.column(store, stores.size()).at(0.5, 0.6); };
  for (int store = 0; store < std::ssize(stores); ++store) {
    Box cell = box.column(store, stores.size()).inset(6, 0);
    sketch.write(cell.take_bottom(20), stores.at(store)[1], {.ink = Ink::quiet, .size = 14, .align = 0.5});
    cell = cell.take_bottom(cell.height() * (0.5 + 0.1 * store));
    const bool is_chosen = store == level + 1;
    sketch.fill(cell, is_chosen ? Paint{Ink::accent} : Paint{Ink::blue, 0.25});
    sketch.write(cell, stores.at(store)[0],
                 {is_chosen ? Ink::backdrop : Ink::text, 17, 0.5, Lettering::Face::strong});
  }
  const double trips = 40 * moment.done / (slowness > 0 ? slowness : 1);
  const double out = 1 - std::abs(2 * (trips - std::floor(trips)) - 1);
  sketch.line(place_of(0), place_of(level + 1), {Ink::line}, 4);
  sketch.dot({std::lerp(place_of(0).x, place_of(level + 1).x, out), place_of(0).y}, 7, {Ink::accent});
}

Page page(const Values& values, const Classroom& /*classroom*/) {
  const Settings settings = parameters().read(values);
  if (settings.topic == Settings::Topic::levels) {
    return {levels_exercise(), settings.level - 1, "follow_in_global",
            [level = settings.level - 1](Sketch& sketch, const Moment& moment) {
              draw_levels(sketch, level, moment);
            }};
  }
  if (settings.topic == Settings::Topic::caches) {
    return {caches_exercise(), nearest_of(distinct_words, settings.distinct), "walk_table",
            [distinct = settings.distinct](Sketch& sketch, const Moment& moment) {
              draw_caches(sketch, distinct, moment.done);
            }};
  }
  const int stride = settings.topic == Settings::Topic::banks ? settings.stride : banks + settings.padding;
  const std::vector<Scalar> scalars{
      {{"conflict_degree", "Conflict degree"}, conflict_degree(strided(stride))}};
  if (settings.topic == Settings::Topic::banks) {
    return {banks_exercise(), stride, "read_banks",
            [stride](Sketch& sketch, const Moment& moment) {
              draw_banks(sketch, sketch.room(), formatted("One warp reads shared[{} × lane]", stride), stride,
                         moment.done);
            },
            scalars};
  }
  return {transpose_exercise(), unpadded_rung + settings.padding, "transpose_by_tile",
          [stride](Sketch& sketch, const Moment& moment) {
            const auto [left, right] = halves_of(sketch.room(), 0.27);
            draw_tile(sketch, left, stride);
            draw_banks(sketch, right, "One warp reads down a column of it", stride, moment.done);
          },
          scalars};
}

}  // namespace

const Lesson& shared_memory() {
  static const Lesson lesson{"shared-memory",
                             "Shared memory and caches",
                             parameters().parameters(),
                             page,
                             {levels_exercise(), banks_exercise(), transpose_exercise(), caches_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
