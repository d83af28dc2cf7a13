// What happens when in a video. Times are seconds of the video, not of the simulation; those before zero
// set the stage for the first frame.
#pragma once

#include <array>
#include <map>

#include "compute/core/simulation.h"

namespace warpglass {

/// How a value travels to a keyframe from the one before.
enum class Easing : std::uint8_t { smooth, linear, in, out, hold };
inline constexpr std::array easing_names{"smooth", "linear", "in", "out", "hold"};

struct Keyframe {
  double seconds = 0;
  Value value;
  Easing easing = Easing::smooth;
  bool operator==(const Keyframe&) const = default;
};

/// In order of time, with no two at the same one.
using Track = std::vector<Keyframe>;

struct Caption {
  Interval seconds;
  std::string text;
  bool operator==(const Caption&) const = default;
};

struct Click {
  double seconds = 0;
  ToolUse use;
  bool operator==(const Click&) const = default;
};

/// The track that says how far the run has come. Every other is named by a scene key.
inline constexpr const char* position_track = "position";

struct Timeline {
  /// When the last thing ends. Zero if nothing happens after the first frame.
  [[nodiscard]] double end_seconds() const;

  std::string title;  ///< The title card is shown if this is set.
  std::string subtitle;
  double title_seconds = 3;
  std::vector<Caption> captions;
  std::vector<Click> clicks;   ///< In order of time.
  std::vector<double> resets;  ///< When the run starts again, in order of time.
  std::map<std::string, Track> tracks;

  bool operator==(const Timeline&) const = default;
};

/// Numbers, and lists of the same shape, can be eased between. Anything else jumps.
bool can_ease(const Value& from, const Value& to);

/// Outside its keyframes, a track keeps the nearest one's value. `parameter` says whether to round, and
/// whether to move by equal ratios.
Value value_at(const Track& track, double seconds, const Parameter& parameter);

/// Inserts the keyframe in order of time, or replaces one at the same time.
void put_keyframe(Track& track, Keyframe keyframe);

}  // namespace warpglass
