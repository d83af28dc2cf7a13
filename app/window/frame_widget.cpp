#include "app/window/frame_widget.h"

#include <QStandardPaths>
#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

constexpr Seconds idle_after{1.5};

std::filesystem::path usual_recordings_folder() {
  const std::filesystem::path videos =
      QStandardPaths::writableLocation(QStandardPaths::MoviesLocation).toStdString();
  std::error_code ignored;
  return std::filesystem::is_directory(videos, ignored) ? videos : std::filesystem::current_path(ignored);
}

}  // namespace

FrameWidget::FrameWidget(Workbench& workbench, const WindowOptions& options,
                         std::function<void(const Requests&)> after_frame)
    : workbench_(&workbench),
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
  update();
}

void FrameWidget::magnify(float factor) { magnification_ = std::clamp(magnification_ * factor, 0.6F, 2.5F); }

void FrameWidget::with_studio(const std::function<void(Studio&)>& work) {
  if (!studio_) return;
  makeCurrent();
  work(*studio_);
}

/// A large window gets larger text even when the desktop asks for none, but the panels must always fit.
float FrameWidget::pixels_per_point() const {
  const auto fit = [this](float columns, float rows) {
    return std::min(static_cast<float>(width()) / columns, static_cast<float>(height()) / rows);
  };
  const float automatic = std::max(std::floor(4 * fit(1500, 830)) / 4, 1.0F);
  return std::min(automatic * magnification_, fit(900, 520)) * static_cast<float>(devicePixelRatio());
}

void FrameWidget::paintGL() {
  if (failure_) return;
  try {
    draw_frame();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
}

void FrameWidget::draw_frame() {
  if (!composer_) {
    composer_ = std::make_unique<Composer>(preferred_, Quality::lively);
    input_.emplace(*this);
    studio_ = std::make_unique<Studio>(*workbench_, *composer_, recordings_);
    software_ = gl::driver().is_software;
  }
  const auto now = WallClock::now();
  screen_.since_last_frame = now - std::exchange(frame_started_, now);
  screen_.pixels = {qRound(width() * devicePixelRatio()), qRound(height() * devicePixelRatio())};
  screen_.scale = pixels_per_point();
  screen_.studio = studio_->status();
  ++frames_counted_;
  if (const Seconds counted = now - counted_from_; counted > Seconds(0.5)) {
    screen_.frames_per_second = std::exchange(frames_counted_, 0) / counted.count();
    counted_from_ = now;
  }

  Requests requests = composer_->compose(workbench_->refresh(), screen_, std::exchange(chosen_, {}));
  studio_->after_frame();
  for (const Command& command : requests.commands) workbench_->apply(command);
  const Exhibit& exhibit = workbench_->exhibit();
  if (!requests.commands.empty() || exhibit.loading || (exhibit.playing && !exhibit.at_end) ||
      screen_.studio.recorded)
    active_at_ = now;
  requests_.window_actions.insert(requests_.window_actions.end(), requests.window_actions.begin(),
                                  requests.window_actions.end());
  if (requests.to_export) requests_.to_export = std::move(requests.to_export);
  if (!requests.file_for_key.empty()) requests_.file_for_key = requests.file_for_key;
}

void FrameWidget::finish_frame() {
  if (failure_ || !input_) return;
  try {
    input_->update_cursor();
    after_frame_(std::exchange(requests_, {}));
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  // The display's refresh usually sets the pace. Software drawing must leave the solver some of the
  // CPU, and a still picture should not keep a laptop's fan going.
  Seconds interval(software_ ? 1.0 / 30 : 1.0 / 240);
  if (WallClock::now() - active_at_ > idle_after) interval = Seconds(0.1);
  const Seconds wait = std::max<Seconds>(interval - (WallClock::now() - frame_started_), Seconds(0));
  next_frame_.start(std::chrono::duration_cast<std::chrono::milliseconds>(wait));
}

bool FrameWidget::event(QEvent* event) {
  if (!input_ || !input_->forward(*event, screen_.scale / static_cast<float>(devicePixelRatio())))
    return QOpenGLWidget::event(event);
  if (WallClock::now() - std::exchange(active_at_, WallClock::now()) > idle_after) update();
  return true;
}

}  // namespace warpglass
