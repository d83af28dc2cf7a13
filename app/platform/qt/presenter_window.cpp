// Lays the presenter's window out with Qt's own widgets.
#include "app/platform/qt/presenter_window.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QPushButton>
#include <QTextEdit>
#include <QTime>
#include <QTimer>
#include <QWindow>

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

QLabel* make_picture(QSize size) {
  auto* label = new QLabel;
  label->setFixedSize(size);
  label->setScaledContents(true);
  label->setFrameShape(QFrame::Box);
  return label;
}

}  // namespace

PresenterWindow::PresenterWindow(Shell& shell, const std::function<void()>& swap_screens)
    : shell_(&shell),
      title_(make_label(26, true)),
      clock_(make_label(26, false)),
      notes_(with_font(new QTextEdit, 22)),
      next_title_(make_label(19, true)),
      notice_(make_label(17, true)),
      present_picture_(make_picture({480, 270})),
      next_picture_(make_picture({352, 198})),
      private_part_(new QWidget),
      concealed_label_(make_label(22, false)) {
  setWindowTitle("Presenter");
  setAttribute(Qt::WA_QuitOnClose, false);
  notes_->setReadOnly(true);
  notes_->setFrameShape(QFrame::NoFrame);
  notes_->document()->setDocumentMargin(14);
  clock_->setWordWrap(false);
  notice_->setStyleSheet("background: #B8281E; color: white; padding: 6px");
  concealed_label_->setText(
      "The notes are hidden while this window is on the audience's screen. N closes it.");
  concealed_label_->setAlignment(Qt::AlignCenter);

  auto* head = new QHBoxLayout;
  head->addWidget(title_, 1);
  head->addWidget(clock_);
  auto* buttons = new QHBoxLayout;
  const auto add_button = [&](const char* text, const std::function<void()>& press) {
    auto* button = with_font(new QPushButton(text), 16);
    // The call is queued, since it may dismiss this window.
    connect(button, &QPushButton::clicked, this, press, Qt::QueuedConnection);
    buttons->addWidget(button);
    return button;
  };
  add_button("Back", [this] { shell_->choose(Action::previous_step); });
  add_button("Next", [this] { shell_->choose(Action::next_step); });
  add_button("Reveal", [this] { shell_->choose(Action::reveal); });
  add_button("Overview", [this] { shell_->choose(Action::overview); });
  add_button("Blank", [this] { shell_->choose(Action::blank); });
  add_button("Reset the clock", [this] { since_start_.start(); });
  swap_button_ = add_button("Swap the screens", swap_screens);
  auto* next = new QVBoxLayout;
  next->addWidget(next_picture_);
  next->addWidget(next_title_, 1, Qt::AlignTop);
  auto* pictures = new QHBoxLayout;
  pictures->addWidget(present_picture_);
  pictures->addLayout(next, 1);
  auto* private_column = new QVBoxLayout(private_part_);
  private_column->setContentsMargins(0, 0, 0, 0);
  private_column->setSpacing(10);
  private_column->addLayout(pictures);
  private_column->addWidget(notice_);
  private_column->addWidget(notes_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(20, 16, 20, 16);
  column->setSpacing(10);
  column->addLayout(head);
  column->addWidget(private_part_, 1);
  column->addWidget(concealed_label_, 1);
  column->addLayout(buttons);
  resize(890, 620);

  since_start_.start();
  auto* timer = new QTimer(this);
  connect(timer, &QTimer::timeout, this, &PresenterWindow::show_time);
  timer->start(std::chrono::milliseconds(250));
  show_time();
}

void PresenterWindow::show_slide(const Slide& slide, const std::string& notice) {
  notice_->setText(QString::fromStdString(notice));
  notice_->setVisible(!notice.empty());
  if (std::exchange(shown_, slide) == slide) return;
  const std::vector<LectureStep>& steps = slide.lecture->steps;
  const LectureStep& step = slide.step();
  title_->setText(
      QString::fromStdString(formatted("{} / {}   {}", slide.index + 1, steps.size(), step.label())));
  notes_->setPlainText(QString::fromStdString(step.notes_with_answer()));
  next_title_->setText(QString::fromStdString(slide.is_last() ? "This is the last step."
                                                              : "Next: " + steps[slide.index + 1].label()));
}

void PresenterWindow::show_pictures(const QImage& present, const QImage& next) {
  present_picture_->setPixmap(QPixmap::fromImage(present));
  next_picture_->setPixmap(QPixmap::fromImage(next));
}

void PresenterWindow::dismiss() {
  hide();
  destroy();
}

void PresenterWindow::offer_swap(bool is_offered) { swap_button_->setVisible(is_offered); }

void PresenterWindow::showEvent(QShowEvent* event) {
  if (event->spontaneous()) return;
  private_part_->hide();
  concealed_label_->hide();
  since_exposed_.invalidate();
}

void PresenterWindow::guard_notes(bool is_seen_by_audience) {
  // A desktop says where it has put a window only after showing it.
  constexpr qint64 settling_milliseconds = 250;
  if (!since_exposed_.isValid() && windowHandle()->isExposed()) since_exposed_.start();
  if (!since_exposed_.isValid() || !since_exposed_.hasExpired(settling_milliseconds)) return;
  private_part_->setVisible(!is_seen_by_audience);
  concealed_label_->setVisible(is_seen_by_audience);
}

void PresenterWindow::show_time() {
  const qint64 seconds = since_start_.elapsed() / 1000;
  if (isVisible() || clock_->text().isEmpty())
    clock_->setText(QString::fromStdString(formatted("{}:{:02} gone   ·   ", seconds / 60, seconds % 60)) +
                    QTime::currentTime().toString("HH:mm"));
}

void PresenterWindow::keyPressEvent(QKeyEvent* event) {
  const bool is_digit = event->text().size() == 1 && event->text().front().isDigit();
  is_digit ? shell_->handle(TextEvent{event->text().toStdString()})
           : shell_->handle_presenter_key(key_event_of(*event));
}

}  // namespace warpglass
