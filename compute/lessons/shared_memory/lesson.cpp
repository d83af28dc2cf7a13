#include <format>

#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/models.h"
#include "compute/lessons/shared_memory/exercises.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { banks, transpose, caches };
  Topic topic = Topic::banks;
  int stride = 2;
  int padding = 0;
  int distinct = 4;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"banks", "transpose", "caches"}));
    add(&Settings::stride, {.name = "stride",
                            .label = "Stride",
                            .unit = "words",
                            .help = "How far apart neighbouring lanes read.",
                            .limits = {0, most_bank_stride},
                            .applies = on_topics({"banks"})});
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
  return std::format("{} {}", count, count == 1 ? one : many);
}

void draw_banks(Sketch& sketch, Box box, const std::string& title, int stride, double done) {
  Addresses words = strided(stride);
  const std::vector<int> passes = passes_of(words);
  const int degree = conflict_degree(words);
  frame_figure(sketch, box, title,
               passes_text(degree, "pass", "passes") +
                   (degree == 1 ? ": no conflict" : std::format(": a {}-way conflict", degree)));
  for (int& word : words) word %= banks;
  draw_queues(sketch, box, words, passes, "banks", done);
}

/// The words of one bank are marked, and so is the column that a warp reads.
void draw_tile(Sketch& sketch, Box box, int pitch) {
  constexpr int column = 5;
  frame_figure(sketch, box, std::format("The tile, {} words wide", pitch),
               std::format("bank {}, in blue", column));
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

Page page(const Values& values, const Classroom& /*classroom*/) {
  const Settings settings = parameters().read(values);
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
              draw_banks(sketch, sketch.room(), std::format("One warp reads shared[{} × lane]", stride),
                         stride, moment.done);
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
                             {banks_exercise(), transpose_exercise(), caches_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
