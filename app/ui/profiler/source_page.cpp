// The source page: a kernel's text in colour, wrapped to fit, at a size that a lecture room can read.

#include "app/ui/profiler/profiler.h"
#include "app/ui/widgets/widgets.h"
#include "compute/analysis/profiling/source.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr float line_spacing = 1.12F;

/// Draws one line, and wraps it with an indent if it is long. Gives the top of the next line.
float draw_line(const Frame& frame, Area area, std::string_view line, float opacity) {
  const float height = line_spacing * ImGui::GetFontSize();
  const float indent =
      static_cast<float>(std::min(line.find_first_not_of(' '), line.size()) + 4) * ImGui::CalcTextSize(" ").x;
  ImVec2 pen = area.low;
  for (const Token& token : tokens_of(line)) {
    // A comment may break at any space.
    for (std::string_view rest = token.text; !rest.empty();) {
      const std::string_view word = rest.substr(0, std::min(rest.find(' ', 1), rest.size()));
      const float width = ImGui::CalcTextSize(word.begin(), word.end()).x;
      // It breaks at a space, unless there is none in time.
      const auto at = static_cast<std::size_t>(word.begin() - line.begin());
      const std::string_view whole = line.substr(at, line.find(' ', at + 1) - at);
      const float needed =
          at > 0 && line[at - 1] == ' ' ? ImGui::CalcTextSize(whole.begin(), whole.end()).x : width;
      if (pen.x + needed > area.high.x && word != " ")
        pen = {area.low.x + std::min(indent, area.width() / 2), pen.y + height};
      if (pen.y + height > area.high.y + 2) return area.high.y;
      ImGui::GetWindowDrawList()->AddText(pen, faded(colour_of(token.kind, frame.palette), opacity),
                                          word.begin(), word.end());
      pen.x += width;
      rest.remove_prefix(word.size());
    }
  }
  return pen.y + height;
}

/// Gives the line at `line`, and moves `line` past it. Comments and long calls were broken for a wider page,
/// so their continuations are joined to it.
std::string take_line(const KernelSource& source, std::size_t& line) {
  const auto comment_in = [&](std::size_t index) {
    const std::string_view text = index < source.lines.size() ? trimmed(source.lines[index]) : "";
    return text.starts_with("//") && text.find(' ') != std::string_view::npos ? text.substr(text.find(' '))
                                                                              : "";
  };
  std::string text(source.lines[line]);
  for (const bool is_comment = !comment_in(line++).empty(); is_comment && !comment_in(line).empty(); ++line)
    text += comment_in(line);
  while (line < source.lines.size() && (text.ends_with(',') || text.ends_with('=')) &&
         text.find("//") == std::string::npos)
    text.append(" ").append(trimmed(source.lines[line++]));
  return text;
}

/// Says, at the right of `row`, that `wanted` is not in the file. Gives the box that the words take.
Box write_not_found(Sketch& sketch, Box row, const std::string& wanted) {
  constexpr std::size_t max_quoted = 30;
  const std::string subject = wanted.size() <= max_quoted ? formatted("\"{}\"", wanted) : "The text to find";
  return sketch.write(row, subject + " is not in this file.", {.ink = Ink::accent, .size = 14, .align = 1});
}

/// The largest font size at which the kernel fits, but never too small for the back row.
float size_for(const KernelSource& source, Area area) {
  constexpr int smallest = 17;
  constexpr int largest = 26;
  constexpr float letter_width = 0.48F;
  for (int points = largest; points > smallest; --points) {
    const auto size = static_cast<float>(points);
    float rows = 0;
    for (std::size_t line = source.first_line; line < source.end_line;)
      rows += std::floor(1 + letter_width * size * static_cast<float>(take_line(source, line).size()) /
                                 (0.92F * area.width()));
    if (rows * line_spacing * size < area.height()) return size;
  }
  return smallest;
}

}  // namespace

void draw_source_page(Frame& frame, Area area, const Inspection& inspection) {
  const std::string& kernel = inspection.step_profile ? inspection.step_profile->launch.kernel
                                                      : inspection.kernel_profile.lesson_kernel;
  const std::optional<KernelSource> source =
      kernel.empty()
          ? std::nullopt
          : find_source(kernel, inspection.step_profile ? inspection.step_profile->launch.file : "");
  const std::string wanted = inspect_settings(frame).find;
  const std::optional<std::size_t> found = source ? find_line(*source, wanted) : std::nullopt;
  {
    PaneSketch sketch(frame, area);
    Box box = sketch.room();
    if (!source)
      return write_remark(sketch, box,
                          kernel.empty() ? "This run launches no kernels. " + inspection.error
                                         : kernel + " is a library's, and its source is not here.");
    Box heading = box.take_top(18);
    // A scene may have been saved when the kernel read differently.
    if (!found && !wanted.empty()) heading.right = write_not_found(sketch, heading, wanted).left - 12;
    sketch.write(heading, std::string(source->file), {.ink = Ink::quiet, .size = 14});
    area.take_top(24);
  }

  const std::size_t count = source->lines.size();
  const std::size_t marked = found.value_or(count);
  ProfilerState& memory = *frame.ui.profiler;
  if (const std::string shown = formatted("{} {} {}", source->file, kernel, wanted);
      std::exchange(memory.source_shown, shown) != shown) {
    const bool is_near_start =
        marked == count || (marked >= source->first_line && marked < source->first_line + 9);
    memory.first_source_line =
        is_near_start ? static_cast<float>(source->first_line) : static_cast<float>(marked) - 4;
  }
  invisible_button(frame, "source", area);
  if (ImGui::IsItemHovered()) memory.first_source_line -= 3 * ImGui::GetIO().MouseWheel;
  memory.first_source_line = std::clamp(memory.first_source_line, 0.0F, static_cast<float>(count) - 1);

  const UseFont font(frame.fonts.code, size_for(*source, area));
  for (auto line = static_cast<std::size_t>(memory.first_source_line); line < count && area.height() > 8;) {
    const std::size_t first = line;
    const bool is_in_kernel = line >= source->first_line && line < source->end_line;
    const bool is_near_mark = marked < count && (marked < source->first_line || marked >= source->end_line);
    const float next =
        draw_line(frame, area, take_line(*source, line), is_in_kernel || is_near_mark ? 1 : 0.5F);
    if (marked >= first && marked < line)
      ImGui::GetWindowDrawList()->AddRectFilled({area.low.x - 6, area.low.y - 1}, {area.high.x + 6, next},
                                                faded(frame.palette.accent, 0.2F), 3);
    area.low.y = next;
  }
}

}  // namespace warpglass
