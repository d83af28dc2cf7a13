#include "app/platform/qt/step_dialog.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace warpglass {

void ask_for_step(QWidget* parent, const command::AddStep& offered,
                  const std::function<void(const command::AddStep&)>& accepted) {
  auto* dialog = new QDialog(parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Add this as a step");
  auto* title = new QLineEdit(QString::fromStdString(offered.words.title));
  auto* caption = new QLineEdit(QString::fromStdString(offered.words.caption));
  auto* notes = new QPlainTextEdit(QString::fromStdString(offered.words.notes));
  notes->setTabChangesFocus(true);
  auto* file = new QLineEdit(QString::fromStdString(offered.lecture.string()));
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
    accepted(
        {file->text().toStdString(),
         {title->text().toStdString(), caption->text().toStdString(), notes->toPlainText().toStdString()}});
  });
  // With no window manager, nothing else hands the keyboard over, or back.
  QObject::connect(
      dialog, &QObject::destroyed, parent, [parent] { parent->activateWindow(); }, Qt::QueuedConnection);
  title->selectAll();
  dialog->resize(620, 280);
  dialog->open();
  dialog->activateWindow();
}

}  // namespace warpglass
