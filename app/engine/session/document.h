// The open scene as the user edits it, with its undo history and its saving. Nothing here runs a simulation.
#pragma once

#include "app/engine/session/app_state.h"
#include "app/engine/session/undo_stack.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// All that an edit can change. It is a plain value, so undoing an edit or refusing one is an assignment.
struct DocumentState {
  Scene scene;                      ///< As edited, with its stated sizes.
  Scene opened;                     ///< As it was opened.
  DeviceInfo device;                ///< The device decides which of the scene's sizes the window uses.
  int opening = 0;                  ///< Each scene that is opened gets a new number.
  std::optional<Slide> slide;       ///< The step of a lecture that the scene came from.
  std::optional<Size> pane_pixels;  ///< The size of the last pane that showed an output made for the camera.

  /// The scene with the sizes that the window uses on this device and in that pane.
  [[nodiscard]] Scene sized() const;
  bool operator==(const DocumentState&) const = default;
};

class Document {
 public:
  Document(const Scene& scene, const DeviceInfo& device, const std::optional<Slide>& slide = {})
      : state_{scene, scene, device, 0, slide} {}

  [[nodiscard]] const DocumentState& state() const { return state_; }
  [[nodiscard]] const Scene& scene() const { return state_.scene; }

  // Edits. Each throws InputError for a value that does not fit.

  /// Takes all the values or none, and returns whether the simulation must hear of them.
  /// `panes_shown` may be more than the scene has, when keyframes have brought some in. `refused_values` is a
  /// refused file with its options, which is tried again if the edit is to how a file is read.
  bool apply(const command::Set& edit, std::size_t panes_shown = 0, const Values& refused_values = {});
  /// Sets a key that changes nothing in the run, such as one of the view.
  void set(const std::string& key, const Value& value) { state_.scene.set(key, value); }
  void add_pane();
  void remove_pane(std::size_t index);
  /// A scene that has no sweep gets one over the first key that can be varied.
  void show_sweep();
  /// The edit that starts a comparison with A equal to B, or that ends one.
  [[nodiscard]] command::Set comparison_edit(bool on) const;
  /// Moves each side of a comparison that names this back end to the scene's own device. Returns whether
  /// there was one.
  bool stop_comparing_on(Backend backend);
  /// Makes the run read its source files again. `listing` has them as they were.
  void reload_files(const Listing& listing);
  /// Drops the scene's own code if the file has the same text, and returns whether it had. That is no edit to
  /// undo.
  bool follow_file(const Listing& listing);
  void use_device(const DeviceInfo& device) { state_.device = device; }
  void resize_pane(Size pixels) { state_.pane_pixels = pixels; }

  // Going to another state. A new scene is only proposed at first, since it may be unable to run.

  /// The state that opening this scene leads to. It keeps the window's theme.
  [[nodiscard]] DocumentState propose(Scene scene);
  /// The state that a lecture's step leads to. Unless it `opens`, it counts as an edit of the present scene.
  [[nodiscard]] DocumentState propose(const Slide& slide, bool opens);
  void replace(const DocumentState& state) { state_ = state; }
  /// Notes that the scene is that of this step, in a lecture that has been read again.
  void relate_to(const std::optional<Slide>& slide) { state_.slide = slide; }
  /// Takes back the set-up and the device of `good`. The view stays, since it had no part in a refusal.
  void revert_setup(const DocumentState& good);

  // Undo.

  /// Makes the change from `before` a step to undo, if there is any. Changes to one `key` in quick succession
  /// are one step.
  void record_edit(DocumentState before, const std::string& key = {});
  /// The state to go back or forward to, on the present device. The caller passes it to replace(), or submits
  /// it as a job if it is another scene.
  [[nodiscard]] std::optional<DocumentState> undo(bool redoes = false);
  [[nodiscard]] bool can_undo() const { return edits_.can_undo(); }
  [[nodiscard]] bool can_redo() const { return edits_.can_redo(); }

  // Files. `lecture` is the open one, or null.

  /// Protects the files that the scene and the lecture read, other than `excepted`.
  [[nodiscard]] OutputGuard guard(const Lecture* lecture, const std::filesystem::path& excepted = {}) const;
  /// In a file that already holds this scene, only the values that the user has changed are rewritten. Throws
  /// InputError or RunError.
  void save(const std::filesystem::path& path, const Lecture* lecture = nullptr);

 private:
  DocumentState state_;
  UndoStack<DocumentState> edits_;
  int openings_ = 0;
  /// What the open scene's files held when it last read or wrote them, by their real paths.
  std::map<std::filesystem::path, std::string> saved_texts_;
  int saved_opening_ = -1;  ///< The opening that `saved_texts_` belongs to.
};

}  // namespace warpglass
