// Estimates the delay and the bottleneck's rate, and predicts when what is in flight will have passed.
#include "app/platform/web/stream/link_model.h"

#include <algorithm>

namespace warpglass::web {
namespace {

TimePoint later_by(TimePoint time, Seconds span) {
  return time + std::chrono::duration_cast<TimePoint::duration>(span);
}

}  // namespace

void LinkModel::note_sent(Content content, std::size_t bytes, TimePoint now) {
  in_flight_.push_back({content, static_cast<double>(bytes), now});
  if (content == Content::probe) probed_at_ = now;
}

std::optional<LinkModel::Delivery> LinkModel::note_acknowledged(TimePoint now, Seconds time_in_page) {
  constexpr double fading = 0.75;
  if (in_flight_.empty()) return std::nullopt;
  const Message message = in_flight_.front();
  in_flight_.pop_front();
  const Seconds delay = now - message.sent_at;
  round_trip_ = message.content == Content::probe ? delay : std::min(round_trip_, delay);
  const TimePoint entered =
      std::max(std::exchange(acknowledged_at_, now), later_by(message.sent_at, round_trip_));
  const Seconds time = std::max<Seconds>(now - entered, Seconds(1e-4));
  if (message.content != Content::probe) {
    recent_bytes_ = fading * recent_bytes_ + message.bytes;
    recent_time_ = fading * recent_time_ + time;
  }
  const TimePoint arrived = later_by(now, -std::clamp(time_in_page, Seconds(0), delay));
  const TimePoint started =
      std::max(std::exchange(arrived_at_, arrived), later_by(message.sent_at, round_trip_));
  return Delivery{message.content, message.bytes, std::max<Seconds>(arrived - started, Seconds(0))};
}

Deadline LinkModel::ready_at(TimePoint now) const {
  constexpr std::size_t max_in_flight = 10;
  constexpr Seconds patience{0.03};
  constexpr Seconds time_to_draw{0.006};
  if (in_flight_.empty()) return TimePoint();
  // A probe needs an empty link, so a link that is always busy must be left to drain now and then.
  if (in_flight_.size() >= max_in_flight || now - probed_at_ > Seconds(10)) return std::nullopt;
  TimePoint expected = acknowledged_at_;
  for (const Message& message : in_flight_) {
    expected = later_by(std::max(expected, later_by(message.sent_at, round_trip_)),
                        Seconds(message.bytes / bytes_per_second()));
    // An acknowledgement is late, so the link has slowed, and more would only queue.
    if (now > later_by(expected, patience)) return std::nullopt;
  }
  return later_by(expected, -round_trip_ - time_to_draw);
}

bool LinkModel::wants_probe(TimePoint now) const {
  return in_flight_.empty() && now - probed_at_ > Seconds(2);
}

}  // namespace warpglass::web
