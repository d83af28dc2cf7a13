#include "app/platform/qt/file_dialogs.h"

#include <QFileDialog>
#include <QMessageBox>

#include "compute/simulations/registry.h"

namespace warpglass {

QString qt_text(std::string_view text) {
  return QString::fromUtf8(text.begin(), static_cast<qsizetype>(text.size()));
}

void FileDialogs::ask_for_scene(const Chosen& chosen) {
  QString patterns = "*.toml *.mp4 *.webm";
  for (const SimulationType* type : simulation_types()) {
    for (const std::string& extension : type->file_extensions) patterns += " *" + qt_text(extension);
  }
  ask("Open a scene", "Scenes, their pictures and videos, and data (" + patterns + ");;All files (*)", "",
      chosen);
}

void FileDialogs::ask_for_input(const std::string& key, const Chosen& chosen) {
  ask("Choose a file for " + qt_text(key), "All files (*)", "", chosen);
}

void FileDialogs::ask_for_output(const QString& title, const QString& filter, const std::string& name,
                                 const Chosen& chosen) {
  ask(title, filter, name, chosen);
}

void FileDialogs::ask_for_export(const Exported& output, const Chosen& chosen) {
  if (const auto* own = std::get_if<OwnExport>(&output)) {
    const std::filesystem::path name = own->format->files.front();
    ask("Export data", qt_text(own->format->label + " (*" + name.extension().string() + ")"), name, chosen);
  } else if (const auto* field = std::get_if<Field>(&output)) {
    ask("Export data",
        QString("NumPy (*.npy);;CSV (*.csv);;VTK image data (*.vti);;FITS (*.fits)") +
            (field->georeference ? ";;GeoTIFF (*.tif)" : ""),
        field->info->quantity.name + ".npy", chosen);
  } else {
    ask("Export data", "CSV (*.csv);;NumPy (*.npy)", std::get<Table>(output).quantity.name + ".csv", chosen);
  }
}

void FileDialogs::confirm_replacing(const std::vector<std::filesystem::path>& files,
                                    const std::function<void()>& go_on) {
  QStringList names;
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; std::filesystem::exists(file, ignored))
      names += qt_text(file.filename().string());
  }
  if (names.isEmpty()) return go_on();
  auto* question =
      new QMessageBox(QMessageBox::Warning, "Replace a file",
                      "This also writes " + names.join(", ") + ", which is there already. Replace it?",
                      QMessageBox::Yes | QMessageBox::No, window_);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setDefaultButton(QMessageBox::No);
  QObject::connect(question, &QMessageBox::accepted, window_, go_on);
  show(*question);
}

void FileDialogs::ask(const QString& title, const QString& filter, const std::string& name,
                      const Chosen& chosen) {
  const bool saving = !name.empty();
  auto* dialog = new QFileDialog(window_, title, folder_, filter);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(saving ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
  dialog->setFileMode(saving ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
  if (saving) {
    dialog->setDefaultSuffix(QFileInfo(qt_text(name)).suffix());
    dialog->selectFile(qt_text(name));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& chosen_filter) {
      if (chosen_filter.contains("*.")) dialog->setDefaultSuffix(chosen_filter.section("*.", 1).chopped(1));
    });
  }
  QObject::connect(dialog, &QFileDialog::fileSelected, window_, [this, chosen](const QString& path) {
    folder_ = QFileInfo(path).path();
    chosen(path.toStdString());
  });
  show(*dialog);
}

void FileDialogs::show(QDialog& dialog) const {
  // With no window manager, nothing else hands the keyboard over, or back.
  QObject::connect(
      &dialog, &QObject::destroyed, window_, [window = window_] { window->activateWindow(); },
      Qt::QueuedConnection);
  dialog.open();
  dialog.activateWindow();
}

}  // namespace warpglass
