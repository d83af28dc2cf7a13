// The program's own small controls, and text placed by hand.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

enum class Icon : std::uint8_t {
  play,
  pause,
  step,
  reset,
  close,
  plots,
  timeline,
  download,
  undo,
  redo,
  help,
  more,
  open_group,
  closed_group
};

void draw_icon(Icon icon, ImVec2 centre, float size, ImU32 colour);

/// An invisible button, known to scripts by its name.
bool hit_area(const Frame& frame, const std::string& name, Area area);

enum class Emphasis : std::uint8_t { quiet, plain, accent };
bool icon_button(const Frame& frame, const std::string& name, Icon icon, Area area, Emphasis emphasis,
                 const std::string& tip);
bool text_button(const Frame& frame, const std::string& name, const std::string& text, Area area, bool chosen,
                 const std::string& tip);
/// A button that does an action, with the action's label and key as its tooltip.
void action_button(Frame& frame, Action action, Icon icon, Area area, Emphasis emphasis = Emphasis::plain);

/// The value that the slider is being held at, rounded to a few digits.
std::optional<double> slider(const Frame& frame, const std::string& name, Area area, double value,
                             Interval span, bool logarithmic);

struct TextBoxStyle {
  bool wraps = false;
  bool refused = false;  ///< What was typed could not be used, and stays in the box.
  bool eager = false;    ///< It also gives its text at each pause in the typing.
};
/// Shows `shown` until the user types. Gives the finished text.
std::optional<std::string> text_box(Frame& frame, const std::string& name, Area area,
                                    const std::string& shown, TextBoxStyle style = {});
/// Underlines the fault in the wrapping box just drawn, and says so, if the box still holds that formula.
bool underline(const Frame& frame, const std::string& name, Area area, const FormulaFault& fault);
/// Whether a box holds the user's text and not the scene's: it is being typed in, or was refused.
bool holds_draft(const Frame& frame, const std::string& name, bool refused);

/// A drop-down list. If true, add its entries with `option`, and then call ImGui::EndPopup.
bool begin_list(const Frame& frame, const std::string& name, Area area, const std::string& shown,
                const std::string& tip = {});
bool option(const Frame& frame, const std::string& name, const std::string& label, bool chosen);

/// For the last item, once the cursor has rested on it.
void tooltip(const std::string& text, const std::string& footnote = {});

/// `anchor` says which point of the text lies at `at`: (0, 0) is its top left, and (1, 1) its bottom right.
Area put_text(ImVec2 at, ImVec2 anchor, ImU32 colour, const std::string& text);
/// At the left of the area and centred in its height; cut short with an ellipsis if it is too wide.
Area fit_text(Area area, ImU32 colour, const std::string& text);
/// Text that reads upwards, centred on a point.
void put_upright_text(ImVec2 centre, ImU32 colour, const std::string& text);
/// Text on a dark plate, legible over any picture. It is moved as needed to stay within `bounds`.
void put_chip(ImVec2 at, ImVec2 anchor, Area bounds, const std::string& text);

/// The next `height` of the current window's column.
Area take_row(float height);
void fill_panel(const Frame& frame, Area area);
void draw_gradient(Area area, const ColourMap& map, bool upwards);

}  // namespace warpglass
