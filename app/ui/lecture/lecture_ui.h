// What the slide, the presenter's tools and the lecture's editor remember, and the parts that they share.
#pragma once

#include "app/ui/frame.h"
#include "app/ui/lecture/figure_cache.h"
#include "app/ui/lecture/qr_code.h"

namespace warpglass {

struct LectureUi {
  using Stroke = std::vector<ImVec2>;

  FigureCache figures;
  std::optional<QrCode> audience_code;
  Slide shown;  ///< In the last frame.

  bool blank = false;
  bool spotlight = false;
  bool pen = false;
  bool overview = false;
  bool wants_zoom = false;                              ///< On the part that is under the pointer.
  std::map<std::size_t, std::vector<Stroke>> drawings;  ///< By step. Their points are fractions of the slide.
  std::string typed_number;                             ///< The digits of a step to jump to.

  bool scrolls_to_step = false;  ///< The list of steps should bring the present one into view.
  std::optional<std::size_t> dragged_step;
  bool is_editor_closed = false;  ///< The user left it by Close, and not to set up a scene for it.
};

/// Resets what belongs to one step, if the slide is another than in the last frame.
void note_slide(Frame& frame, const Slide& slide);
/// Goes to the step with that index.
void go_to_step(Frame& frame, std::size_t index);
/// Goes to the step whose number has been typed, or else closes the overview.
void go_to_typed_step(Frame& frame);

/// Notes, for the editor and for tests, that the slide has text that the room could not read.
void check_text_size(const Frame& frame, float size, Area area);
void draw_question(Frame& frame, Area area, const StepQuestion& question, bool is_alone);
/// Whether somebody watches, or could: a link that only this machine can open is of no use to a hall.
bool has_audience(const Frame& frame);
/// The audience's QR code, with how many have voted. It lies down in a wide area, and stands in a tall one.
void draw_invitation(const Frame& frame, Area area);
/// The pen, the spotlight, the overview and the blank screen, which all lie over the slide.
void draw_presenting_tools(Frame& frame, Area whole, const Slide& slide);

/// A step's thumbnail over its number and label. Returns true when it is clicked.
bool draw_step_card(const Frame& frame, Area area, const Slide& slide, bool is_present);
inline constexpr float step_label_height = 22;

/// The editor's boxes and buttons for one step.
void draw_step_form(Frame& frame, Area area, const Slide& slide);

}  // namespace warpglass
