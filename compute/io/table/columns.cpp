// Matches columns in three rounds: by the user's choice, then by the header's names, and last by position.
#include "compute/io/table/columns.h"

#include <algorithm>
#include <array>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"
#include "compute/io/table/dates.h"

namespace warpglass {
namespace {

using Words = std::vector<std::string>;
using Kind = WantedColumn::Kind;

bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// Splits a name into lower-case words. A leading underscore stays, since VizieR's _RAJ2000 is not its
/// RAJ2000.
Words words_of(std::string_view name) {
  std::string text = lower_case(name);
  if (!text.empty())
    std::replace_if(
        text.begin() + 1, text.end(),
        [](char letter) { return letter == '_' || letter == '/' || letter == ',' || letter == '\n'; }, ' ');
  return split_cells(text, ' ');
}

/// A heading, or a user's choice of column, split into its words and its unit.
struct Name {
  explicit Name(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t open = std::min(text.find_first_of("([", at), text.size());
      const std::size_t close = std::min(text.find_first_of(")]", open), text.size());
      bare += text.substr(at, open - at);
      const std::string_view inner = open < close ? trimmed(text.substr(open + 1, close - open - 1)) : "";
      // A logger adds remarks such as (S/N: 1001).
      const bool is_remark = is_qualifier(inner) || inner.find(": ") != std::string_view::npos;
      if (!inner.empty() && (is_unit(inner) || !is_remark)) unit = inner;
      at = close + 1;
    }
    bare = std::string(trimmed(bare));
    words = words_of(bare);
  }

  /// Takes a unit that suits the column from the end of the name, as in level_cm or "flow in m3/s".
  [[nodiscard]] Name for_column(const WantedColumn& column) const {
    Name name = *this;
    for (std::size_t count = std::min<std::size_t>(words.size(), 4); count > 0 && name.unit.empty();
         --count) {
      const std::string ending = joined(std::span(words).last(count), " ");
      const bool is_own_name = std::ranges::count(column.names, joined(words, " ")) > 0;
      if (is_own_name || std::ranges::none_of(column.dimensions, [&](Dimension each) {
            return find_unit(ending, each).has_value();
          }))
        continue;
      name.unit = ending;
      name.words.resize(words.size() - count);
      if (!name.words.empty() && name.words.back() == "in") name.words.pop_back();
    }
    // It may also stand first or in the middle, as in cfs_flow and rain_mm_total.
    for (std::size_t at = 0; at + 1 < words.size() && name.unit.empty(); ++at) {
      const auto suits = [&](Dimension each) {
        return each != Dimension::time && each != Dimension::angle && find_unit(words[at], each);
      };
      if (words[at].size() < 2 || words[at] == "in" || std::ranges::none_of(column.dimensions, suits))
        continue;
      name.unit = words[at];
      name.words.erase(name.words.begin() + static_cast<std::ptrdiff_t>(at));
    }
    return name;
  }

  std::string bare;  ///< The name as it is written, without its brackets.
  Words words;
  std::string unit;
};

/// If the name is that of an uncertainty, as mag_err and e_mag are, this returns the name of the quantity
/// that it belongs to.
std::optional<std::string> subject_of_error(const Words& words) {
  Words rest = words;
  const auto is_error = [&](const std::string& word) {
    return is_any(word, {"err", "error", "errors", "sigma", "σ", "sig", "unc", "uncertainty", "std", "stddev",
                         "stdev", "sd", "stderr"}) ||
           (word == "e" && words.size() > 1);
  };
  if (std::erase_if(rest, is_error) > 0) return joined(rest, " ");
  const std::string name = joined(words, " ");
  for (const std::string_view ending : {"error", "err"}) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return is_any(name, {"dy", "dx", "dmag", "dflux"}) ? std::optional(name.substr(1)) : std::nullopt;
}

/// Zero if the heading does not name the column. An exact name beats one that holds the name among other
/// words.
int match_score(const Name& heading, const WantedColumn& column) {
  if (column.kind == Kind::error) return subject_of_error(heading.words) ? 1 : 0;
  const Words words = heading.for_column(column).words;
  int best = 0;
  for (std::size_t rank = 0; rank < column.names.size(); ++rank) {
    const Words own = words_of(column.names[rank]);
    if (own == words) return 1000 - (column.is_ranked ? static_cast<int>(rank) : 0);
    // A last letter is more often a unit than a name.
    const bool may_be_unit = own.size() == 1 && !words.empty() && own[0] == words.back() && is_unit(own[0]);
    if (column.is_optional() && (column.kind != Kind::loosely_named || rank > 0)) continue;
    if (!may_be_unit && !std::ranges::search(words, own).empty() && !subject_of_error(words)) best = 1;
  }
  return best;
}

/// Whether the user has said that a column which is not required should not be read.
bool is_declined(const WantedColumn& column) {
  return !column.is_required() && lower_case(Name(column.chosen).bare) == "none";
}

bool counts_rows(const Name& name) {
  return is_any(joined(name.words, " "), {"", "index", "id", "no", "no.", "nr", "row", "#", "unnamed: 0"});
}

class Matcher {
 public:
  Matcher(std::span<const Heading> headings, const TableRequest& request)
      : headings_(headings),
        wanted_(request.columns),
        has_usual_order_(request.has_usual_order),
        matches_(wanted_.size()),
        has_header_(std::ranges::any_of(headings, [](const Heading& each) { return !each.text.empty(); })) {
    for (const Heading& heading : headings) {
      Name& name = names_.emplace_back(heading.text);
      if (name.unit.empty() && !Name("(" + heading.unit + ")").unit.empty()) name.unit = heading.unit;
    }
  }

  std::vector<ColumnMatch> run() {
    for (std::size_t i = 0; i < wanted_.size(); ++i) match_chosen(i);
    for (const int min_score : {2, 1}) {
      for (std::size_t i = 0; i < wanted_.size(); ++i) match_by_name(i, min_score);
    }
    match_by_position();
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (wanted_[i].kind == Kind::error && wanted_[i].chosen.empty()) match_error_column(i);
      if (matches_[i].index != no_column) describe(i);
    }
    return matches_;
  }

 private:
  [[nodiscard]] bool is_free(std::size_t index) const {
    return headings_[index].content != Heading::Content::part &&
           std::ranges::count(matches_, index, &ColumnMatch::index) == 0;
  }
  [[nodiscard]] bool is_unmatched(std::size_t i) const {
    return matches_[i].index == no_column && wanted_[i].kind != Kind::error && !is_declined(wanted_[i]);
  }
  [[nodiscard]] std::string label(std::size_t index) const {
    return headings_[index].text.empty() ? formatted("column {}", index + 1) : excerpt(headings_[index].text);
  }
  [[nodiscard]] std::string labels(std::span<const std::size_t> indices) const {
    Words words;
    for (const std::size_t index : indices.first(std::min<std::size_t>(indices.size(), 8)))
      words.push_back(label(index));
    return joined(words) + (indices.size() > words.size() ? ", …" : "");
  }

  /// The columns that hold values, and that are not matched yet.
  [[nodiscard]] std::vector<std::size_t> spare_columns() const {
    std::vector<std::size_t> spare;
    for (std::size_t index = 0; index < headings_.size(); ++index) {
      // pandas and R write the rows' numbers first.
      const bool is_count =
          index == 0 && has_header_ && counts_rows(names_[0]) && headings_.size() > required();
      if (is_free(index) && headings_[index].content != Heading::Content::text && !is_count)
        spare.push_back(index);
    }
    return spare;
  }
  [[nodiscard]] std::size_t required() const {
    return std::ranges::count_if(wanted_, &WantedColumn::is_required);
  }

  void match_chosen(std::size_t i) {
    const WantedColumn& column = wanted_[i];
    const Name choice(column.chosen);
    if (choice.bare.empty() || is_declined(column)) return;
    const auto first_where = [&](const auto& fits) {
      std::size_t index = 0;
      while (index < headings_.size() && !fits(index)) ++index;
      return index;
    };
    std::size_t index = first_where([&](std::size_t k) { return headings_[k].text == column.chosen; });
    if (const std::optional<double> number = parse_number(choice.bare))
      index = Interval{1, static_cast<double>(headings_.size())}.contains(*number)
                  ? static_cast<std::size_t>(*number) - 1
                  : headings_.size();
    if (index == headings_.size())
      index = first_where([&](std::size_t k) { return names_[k].words == choice.words; });
    if (index == headings_.size())
      index = first_where([&](std::size_t k) { return names_[k].for_column(column).words == choice.words; });
    if (index == headings_.size()) {
      const std::string hint = has_header_ ? suggestion(choice.bare, column_choices(headings_)) : "";
      throw InputError(formatted("{} is {}, but there is no such column among the {}{}", column.key,
                                 excerpt(column.chosen), headings_.size(), hint.size() < 200 ? hint : ""));
    }
    while (headings_[index].content == Heading::Content::part) --index;
    if (!is_free(index))
      throw InputError(
          formatted("{} is {}, but that column is already in use", column.key, excerpt(column.chosen)));
    matches_[i].index = index;
  }

  void match_by_name(std::size_t i, int min_score) {
    if (!is_unmatched(i)) return;
    std::vector<std::size_t> best;
    for (std::size_t index = 0; index < headings_.size(); ++index) {
      int score = is_free(index) ? match_score(names_[index], wanted_[i]) : 0;
      // Dates count as times under any name. A column of text is not a value, even if its name contains a
      // wanted one.
      if (wanted_[i].kind == Kind::time && is_free(index) &&
          headings_[index].content == Heading::Content::times)
        score = index + 1 < headings_.size() && headings_[index + 1].content == Heading::Content::part
                    ? 1001
                    : std::max(score, 1);
      if (score < min_score || (score == 1 && headings_[index].content == Heading::Content::text)) continue;
      if (score > std::exchange(min_score, score)) best.clear();
      best.push_back(index);
    }
    if (best.size() > 1)
      throw InputError(formatted("{} could each be {}; choose one with {}{}", labels(best),
                                 wanted_[i].names.front(), wanted_[i].key, wanted_[i].advice));
    if (!best.empty()) matches_[i].index = best.front();
  }

  void match_by_position() {
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (is_unmatched(i) && wanted_[i].is_required()) open.push_back(i);
    }
    std::vector<std::size_t> spare = spare_columns();
    if (has_header_)
      std::erase_if(spare,
                    [&](std::size_t index) { return subject_of_error(names_[index].words).has_value(); });
    if (has_usual_order_ && !open.empty() && open.front() == 0 && spare.size() > open.size() &&
        spare.front() == 0) {
      matches_[0].index = 0;
      open.erase(open.begin());
      spare.erase(spare.begin());
    }
    if (open.empty()) return;
    const bool ends_with_error = !has_header_ &&
                                 std::ranges::count(wanted_, Kind::error, &WantedColumn::kind) > 0 &&
                                 spare.size() == open.size() + 1;
    const bool order_is_known = !has_header_ || has_usual_order_ || open.size() == 1;
    if (!order_is_known || (spare.size() != open.size() && !ends_with_error)) refuse_unnamed(open, spare);
    for (std::size_t k = 0; k < open.size(); ++k) matches_[open[k]].index = spare[k];
  }

  [[noreturn]] void refuse_unnamed(std::span<const std::size_t> open,
                                   std::span<const std::size_t> spare) const {
    Words roles;
    Words keys;
    for (const std::size_t i : open) {
      if (roles.size() < 8) roles.push_back(wanted_[i].names.front());
      if (std::ranges::count(keys, wanted_[i].key) == 0) keys.push_back(wanted_[i].key);
    }
    if (spare.size() < open.size())
      throw InputError(
          has_header_ ? formatted("its header lacks {}, and it has no other column for that", joined(roles))
                      : formatted("it needs columns of numbers for {}, and has {} to spare", joined(roles),
                                  spare.size()));
    throw InputError(
        formatted("{} which of {} {} {}; choose with {}",
                  has_header_ ? "its header does not say"
                              : formatted("there are {} columns, and no header to say", headings_.size()),
                  has_header_ ? labels(spare) : "them", open.size() == 1 ? "is" : "are", joined(roles),
                  joined(keys, " and ")));
  }

  void match_error_column(std::size_t i) {
    const std::vector<std::size_t> spare = spare_columns();
    const std::string subject = joined(names_[matches_[i - 1].index].words, " ");
    // The candidates, best first: errors of this column, errors that name nothing, and errors that name no
    // other column.
    std::array<std::vector<std::size_t>, 3> kinds;
    for (const std::size_t index : spare) {
      const bool is_delta = !subject.empty() && joined(names_[index].words, " ") == "d" + subject;
      const std::optional<std::string> of = is_delta ? subject : subject_of_error(names_[index].words);
      if (!of) continue;
      const bool is_of_other = *of == "x" || std::ranges::any_of(names_, [&](const Name& name) {
        return !of->empty() && joined(name.words, " ") == *of;
      });
      if (*of == subject || *of == "y" || !is_of_other)
        kinds.at(*of == subject || *of == "y" ? 0 : (of->empty() ? 1 : 2)).push_back(index);
    }
    const auto* best = std::ranges::find_if_not(kinds, &std::vector<std::size_t>::empty);
    const bool may_be_last = spare.size() == 1 && spare.front() > matches_[i - 1].index &&
                             !subject_of_error(names_[spare.front()].words);
    const std::vector<std::size_t> found =
        best != kinds.end() ? *best : (may_be_last ? spare : std::vector<std::size_t>{});
    if (found.size() > 1 || (!found.empty() && best - kinds.begin() >= 2 && has_header_)) {
      throw InputError(formatted("{} may hold {}; set {} to {}, or to none", labels(found),
                                 wanted_[i].names.front(), wanted_[i].key,
                                 found.size() > 1 ? "one of them" : "that column"));
    }
    if (!found.empty()) matches_[i].index = found.front();
  }

  /// Returns a name's last word if it may be a unit that is unsuitable or unknown, as in level_yd or
  /// level_xyz.
  [[nodiscard]] std::string doubtful_ending(const Name& name, const WantedColumn& column) const {
    if (name.words.size() < 2 || name.words.back().size() < 2 || is_qualifier(name.words.back())) return "";
    const auto is_own = [&](std::span<const std::string> words) {
      return std::ranges::count(column.names, joined(words, " ")) > 0;
    };
    if (is_own(name.words) || is_own(std::span(name.words).last(1))) return "";
    std::string pair = joined(std::span(name.words).last(2), "/");
    if (is_unit(pair)) return pair;
    return is_unit(name.words.back()) ||
                   (column.chosen.empty() && is_own(std::span(name.words).first(name.words.size() - 1)))
               ? name.words.back()
               : "";
  }

  void describe(std::size_t i) {
    const WantedColumn& column = wanted_[i];
    const std::size_t index = matches_[i].index;
    const Name name = names_[index].for_column(column);
    ParsedColumn& taken = matches_[i].taken;
    taken.heading = joined(name.words, " ");
    const std::string chosen_unit = Name(column.chosen).unit;
    taken.unit_text = chosen_unit.empty() ? name.unit : chosen_unit;
    taken.source = name.bare.empty() ? formatted("column {}", index + 1) : excerpt(name.bare);
    const std::string next = index + 1 < names_.size() ? lower_case(names_[index + 1].bare) : "";
    if (column.dimensions == std::vector{Dimension::angle} && next.size() > 2 && next.ends_with('m') &&
        lower_case(name.bare).starts_with(next.substr(0, next.size() - 1)) && name.bare.size() == next.size())
      throw InputError(
          formatted("{} has its minutes in another column; join them, or save it as CSV", label(index)));
    if (!column.dimensions.empty()) taken.unit.dimension = column.dimensions.front();
    if (column.dimensions.empty() || headings_[index].content == Heading::Content::times ||
        (column.kind == Kind::time && order_of_pattern(taken.unit_text)))
      return;
    const std::string stated = taken.unit_text.empty() ? doubtful_ending(name, column) : taken.unit_text;
    // A time may be counted "since" a date.
    const std::string unit_text = taken.unit_text.substr(0, taken.unit_text.find(" since "));
    for (const Dimension dimension : column.dimensions) {
      if (const std::optional<Unit> unit = find_unit(unit_text, dimension)) {
        taken.unit = *unit;
        return;
      }
    }
    if (!stated.empty())
      throw InputError(formatted("the unit {} of {} is unknown for {}. {}", excerpt(stated), label(index),
                                 column.names.front(), unit_advice(wanted_, i, index)));
  }

  std::span<const Heading> headings_;
  std::span<const WantedColumn> wanted_;
  bool has_usual_order_;
  std::vector<ColumnMatch> matches_;
  bool has_header_;
  std::vector<Name> names_;
};

}  // namespace

std::vector<ColumnMatch> match_columns(std::span<const Heading> headings, const TableRequest& request) {
  return Matcher(headings, request).run();
}

std::string unit_advice(std::span<const WantedColumn> wanted, std::size_t i, std::size_t index) {
  Words usual(wanted[i].dimensions.size());
  std::ranges::transform(wanted[i].dimensions, usual.begin(), usual_units);
  const std::string commas(std::ranges::count(wanted.first(i), wanted[i].key, &WantedColumn::key), ',');
  return formatted("Give it as {} = \"{}{} (UNIT)\", with one such as {}", wanted[i].key, commas, index + 1,
                   joined(usual));
}

std::size_t name_column(std::span<const Heading> headings) {
  for (const char* word : {"name", "station", "site", "gauge", "label", "id"}) {
    const auto found =
        std::ranges::find_if(headings, [&](const Heading& each) { return lower_case(each.text) == word; });
    if (found != headings.end()) return found - headings.begin();
  }
  const auto text = std::ranges::find(headings, Heading::Content::text, &Heading::content);
  return text == headings.end() ? no_column : text - headings.begin();
}

HeaderScore score_header(std::span<const std::string> words, const TableRequest& request) {
  HeaderScore score;
  std::vector<bool> is_named(request.columns.size());
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index].empty() || words[index].size() > 200 || is_number(words[index])) continue;
    const Name name(words[index]);
    bool is_known = is_unit(name.unit);
    std::optional<bool> is_in_position;
    for (std::size_t i = 0; i < request.columns.size(); ++i) {
      const WantedColumn& column = request.columns[i];
      const bool is_chosen = !name.words.empty() && Name(column.chosen).words == name.words;
      if (column.is_optional() && !is_chosen) continue;
      const bool fits = is_chosen || match_score(name, column) > 0;
      score.has_chosen = score.has_chosen || is_chosen;
      is_named[i] = is_named[i] || fits;
      is_known = is_known || fits || name.for_column(column).unit != name.unit;
      if (fits) is_in_position = is_in_position.value_or(false) || i == index;
    }
    score.recognised += is_known ? 1 : 0;
    score.is_in_order = score.is_in_order && is_in_position.value_or(true);
  }
  score.named = std::count(is_named.begin(), is_named.end(), true);
  return score;
}

bool is_wanted_name(const std::string& words, const TableRequest& request) {
  return std::ranges::any_of(request.columns, [name = Name(words)](const WantedColumn& column) {
    return match_score(name, column) > 1;
  });
}

std::vector<std::string> column_choices(std::span<const Heading> headings) {
  Words choices;
  for (const Heading& heading : headings) {
    const bool is_usable = !heading.text.empty() && !is_number(Name(heading.text).bare) &&
                           heading.text.find(',') == std::string::npos &&
                           std::ranges::count(headings, heading.text, &Heading::text) == 1;
    if (heading.content != Heading::Content::part)
      choices.push_back(is_usable ? heading.text : std::to_string(&heading - headings.data() + 1));
  }
  return choices;
}

}  // namespace warpglass
