// The shell's Platform in Qt: a main window with menus, full screen, dropped files and the clipboard.
#include "app/platform/qt/window.h"

#include <QApplication>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStandardPaths>
#include <QTimer>
#include <QWindow>
#include <memory>

#include "app/platform/qt/dialogs.h"
#include "app/platform/qt/frame_widget.h"
#include "app/platform/qt/lecture_screens.h"
#include "app/platform/qt/presenter_window.h"
#include "app/ui/palette.h"

namespace warpglass {
namespace {

QColor qt_colour(Palette::Colour packed) {
  return {static_cast<int>(packed & 255U), static_cast<int>((packed >> 8) & 255U),
          static_cast<int>((packed >> 16) & 255U)};
}

/// Gives the menus and dialogs the colours of the panels.
void set_qt_palette(Theme theme) {
  const Palette& colours = palette_of(theme);
  QPalette palette(qt_colour(colours.control), qt_colour(colours.panel));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, qt_colour(colours.text));
    palette.setColor(QPalette::Disabled, role, qt_colour(colours.muted_text));
  }
  palette.setColor(QPalette::Base, qt_colour(colours.backdrop));
  palette.setColor(QPalette::Highlight, qt_colour(colours.accent));
  palette.setColor(QPalette::HighlightedText, qt_colour(colours.on_accent));
  QApplication::setPalette(palette);
}

std::vector<std::string> dropped_files(const QMimeData& data) {
  std::vector<std::string> files;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) files.push_back(url.toLocalFile().toStdString());
  }
  return files;
}

std::filesystem::path default_recordings_folder() {
  const std::filesystem::path videos =
      QStandardPaths::writableLocation(QStandardPaths::MoviesLocation).toStdString();
  std::error_code ignored;
  return std::filesystem::is_directory(videos, ignored) ? videos : std::filesystem::current_path(ignored);
}

class MainWindow final : public QMainWindow, public Platform {
 public:
  MainWindow(Session& session, const ShellOptions& options, Size requested_size);

  /// Call once Qt's event loop has ended. Throws whatever ended the window.
  void finish();

  [[nodiscard]] Surface surface() const override;
  void request_frame(Seconds delay) override { frames_->request_frame(delay); }
  void make_opengl_current() override { frames_->makeCurrent(); }
  void show_state(const WindowState& state) override;
  void toggle_full_screen() override;
  void toggle_presenter_view() override;
  [[nodiscard]] bool is_presenter_view_shown() const override {
    return presenter_ != nullptr && presenter_->isVisible();
  }
  void show_presenter_pictures(const Bitmap& present, const Bitmap& next) override {
    presenter_->show_pictures(qt_image(present), qt_image(next));
  }
  void quit() override { QApplication::exit(); }

  void choose_file(const FileRequest& request, FileCallback on_chosen) override {
    dialogs_.choose_file(request, on_chosen);
  }
  void ask_question(const Question& question, std::function<void()> on_yes) override {
    dialogs_.ask_question(question, on_yes);
  }

  void copy_text(const std::string& text) override { QApplication::clipboard()->setText(qt_text(text)); }
  void copy_image(const Bitmap& image) override { QApplication::clipboard()->setImage(qt_image(image)); }
  [[nodiscard]] std::string pasted_text() override { return QApplication::clipboard()->text().toStdString(); }

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override {
    event->setAccepted(!dropped_files(*event->mimeData()).empty());
  }
  void dropEvent(QDropEvent* event) override { shell().drop(dropped_files(*event->mimeData())); }

 private:
  Shell& shell() { return frames_->shell(); }
  void add_menus();
  void list_recent_files(QMenu& menu);
  void set_presenting(bool presenting);
  [[nodiscard]] LectureScreens lecture_screens() const;
  void arrange_lecture();
  void follow_screens();
  void swap_screens();
  void show_presenter_window();
  void close_presenter_window();
  void guard_notes();

  Size requested_size_;  ///< From --size, or else zero. A lecture leaves a requested size as it is.
  Dialogs dialogs_{*this};
  std::optional<Theme> theme_;
  bool presenting_ = false;
  QRect geometry_before_presenting_;
  std::optional<LectureScreens> swapped_screens_;  ///< The user's choice, until a screen comes or goes.
  FrameWidget* frames_;                            ///< Owned by Qt, as this window's child.
  std::unique_ptr<PresenterWindow> presenter_;
};

MainWindow::MainWindow(Session& session, const ShellOptions& options, Size requested_size)
    : requested_size_(requested_size), frames_(new FrameWidget(session, *this, options)) {
  setCentralWidget(frames_);
  setAcceptDrops(true);
  add_menus();
  setMinimumSize(800, 520);
  // The title bar and the borders are not known until the window is shown, so there is room for large ones.
  const QSize available = screen()->availableSize() - QSize(16, 48);
  const WindowSize saved = Preferences::load().window;
  const QSize usual =
      saved.size.x > 0 ? QSize(saved.size.x, saved.size.y) : (available * 0.8).expandedTo({1280, 800});
  resize(requested_size.x > 0 ? QSize(requested_size.x, requested_size.y) : usual.boundedTo(available));
  if (saved.maximised && requested_size.x == 0) setWindowState(Qt::WindowMaximized);
  frames_->setFocus();
  show_state(shell().window_state());

  auto* ticker = new QTimer(this);
  connect(ticker, &QTimer::timeout, this, [this] {
    shell().tick();
    guard_notes();
  });
  ticker->start(Shell::tick_interval);
  for (const auto change : {&QGuiApplication::screenAdded, &QGuiApplication::screenRemoved})
    connect(qGuiApp, change, this, &MainWindow::follow_screens);
}

void MainWindow::finish() {
  // A size that came from --size, or from a lecture, is not the user's preference.
  std::optional<WindowSize> preferred;
  if (!isFullScreen() && size() != QSize(requested_size_.x, requested_size_.y))
    preferred = WindowSize{{width(), height()}, isMaximized()};
  hide();
  if (presenter_) presenter_->hide();
  shell().finish(preferred);
}

/// The entries only display their keys. The shell reads the keys, since it knows when the user is typing.
void MainWindow::add_menus() {
  std::string_view heading;
  QMenu* menu = nullptr;
  for (const ActionInfo& info : menu_actions()) {
    if (info.is_only_in_browser) continue;
    if (std::exchange(heading, info.menu) != info.menu) menu = menuBar()->addMenu("&" + qt_text(heading));
    menu->addAction(qt_text(info.label) + "\t" + qt_text(info.keys), this,
                    [this, &info] { shell().choose(info.action); });
    if (info.action != Action::open) continue;
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { list_recent_files(*recent); });
  }
}

void MainWindow::list_recent_files(QMenu& menu) {
  menu.clear();
  std::error_code ignored;
  for (const std::string& file : Preferences::load().recent) {
    menu.addAction(qt_text(file).replace("&", "&&"), this, [this, file] { shell().open(file); })
        ->setEnabled(std::filesystem::exists(file, ignored));
  }
  if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

Surface MainWindow::surface() const {
  const QPoint corner = frames_->mapToGlobal(QPoint(0, 0)) * devicePixelRatio();
  return {.size = {frames_->width(), frames_->height()},
          .pixel_ratio = frames_->devicePixelRatio(),
          .screen_corner = {1.0 * corner.x(), 1.0 * corner.y()},
          .is_visible = !isMinimized() && windowHandle()->isExposed()};
}

void MainWindow::show_state(const WindowState& state) {
  setWindowTitle(qt_text(state.title));
  frames_->setCursor(state.cursor == Cursor::text ? Qt::IBeamCursor : Qt::ArrowCursor);
  if (std::exchange(theme_, state.theme) != state.theme) set_qt_palette(state.theme);
  if (state.slide) {
    if (presenter_ == nullptr)
      presenter_ = std::make_unique<PresenterWindow>(shell(), [this] { swap_screens(); });
    presenter_->show_slide(*state.slide, state.private_notice);
  }
  if (state.presenting != presenting_) set_presenting(state.presenting);
}

void MainWindow::set_presenting(bool presenting) {
  presenting_ = presenting;
  menuBar()->setVisible(!presenting);
  // Notes that fill the lecturer's screen would cover the window that comes back to it.
  if (!presenting && presenter_ && presenter_->isFullScreen()) close_presenter_window();
  if (requested_size_.x > 0) return;
  if (presenting) {
    geometry_before_presenting_ = geometry();
    return arrange_lecture();
  }
  setWindowState(Qt::WindowNoState);
  setGeometry(geometry_before_presenting_);
}

LectureScreens MainWindow::lecture_screens() const {
  return swapped_screens_ ? *swapped_screens_ : choose_lecture_screens(screen());
}

void MainWindow::arrange_lecture() {
  const LectureScreens screens = lecture_screens();
  fill_screen(*this, *screens.audience);
  if (screens.are_separate()) show_presenter_window();
}

/// The desktop moves windows when a projector is plugged in or out, or starts to mirror the laptop.
void MainWindow::follow_screens() {
  swapped_screens_.reset();
  // Qt has not finished with the screen yet.
  QTimer::singleShot(0, this, [this] {
    if (is_presenter_view_shown()) close_presenter_window();
    if (presenting_ && requested_size_.x == 0) arrange_lecture();
  });
}

void MainWindow::swap_screens() {
  const LectureScreens screens = lecture_screens();
  swapped_screens_ = {.lecturer = screens.audience, .audience = screens.lecturer};
  if (presenting_ && requested_size_.x == 0) return arrange_lecture();
  show_presenter_window();
}

void MainWindow::toggle_full_screen() {
  menuBar()->setVisible(isFullScreen() && !presenting_);
  setWindowState(windowState() ^ Qt::WindowFullScreen);
}

void MainWindow::show_presenter_window() {
  const LectureScreens screens = lecture_screens();
  const bool shares_screen = !screens.are_separate() || (!isFullScreen() && screen() == screens.lecturer);
  presenter_->dismiss();
  presenter_->offer_swap(screens.are_separate());
  if (shares_screen || can_place_windows()) {
    presenter_->setWindowState(Qt::WindowNoState);
    presenter_->move(screens.lecturer->availableGeometry().center() - presenter_->rect().center());
  } else {
    fill_screen(*presenter_, *screens.lecturer);
  }
  // A desktop keeps a window on the screen of its transient parent, and in front of it.
  presenter_->winId();
  presenter_->windowHandle()->setTransientParent(shares_screen ? windowHandle() : nullptr);
  presenter_->show();
}

void MainWindow::close_presenter_window() {
  const bool had_keyboard = presenter_->isActiveWindow();
  presenter_->dismiss();
  activateWindow();
  if (!had_keyboard || can_place_windows()) return;
  // Weston leaves the keyboard with no window, and then a clicker is dead. It gives it to any new window.
  QTimer::singleShot(std::chrono::milliseconds(400), this, [this] {
    if (QGuiApplication::focusWindow() != nullptr || is_presenter_view_shown()) return;
    if (presenting_ && isFullScreen()) return fill_screen(*this, *lecture_screens().audience);
    hide();
    show();
  });
}

/// A desktop is free to ignore where a window asks to be, so this goes by where the windows really are.
void MainWindow::guard_notes() {
  if (!is_presenter_view_shown()) return;
  const LectureScreens screens = lecture_screens();
  // On Wayland, Qt may still name the screen that the slide has left, but the notes' window is always new.
  const bool is_seen = can_place_windows() ? presenter_->screen() == screen() &&
                                                 (isFullScreen() || screen() != screens.lecturer)
                                           : presenter_->screen() != screens.lecturer;
  presenter_->guard_notes(screens.are_separate() && is_seen);
}

void MainWindow::toggle_presenter_view() {
  if (presenter_ == nullptr) return;
  if (presenter_->isVisible()) {
    close_presenter_window();
  } else {
    show_presenter_window();
    presenter_->activateWindow();
  }
}

}  // namespace

void run_window(Session& session, ShellOptions options, Size size) {
  if (options.recordings.empty()) options.recordings = default_recordings_folder();
  MainWindow window(session, options, size);
  window.show();
  window.activateWindow();
  QApplication::exec();
  window.finish();
}

}  // namespace warpglass
