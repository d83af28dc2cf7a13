// Works out a text table's layout from its first lines: the separator, then the columns' contents, then the
// header.
#include "compute/io/table/text_layout.h"

#include <algorithm>
#include <array>
#include <map>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"
#include "compute/io/table/columns.h"
#include "compute/io/table/dates.h"

namespace warpglass {
namespace {

using Content = Heading::Content;
constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t max_preamble_lines = 2000;  ///< The most lines above a table's first row.
/// The comma comes last, as it may be a decimal mark.
constexpr std::array separators{';', '\t', '|', ' ', ','};

bool is_comment(std::string_view line) {
  line = trimmed(line);
  // A spreadsheet's errors look like comments, but stand where a number should.
  for (const char* error :
       {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "###,", "###;"}) {
    if (line.starts_with(error)) return false;
  }
  if (line.starts_with('"')) line.remove_prefix(line.starts_with("\"# ") ? 1 : 0);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//") || line.starts_with('\\');
}

std::string_view without_comment_mark(std::string_view line) {
  return is_comment(line) ? line.substr(std::min(line.find_first_not_of(" #%/"), line.size())) : line;
}

bool is_rule(std::string_view line) {
  return line.find_first_not_of(";,|\t \"") == npos || line.starts_with("```") ||
         (line.find_first_not_of("-=_+|:;, \t") == npos &&
          (line.find("---") != npos || line.find("===") != npos));
}

bool is_text(std::string_view cell) { return !is_missing_marker(cell) && !is_value(cell); }

/// Recognises an IPAC table. Its names, types, units and markers for missing values stand between bars, and
/// its rows stand under them.
std::optional<TextLayout> ipac_layout(Lines lines) {
  const auto header = std::ranges::find_if(
      lines, [](std::string_view line) { return !trimmed(line).empty() && !line.starts_with('\\'); });
  const auto body =
      std::find_if(header, lines.end(), [](std::string_view line) { return !line.starts_with('|'); });
  if (body == header || body == lines.end() || body->find('|') != npos || is_rule(*body)) return std::nullopt;
  TextLayout layout{.header_line = static_cast<std::size_t>(header - lines.begin()),
                    .first_line = static_cast<std::size_t>(body - lines.begin())};
  for (std::size_t at = 0; (at = header->find('|', at)) != npos; ++at) layout.bars.push_back(at);
  std::array<Cells, 4> rows;
  for (std::ptrdiff_t row = 0; row < 4; ++row) {
    if (row < body - header) split_cells(header[row].substr(1), '|', rows.at(row));
    rows.at(row).resize(layout.bars.size() - 1);
  }
  for (std::size_t i = 0; i + 1 < layout.bars.size(); ++i) {
    std::erase(rows[0][i], '-');
    layout.headings.push_back(
        {rows[0][i], rows[2][i], rows[1][i].starts_with('c') ? Content::text : Content::numbers, rows[3][i]});
  }
  return layout;
}

/// ECSV gives a column's unit in a comment: "# - {name: ra, unit: deg, datatype: float64}".
std::string declared_unit(Lines preamble, const std::string& heading) {
  for (const std::string_view line : preamble) {
    const std::size_t unit = line.find("unit: ");
    if (unit != npos && line.find("name: " + heading + ",") != npos)
      return std::string(line.substr(unit + 6, line.find_first_of(",}", unit) - unit - 6));
  }
  return "";
}

/// Whether the cells are the units of the names above them.
bool are_units(const Cells& cells) {
  const auto is_marked = [](const std::string& cell) {
    return cell.starts_with('(') || cell.starts_with('[') || is_unit(cell) || is_time_pattern(cell);
  };
  // A dash stands for no unit.
  return std::ranges::none_of(cells, is_value) &&
         (std::ranges::any_of(cells, is_marked) ||
          std::ranges::all_of(cells, [](const std::string& cell) { return cell.empty() || cell == "-"; }));
}

/// The US Geological Survey puts the width and type of each column under its name, as in "15s 20d 14n".
bool are_widths(const Cells& cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) {
    return cell.size() > 1 && cell.find_first_not_of("0123456789") == cell.size() - 1 &&
           cell.find_first_of("sdn") != npos;
  });
}

bool is_word_of_prose(const std::string& word) {
  constexpr auto words = std::to_array<std::string_view>(
      {"against", "versus", "vs", "vs.", "over", "of", "and", "with", "for", "from", "the"});
  return std::ranges::count(words, lower_case(word)) > 0;
}

class LayoutFinder {
 public:
  LayoutFinder(Lines lines, const TableRequest& request, const std::string& file)
      : lines_(lines.first(std::min(lines.size(), max_preamble_lines + sample_rows))),
        request_(&request),
        file_(&file),
        required_(std::ranges::count_if(request.columns, &WantedColumn::is_required)) {}

  TextLayout run() {
    choose_separator();
    classify_columns();
    const std::size_t body = first_valid_line();
    layout_.header_line = layout_.first_line = body;
    if (!find_header(body)) start_without_header(body);
    if (wants(WantedColumn::Kind::right_ascension) && layout_.separator == ' ') find_triples();
    Cells sample = cells_of(sample_.back(), layout_.separator);
    sample.resize(width());
    if (wants(WantedColumn::Kind::time)) join_parts_of_dates(layout_.headings, sample);
    if (wants(WantedColumn::Kind::right_ascension)) join_parts_of_angles(layout_.headings);
    return layout_;
  }

 private:
  static constexpr std::size_t sample_rows = 200;

  [[nodiscard]] bool wants(WantedColumn::Kind kind) const {
    return std::ranges::count(request_->columns, kind, &WantedColumn::kind) > 0;
  }
  [[nodiscard]] std::size_t width() const { return layout_.headings.size(); }
  [[nodiscard]] Cells cells_of(std::size_t line, char separator) const {
    const std::string_view text = lines_[line];
    return is_comment(text) || is_rule(text) ? Cells{}
                                             : split_cells(text.substr(0, text.find(" # ")), separator);
  }

  /// Chooses the separator that gives the most rows of values, and then the least text in them.
  void choose_separator() {
    std::array<std::array<std::ptrdiff_t, 3>, separators.size()> scores{};
    std::array<std::vector<std::size_t>, separators.size()> rows;
    const bool has_times = wants(WantedColumn::Kind::time);
    for (std::size_t line = 0;
         line < lines_.size() && std::cmp_less(std::ranges::max(scores)[1], sample_rows); ++line) {
      for (std::size_t i = 0; i < separators.size(); ++i) {
        if (lines_[line].find_first_of(separators.at(i) == ' ' ? std::string(" \t\xC2")
                                                               : std::string(1, separators.at(i))) == npos)
          continue;
        const Cells cells = cells_of(line, separators.at(i));
        // Split at its blank, "2025-03-01 06:00,2" would end in an angle with a decimal comma.
        const auto values =
            static_cast<std::size_t>(std::ranges::count_if(cells, [&](const std::string& cell) {
              return is_value(cell) && (!has_times || cell.find(':') == npos || cell.find(',') == npos);
            }));
        if (values < 2) continue;
        scores.at(i)[0] += values >= required_ ? 1 : 0;
        ++scores.at(i)[1];
        scores.at(i)[2] -= std::ranges::count_if(cells, is_text);
        rows.at(i).push_back(line);
      }
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    layout_.separator = separators.at(best);
    sample_ = rows.at(best);
    if (!sample_.empty() && sample_.front() <= max_preamble_lines) return;
    std::vector<std::string> names;
    for (const WantedColumn& column : std::span(request_->columns).first(std::min<std::size_t>(required_, 8)))
      names.push_back(column.names.front());
    throw InputError(formatted(
        "{} has no rows of {}{}", *file_, joined(names),
        lines_.size() > max_preamble_lines ? formatted(" in its first {} lines", max_preamble_lines) : ""));
  }

  /// Finds how many columns there are, and what each mostly holds.
  void classify_columns() {
    std::map<std::size_t, std::size_t> widths;
    std::vector<std::array<std::size_t, 3>> counts;
    for (const std::size_t line : sample_) {
      const Cells cells = cells_of(line, layout_.separator);
      ++widths[cells.size()];
      counts.resize(std::max(counts.size(), cells.size()));
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const bool is_time =
            wants(WantedColumn::Kind::time) && !is_number(cells[i]) && parse_moment(cells[i]);
        if (is_value(cells[i]) || is_text(cells[i]))
          ++counts[i].at(static_cast<std::size_t>(
              is_time ? Content::times : (is_value(cells[i]) ? Content::numbers : Content::text)));
      }
    }
    // Of two widths that are equally common, the narrower rows have more likely lost something.
    const auto usual = std::ranges::max_element(
        widths, {}, [](const auto& entry) { return std::pair(entry.second, entry.first); });
    layout_.headings.assign(usual->first, {});
    for (std::size_t i = 0; i < width(); ++i) {
      const auto* commonest = std::ranges::max_element(counts[i]);
      layout_.headings[i].content =
          *commonest == 0 ? Content::text : static_cast<Content>(commonest - counts[i].begin());
    }
  }

  /// How many of the cells that should hold values do, and how many hold text instead.
  [[nodiscard]] std::pair<std::size_t, std::size_t> values_and_faults(const Cells& cells) const {
    std::pair<std::size_t, std::size_t> counts;
    for (std::size_t i = 0; i < std::min(cells.size(), width()); ++i) {
      if (layout_.headings[i].content == Content::text) continue;
      counts.first += is_value(cells[i]) ? 1 : 0;
      counts.second += is_text(cells[i]) ? 1 : 0;
    }
    return counts;
  }

  [[nodiscard]] std::size_t first_valid_line() const {
    const auto found = std::ranges::find_if(sample_, [this](std::size_t line) {
      return values_and_faults(cells_of(line, layout_.separator)).second == 0;
    });
    return found == sample_.end() ? sample_.front() : *found;
  }

  /// Splits a line at its blanks. A unit in brackets stays with the word before it, and with `joins_names`,
  /// so does the rest of a wanted name.
  [[nodiscard]] Cells words_between_blanks(std::string_view line, bool joins_names) const {
    Cells words;
    for (const std::string& word : split_cells(line, ' ')) {
      const std::string last = words.empty() ? "" : words.back();
      const bool is_inside = last.find_last_of("([") + 1 > last.find_last_of(")]") + 1;
      const bool is_its_unit = word.find_first_of("([") == 0 && last.find_first_of("([") != 0;
      if (!words.empty() && (is_inside || is_its_unit ||
                             (joins_names && is_wanted_name(formatted("{} {}", last, word), *request_)))) {
        words.back() += " " + word;
      } else {
        words.push_back(word);
      }
    }
    return words;
  }

  [[nodiscard]] bool is_clock_after_date(std::size_t i) const {
    return i > 0 && layout_.headings[i].content == Content::times &&
           layout_.headings[i - 1].content == Content::times && cell_of_sample(i).find(':') < 3 &&
           cell_of_sample(i - 1).find(':') == npos;
  }
  [[nodiscard]] std::string cell_of_sample(std::size_t i) const {
    const Cells cells = cells_of(sample_.back(), layout_.separator);
    return i < cells.size() ? cells[i] : "";
  }

  /// Splits the line into a name for each column, in whichever way gives that many. Returns nothing if no way
  /// does.
  [[nodiscard]] std::optional<Cells> split_to_fit(std::string_view line) const {
    line = without_comment_mark(line);
    const bool has_blanks = layout_.separator == ' ';
    Cells own = has_blanks ? words_between_blanks(line, false) : split_cells(line, layout_.separator);
    // A header is often aligned with runs of spaces, whatever separates the numbers.
    std::string aligned(trimmed(line));
    for (std::size_t at = 0; (at = aligned.find("  ", at)) != npos;)
      aligned.replace(at, aligned.find_first_not_of(' ', at) - at, "\t");
    std::vector splits{split_cells(aligned, '\t'), split_cells(line, ','), split_cells(line, ';'),
                       words_between_blanks(line, false)};
    splits.insert(has_blanks ? splits.end() : splits.begin(), own);
    if (own.size() > width() && own.size() < 100) splits.push_back(words_between_blanks(line, true));
    for (const Cells& words : splits) {
      if (words.size() == width()) return words;
    }
    const bool has_triples =
        has_blanks && wants(WantedColumn::Kind::right_ascension) && own.size() + 4 == width();
    if (has_triples || (!has_blanks && own.size() > width())) return own;
    for (Cells& words : splits) {
      if (words.size() + 1 != width() || words.size() < 2) continue;
      // One name may stand over both a date and its time. R gives none to the rows' names.
      for (std::size_t i = 1; i < width(); ++i) {
        if (is_clock_after_date(i)) words.emplace(words.begin() + static_cast<std::ptrdiff_t>(i));
      }
      if (words.size() < width() && lines_[sample_.back()].starts_with('"')) words.emplace(words.begin());
      if (words.size() == width()) return words;
    }
    return std::nullopt;
  }

  /// A comment is a header only if its words are mostly known, or stand where their columns would anyway.
  [[nodiscard]] bool may_be_header(std::size_t line, const Cells& words, const HeaderScore& score) const {
    if (!is_comment(lines_[line]))
      return score.named > 0 || (values_and_faults(words).first == 0 && std::ranges::any_of(words, is_text));
    if (lines_[line].starts_with("# - {")) return false;  // ECSV describes one column there.
    if (score.has_chosen || date_parts_at(words, 0) > 0) return true;
    if (std::ranges::any_of(words, is_word_of_prose) || score.recognised == 0 ||
        2 * score.recognised < words.size())
      return false;
    if (2 * score.recognised > words.size() || score.is_in_order || is_all_chosen()) return true;
    throw InputError(formatted("{}:{}: {} may be a header or a remark; choose the columns with {}", *file_,
                               line + 1, excerpt(lines_[line]), request_->columns[1].key));
  }

  [[nodiscard]] bool is_all_chosen() const {
    return std::ranges::none_of(std::span(request_->columns).first(required_), &std::string::empty,
                                &WantedColumn::chosen);
  }

  /// Takes as the header the line above the rows that names the most wanted columns. In a tie, the nearest
  /// wins.
  bool find_header(std::size_t body) {
    std::optional<Cells> best;
    std::tuple<std::size_t, bool, bool> best_rank;
    std::size_t words_left = 20'000;
    for (std::size_t line = body; line-- > 0 && words_left > 0;) {
      const std::optional<Cells> words =
          is_rule(without_comment_mark(lines_[line])) ? std::nullopt : split_to_fit(lines_[line]);
      if (!words) continue;
      words_left -= std::min(words_left, words->size());
      const HeaderScore score = score_header(*words, *request_);
      const bool is_only_units = std::ranges::all_of(
          *words, [](const std::string& word) { return word.empty() || are_units({word}); });
      const std::tuple rank(score.named, !is_only_units, !is_comment(lines_[line]));
      if ((best && rank <= best_rank) || are_widths(*words) || !may_be_header(line, *words, score)) continue;
      std::tie(best, best_rank, layout_.header_line) = std::tuple(words, rank, line);
    }
    if (!best) return false;
    if (best->size() < width()) layout_.headings.assign(best->size(), {});
    layout_.headings.resize(best->size(), {.content = Content::text});
    for (std::size_t i = 0; i < width(); ++i) {
      layout_.headings[i].text = (*best)[i];
      layout_.headings[i].unit = declared_unit(lines_.first(layout_.header_line), (*best)[i]);
    }
    read_units_row(body);
    return true;
  }

  void read_units_row(std::size_t body) {
    layout_.first_line = layout_.header_line + 1;
    std::size_t line = layout_.first_line;
    while (line < body && is_rule(lines_[line])) ++line;
    if (line == body) return;
    const std::string_view text = without_comment_mark(lines_[line]);
    Cells units = layout_.separator == ' ' ? split_to_fit(text).value_or(split_cells(text, ' '))
                                           : split_cells(text, layout_.separator);
    if (are_widths(units)) ++layout_.first_line;
    if (!are_units(units) || units.size() > width()) return;
    if (layout_.separator == ' ' && units.size() < width()) {
      if (is_comment(lines_[line]) && !std::ranges::all_of(units, is_unit)) return;
      // Between blanks, a column of names or flags has no unit to hold its place.
      for (std::size_t i = 0; i < width() && i <= units.size(); ++i) {
        const bool has_none =
            layout_.headings[i].content == Content::text || layout_.headings[i].text.empty();
        if (has_none && units.size() < width()) units.emplace(units.begin() + static_cast<std::ptrdiff_t>(i));
      }
      if (units.size() < width())
        throw InputError(formatted("{}:{}: there are {} units for {} columns; write - for a column with none",
                                   *file_, line + 1, units.size(), width()));
    }
    for (std::size_t i = 0; i < units.size(); ++i) {
      std::erase_if(units[i], [](char letter) { return std::string_view("()[]").find(letter) != npos; });
      if (is_unit(units[i]) || !is_missing_marker(units[i])) layout_.headings[i].unit = units[i];
    }
    // Campbell's loggers have one more line, which says how each column was averaged.
    layout_.first_line = line + (lines_.front().starts_with("\"TOA5\"") && line + 1 < body ? 2 : 1);
  }

  /// A damaged first row must be reported, and not skipped as a title.
  void start_without_header(std::size_t body) {
    const std::size_t columns =
        width() - std::ranges::count(layout_.headings, Content::text, &Heading::content);
    std::size_t line = 0;
    for (; line < body; ++line) {
      const Cells cells = cells_of(line, layout_.separator);
      const auto [values, faults] = values_and_faults(cells);
      const bool is_shaped = cells.size() == width() && (layout_.separator != ' ' || 2 * values >= columns);
      if (values > 0 && (is_shaped || (std::ranges::none_of(cells, is_text) && 2 * values >= columns))) break;
    }
    layout_.header_line = layout_.first_line = line;
    while (line > 0 && is_rule(lines_[line - 1])) --line;
    if (line-- == 0 || is_all_chosen()) return;
    const std::string_view above = without_comment_mark(lines_[line]);
    const Cells words =
        layout_.separator == ' ' ? words_between_blanks(above, false) : split_cells(above, layout_.separator);
    if (const std::size_t known = score_header(words, *request_).recognised;
        known > 1 && 2 * known >= words.size() && std::ranges::none_of(words, is_word_of_prose)) {
      throw InputError(
          formatted("{}:{}: this header has {} names, but the rows have {} values; mend it, or choose the "
                    "columns by number with {}",
                    *file_, line + 1, words.size(), width(), request_->columns[1].key));
    }
  }

  /// Between blanks, each of a sexagesimal position's two angles is three cells.
  void find_triples() {
    const Cells cells = cells_of(sample_.back(), ' ');
    const bool is_bare = layout_.header_line == layout_.first_line && cells.size() == 6 &&
                         cells[0].find_first_of(".:") == npos && !is_all_chosen();
    if (is_bare) layout_.headings.resize(2);
    if (cells.size() != width() + 4) return;
    try {
      const std::vector<ColumnMatch> matches = match_columns(layout_.headings, *request_);
      for (const ColumnMatch& match : std::span(matches).first(required_))
        layout_.triples.push_back(match.index);
    } catch (const InputError&) {
      return;  // The reader will say why.
    }
    std::ranges::sort(layout_.triples);
  }

  Lines lines_;
  const TableRequest* request_;
  const std::string* file_;
  std::size_t required_;
  std::vector<std::size_t> sample_;  ///< The first lines that hold at least two values.
  TextLayout layout_;
};

}  // namespace

bool TextLayout::split(std::string_view line, Cells& cells) const {
  if (!bars.empty()) {
    cells.clear();
    for (std::size_t i = 0; i + 1 < bars.size() && bars[i] < line.size(); ++i)
      cells.emplace_back(trimmed(line.substr(bars[i], i + 2 < bars.size() ? bars[i + 1] - bars[i] : npos)));
    return true;
  }
  // A remark may follow a whole row. Before that, a # is part of a name.
  const std::size_t remark = line.find(" #");
  const bool has_remark =
      remark != npos && split_cells(line.substr(0, remark), separator, cells) &&
      cells.size() >= headings.size() &&
      (headings.back().content != Content::text || line.substr(remark).starts_with(" # "));
  if (!has_remark && !split_cells(line, separator, cells)) return false;
  if (cells.size() != headings.size() + 2 * triples.size()) return true;
  for (const std::size_t column : triples) {
    const auto first = cells.begin() + static_cast<std::ptrdiff_t>(column);
    *first = joined(std::span(first, 3), " ");
    cells.erase(first + 1, first + 3);
  }
  return true;
}

bool TextLayout::holds_no_row(std::string_view line) const {
  // A row's name may be "#1".
  const bool is_numbered = line.size() > 1 && line[0] == '#' && line[1] >= '0' && line[1] <= '9' &&
                           headings.front().content == Content::text;
  return is_rule(line) || (is_comment(line) && !is_numbered);
}

bool is_value(std::string_view cell) {
  return cell.find_first_of("0123456789") != npos &&
         (is_number(cell) || parse_moment(cell) || parse_sexagesimal(cell));
}

TextLayout find_layout(Lines lines, const TableRequest& request, const std::string& file) {
  std::optional<TextLayout> layout = ipac_layout(lines);
  return layout && !layout->headings.empty() ? *layout : LayoutFinder(lines, request, file).run();
}

}  // namespace warpglass
