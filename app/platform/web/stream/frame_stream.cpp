// Paces the pictures, chooses their quality, and sends each client the tiles that it lacks.
#include "app/platform/web/stream/frame_stream.h"

#include <algorithm>
#include <array>

namespace warpglass::web {
namespace {

/// Each rung needs about two thirds of the bytes of the one before.
constexpr auto quality_ladder = std::to_array<JpegQuality>({{.percent = 85, .has_full_colour = true},
                                                            {.percent = 78},
                                                            {.percent = 55},
                                                            {.percent = 30},
                                                            {.percent = 55, .reduction = 2},
                                                            {.percent = 30, .reduction = 2},
                                                            {.percent = 40, .reduction = 4}});

/// A small frame that is late has met jitter, and a smaller one would be no earlier. So no
/// link is taken for slower than this, which is 4 Mbit/s. One that really is gets fewer frames, and not worse
/// ones.
constexpr double slowest_bytes_per_second = 500'000;

TimePoint::duration clock_span(double seconds) {
  return std::chrono::duration_cast<TimePoint::duration>(Seconds(seconds));
}

}  // namespace

Deadline FrameStream::Client::ready_at(TimePoint now) const {
  const Deadline free_at = is_visible ? link.ready_at(now) : std::nullopt;
  return free_at ? Deadline(std::max(*free_at, may_send_at)) : std::nullopt;
}

void FrameStream::set_visible(ClientId client, bool is_visible) {
  if (const auto found = clients_.find(client); found != clients_.end())
    found->second.is_visible = is_visible;
}

bool FrameStream::is_watched() const {
  return std::ranges::any_of(clients_, [](const auto& each) { return each.second.is_visible; });
}

void FrameStream::acknowledge(ClientId client, TimePoint now, Seconds time_in_page) {
  const auto found = clients_.find(client);
  if (found == clients_.end()) return;
  const std::optional<LinkModel::Delivery> delivery = found->second.link.note_acknowledged(now, time_in_page);
  if (delivery && delivery->content == LinkModel::Content::motion) adapt_quality(*delivery, now);
}

/// Quality gives way below about 25 frames a second. The best rung is kept only if it costs no frames at all.
void FrameStream::adapt_quality(const LinkModel::Delivery& frame, TimePoint now) {
  const Seconds time = std::min(frame.time_on_link, Seconds(frame.bytes / slowest_bytes_per_second));
  typical_time_ += 0.3 * (time - typical_time_);
  const auto allowed_at = [](std::size_t rung) { return Seconds(rung == 0 ? 0.015 : 0.04); };
  const Seconds since_change = now - rung_changed_at_;
  if (rung_ + 1 < quality_ladder.size() && typical_time_ > allowed_at(rung_) &&
      since_change > Seconds(0.25)) {
    ++rung_;
    typical_time_ /= 1.5;
    const bool was_too_much = std::exchange(has_just_climbed_, false) && since_change < Seconds(1.5);
    wait_to_climb_ = was_too_much ? std::min(2 * wait_to_climb_, Seconds(10)) : Seconds(0.7);
  } else if (rung_ > 0 && 1.8 * typical_time_ < allowed_at(rung_ - 1) && since_change > wait_to_climb_) {
    --rung_;
    if (std::exchange(has_just_climbed_, true)) wait_to_climb_ = Seconds(0.7);
  } else {
    return;
  }
  rung_changed_at_ = now;
}

Deadline FrameStream::ready_at(TimePoint now) const {
  Deadline first;
  for (const auto& [id, client] : clients_) first = earliest(first, client.ready_at(now));
  return first && hurried_pictures_ == 0 ? Deadline(std::max(*first, next_picture_at_)) : first;
}

Bitmap FrameStream::show(Bitmap picture, TimePoint now) {
  // A frame that is a little late does not delay the next, so the rate stays at its limit.
  const TimePoint::duration interval = clock_span(1 / settings_.max_frames_per_second);
  next_picture_at_ = std::clamp(next_picture_at_, now - interval / 2, now) + interval;
  hurried_pictures_ = std::max(hurried_pictures_ - 1, 0);
  is_stale_ = false;
  const TiledPicture::Version before = picture_.version();
  Bitmap spent =
      picture_.update(std::move(picture), settings_.quality.value_or(quality_ladder.at(rung_)), now);
  if (picture_.version() == before) return spent;
  last_motion_ = picture_.version();
  for (auto& [id, client] : clients_)
    client.is_promised = client.ready_at(now).value_or(TimePoint::max()) <= now;
  return spent;
}

void FrameStream::send(ClientId id, Client& client, TimePoint now) {
  using Content = LinkModel::Content;
  if (client.link.wants_probe(now)) {
    client.link.note_sent(Content::probe, 0, now);
    send_(id, picture_.changes_since(picture_.version()));
  }
  std::vector<SharedBytes> parts = picture_.changes_since(client.version);
  std::size_t bytes = 0;
  for (const SharedBytes& part : parts) bytes += part->size();
  // A frame that also sharpens is larger than the ladder made it, so it must not lower the quality.
  const bool is_motion = last_motion_ == picture_.version() && client.version > 0;
  client.link.note_sent(is_motion ? Content::motion : Content::sharpening, bytes, now);
  client.version = picture_.version();
  client.may_send_at =
      now + clock_span(static_cast<double>(bytes * clients_.size()) / settings_.max_bytes_per_second);
  send_(id, std::move(parts));
}

Deadline FrameStream::send_due(TimePoint now) {
  // Input must not wait long behind a sharper picture, so on a slow link that comes a few tiles at a time.
  constexpr double seconds_to_sharpen = 0.03;
  // A stale picture is about to be replaced, and the clients then get the new one instead.
  if (is_stale_) return std::nullopt;
  Deadline next;
  bool has_sharpened = false;
  for (auto& [id, client] : clients_) {
    const Deadline ready = std::exchange(client.is_promised, false) ? now : client.ready_at(now);
    if (ready && *ready <= now) {
      const double rate = std::max(client.link.bytes_per_second(), 3 * slowest_bytes_per_second);
      if (!std::exchange(has_sharpened, true))
        picture_.sharpen(now, settings_.quality ? unlimited : seconds_to_sharpen * rate);
      if (client.version < picture_.version()) send(id, client, now);
    }
    const Deadline wanted = client.version < picture_.version() ? now : picture_.next_sharpening();
    if (const Deadline free_at = client.ready_at(now); wanted && free_at)
      next = earliest(next, std::max(*wanted, *free_at));
  }
  return next;
}

}  // namespace warpglass::web
