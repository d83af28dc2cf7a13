// The messages of the presenter's view, in both directions.
#include "app/platform/web/presenter_tabs.h"

#include "app/platform/web/browser_input.h"
#include "compute/base/format.h"

namespace warpglass::web {
namespace {

/// One picture with the present step on the left, and the next or else black on the right.
Bitmap side_by_side(const Bitmap& present, const Bitmap& next) {
  const std::ptrdiff_t row_bytes = 3L * present.size.x;
  Bitmap both{{2 * present.size.x, present.size.y}, std::vector<std::uint8_t>(2 * present.rgb.size())};
  for (std::ptrdiff_t y = 0; y < present.size.y; ++y) {
    const auto middle =
        std::copy_n(present.rgb.begin() + y * row_bytes, row_bytes, both.rgb.begin() + 2 * y * row_bytes);
    if (next.rgb.size() == present.rgb.size())
      std::copy_n(next.rgb.begin() + y * row_bytes, row_bytes, middle);
  }
  return both;
}

}  // namespace

PresenterTabs::PresenterTabs(Server& server)
    : server_(&server),
      stream_({.quality = JpegQuality{.percent = 88, .has_full_colour = true}},
              std::bind_front(&Server::send_binary, &server)) {}

void PresenterTabs::handle(const ClientEvent& event, const Json& message, Shell& shell) {
  static const std::map<std::string, Action> buttons{
      {"back", Action::previous_step}, {"next", Action::next_step}, {"reveal", Action::reveal},
      {"overview", Action::overview},  {"blank", Action::blank},    {"link", Action::audience_link}};
  const std::string type = message.value("type", "");
  if (event.kind == ClientEvent::Kind::connected) {
    tabs_.insert(event.client);
    stream_.add(event.client);
    server_->send_text(event.client, state_);
    shell.stay_awake();
  } else if (event.kind == ClientEvent::Kind::closed) {
    tabs_.erase(event.client);
    stream_.remove(event.client);
  } else if (type == "button" && buttons.contains(message.at("name"))) {
    shell.choose(buttons.at(message.at("name")));
  } else if (type == "key") {
    const std::string name = message.at("key");
    const KeyEvent key = key_event_of(message);
    const bool is_digit =
        name.size() == 1 && name[0] >= '0' && name[0] <= '9' && shell.window_state().presenting;
    is_digit&& key.is_down ? shell.handle(TextEvent{name}) : shell.handle_presenter_key(key);
  }
}

void PresenterTabs::show_state(const WindowState& state, const Audience& audience) {
  Json message{{"type", "state"},
               {"theme", state.theme == Theme::dark ? "dark" : "light"},
               {"notice", state.private_notice},
               {"watchers", audience.watchers},
               {"votes", audience.votes},
               {"title", "No lecture is open"},
               {"notes", ""},
               {"next", ""}};
  if (state.slide) last_slide_ = state.slide;
  if (const std::optional<Slide>& slide = last_slide_) {
    const std::vector<LectureStep>& steps = slide->lecture->steps;
    message["title"] = formatted("{} / {}   {}", slide->index + 1, steps.size(), slide->step().label());
    message["notes"] = slide->step().notes_with_answer();
    message["next"] =
        slide->is_last() ? "This is the last step." : "Next: " + steps[slide->index + 1].label();
  }
  if (const std::string text = json_line(message); std::exchange(state_, text) != text) {
    for (const ClientId tab : tabs_) server_->send_text(tab, state_);
  }
}

void PresenterTabs::show_pictures(const Bitmap& present, const Bitmap& next, TimePoint now) {
  if (!present.rgb.empty()) stream_.show(side_by_side(present, next), now);
}

void PresenterTabs::tell_all(const char* type) {
  for (const ClientId tab : tabs_) server_->send_text(tab, json_line({{"type", type}}));
}

}  // namespace warpglass::web
