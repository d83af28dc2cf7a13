// A file chooser, a yes-or-no question, and the form for a new lecture step.
#include "app/platform/qt/dialogs.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

#include "compute/base/text.h"

namespace warpglass {

QString qt_text(std::string_view text) {
  return QString::fromUtf8(text.begin(), static_cast<qsizetype>(text.size()));
}

void Dialogs::choose_file(const FileRequest& request, const Platform::FileCallback& on_chosen) {
  QStringList filters;
  for (const FileFilter& filter : request.filters)
    filters += qt_text(filter.label + " (" + joined(filter.patterns, " ") + ")");
  const bool saving = request.purpose == FileRequest::Purpose::save;
  auto* dialog = new QFileDialog(window_, qt_text(request.title), last_folder_, filters.join(";;"));
  dialog->setAcceptMode(saving ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
  dialog->setFileMode(saving ? QFileDialog::AnyFile : QFileDialog::ExistingFile);
  if (saving) {
    dialog->setDefaultSuffix(QFileInfo(qt_text(request.suggested_name)).suffix());
    dialog->selectFile(qt_text(request.suggested_name));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
      if (filter.contains("*.")) dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
    });
  }
  QObject::connect(dialog, &QFileDialog::fileSelected, window_, [this, on_chosen](const QString& path) {
    last_folder_ = QFileInfo(path).path();
    on_chosen(path.toStdString());
  });
  show(*dialog);
}

void Dialogs::ask_question(const Question& question, const std::function<void()>& on_yes) {
  auto* box = new QMessageBox(QMessageBox::Warning, qt_text(question.title), qt_text(question.text),
                              QMessageBox::Yes | QMessageBox::No, window_);
  box->setDefaultButton(QMessageBox::No);
  QObject::connect(box, &QMessageBox::accepted, window_, on_yes);
  show(*box);
}

void Dialogs::edit_step(const command::AddStep& suggestion, const Platform::StepCallback& on_accepted) {
  auto* dialog = new QDialog(window_);
  dialog->setWindowTitle("Add this as a step");
  auto* title = new QLineEdit(qt_text(suggestion.words.title));
  auto* caption = new QLineEdit(qt_text(suggestion.words.caption));
  auto* notes = new QPlainTextEdit(qt_text(suggestion.words.notes));
  notes->setTabChangesFocus(true);
  auto* file = new QLineEdit(qt_text(suggestion.lecture.string()));
  auto* browse = new QPushButton("Choose…");
  browse->setAutoDefault(false);
  QObject::connect(browse, &QPushButton::clicked, dialog, [dialog, file] {
    auto* chooser = new QFileDialog(dialog, "Choose a lecture", file->text(), "Lectures (*.toml)");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setDefaultSuffix("toml");
    QObject::connect(chooser, &QFileDialog::fileSelected, file, &QLineEdit::setText);
    chooser->open();
  });
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);

  auto* file_row = new QHBoxLayout;
  file_row->addWidget(file);
  file_row->addWidget(browse);
  auto* form = new QFormLayout(dialog);
  form->addRow("Title", title);
  form->addRow("Caption", caption);
  form->addRow("Notes", notes);
  form->addRow("Lecture", file_row);
  form->addRow(buttons);
  QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
    on_accepted(
        {file->text().toStdString(),
         {title->text().toStdString(), caption->text().toStdString(), notes->toPlainText().toStdString()}});
  });
  title->selectAll();
  dialog->resize(620, 280);
  show(*dialog);
}

void Dialogs::show(QDialog& dialog) const {
  dialog.setAttribute(Qt::WA_DeleteOnClose);
  // Without a window manager, nothing else would give the keyboard to the dialog, or back to the window.
  QObject::connect(
      &dialog, &QObject::destroyed, window_, [window = window_] { window->activateWindow(); },
      Qt::QueuedConnection);
  dialog.open();
  dialog.activateWindow();
}

}  // namespace warpglass
