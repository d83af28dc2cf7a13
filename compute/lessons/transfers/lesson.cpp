
#include "compute/base/format.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/models.h"
#include "compute/lessons/transfers/exercises.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { pinned, overlap };
  Topic topic = Topic::pinned;
  int kibibytes = 16384;
  int chunks = 4;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"pinned", "overlap"}));
    add(&Settings::kibibytes, {.name = "size",
                               .label = "Size",
                               .unit = "KiB",
                               .help = "How much is copied; the nearest size that was timed is shown.",
                               .limits = {copied_kibibytes.front(), copied_kibibytes.back()},
                               .logarithmic = true,
                               .applies = on_topics({"pinned"})});
    add(&Settings::chunks, {.name = "chunks",
                            .label = "Chunks",
                            .help = "How many pieces the data is cut into.",
                            .limits = {1, 16},
                            .applies = on_topics({"overlap"})});
  });
  return table;
}

/// Their lengths are the exercise's own, or else typical.
double seconds_or(const Readings& readings, int series, int place, double typical) {
  const double seconds = readings.at(series, place).seconds;
  return seconds > 0 ? seconds : typical;
}

void draw_copies(Sketch& sketch, int place, const Moment& moment) {
  const double wait = seconds_or(moment.readings, 1, 0, 8e-6);
  const double bytes = 1024.0 * copied_kibibytes.at(place);
  const double direct =
      std::max(seconds_or(moment.readings, 1, place, wait + bytes / 25e9) - wait, 0.01 * wait);
  const double staged = std::max(seconds_or(moment.readings, 0, place, wait + bytes / 10e9) - wait, direct);
  const int pieces = std::clamp(copied_kibibytes.at(place) / 1024, 1, 8);
  const double crossing = direct / pieces;
  const double staging = std::max((staged - crossing) / pieces, 0.02 * crossing);
  std::array<Track, 3> tracks{
      {{"pageable: CPU"},
       {"pageable: bus"},
       {"pinned: bus",
        {{0, wait, {Ink::control}, "asking"}, {wait, wait + direct, {Ink::pink}, "straight across"}}}}};
  tracks[0].stints.push_back({0, wait, {Ink::control}, "asking"});
  double bus_free = 0;
  for (int piece = 0; piece < pieces; ++piece) {
    const double ready = wait + (piece + 1) * staging;
    tracks[0].stints.push_back({ready - staging, ready, {Ink::accent}, "to a buffer"});
    bus_free = std::max(bus_free, ready) + crossing;
    tracks[1].stints.push_back({bus_free - crossing, bus_free, {Ink::blue}});
  }
  Box box = sketch.room();
  frame_figure(sketch, box, formatted("Sending {} KiB to the GPU", copied_kibibytes.at(place)),
               "the GPU can only fetch pages that will stay where they are, so the rest are copied twice");
  draw_tracks(sketch, box, tracks, bus_free, moment.done);
}

void draw_overlap(Sketch& sketch, int chunks, const Moment& moment) {
  std::array<double, 3> stages{};
  for (int stage = 0; stage < 3; ++stage) stages.at(stage) = seconds_or(moment.readings, 0, stage, 1e-3);
  std::array<Track, 3> tracks{{{"send"}, {"compute"}, {"fetch"}}};
  std::array<double, 3> free_at{};
  for (int chunk = 0; chunk < chunks; ++chunk) {
    double ready = 0;
    for (int stage = 0; stage < 3; ++stage) {
      const double start = std::max(ready, free_at.at(stage));
      ready = free_at.at(stage) = start + stages.at(stage) / chunks;
      tracks.at(stage).stints.push_back({start, ready, {hue(chunk)}, std::to_string(chunk + 1)});
    }
  }
  const double whole = pipeline_seconds(stages, 1);
  Box box = sketch.room();
  frame_figure(
      sketch, box, formatted("Three engines, and {} chunk{}", chunks, chunks == 1 ? "" : "s"),
      formatted("{:.0f}% of the time that one chunk takes", 100 * pipeline_seconds(stages, chunks) / whole));
  draw_tracks(sketch, box, tracks, whole, moment.done);
}

Page page(const Values& values, const Classroom& /*classroom*/) {
  const Settings settings = parameters().read(values);
  if (settings.topic == Settings::Topic::overlap) {
    return {overlap_exercise(), first_chunked + nearest_of(chunk_counts, settings.chunks), "queue_chunks",
            [chunks = settings.chunks](Sketch& sketch, const Moment& moment) {
              draw_overlap(sketch, chunks, moment);
            }};
  }
  const int place = nearest_of(copied_kibibytes, settings.kibibytes);
  return {copies_exercise(), place, "queue_chunks",
          [place](Sketch& sketch, const Moment& moment) { draw_copies(sketch, place, moment); }};
}

}  // namespace

const Lesson& transfers() {
  static const Lesson lesson{
      "transfers", "Transfers", parameters().parameters(), page, {copies_exercise(), overlap_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
