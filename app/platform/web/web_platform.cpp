// The shell's Platform for browsers, and its loop: take the clients' messages, draw when one of them can take
// a frame, and send.
#include "app/platform/web/web_platform.h"

#include <condition_variable>
#include <mutex>

#include "app/platform/web/audience_tabs.h"
#include "app/platform/web/browser_input.h"
#include "app/platform/web/presenter_tabs.h"
#include "app/platform/web/window_tab.h"

namespace warpglass::web {
namespace {

/// Carries events from the server's thread to the shell's.
class EventQueue {
 public:
  void push(ClientEvent event) {
    const std::scoped_lock lock(mutex_);
    events_.push_back(std::move(event));
    arrived_.notify_one();
  }

  /// Waits until there are some, or until the deadline.
  std::vector<ClientEvent> take(TimePoint deadline) {
    std::unique_lock lock(mutex_);
    arrived_.wait_until(lock, deadline, [this] { return !events_.empty(); });
    return std::exchange(events_, {});
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<ClientEvent> events_;
};

Access access_for(const ServeOptions& options, const Whereabouts& here) {
  Access access(options.public_url);
  for (const std::string& name :
       {options.address, here.host, here.host.substr(0, here.host.find('.')), here.slurm_node})
    access.allow_host(name);
  return access;
}

class WebPlatform final : public Platform {
 public:
  WebPlatform(Session& session, const ShellOptions& shell, const ServeOptions& options)
      : should_quit_(shell.should_quit),
        access_(access_for(options, here_)),
        server_(access_, options.address, options.port, std::bind_front(&EventQueue::push, &events_)),
        addresses_(access_, server_.address(), server_.port(), here_),
        shell_(session, *this, shell) {}

  void run(const std::function<void(const Addresses&)>& on_listening);

  [[nodiscard]] Surface surface() const override {
    Surface surface = window_.surface();
    surface.is_visible = window_.is_watching() || presenter_.is_watching() || audience_.is_watching();
    return surface;
  }
  void request_frame(Seconds delay) override {
    requested_at_ = now() + std::chrono::duration_cast<TimePoint::duration>(delay);
  }
  void make_opengl_current() override {}  // It always is.
  [[nodiscard]] DrawnMenus* drawn_menus() override { return &menus_; }
  [[nodiscard]] const Audience* audience() const override { return &audience_.audience(); }

  void show_state(const WindowState& state) override { audience_.show_state(state); }
  void toggle_full_screen() override { window_.send({{"type", "fullScreen"}}); }
  void toggle_presenter_view() override {
    presenter_.is_open() ? presenter_.tell_all("close") : window_.send({{"type", "presenterView"}});
  }
  [[nodiscard]] bool is_presenter_view_shown() const override { return presenter_.is_open(); }
  void show_presenter_pictures(const Bitmap& present, const Bitmap& next) override {
    presenter_.show_pictures(present, next, now());
  }
  void quit() override;

  void choose_file(const FileRequest& request, FileCallback on_chosen) override {
    menus_.choose_file(request, std::move(on_chosen));
    shell_.stay_awake();
  }
  void ask_question(const Question& question, std::function<void()> on_yes) override {
    menus_.ask_question(question, std::move(on_yes));
    shell_.stay_awake();
  }
  void deliver_file(const std::filesystem::path& file) override { window_.deliver(file); }

  void copy_text(const std::string& text) override { window_.send({{"type", "copy"}, {"text", text}}); }
  void copy_image(const Bitmap& image) override { window_.send_image(image); }
  [[nodiscard]] std::string pasted_text() override { return window_.pasted_text(); }

 private:
  void handle(const ClientEvent& event);
  [[nodiscard]] Deadline next_frame_at();
  void draw_frame();
  void update_pages();

  std::function<bool()> should_quit_;
  Whereabouts here_ = Whereabouts::here();
  Access access_;
  EventQueue events_;
  Server server_;
  Addresses addresses_;

  BrowserMenus menus_{[this] { window_.send({{"type", "pickFiles"}}); }};
  WindowTab window_{server_, menus_};
  PresenterTabs presenter_{server_};
  AudienceTabs audience_{server_, addresses_.audience_url, addresses_.audience_url_is_local};
  Audience drawn_audience_;

  Canvas canvas_{window_.surface().pixels(), 1};
  Readback readback_;
  Bitmap reusable_;
  Deadline requested_at_;
  TimePoint drawn_at_;
  bool has_ended_ = false;
  Shell shell_;
};

void WebPlatform::quit() {
  has_ended_ = shell_.failure() || should_quit_();
  // A slip of the finger must not end a job that may have waited hours for its GPU.
  if (!has_ended_)
    ask_question(
        {"Quit", "This ends warpglass serve, for the audience too, and the links stop working. Quit?"},
        [this] { has_ended_ = true; });
}

void WebPlatform::handle(const ClientEvent& event) {
  const Json message = parse_message(event.text);
  FrameStream& stream = event.tab == Tab::window
                            ? window_.stream()
                            : (event.tab == Tab::audience ? audience_.stream() : presenter_.stream());
  try {
    const std::string type = message.value("type", "");
    if (type == "drawn")
      return stream.acknowledge(event.client, event.time, Seconds(message.value("seconds", 0.0)));
    if (type == "visible") return stream.set_visible(event.client, message.at("visible"));
    if (type == "ping") return server_.send_text(event.client, json_line({{"type", "pong"}}));
    if (event.tab == Tab::window) window_.handle(event, message, shell_);
    if (event.tab == Tab::presenter_view) presenter_.handle(event, message, shell_);
    if (event.tab == Tab::audience) audience_.handle(event, message);
  } catch (const Json::exception&) {
    return;  // No page of ours sends such a message.
  }
}

/// The window's link sets the pace. The others get their pictures from its frames, unless it falls behind.
Deadline WebPlatform::next_frame_at() {
  constexpr std::chrono::milliseconds others_interval{50};
  const TimePoint time = now();
  const auto ready_at = [&](const FrameStream& stream) {
    return requested_at_ || stream.is_stale() ? stream.ready_at(time) : std::nullopt;
  };
  Deadline others = requested_at_ && presenter_.is_watching() ? TimePoint() : ready_at(audience_.stream());
  if (others) others = std::max(*others, drawn_at_ + others_interval);
  const Deadline ready = earliest(ready_at(window_.stream()), others);
  return ready && requested_at_ ? std::max(ready, requested_at_) : ready;
}

void WebPlatform::draw_frame() {
  drawn_at_ = now();
  if (std::exchange(requested_at_, {})) {
    window_.stream().mark_stale();
    audience_.stream().mark_stale();
  }
  if (canvas_.size() != surface().pixels()) canvas_ = Canvas(surface().pixels(), 1);
  canvas_.begin({});
  shell_.draw_frame();
  canvas_.end();
  if (FrameStream& stream = window_.stream(); stream.is_stale() && stream.is_ready(drawn_at_)) {
    readback_.start(canvas_);
    reusable_ = stream.show(readback_.take(std::move(reusable_)), drawn_at_);
    stream.send_due(now());
  }
  if (audience_.stream().is_stale() && audience_.stream().is_ready(now()))
    audience_.capture(shell_, canvas_.size(), now());
  shell_.frame_shown();
}

void WebPlatform::update_pages() {
  menus_.finish_answered();
  if (std::exchange(drawn_audience_, audience_.audience()) != audience_.audience()) shell_.stay_awake();
  window_.show_state(shell_.window_state());
  presenter_.show_state(shell_.window_state(), audience_.audience());
}

void WebPlatform::run(const std::function<void(const Addresses&)>& on_listening) {
  show_state(shell_.window_state());
  draw_frame();
  if (!shell_.failure()) on_listening(addresses_);
  for (TimePoint next_tick = now(); !has_ended_;) {
    if (now() >= next_tick) {
      next_tick = now() + Shell::tick_interval;
      shell_.tick();
    }
    if (next_frame_at().value_or(TimePoint::max()) <= now()) draw_frame();
    update_pages();
    Deadline wake_at = next_tick;
    for (FrameStream* stream : {&window_.stream(), &presenter_.stream(), &audience_.stream()})
      wake_at = earliest(wake_at, stream->send_due(now()));
    for (const ClientEvent& event : events_.take(earliest(wake_at, next_frame_at()).value_or(next_tick)))
      handle(event);
  }
  window_.send({{"type", "ended"}});
  presenter_.tell_all("ended");
  audience_.say_goodbye();
  shell_.finish();
}

}  // namespace

void run_server(Session& session, const ShellOptions& shell, const ServeOptions& options,
                const std::function<void(const Addresses&)>& on_listening) {
  WebPlatform(session, shell, options).run(on_listening);
}

}  // namespace warpglass::web
