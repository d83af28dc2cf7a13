#include "app/platform/qt/frame_widget.h"

#include <QStandardPaths>
#include <QWindow>
#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

// Tooltips wait for a moment, and antialiasing for a few frames.
constexpr Seconds idle_after{1.5};
constexpr int frames_before_idle = 10;

std::filesystem::path usual_recordings_folder() {
  const std::filesystem::path videos =
      QStandardPaths::writableLocation(QStandardPaths::MoviesLocation).toStdString();
  std::error_code ignored;
  return std::filesystem::is_directory(videos, ignored) ? videos : std::filesystem::current_path(ignored);
}

}  // namespace

FrameWidget::FrameWidget(Session& session, const WindowOptions& options,
                         std::function<void(const Requests&)> after_frame)
    : session_(&session),
      preferred_(options.interop ? DisplayPath::interop : DisplayPath::host_copy),
      after_frame_(std::move(after_frame)),
      recordings_(options.recordings.empty() ? usual_recordings_folder() : options.recordings) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_InputMethodEnabled);
  next_frame_.setSingleShot(true);
  next_frame_.setTimerType(Qt::PreciseTimer);
  connect(&next_frame_, &QTimer::timeout, this, [this] { update(); });
  connect(this, &QOpenGLWidget::frameSwapped, this, [this] { finish_frame(); }, Qt::QueuedConnection);
}

FrameWidget::~FrameWidget() {
  makeCurrent();
  studio_.reset();
  input_.reset();
  composer_.reset();
}

void FrameWidget::choose(Action action) {
  chosen_.push_back(action);
  stay_awake();
}

void FrameWidget::magnify(float factor) { magnification_ = std::clamp(magnification_ * factor, 0.6F, 2.5F); }

void FrameWidget::with_studio(const std::function<void(Studio&)>& work) {
  if (!studio_) return;
  makeCurrent();
  work(*studio_);
}

/// A large window gets larger text even when the desktop asks for none, but the panels must always fit.
float FrameWidget::pixels_per_point() const {
  if (session_->app_state().presenting)
    return slide_scale({width(), height()}) * static_cast<float>(devicePixelRatio());
  const auto fit = [this](float columns, float rows) {
    return std::min(static_cast<float>(width()) / columns, static_cast<float>(height()) / rows);
  };
  const float automatic = std::max(std::floor(4 * fit(1500, 830)) / 4, 1.0F);
  return std::min(automatic * magnification_, fit(900, 520)) * static_cast<float>(devicePixelRatio());
}

void FrameWidget::guarded(const std::function<void()>& work) {
  if (failure_) return;
  try {
    work();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void FrameWidget::paintGL() {
  guarded([this] { draw_frame(); });
}

void FrameWidget::draw_frame() {
  if (!composer_) {
    composer_ = std::make_unique<Composer>(preferred_, Quality::lively);
    input_.emplace(*this);
    studio_ = std::make_unique<Studio>(*session_, *composer_, recordings_);
    software_ = gl::driver().is_software;
  }
  const auto now = WallClock::now();
  const AppState& app_state = session_->refresh();
  const Size pixels{qRound(width() * devicePixelRatio()), qRound(height() * devicePixelRatio())};
  screen_.studio = studio_->status();
  if (std::exchange(drawn_revision_, app_state.revision) != app_state.revision || pixels != screen_.pixels ||
      app_state.loading || screen_.studio.recorded || InputBridge::has_backlog())
    stay_awake();
  screen_.since_last_frame = now - std::exchange(frame_started_, now);
  screen_.pixels = pixels;
  screen_.scale = pixels_per_point();
  count_frame(now);

  Requests requests = composer_->compose(app_state, screen_, std::exchange(chosen_, {}));
  studio_->after_frame();
  for (const Command& command : requests.commands) session_->apply(command);
  if (!composer_->interop_failure().empty() && !app_state.notice && !app_state.loading &&
      app_state.device.backend == Backend::cuda && !std::exchange(told_of_interop_, true)) {
    session_->apply(
        Notice{Notice::Kind::information,
               composer_->interop_failure() +
                   ". Fields now go through the host, which is slower. `warpglass doctor` says more."});
  }
  requests_.window_actions.insert(requests_.window_actions.end(), requests.window_actions.begin(),
                                  requests.window_actions.end());
  if (requests.to_export) requests_.to_export = std::move(requests.to_export);
  if (!requests.file_for_key.empty()) requests_.file_for_key = requests.file_for_key;
}

void FrameWidget::finish_frame() {
  if (failure_ || !input_) return;
  guarded([this] {
    input_->update_cursor();
    after_frame_(std::exchange(requests_, {}));
  });
  if (rests()) return;
  // The display's refresh usually sets the pace. Software drawing must leave the solver some of the CPU.
  const Seconds interval(software_ ? 1.0 / 30 : 1.0 / 240);
  const Seconds wait = std::max<Seconds>(interval - (WallClock::now() - frame_started_), Seconds(0));
  next_frame_.start(std::chrono::duration_cast<std::chrono::milliseconds>(wait));
}

void FrameWidget::count_frame(WallClock::time_point now) {
  ++screen_.frames_drawn;
  ++frames_counted_;
  screen_.idle =
      now - active_at_ > idle_after && screen_.frames_drawn - active_in_frame_ > frames_before_idle;
  if (const Seconds counted = now - counted_from_; counted > Seconds(0.5)) {
    screen_.frames_per_second = std::exchange(frames_counted_, 0) / counted.count();
    counted_from_ = now;
  }
  if (screen_.idle) screen_.frames_per_second = 0;
}

void FrameWidget::stay_awake() {
  active_at_ = WallClock::now();
  active_in_frame_ = screen_.frames_drawn;
  if (!std::exchange(screen_.idle, false)) return;
  counted_from_ = active_at_;
  frames_counted_ = 0;
  update();
}

void FrameWidget::watch() {
  if (!studio_) return;
  const StudioStatus status = studio_->status();
  const bool studio_is_busy = status.recorded || status.saving || status.job;
  if (studio_is_busy) with_studio(&Studio::tend);
  const bool was_hidden =
      std::exchange(hidden_, window()->isMinimized() || !window()->windowHandle()->isExposed());
  session_->set_hidden(hidden_ && !status.recorded);
  if (!rests() && !was_hidden) return;
  if (session_->refresh().revision != drawn_revision_ || was_hidden) stay_awake();
  if (!hidden_ && (studio_is_busy || was_hidden)) update();
}

bool FrameWidget::event(QEvent* event) {
  if (event->type() == QEvent::Leave) stay_awake();
  if (!input_ || !input_->forward(*event, screen_.scale / static_cast<float>(devicePixelRatio())))
    return QOpenGLWidget::event(event);
  stay_awake();
  return true;
}

}  // namespace warpglass
