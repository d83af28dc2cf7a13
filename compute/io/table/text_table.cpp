// The rows of a table in a text file.
#include <algorithm>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/text_layout.h"

namespace warpglass {
namespace {

using Content = Heading::Content;

class TextTable final : public TableFile {
 public:
  TextTable(const std::filesystem::path& path, const TableRequest& request)
      : file_(path.string()), text_(read_text(path)) {
    constexpr std::size_t max_line_bytes = 20'000;
    try {
      lines_ = split_lines(text_);
    } catch (const InputError& error) {
      throw InputError(formatted("{}: {}", file_, error.what()));
    }
    if (const auto too_long =
            std::ranges::find_if(lines_, [](std::string_view line) { return line.size() > max_line_bytes; });
        too_long != lines_.end()) {
      throw InputError(formatted("{}:{}: this line has {} bytes, and a table's may have {}", file_,
                                 too_long - lines_.begin() + 1, too_long->size(), max_line_bytes));
    }
    layout_ = find_layout(lines_, request, file_);
    headings = layout_.headings;
    header_location = formatted("{}:{}", file_, layout_.header_line + 1);
    drop_footer();
    gather_remarks();
    max_rows = std::ranges::count_if(std::span(lines_).subspan(layout_.first_line),
                                     [this](std::string_view line) { return !layout_.holds_no_row(line); });
  }

  void for_each_row(std::span<const std::size_t> columns, const Visitor& visit) override {
    const std::size_t needed = columns.empty() ? 0 : std::ranges::max(columns) + 1;
    Cells cells;
    std::vector<Cell> picked;
    for (std::size_t next = layout_.first_line; next < lines_.size();) {
      const std::size_t line = next;
      if (!read_row(next, cells)) continue;
      try {
        check_row(cells, needed, next == lines_.size());
        picked.clear();
        for (const std::size_t column : columns) picked.emplace_back(joined_cell(headings, cells, column));
        visit(line + 1, picked);
      } catch (const InputError& error) {
        throw InputError(formatted("{}:{}: {}", file_, line + 1, error.what()));
      }
    }
  }

  char decimal_mark(std::span<const std::size_t> columns) override {
    if (text_.find(layout_.separator == ',' ? '"' : ',', lines_[layout_.first_line].data() - text_.data()) ==
        std::string::npos)
      return '.';
    DecimalMarks own;
    DecimalMarks all;
    std::size_t comma_line = 0;
    Cells cells;
    for (std::size_t next = layout_.first_line; next < lines_.size();) {
      if (!read_row(next, cells)) continue;
      const std::string comma_example = own.comma_example();
      for (const std::size_t column : columns) own.note(column < cells.size() ? cells[column] : "");
      for (const std::string& cell : cells) all.note(cell);
      if (own.comma_example() != comma_example) comma_line = next;
    }
    try {
      return (own.is_in_doubt() ? all : own).decide(layout_.separator);
    } catch (const InputError& error) {
      throw InputError(formatted("{}:{}: {}", file_, comma_line, error.what()));
    }
  }

 private:
  /// Notes may follow the table after a blank line, and a database ends it with "(12 rows)".
  void drop_footer() {
    Cells cells;
    for (std::size_t line = lines_.size(); line-- > layout_.first_line + 1;) {
      const std::string_view text = trimmed(lines_[line]);
      const bool is_count = text.starts_with('(') && text.ends_with(" rows)");
      layout_.split(text, cells);
      cells.resize(headings.size());
      const auto is_datum = [&](const Heading& heading) {
        return heading.content != Content::text && is_value(cells[&heading - headings.data()]);
      };
      if (!is_count && !layout_.holds_no_row(text) && std::ranges::any_of(headings, is_datum)) return;
      if (is_count || layout_.holds_no_row(text)) lines_.resize(line);
    }
  }

  /// Moves `line` past the row, which may continue over several lines inside quotes. Returns false if there
  /// is no row there.
  bool read_row(std::size_t& line, Cells& cells) const {
    const std::string_view first = lines_[line++];
    // Files that were joined repeat their titles and headers.
    const bool may_be_header = !first.empty() && (first[0] < '0' || first[0] > '9');
    if (layout_.holds_no_row(first) ||
        (may_be_header && std::ranges::count(std::span(lines_).first(layout_.first_line), first) > 0))
      return false;
    constexpr std::size_t max_lines = 50;
    if (layout_.split(first, cells)) return true;
    for (std::size_t last = line; last < std::min(lines_.size(), line + max_lines); ++last) {
      if (!layout_.split({first.begin(), lines_[last].end()}, cells)) continue;
      // A stray quote must not swallow the rows below it.
      if (std::ranges::count(lines_[line], layout_.separator) + 1 >= std::ssize(headings) && last > line)
        break;
      line = last + 1;
      return true;
    }
    layout_.split(first, cells);
    return true;
  }

  void check_row(Cells& cells, std::size_t needed, bool is_last) const {
    while (cells.size() > headings.size() && cells.back().empty()) cells.pop_back();
    // Between blanks, a value that is left out moves all those after it.
    const auto absent = std::span(headings).subspan(std::min(cells.size(), headings.size()));
    const auto holds_values = [&](const Heading& heading) {
      return heading.content != Content::text && ((layout_.separator == ' ' && layout_.bars.empty()) ||
                                                  std::cmp_less(&heading - headings.data(), needed));
    };
    if (cells.size() > headings.size() || std::ranges::any_of(absent, holds_values))
      throw InputError(formatted("this row has {} value{}, but there are {} columns", cells.size(),
                                 cells.size() == 1 ? "" : "s", headings.size()));
    cells.resize(headings.size());
    if (const std::string name = is_last ? lower_case(cells.front()) : "";
        name == "total" || name == "totals" || name == "grand total" || name == "sum" || name == "mean" ||
        name == "average")
      throw InputError(formatted("{} seems to sum up the other rows; delete it, or put a # before it",
                                 excerpt(cells.front())));
  }

  /// Collects the nearest lines above the header, and the first row's entry in any column of units.
  void gather_remarks() {
    constexpr std::size_t max_bytes = 20'000;
    for (std::size_t line = layout_.header_line, bytes = 0; line-- > 0 && bytes < max_bytes;)
      bytes += remarks.emplace_back(lines_[line]).size();
    Cells cells;
    if (layout_.first_line < lines_.size()) layout_.split(lines_[layout_.first_line], cells);
    for (std::size_t i = 0; i < std::min(cells.size(), headings.size()); ++i) {
      if (lower_case(headings[i].text).find("unit") != std::string::npos)
        remarks.push_back("unit " + cells[i]);
    }
  }

  std::string file_;
  std::string text_;
  std::vector<std::string_view> lines_;
  TextLayout layout_;
};

}  // namespace

std::unique_ptr<TableFile> open_text_table(const std::filesystem::path& path, const TableRequest& request) {
  return std::make_unique<TextTable>(path, request);
}

}  // namespace warpglass
