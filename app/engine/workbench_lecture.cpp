// The workbench's commands for giving a lecture.
#include <algorithm>
#include <format>

#include "app/engine/workbench.h"

namespace warpglass {

void Workbench::show_slide(const Slide& slide) {
  const LectureStep& step = slide.step();
  const std::optional<Slide>& shown = state_.slide;
  const bool same_lecture = shown && shown->lecture == slide.lecture;
  const bool goes_on = same_lecture && shown->step().opening == step.opening && !opening() && !preview_;
  State next{step.scene, step.scene, state_.device, goes_on ? state_.opening : ++openings_, slide};
  // The room decides which theme can be read, and not the step.
  if (same_lecture) next.scene.set("view.theme", state_.scene.get("view.theme").value_or("light"));
  slide_ = slide;
  exhibit_.notice.reset();
  if (!goes_on) return submit({next, true}, true);
  state_ = next;
  playing_ = true;
  past_end_ = false;
  submit({state_}, step.restarts);
}

void Workbench::on(const command::TurnSteps& turn) {
  if (!slide_) return;
  const auto last = std::ssize(slide_->lecture->steps) - 1;
  const auto index =
      static_cast<std::size_t>(std::clamp(static_cast<std::ptrdiff_t>(slide_->index) + turn.count, {}, last));
  if (index != slide_->index) show_slide({slide_->lecture, index});
}

void Workbench::on(const command::Present& present) {
  if (!slide_)
    throw InputError(
        "No lecture is open. Choose one in the list of scenes, or make one with \"Add this as a step\".");
  presenting_ = present.on;
  if (presenting_ && state_.slide != slide_) show_slide(*slide_);
}

void Workbench::on(const command::AddStep& add) {
  const std::size_t steps = append_step(add.lecture, add.words, exhibit_.stated, state_.device.processor);
  slide_ = {find_lecture(add.lecture), steps - 1};
  exhibit_.notice = {Notice::Kind::information,
                     std::format("Added step {} to {}. F5 presents it.", steps, add.lecture.string())};
}

}  // namespace warpglass
