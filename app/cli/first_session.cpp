// Chooses between a lecture, a scene and a recovered one, and tells the user what they should know at the
// start.
#include "app/cli/first_session.h"

#include "app/cli/batch.h"
#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Returns null if there was no crash, or if its scene no longer runs.
std::unique_ptr<Session> recovered_session(const std::shared_ptr<Device>& device) {
  try {
    if (const std::optional<Scene> scene = Autosave::recover())
      return std::make_unique<Session>(*scene, device);
  } catch (const InputError& error) {
    note(formatted("the scene from before the crash, {}, cannot be opened: {}",
                   Autosave::last_scene().string(), error.what()));
  }
  return nullptr;
}

std::optional<Slide> first_slide(const Options& options) {
  const std::shared_ptr<const Lecture> lecture = open_lecture(options);
  return lecture ? std::optional(Slide{lecture, first_step(*lecture, options)}) : std::nullopt;
}

}  // namespace

FirstSession::FirstSession(const Options& options)
    : options_(&options),
      slide_(first_slide(options)),
      scene_(load_scene(slide_ || options.scene.empty() ? opening_scene : options.scene,
                        slide_ ? std::span<const std::string>{} : options.assignments)) {
  if (const std::optional<Theme> theme = Preferences::load().theme)
    scene_.view.try_emplace("theme", theme == Theme::light ? "light" : "dark");
  if (options.report.empty()) return;
  const OutputGuard guard(slide_ ? input_files(*slide_->lecture) : input_files(scene_), Replace::writable);
  const OwnFileAccess named_by_owner;
  guard.check(options.report);
}

ShellOptions FirstSession::shell_options() const {
  return {.interop = !options_->no_interop,
          .report = options_->report,
          .recordings = options_->recordings,
          .should_quit = interrupted};
}

std::unique_ptr<Session> FirstSession::open(std::shared_ptr<Device> device,
                                            std::vector<std::string> notes) const {
  std::erase(notes, "");
  for (const std::string& text : notes) note(text);
  std::unique_ptr<Session> session;
  if (options_->scene.empty() && options_->assignments.empty()) session = recovered_session(device);
  const bool is_chosen = lower_case(options_->backend) != "auto" || !options_->devices.empty();
  // The session gets the only pointer, so that the device's memory is freed if the user switches to another.
  if (!session)
    session = slide_ ? std::make_unique<Session>(*slide_, std::move(device), is_chosen)
                     : std::make_unique<Session>(scene_, std::move(device), is_chosen);
  if (const std::shared_ptr<const StepProblems> problems = session->app_state().step_problems) {
    for (const auto& [index, problem] : *problems)
      note(formatted("step {} cannot be shown whole: {}", index + 1, problem));
  }
  if (!notes.empty() && !session->app_state().notice)
    session->apply(
        Notice{.kind = Notice::Kind::information, .text = joined(notes, ". ") + ".", .is_private = true});
  defer_interrupts();
  refuse_new_pipes();
  return session;
}

}  // namespace warpglass
