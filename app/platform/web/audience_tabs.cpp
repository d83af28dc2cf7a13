// All that a watcher can ask for, and all that a watcher is told.
#include "app/platform/web/audience_tabs.h"

namespace warpglass::web {
namespace {

/// A full hall gets fewer pixels of whatever moves, since at full size each would get only a few frames a
/// second.
JpegQuality quality_for(int watchers) {
  return watchers <= 60 ? JpegQuality{.percent = 50} : JpegQuality{.percent = 60, .reduction = 2};
}

/// Half of a gigabit link is left for the presenter and for others.
const StreamSettings audience_stream{
    .max_frames_per_second = 20, .max_bytes_per_second = 500e6 / 8, .quality = quality_for(0)};

Size audience_pixels(Size frame) {
  const double shrink = std::min({1440.0 / frame.x, 900.0 / frame.y, 1.0});
  return {std::max(static_cast<int>(frame.x * shrink), 1), std::max(static_cast<int>(frame.y * shrink), 1)};
}

}  // namespace

AudienceTabs::AudienceTabs(Server& server, std::string link, bool link_is_local)
    : server_(&server),
      stream_(audience_stream, std::bind_front(&Server::send_binary, &server)),
      audience_{.link = std::move(link), .link_is_local = link_is_local} {}

void AudienceTabs::handle(const ClientEvent& event, const Json& message) {
  if (event.kind == ClientEvent::Kind::closed) {
    watchers_.erase(event.client);
    stream_.remove(event.client);
  } else {
    Watcher& watcher = watchers_[event.client];
    const std::string type = message.value("type", "");
    if (event.kind == ClientEvent::Kind::connected) stream_.add(event.client);
    // A connection keeps its first name, so that it has one vote.
    if (type == "voter" && watcher.voter.empty()) watcher.voter = message.at("name");
    if (type == "vote" && !watcher.voter.empty() &&
        poll_.vote(watcher.voter, message.at("question"), message.at("choice")))
      audience_.votes = poll_.tally();
    if (type == "voter" || type == "vote" || event.kind == ClientEvent::Kind::connected)
      send_state(event.client, watcher);
  }
  audience_.watchers = static_cast<int>(watchers_.size());
  stream_.set_quality(quality_for(audience_.watchers));
}

void AudienceTabs::send_state(ClientId client, Watcher& watcher) {
  const std::string text = json_line({{"type", "state"},
                                      {"title", state_.title},
                                      {"theme", state_.theme == Theme::dark ? "dark" : "light"},
                                      {"paused", is_paused_},
                                      {"question", poll_.view_for(watcher.voter)}});
  if (std::exchange(watcher.last_state, text) != text) server_->send_text(client, text);
}

void AudienceTabs::send_states() {
  for (auto& [client, watcher] : watchers_) send_state(client, watcher);
}

void AudienceTabs::show_state(const WindowState& state) {
  state_ = state;
  poll_.show(state);
  audience_.votes = poll_.tally();
  send_states();
}

void AudienceTabs::capture(Shell& shell, Size frame_pixels, TimePoint now) {
  const Size pixels = audience_pixels(frame_pixels);
  Canvas& canvas = canvas_ && canvas_->size() == pixels ? *canvas_ : canvas_.emplace(pixels, 1);
  const bool is_drawn = shell.draw_for_audience(canvas);
  if (std::exchange(is_paused_, !is_drawn) != !is_drawn) send_states();
  if (!is_drawn) return stream_.keep_picture();
  readback_.start(canvas);
  reusable_ = stream_.show(readback_.take(std::move(reusable_)), now);
}

void AudienceTabs::say_goodbye() {
  for (const auto& [client, watcher] : watchers_) server_->send_text(client, json_line({{"type", "ended"}}));
}

}  // namespace warpglass::web
