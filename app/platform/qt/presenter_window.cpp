// Lays the presenter's window out with Qt's own widgets.
#include "app/platform/qt/presenter_window.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QTextEdit>
#include <QTime>
#include <QTimer>

#include "app/platform/qt/frame_widget.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// The widget also refuses the keyboard, so that a clicker's keys reach the window.
template <class Widget>
Widget* with_font(Widget* widget, int pixels, bool bold = false) {
  QFont font = widget->font();
  font.setPixelSize(pixels);
  font.setBold(bold);
  widget->setFont(font);
  widget->setFocusPolicy(Qt::NoFocus);
  return widget;
}

QLabel* make_label(int pixels, bool bold) {
  auto* label = with_font(new QLabel, pixels, bold);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  return label;
}

}  // namespace

PresenterWindow::PresenterWindow(QWidget* parent, Shell& shell)
    : QWidget(parent, Qt::Window),
      shell_(&shell),
      title_(make_label(26, true)),
      clock_(make_label(26, false)),
      notes_(with_font(new QTextEdit, 22)),
      next_title_(make_label(19, true)),
      next_caption_(make_label(16, false)) {
  setWindowTitle("Presenter");
  setAttribute(Qt::WA_QuitOnClose, false);
  notes_->setReadOnly(true);
  notes_->setFrameShape(QFrame::NoFrame);
  notes_->document()->setDocumentMargin(14);
  clock_->setWordWrap(false);

  auto* head = new QHBoxLayout;
  head->addWidget(title_, 1);
  head->addWidget(clock_);
  auto* buttons = new QHBoxLayout;
  const auto add_button = [&](const char* text, const std::function<void()>& press) {
    auto* button = with_font(new QPushButton(text), 16);
    connect(button, &QPushButton::clicked, this, press);
    buttons->addWidget(button);
  };
  add_button("Back", [this] { shell_->choose(Action::previous_step); });
  add_button("Next", [this] { shell_->choose(Action::next_step); });
  add_button("Blank", [this] { shell_->choose(Action::blank); });
  add_button("Reset the clock", [this] { since_start_.start(); });
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(20, 16, 20, 16);
  column->setSpacing(10);
  column->addLayout(head);
  column->addWidget(notes_, 1);
  column->addWidget(next_title_);
  column->addWidget(next_caption_);
  column->addLayout(buttons);
  resize(820, 520);

  since_start_.start();
  auto* timer = new QTimer(this);
  connect(timer, &QTimer::timeout, this, &PresenterWindow::show_time);
  timer->start(std::chrono::milliseconds(250));
  show_time();
}

void PresenterWindow::show_slide(const Slide& slide) {
  if (std::exchange(shown_, slide) == slide) return;
  const std::vector<LectureStep>& steps = slide.lecture->steps;
  const bool is_last = slide.index + 1 == steps.size();
  title_->setText(
      QString::fromStdString(formatted("{} / {}   {}", slide.index + 1, steps.size(), slide.step().title)));
  notes_->setPlainText(QString::fromStdString(slide.step().notes));
  next_title_->setText(
      QString::fromStdString(is_last ? "This is the last step." : "Next: " + steps[slide.index + 1].title));
  next_caption_->setText(QString::fromStdString(is_last ? "" : steps[slide.index + 1].caption));
}

void PresenterWindow::show_time() {
  const qint64 seconds = since_start_.elapsed() / 1000;
  if (isVisible() || clock_->text().isEmpty())
    clock_->setText(QString::fromStdString(formatted("{}:{:02} gone   ·   ", seconds / 60, seconds % 60)) +
                    QTime::currentTime().toString("HH:mm"));
}

void PresenterWindow::keyPressEvent(QKeyEvent* event) { shell_->handle_presenter_key(key_event_of(*event)); }

}  // namespace warpglass
