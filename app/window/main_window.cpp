#include "app/window/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QTimer>
#include <format>

#include "app/engine/command_line.h"
#include "app/ui/palette.h"
#include "app/window/report.h"
#include "compute/catalogue.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

QString qt_text(std::string_view text) {
  return QString::fromUtf8(text.begin(), static_cast<qsizetype>(text.size()));
}

QColor qt_colour(Palette::Colour packed) {
  return {static_cast<int>(packed & 255U), static_cast<int>((packed >> 8) & 255U),
          static_cast<int>((packed >> 16) & 255U)};
}

QString openable_files() {
  QString patterns = "*.toml *.mp4 *.webm";
  for (const SimulationType* type : catalogue()) {
    for (const std::string& extension : type->file_extensions) patterns += " *" + qt_text(extension);
  }
  return "Scenes, their pictures and videos, and data (" + patterns + ");;All files (*)";
}

std::string dropped_file(const QMimeData& data) {
  return data.hasUrls() ? data.urls().front().toLocalFile().toStdString() : "";
}

}  // namespace

MainWindow::MainWindow(Workbench& workbench, const WindowOptions& options)
    : workbench_(&workbench),
      options_(options),
      frames_(
          new FrameWidget(workbench, options, [this](const Requests& requests) { after_frame(requests); })) {
  setCentralWidget(frames_);
  setAcceptDrops(true);
  add_menus();
  follow_theme(workbench.exhibit().scene.view_settings().theme);
  setMinimumSize(800, 520);
  const QSize room = screen()->availableSize();
  const QSize roomy = (room * 0.8).expandedTo({1280, 800}).boundedTo(room);
  resize(options.size.x > 0 ? QSize(options.size.x, options.size.y) : roomy);
  frames_->setFocus();
  lectern_.follow();

  // Not tied to frames: an idle or hidden window draws none.
  auto* watch = new QTimer(this);
  connect(watch, &QTimer::timeout, this, [this] {
    frames_->watch();
    if (frames_->rests()) frames_->guarded([this] { report(); });
    if (!workbench_->exhibit().loading) session_.keep(workbench_->exhibit().stated);
    if (options_.should_close() || frames_->failure()) QApplication::exit();
  });
  watch->start(std::chrono::milliseconds(100));
}

void MainWindow::finish() {
  hide();
  if (!frames_->failure()) session_.close(workbench_->exhibit().stated);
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
  }
}

void MainWindow::after_frame(const Requests& requests) {
  const Scene& scene = workbench_->exhibit().scene;
  setWindowTitle(qt_text(scene.title + " – Warpglass"));
  follow_theme(scene.view_settings().theme);
  lectern_.follow();
  for (const Action action : requests.window_actions) carry_out(action);
  if (requests.to_export) offer_export(*requests.to_export);
  if (!requests.file_for_key.empty()) {
    choose_file("Choose a file for " + qt_text(requests.file_for_key), "All files (*)", "",
                [this, key = requests.file_for_key](const std::string& path) {
                  workbench_->apply(command::Set{{{key, path}}});
                });
  }
  if (std::chrono::steady_clock::now() - reported_at_ > Seconds(0.1)) report();
}

void MainWindow::report() {
  if (options_.report.empty()) return;
  reported_at_ = std::chrono::steady_clock::now();
  const QPoint corner = frames_->mapToGlobal(QPoint(0, 0)) * devicePixelRatio();
  write_report(options_.report, workbench_->exhibit(), frames_->composer(), frames_->last_screen(),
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
  const std::string stem = std::filesystem::path(workbench_->exhibit().scene.name).stem();
  switch (action) {
    case Action::open:
      return choose_file("Open a scene", openable_files(), "",
                         [this](const std::string& path) { workbench_->apply(command::Open{path}); });
    case Action::save:
      return choose_file("Save the scene", "Scenes (*.toml);;All files (*)", stem + ".toml",
                         [this](const std::string& path) { workbench_->apply(command::Save{path}); });
    case Action::open_last: return workbench_->apply(command::Open{Session::last_scene()});
    case Action::copy_command:
      return telling([this] {
        const std::string line = command_line_for(workbench_->exhibit());
        QApplication::clipboard()->setText(qt_text(line));
        return "Copied: " + line;
      });
    case Action::record: return record(workbench_->exhibit().scene.render_settings().panels);
    case Action::record_panels: return record(true);
    case Action::open_take: return frames_->with_studio(&Studio::open_last_take);
    case Action::save_video:
      return choose_file("Render a video", "MP4 (*.mp4);;WebM (*.webm);;GIF (*.gif);;Numbered PNGs (*.png)",
                         stem + ".mp4", saving_with(&Studio::save_video));
    case Action::cancel_video: return frames_->with_studio(&Studio::cancel_video);
    case Action::save_picture:
      return choose_file("Save a picture", "PNG (*.png)", stem + ".png", saving_with(&Studio::save_picture));
    case Action::copy_picture: return copy_picture();
    case Action::full_screen:
      menuBar()->setVisible(isFullScreen() && !workbench_->exhibit().presenting);
      return setWindowState(windowState() ^ Qt::WindowFullScreen);
    case Action::presenter: return lectern_.show_or_hide_presenter();
    case Action::add_step: return lectern_.add_step();
    case Action::larger: return frames_->magnify(1.125F);
    case Action::smaller: return frames_->magnify(1 / 1.125F);
    case Action::quit: return QApplication::exit();
    default: return;
  }
}

void MainWindow::telling(const std::function<std::string()>& work) {
  try {
    workbench_->apply(Notice{Notice::Kind::information, work()});
  } catch (const std::runtime_error& error) {
    workbench_->apply(Notice{.text = error.what()});
  }
}

/// The data is that of the moment when the user asked, however long they take over the name.
void MainWindow::offer_export(const Exported& output) {
  if (const auto* own = std::get_if<OwnExport>(&output)) {
    const std::filesystem::path name = own->format->files.front();
    return choose_file("Export data", qt_text(own->format->label + " (*" + name.extension().string() + ")"),
                       name, [this, own = *own](const std::string& path) {
                         telling([&] {
                           own.format->write(path, *own.snapshot);
                           return "Saved " + path;
                         });
                       });
  }
  const Field* field = std::get_if<Field>(&output);
  choose_file(
      "Export data",
      field != nullptr ? "NumPy (*.npy);;CSV (*.csv);;VTK image data (*.vti);;FITS (*.fits)"
                       : "CSV (*.csv);;NumPy (*.npy)",
      field != nullptr ? field->info->quantity.name + ".npy" : std::get<Table>(output).quantity.name + ".csv",
      [this, output](const std::string& path) {
        telling([&] {
          std::holds_alternative<Field>(output) ? export_data(path, std::get<Field>(output))
                                                : export_data(path, std::get<Table>(output));
          return "Saved " + path;
        });
      });
}

void MainWindow::copy_picture() {
  frames_->with_studio([this](Studio& studio) {
    const std::optional<Image> image = studio.picture();
    if (!image) return;
    const auto [columns, rows] = image->size;
    QApplication::clipboard()->setImage(
        QImage(image->rgb.data(), columns, rows, 3 * columns, QImage::Format_RGB888).copy());
    workbench_->apply(
        Notice{Notice::Kind::information, std::format("Copied the picture, {} × {}", columns, rows)});
  });
}

/// With no event loop of its own, so that the simulation goes on behind it.
void MainWindow::choose_file(const QString& title, const QString& filter, const std::string& name,
                             const std::function<void(std::string)>& chosen) {
  const bool saving = !name.empty();
  auto* dialog = new QFileDialog(this, title, folder_, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(saving ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
  dialog->setFileMode(saving ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
  if (saving) {
    dialog->setDefaultSuffix(QFileInfo(qt_text(name)).suffix());
    dialog->selectFile(qt_text(name));
    connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& chosen_filter) {
      if (chosen_filter.contains("*.")) dialog->setDefaultSuffix(chosen_filter.section("*.", 1).chopped(1));
    });
  }
  connect(dialog, &QFileDialog::fileSelected, this, [this, chosen](const QString& path) {
    folder_ = QFileInfo(path).path();
    chosen(path.toStdString());
  });
  // With no window manager, nothing else hands the keyboard over, or back.
  connect(
      dialog, &QObject::destroyed, frames_, [frames = frames_] { frames->activateWindow(); },
      Qt::QueuedConnection);
  dialog->open();
  dialog->activateWindow();
}

void MainWindow::follow_theme(Theme theme) {
  if (std::exchange(theme_, theme) == theme) return;
  const Palette& colours = palette_of(theme);
  QPalette made(qt_colour(colours.control), qt_colour(colours.panel));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    made.setColor(role, qt_colour(colours.text));
    made.setColor(QPalette::Disabled, role, qt_colour(colours.quiet_text));
  }
  made.setColor(QPalette::Base, qt_colour(colours.backdrop));
  made.setColor(QPalette::Highlight, qt_colour(colours.accent));
  made.setColor(QPalette::HighlightedText, qt_colour(colours.on_accent));
  QApplication::setPalette(made);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  event->setAccepted(!dropped_file(*event->mimeData()).empty());
}

void MainWindow::dropEvent(QDropEvent* event) {
  workbench_->apply(command::Open{dropped_file(*event->mimeData())});
}

}  // namespace warpglass
