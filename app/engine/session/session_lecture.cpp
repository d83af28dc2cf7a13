// The workbench's commands for giving a lecture.
#include <algorithm>

#include "app/engine/session/session.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// Whether going from one step to the other, either way, passes one that starts the run again.
bool restarts_between(const Slide& from, const Slide& to) {
  const auto [first, last] = std::minmax(from.index, to.index);
  return to.step().restarts ||
         std::ranges::any_of(std::span(to.lecture->steps).subspan(first + 1, last - first),
                             &LectureStep::restarts);
}

}  // namespace

void Session::show_slide(const Slide& slide) {
  const LectureStep& step = slide.step();
  const std::optional<Slide>& shown = state_.slide;
  const bool same_lecture = shown && shown->lecture == slide.lecture;
  const bool goes_on = same_lecture && shown->step().opening == step.opening && !opening() && !preview_ &&
                       !Preview::on_opening(step.scene);
  State next{step.scene, step.scene, state_.device, goes_on ? state_.opening : ++openings_, slide};
  // The room decides which theme can be read, so one that was chosen by hand stays.
  const Value theme = state_.scene.get("view.theme").value_or("light");
  if (same_lecture && theme != shown->step().scene.get("view.theme")) next.scene.set("view.theme", theme);
  slide_ = slide;
  app_state_.notice.reset();
  if (!goes_on) return submit({next, true}, true);
  const bool restarts = restarts_between(*shown, slide);
  state_ = next;
  playing_ = true;
  past_end_ = false;
  submit({state_}, restarts);
}

void Session::on(const command::TurnSteps& turn) {
  if (!slide_) return;
  const auto last = std::ssize(slide_->lecture->steps) - 1;
  const auto index =
      static_cast<std::size_t>(std::clamp(static_cast<std::ptrdiff_t>(slide_->index) + turn.count, {}, last));
  presenting_ = true;
  if (index != slide_->index || !state_.slide) show_slide({slide_->lecture, index});
}

void Session::on(const command::Present& present) {
  if (!slide_)
    throw InputError(
        "No lecture is open. Choose one in the list of scenes, or make one with \"Add this as a step\".");
  presenting_ = present.on;
  if (presenting_ && state_.slide != slide_) show_slide(*slide_);
}

void Session::on(const command::AddStep& add) {
  std::filesystem::path file = add.lecture;
  if (file.extension() != ".toml") file += ".toml";
  const std::size_t steps = append_step(file, add.words, app_state_.stated, state_.device.processor);
  slide_ = {find_lecture(file), steps - 1};
  app_state_.notice = {Notice::Kind::information,
                       formatted("Added step {} to {}. F5 presents it.", steps, file.string())};
}

void Session::rehearse() {
  // What is timed once, as a lesson's kernels are, has the GPU to itself.
  const bool is_timing = live_.snapshot && live_.snapshot->progress.pending && good_.scene.type->is_lesson;
  if (presenting_ && good_.slide && !app_state_.loading && !is_timing) {
    prewarmer_.prepare(*good_.slide, good_.device);
  } else {
    prewarmer_.cancel();
  }
}

}  // namespace warpglass
