#include "app/platform/qt/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QTimer>

#include "app/engine/session/command_line.h"
#include "app/platform/qt/preferences.h"
#include "app/platform/qt/qt_theme.h"
#include "app/platform/qt/report.h"
#include "compute/base/format.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

void note_recent(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(file, ignored) && file.parent_path() != state_folder())
    Preferences::change([&](Preferences& kept) { kept.note_recent(file); });
}

std::string dropped_file(const QMimeData& data) {
  return data.hasUrls() ? data.urls().front().toLocalFile().toStdString() : "";
}

}  // namespace

MainWindow::MainWindow(Session& session, const WindowOptions& options)
    : session_(&session),
      options_(options),
      frames_(
          new FrameWidget(session, options, [this](const Requests& requests) { after_frame(requests); })) {
  setCentralWidget(frames_);
  setAcceptDrops(true);
  add_menus();
  follow_theme(session.app_state().scene.view_settings().theme);
  setMinimumSize(800, 520);
  const QSize room = screen()->availableSize();
  const Preferences kept = Preferences::load();
  const QSize usual =
      kept.size.x > 0 ? QSize(kept.size.x, kept.size.y) : (room * 0.8).expandedTo({1280, 800});
  resize(options.size.x > 0 ? QSize(options.size.x, options.size.y) : usual.boundedTo(room));
  if (kept.maximised && options.size.x == 0) setWindowState(Qt::WindowMaximized);
  frames_->magnify(kept.magnification);
  frames_->setFocus();
  presentation_mode_.follow();

  // Not tied to frames: an idle or hidden window draws none.
  auto* watch = new QTimer(this);
  connect(watch, &QTimer::timeout, this, [this] {
    frames_->watch();
    if (frames_->rests()) frames_->guarded([this] { report(); });
    if (!session_->app_state().loading) autosave_.keep(session_->scene());
    if (options_.should_close() || frames_->failure()) QApplication::exit();
  });
  watch->start(std::chrono::milliseconds(100));
}

void MainWindow::finish() {
  Preferences::change([this](Preferences& kept) {
    kept.magnification = frames_->magnification();
    // A size that was asked for, or that a lecture took, is no habit of the user's.
    if (isFullScreen() || size() == QSize(options_.size.x, options_.size.y)) return;
    kept.maximised = isMaximized();
    if (!isMaximized()) kept.size = {width(), height()};
  });
  hide();
  if (!frames_->failure()) autosave_.close(session_->scene());
  frames_->with_studio(&Studio::finish);
  if (frames_->failure()) std::rethrow_exception(frames_->failure());
}

/// The entries only show their keys. ImGui reads them, since it knows when the user is typing.
void MainWindow::add_menus() {
  std::string_view heading;
  QMenu* menu = nullptr;
  for (const ActionInfo& info : all_actions()) {
    if (std::exchange(heading, info.menu) != info.menu) menu = menuBar()->addMenu("&" + qt_text(heading));
    menu->addAction(qt_text(info.label) + "\t" + qt_text(info.keys), this,
                    [this, &info] { frames_->choose(info.action); });
    if (info.action != Action::open) continue;
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { list_recent(*recent); });
  }
}

void MainWindow::list_recent(QMenu& menu) {
  menu.clear();
  std::error_code ignored;
  for (const std::string& file : Preferences::load().recent) {
    menu.addAction(qt_text(file).replace("&", "&&"), this,
                   [this, file] { session_->apply(command::Open{file}); })
        ->setEnabled(std::filesystem::exists(file, ignored));
  }
  if (menu.isEmpty()) menu.addAction("None yet")->setEnabled(false);
}

void MainWindow::remember() {
  const AppState& app_state = session_->app_state();
  const Theme theme = app_state.stated.view_settings().theme;
  const auto lecture_of = [](const std::optional<Slide>& slide) { return slide ? slide->lecture : nullptr; };
  if (std::exchange(scenes_opened_, app_state.scenes_opened) != app_state.scenes_opened) {
    if (!app_state.slide || lecture_of(slide_) != lecture_of(app_state.slide))
      note_recent(app_state.slide ? app_state.slide->lecture->name : app_state.stated.name);
  } else if (theme != theme_ && !app_state.slide && !app_state.editing_timeline) {
    Preferences::change([theme](Preferences& kept) { kept.theme = theme; });
  }
  slide_ = app_state.slide;
}

void MainWindow::after_frame(const Requests& requests) {
  const Scene& scene = session_->app_state().scene;
  setWindowTitle(qt_text(scene.title + " – Warpglass"));
  remember();
  follow_theme(scene.view_settings().theme);
  presentation_mode_.follow();
  for (const Action action : requests.window_actions) carry_out(action);
  if (requests.to_export) offer_export(*requests.to_export);
  if (!requests.file_for_key.empty()) {
    dialogs_.ask_for_input(requests.file_for_key,
                           [this, key = requests.file_for_key](const std::string& path) {
                             session_->apply(command::Set{{{key, path}}});
                           });
  }
  if (std::chrono::steady_clock::now() - reported_at_ > Seconds(0.1)) report();
}

void MainWindow::report() {
  if (options_.report.empty()) return;
  reported_at_ = std::chrono::steady_clock::now();
  const QPoint corner = frames_->mapToGlobal(QPoint(0, 0)) * devicePixelRatio();
  write_report(options_.report, session_->app_state(), frames_->composer(), frames_->last_screen(),
               {1.0 * corner.x(), 1.0 * corner.y()});
}

void MainWindow::carry_out(Action action) {
  const auto record = [this](bool panels) {
    frames_->with_studio(
        [&](Studio& studio) { studio.start_or_stop_recording(frames_->last_screen().pixels, panels); });
  };
  const auto saving_with = [this](void (Studio::*save)(const std::filesystem::path&)) {
    return [this, save](const std::string& path) {
      frames_->with_studio([&](Studio& studio) { (studio.*save)(path); });
    };
  };
  const std::string stem = std::filesystem::path(session_->app_state().scene.name).stem();
  switch (action) {
    case Action::open:
      return dialogs_.ask_for_scene(
          [this](const std::string& path) { session_->apply(command::Open{path}); });
    case Action::save:
      return dialogs_.ask_for_output("Save the scene", "Scenes (*.toml);;All files (*)", stem + ".toml",
                                     [this](const std::string& path) {
                                       session_->apply(command::Save{path});
                                       note_recent(path);
                                     });
    case Action::open_last: return session_->apply(command::Open{Autosave::last_scene()});
    case Action::copy_command:
      return telling([this] {
        const std::string line = command_line_for(session_->app_state());
        QApplication::clipboard()->setText(qt_text(line));
        return "Copied: " + line;
      });
    case Action::record: return record(session_->app_state().scene.render_settings().panels);
    case Action::record_panels: return record(true);
    case Action::open_take: return frames_->with_studio(&Studio::open_last_take);
    case Action::save_video:
      return dialogs_.ask_for_output("Render a video",
                                     "MP4 (*.mp4);;WebM (*.webm);;GIF (*.gif);;Numbered PNGs (*.png)",
                                     stem + ".mp4", saving_with(&Studio::save_video));
    case Action::cancel_video: return frames_->with_studio(&Studio::cancel_video);
    case Action::save_picture:
      return dialogs_.ask_for_output("Save a picture", "PNG (*.png)", stem + ".png",
                                     saving_with(&Studio::save_picture));
    case Action::copy_picture: return copy_picture();
    case Action::full_screen:
      menuBar()->setVisible(isFullScreen() && !session_->app_state().presenting);
      return setWindowState(windowState() ^ Qt::WindowFullScreen);
    case Action::presenter: return presentation_mode_.show_or_hide_presenter();
    case Action::add_step: return presentation_mode_.add_step();
    case Action::larger: return frames_->magnify(1.125F);
    case Action::smaller: return frames_->magnify(1 / 1.125F);
    case Action::quit: return QApplication::exit();
    default: return;
  }
}

void MainWindow::telling(const std::function<std::string()>& work) {
  try {
    session_->apply(Notice{Notice::Kind::information, work()});
  } catch (const std::runtime_error& error) {
    session_->apply(Notice{.text = error.what()});
  }
}

/// The data is that of the moment when the user asked, however long they take over the name.
void MainWindow::offer_export(const Exported& output) {
  dialogs_.ask_for_export(output, [this, output](const std::string& path) {
    const auto* own = std::get_if<OwnExport>(&output);
    std::vector<std::filesystem::path> others;
    for (const std::string& name :
         own != nullptr ? std::span(own->format->files).subspan(1) : std::span<const std::string>{})
      others.push_back(std::filesystem::path(path).replace_filename(name));
    dialogs_.confirm_replacing(others, [this, output, path, others] {
      telling([&] {
        const OutputGuard guard = session_->guard();
        guard.check(path);
        for (const std::filesystem::path& other : others) guard.check(other);
        const OutputLock lock(path);
        if (const auto* format = std::get_if<OwnExport>(&output))
          format->format->write(path, *format->snapshot);
        if (const auto* field = std::get_if<Field>(&output)) export_data(path, *field);
        if (const auto* table = std::get_if<Table>(&output)) export_data(path, *table);
        return "Saved " + path;
      });
    });
  });
}

void MainWindow::copy_picture() {
  frames_->with_studio([this](Studio& studio) {
    const std::optional<Bitmap> image = studio.picture();
    if (!image) return;
    const auto [columns, rows] = image->size;
    QApplication::clipboard()->setImage(
        QImage(image->rgb.data(), columns, rows, 3 * columns, QImage::Format_RGB888).copy());
    session_->apply(
        Notice{Notice::Kind::information, formatted("Copied the picture, {} × {}", columns, rows)});
  });
}

void MainWindow::follow_theme(Theme theme) {
  if (std::exchange(theme_, theme) != theme) colour_qt(theme);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  event->setAccepted(!dropped_file(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event) {
  session_->apply(command::Open{dropped_file(*event->mimeData())});
}

}  // namespace warpglass
