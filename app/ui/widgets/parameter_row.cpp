// Each kind of parameter gets its own control: a slider, a switch, a list, a pair of boxes or a text box. An
// edit is sent as a Set command.
#include "app/ui/widgets/parameter_row.h"

#include <cmath>

#include "app/scene/toml/scene_file.h"
#include "app/ui/widgets/text_fitting.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr float line_height = 23;

std::string_view consequence_of(Effect effect) {
  return effect == Effect::live ? "takes effect at once" : "restarts the run";
}

class ParameterRow {
 public:
  ParameterRow(Frame& frame, const Parameter& parameter, const std::string& key)
      : frame_(&frame), parameter_(&parameter), key_(key), value_(frame.value(key)), rest_(take_row(0)) {}

  void draw(Interval automatic) {
    const ParameterKind kind = parameter_->is_numeric(value_) ? ParameterKind::number : parameter_->kind;
    switch (parameter_->options_for ? ParameterKind::choice : kind) {
      case ParameterKind::number: draw_number(); break;
      case ParameterKind::flag: draw_flag(); break;
      case ParameterKind::choice: draw_choice(); break;
      case ParameterKind::interval:
      case ParameterKind::point:
      case ParameterKind::size: draw_pair(automatic); break;
      default: draw_text();
    }
    ImGui::SetCursorScreenPos(rest_.low);
    ImGui::Dummy({0, 0});
  }

 private:
  [[nodiscard]] Values all_values() const {
    return with_defaults(frame_->scene().type->parameters, frame_->scene().setup.parameters);
  }

  [[nodiscard]] bool refused() const {
    return frame_->app_state.notice && frame_->app_state.notice->edited_key == key_;
  }

  /// Draws the label, its unit, and a reset button once the value has changed. Returns the area left for the
  /// control, at the right.
  Area label_line(float control_width) {
    Area line = rest_.take_top(line_height);
    const Area control = line.take_right(control_width);
    const Value original = frame_->original(key_);
    if ((value_ != original || refused()) &&
        icon_button(*frame_, key_ + " reset", Icon::reset, line.take_right(23).inset(1, 1), Emphasis::quiet,
                    "Back to " + excerpt(original.typed()))) {
      send(original);
    }
    ImGui::SetCursorScreenPos(line.low);
    ImGui::Dummy(line.size());
    frame_->mark(key_ + " label");
    show_tooltip();
    line.low.x = fit_label(*frame_, line, refused() ? frame_->palette.error : frame_->palette.text,
                           parameter_->label_for ? parameter_->label_for(all_values()) : parameter_->label)
                     .high.x +
                 5;
    const UseFont font(frame_->fonts.text, text_size::small);
    if (ImGui::CalcTextSize(parameter_->unit.c_str()).x < line.width())
      fit_text(line, frame_->palette.muted_text, parameter_->unit);
    return control;
  }

  void show_tooltip() const {
    // There, whether a constant restarts the run depends on what it is used for.
    if (key_.starts_with("constants.") && frame_->scene().type->takes_definitions)
      return tooltip(parameter_->help, key_);
    const Effect effect =
        key_.starts_with("view.") || key_.starts_with("render.") ? Effect::live : parameter_->effect;
    tooltip(parameter_->help, formatted("{}, {}", key_, consequence_of(effect)));
  }

  void send(const Value& value) {
    command::Set set{{{key_, value}}};
    // Some choices, such as a periodic boundary, must be made or dropped by two parameters together.
    const auto& [paired_choice, partner] = parameter_->pairing;
    if (!partner.empty() && (value == paired_choice || value_ == paired_choice)) {
      set.values[partner] = value == paired_choice ? value : parameter_->default_value;
    }
    frame_->send(std::move(set));
  }

  std::optional<std::string> box(const std::string& name, Area area, const std::string& shown,
                                 bool wraps = false) {
    // A compiled formula is tried as it is typed. Until it works, the last good one stays on show.
    const bool submits_on_pause = parameter_->kind == ParameterKind::formula &&
                                  parameter_->effect == Effect::recompile &&
                                  key_.find('.') == std::string::npos;
    std::optional<std::string> typed =
        text_box(*frame_, name, area, shown, {wraps, refused(), submits_on_pause});
    show_tooltip();
    return typed;
  }

  void draw_number() {
    const std::string name = key_ + " slider";
    // A change that reallocates or recompiles is sent only when the slider is let go.
    const bool costly = parameter_->effect == Effect::reallocate || parameter_->effect == Effect::recompile;
    const bool dragging = frame_->ui.dragged_slider == name;
    const double shown = dragging ? frame_->ui.dragged_value : value_.number();
    const std::string digits =
        parameter_->kind == ParameterKind::integer ? exact_text(shown) : formatted("{:.7g}", shown);
    const float box_width = std::max(76.0F, ImGui::CalcTextSize(digits.c_str()).x + 16);
    if (const auto typed = box(key_, label_line(box_width), digits)) send(parse_value(*typed));

    const Interval span = parameter_->slider_for ? parameter_->slider_for(all_values()) : parameter_->slider;
    if (span.empty() || !std::isfinite(span.width())) return;
    if (const auto refused_values =
            slider(*frame_, name, rest_.take_top(16), shown, span, parameter_->logarithmic)) {
      const double wanted =
          parameter_->kind == ParameterKind::integer ? std::round(*refused_values) : *refused_values;
      frame_->ui.dragged_slider = name;
      frame_->ui.dragged_value = wanted;
      if (!costly && wanted != shown) send(wanted);
    } else if (dragging) {
      frame_->ui.dragged_slider.clear();
      if (costly) send(shown);
    }
    show_tooltip();
  }

  void draw_flag() {
    if (text_button(*frame_, key_, value_.flag() ? "on" : "off", label_line(76), value_.flag(),
                    parameter_->help))
      send(!value_.flag());
  }

  void draw_choice() {
    std::vector<std::pair<std::string, Value>> options;
    if (parameter_->options_for) options = parameter_->options_for(all_values());
    for (const std::string& each : parameter_->choices) options.emplace_back(each, each);
    const auto chosen = std::ranges::find(options, value_, [](const auto& each) { return each.second; });
    const std::string shown = chosen != options.end() ? chosen->first : value_.typed();
    if (!begin_dropdown(*frame_, key_,
                        label_line(std::clamp(ImGui::CalcTextSize(shown.c_str()).x + 34, 132.0F, 180.0F)),
                        shown, parameter_->help))
      return;
    for (const auto& [label, each] : options) {
      if (option(*frame_, key_ + "=" + label, label, value_ == each)) send(each);
    }
    ImGui::EndPopup();
  }

  void draw_pair(Interval automatic) {
    Area boxes = label_line(132);
    const bool given = !value_.list().empty();
    Value::List ends = given ? value_.list() : Value::List{automatic.low, automatic.high};
    for (int i = 0; i < std::ssize(ends); ++i) {
      const Area box_area = boxes.take_left(136 / static_cast<float>(ends.size()) - 4);
      boxes.take_left(4);
      const auto typed = box(formatted("{} {}", key_, i + 1), box_area,
                             given ? formatted("{:.8g}", ends[i].number()) : "auto");
      if (!typed) continue;
      // The other end may hold a value that was refused, and that becomes valid with this one.
      const std::string other_end = frame_->ui.drafts[formatted("{} {}", key_, 2 - i)];
      if (refused() && other_end != "auto" && ends.size() == 2) ends[1 - i] = parse_value(other_end);
      ends[i] = parse_value(*typed);
      send(parameter_->may_be_empty && (typed->empty() || typed == "auto") ? Value::List{} : ends);
    }
  }

  void draw_text() {
    const bool has_file = parameter_->kind == ParameterKind::file || parameter_->accepts_file;
    // A recording of the panels should not show the user's folders.
    const std::filesystem::path path = parameter_->names_file(value_) ? value_.text() : "";
    constexpr std::string_view same_folder = "…/";
    const std::string shown = path.empty() ? std::string(trimmed(value_.typed()))
                                           : std::string(same_folder) + path.filename().string();
    const Area button = label_line(has_file ? 28 : 0);
    if (has_file && icon_button(*frame_, key_ + " file", Icon::more, button.inset(0, 1), Emphasis::plain,
                                "Choose a file")) {
      frame_->requests.file_for_key = key_;
    }
    const UseFont font(frame_->fonts.code, text_size::normal);
    const Area box_area =
        take_text_area(holds_draft(*frame_, key_, refused()) ? frame_->ui.drafts[key_] : shown);
    if (auto typed = box(key_, box_area, shown, true)) {
      if (typed->starts_with(same_folder)) typed = path.parent_path() / typed->substr(same_folder.size());
      send(parameter_->kind == ParameterKind::rows || parameter_->kind == ParameterKind::numbers
               ? parse_value(typed->empty() ? "[]" : *typed)
               : *typed);
    }
    const std::optional<Notice>& notice = frame_->app_state.notice;
    const std::optional<FormulaFault> fault = notice && refused() ? notice->fault : std::nullopt;
    if (!fault) return;
    const bool is_underlined = ImGui::IsItemVisible() && underline(*frame_, key_, box_area, *fault);
    if (is_underlined || frame_->typing_in == key_) explain_fault(*fault);
  }

  void explain_fault(const FormulaFault& fault) {
    const UseFont font(frame_->fonts.text, text_size::small);
    const std::string cause = wrapped(fault.cause, rest_.width());
    const Area box_area = rest_.take_top(ImGui::CalcTextSize(cause.c_str()).y + 8).inset(0, 4);
    put_text(box_area.low, {0, 0}, frame_->palette.error, cause);
    frame_->notice_is_shown = ImGui::IsRectVisible(box_area.high - ImVec2(1, 1), box_area.high);
    if (!fault.is_unknown_name || parameter_->kind != ParameterKind::formula) return;
    const std::string name = fault.formula.substr(fault.start, fault.length);
    if (text_button(*frame_, "new constant", "Make " + name + " a slider", rest_.take_top(24), false,
                    "Adds a constant of that name to the scene"))
      frame_->send(command::Set{.values = {{key_, std::string(trimmed(frame_->ui.drafts[key_]))}},
                                .new_constant = name});
  }

  /// Takes a box of the full width under the label, tall enough for the text.
  Area take_text_area(const std::string& content) {
    const float wrap_width = rest_.width() - 14 - ImGui::GetStyle().ScrollbarSize;
    // The text wraps in one way while it is edited, and in another otherwise.
    const float height = std::max(ImGui::CalcTextSize(content.c_str(), nullptr, false, wrap_width).y,
                                  ImGui::CalcTextSize(wrapped(content, wrap_width).c_str()).y);
    rest_.take_top(2);
    return rest_.take_top(std::min(height, 10 * ImGui::GetFontSize()) + 8);
  }

  Frame* frame_;
  const Parameter* parameter_;
  std::string key_;
  Value value_;
  Area rest_;  ///< The space that is left. Its top moves down as the row is drawn.
};

}  // namespace

void draw_parameter(Frame& frame, const Parameter& parameter, const std::string& key, Interval automatic) {
  ParameterRow(frame, parameter, key).draw(automatic);
}

void draw_control_in(Frame& frame, Area area, const std::string& key) {
  ImGui::SetCursorScreenPos(area.low);
  ImGui::BeginChild(("control " + key).c_str(), area.size(), 0, ImGuiWindowFlags_NoScrollbar);
  draw_parameter(frame, frame.scene().declaration(key), key);
  ImGui::EndChild();
}

}  // namespace warpglass
