// Interpolates between keyframes, with easing.
#include "app/scene/timeline/timeline.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

double eased(Easing easing, double fraction) {
  switch (easing) {
    case Easing::smooth: return fraction * fraction * (3 - 2 * fraction);
    case Easing::in: return fraction * fraction;
    case Easing::out: return fraction * (2 - fraction);
    case Easing::hold: return 0;
    default: return fraction;
  }
}

Value between(const Value& from, const Value& to, double fraction, const Parameter& parameter) {
  if (from.is_list()) {
    Value::List parts;
    for (std::size_t i = 0; i < from.list().size(); ++i)
      parts.push_back(between(from.list()[i], to.list()[i], fraction, parameter));
    return parts;
  }
  const double a = from.number();
  const double b = to.number();
  const bool by_ratio = parameter.logarithmic && a > 0 && b > 0;
  const double number = std::clamp(by_ratio ? a * std::pow(b / a, fraction) : std::lerp(a, b, fraction),
                                   std::min(a, b), std::max(a, b));
  const bool whole = parameter.kind == ParameterKind::integer || parameter.kind == ParameterKind::size;
  return whole ? std::round(number) : number;
}

}  // namespace

double Timeline::end_seconds() const {
  double end = title.empty() ? 0 : title_seconds;
  for (const Caption& caption : captions) end = std::max(end, caption.seconds.high);
  if (!clicks.empty()) end = std::max(end, clicks.back().seconds);
  if (!resets.empty()) end = std::max(end, resets.back());
  for (const auto& [key, track] : tracks) end = std::max(end, track.back().seconds);
  return end;
}

bool can_ease(const Value& from, const Value& to) {
  if (from.is_list() && to.is_list()) return std::ranges::equal(from.list(), to.list(), can_ease);
  return from.is_number() && to.is_number();
}

Value value_at(const Track& track, double seconds, const Parameter& parameter) {
  const auto next = std::ranges::upper_bound(track, seconds, {}, &Keyframe::seconds);
  if (next == track.begin()) return next->value;
  const Keyframe& last = *std::prev(next);
  if (next == track.end() || !can_ease(last.value, next->value)) return last.value;
  const double fraction = eased(next->easing, Interval{last.seconds, next->seconds}.fraction_of(seconds));
  return between(last.value, next->value, fraction, parameter);
}

void put_keyframe(Track& track, Keyframe keyframe) {
  const auto next = std::ranges::lower_bound(track, keyframe.seconds, {}, &Keyframe::seconds);
  if (next != track.end() && next->seconds == keyframe.seconds) {
    next->value = std::move(keyframe.value);
  } else {
    track.insert(next, std::move(keyframe));
  }
}

}  // namespace warpglass
