// Finds dates and angles that are spread over several columns, and joins their cells.
#include "compute/io/table/text_layout.h"

#include <algorithm>
#include <array>

#include "compute/base/text.h"
#include "compute/io/table/dates.h"

namespace warpglass {
namespace {

using Content = Heading::Content;

constexpr std::array<std::string_view, 6> date_parts{" year yyyy yy yr ",  " month mm mo mon ",
                                                     " day dd dy ",        " hour hh hr ",
                                                     " minute min mm mn ", " second sec ss "};
constexpr std::size_t hour = 3;

/// The heading in lower case, with no underscores and nothing in brackets.
std::string plain_name(std::string_view heading) {
  std::string name = lower_case(trimmed(heading.substr(0, heading.find_first_of("(["))));
  std::erase(name, '_');
  return name;
}

bool has_name_among(std::string_view heading, std::string_view names) {
  return names.find(" " + plain_name(heading) + " ") != std::string_view::npos;
}

bool is_digits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

void make_part(Heading& heading, std::string_view glue, std::size_t digits = 0) {
  heading.content = Content::part;
  heading.glue = glue;
  heading.digits = digits;
}

/// The "-05:00" of a heading such as "Date Time, GMT-05:00".
std::string zone_in(std::string_view heading) {
  const std::string text = lower_case(heading);
  const std::size_t start = std::min(text.find("utc"), text.find("gmt"));
  if (start == std::string_view::npos || text.find_first_of("+-", start) != start + 3) return "";
  return text.substr(start + 3, text.find_first_not_of("0123456789:", start + 4) - start - 3);
}

/// Joins on any time of day that starts at column `next`, and returns the column after it.
std::size_t join_clock(std::span<Heading> headings, const Cells& sample, std::size_t next) {
  const auto is_clock = [&](std::size_t i) {
    return i < headings.size() && ((sample[i].find(':') < 3 && parse_moment(sample[i])) ||
                                   (has_name_among(headings[i].text, " time hhmm ") && is_digits(sample[i]) &&
                                    sample[i].size() == 4));
  };
  // A day of the week may stand between the two.
  if (is_clock(next + 1) && headings[next].content == Content::text) make_part(headings[next++], "");
  if (is_clock(next)) {
    make_part(headings[next], " ", 4);
    return next + 1;
  }
  for (std::size_t k = hour; k < date_parts.size() && next < headings.size() &&
                             has_name_among(headings[next].text, date_parts.at(k)) && is_digits(sample[next]);
       ++k)
    make_part(headings[next++], k == hour ? " " : ":", 2);
  return next;
}

}  // namespace

std::size_t date_parts_at(std::span<const std::string> names, std::size_t first) {
  std::size_t count = 0;
  while (count < date_parts.size() && first + count < names.size() &&
         has_name_among(names[first + count], date_parts.at(count)))
    ++count;
  return count >= 3 ? count : 0;
}

void join_parts_of_dates(std::span<Heading> headings, const Cells& sample) {
  Cells names(headings.size());
  std::ranges::transform(headings, names.begin(), &Heading::text);
  for (std::size_t first = 0, next = 1; first < headings.size(); first = next++) {
    const bool is_compact = plain_name(names[first]).starts_with("date") && sample[first].size() == 8 &&
                            compact_date(parse_number(sample[first]).value_or(0));
    if (date_parts_at(names, first) > 0) {
      for (; next < first + 3; ++next) make_part(headings[next], "-", 2);
    } else if (headings[first].content != Content::times && !is_compact) {
      continue;
    }
    if (sample[first].find(':') == std::string_view::npos) next = join_clock(headings, sample, next);
    if (next < headings.size() && has_name_among(sample[next], " am pm ")) make_part(headings[next++], " ");
    if (next < headings.size() && has_name_among(names[next], " tz tzcd zone timezone time zone ") &&
        plain_name(names[next]) != "time")
      make_part(headings[next++], " ");
    if (next > first + 1) headings[first].content = Content::times;
    for (std::size_t i = first; i < next && headings[first].zone.empty(); ++i)
      headings[first].zone = zone_in(names[i]);
  }
}

void join_parts_of_angles(std::span<Heading> headings) {
  const auto is_named = [&](std::size_t i, const std::string& name) {
    return i < headings.size() && headings[i].content != Content::part &&
           plain_name(headings[i].text) == name;
  };
  for (std::size_t first = 0; first < headings.size(); ++first) {
    for (const std::string stem : {"ra", "de", "dec"}) {
      const std::size_t whole =
          first + (is_named(first, stem + "-") || is_named(first, stem + "sign") ? 1 : 0);
      if (!is_named(whole, stem + (stem == "ra" ? "h" : "d")) || !is_named(whole + 1, stem + "m")) continue;
      if (whole > first) make_part(headings[whole], "0", 1);
      make_part(headings[whole + 1], ":");
      if (is_named(whole + 2, stem + "s")) make_part(headings[whole + 2], ":");
      headings[first] = {stem};
    }
  }
}

std::string_view joined_cell(std::span<const Heading> headings, Cells& cells, std::size_t column) {
  std::string& cell = cells[column];
  for (std::size_t i = column + 1; i < headings.size() && headings[i].content == Content::part; ++i) {
    const Heading& part = headings[i];
    if (part.glue == "-" && cell.size() == 2) cell.insert(0, cell < "69" ? "20" : "19");
    if (part.glue.empty()) continue;
    cell += part.glue;
    cell.append(part.digits - std::min(part.digits, cells[i].size()), '0') += cells[i];
  }
  const std::size_t clock = cell.find(':');
  if (!headings[column].zone.empty() && clock != std::string_view::npos &&
      cell.find_first_of("+-Z", clock) == std::string_view::npos)
    cell += headings[column].zone;
  return cell;
}

}  // namespace warpglass
