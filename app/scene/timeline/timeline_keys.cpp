// Checks each row of a timeline as it is read, and turns a timeline back into rows.
#include "app/scene/timeline/timeline_keys.h"

#include <QString>
#include <algorithm>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr std::string_view tracks_prefix = "tracks.";

double number_of(const Value& value, Interval limits) {
  return Parameter{.limits = limits}.checked(value).number();
}
double seconds_of(const Value& value) {
  return number_of(value, {-longest_video_seconds, longest_video_seconds});
}
/// Some editors save an accent as a character of its own, which ImGui cannot set on its letter.
std::string text_of(const Value& value) {
  const Value text = Parameter{.kind = ParameterKind::text}.checked(value);
  return QString::fromStdString(text.text()).normalized(QString::NormalizationForm_C).toStdString();
}

std::size_t choice_of(const Value& value, const std::vector<std::string>& choices) {
  const Value word = Parameter{.choices = choices, .kind = ParameterKind::choice}.checked(value);
  return std::ranges::find(choices, word.text()) - choices.begin();
}

/// The run itself moves evenly unless told otherwise; cameras and sliders start and stop gently.
Easing usual_easing(const std::string& key) {
  return key == position_track ? Easing::linear : Easing::smooth;
}

void for_each_row(const Value& rows, std::string_view shape, Interval lengths,
                  const std::function<void(const Value::List&)>& read) {
  if (!rows.is_list())
    throw InputError(formatted("expected [{}, …], but found {}", shape, excerpt(rows.typed())));
  for (std::size_t i = 0; i < rows.list().size(); ++i) {
    const Value& row = rows.list()[i];
    try {
      if (!row.is_list() || !lengths.contains(static_cast<double>(row.list().size())))
        throw InputError(formatted("expected {}, but found {}", shape, excerpt(row.typed())));
      read(row.list());
    } catch (const InputError& error) {
      throw InputError(formatted("row {}: {}", i + 1, error.what()));
    }
  }
}

std::vector<Caption> read_captions(const Value& rows) {
  std::vector<Caption> captions;
  for_each_row(rows, "[from, to, \"text\"]", {3, 3}, [&](const Value::List& row) {
    captions.push_back({{seconds_of(row[0]), seconds_of(row[1])}, text_of(row[2])});
    if (captions.back().seconds.empty()) throw InputError("a caption must end after it starts");
  });
  return captions;
}

std::vector<Click> read_clicks(const Value& rows, const SimulationType& type) {
  std::vector<std::string> tools;
  tools.reserve(type.tools.size());
  for (const Tool& tool : type.tools) {
    if (!tool.edit) tools.push_back(tool.name);
  }
  std::vector<Click> clicks;
  for_each_row(
      rows, "[seconds, \"tool\", x, y, radius], and perhaps a pen's two speeds", {5, 7},
      [&](const Value::List& row) {
        if (tools.empty()) throw InputError(type.name + " has no tools to click with");
        const Point at{number_of(row[2], {-1e30, 1e30}), number_of(row[3], {-1e30, 1e30})};
        const auto speed = [&](std::size_t cell) {
          return cell < row.size() ? number_of(row[cell], {-1e30, 1e30}) : 0;
        };
        clicks.push_back(
            {seconds_of(row[0]),
             {tools[choice_of(row[1], tools)], at, number_of(row[4], {0, 1e30}), {speed(5), speed(6)}}});
      });
  std::ranges::stable_sort(clicks, {}, &Click::seconds);
  return clicks;
}

std::vector<double> read_resets(const Value& list) {
  if (!list.is_list()) throw InputError("expected [seconds, …], but found " + excerpt(list.typed()));
  std::vector<double> resets;
  for (const Value& each : list.list()) resets.push_back(seconds_of(each));
  std::ranges::sort(resets);
  return resets;
}

/// A track may name a pane that another track brings in later.
Scene with_every_pane(Scene scene) {
  scene.set("view.panes", static_cast<int>(Scene::max_panes));
  return scene;
}

Track read_track(const Scene& scene, const std::string& key, const Value& rows,
                 const std::filesystem::path& folder) {
  const Parameter parameter = track_parameter(scene, key);
  Scene trial = with_every_pane(scene);
  const auto checked = [&](const Value& value) {
    if (key == position_track) return parameter.checked(value);
    trial.set(key, value, {}, folder);
    return trial.get(key).value_or(value);
  };
  const std::vector<std::string> easings(easing_names.begin(), easing_names.end());
  Track track;
  for_each_row(rows, "[seconds, value] or [seconds, value, \"easing\"]", {2, 3}, [&](const Value::List& row) {
    track.push_back({seconds_of(row[0]), checked(row[1]),
                     row.size() == 3 ? static_cast<Easing>(choice_of(row[2], easings)) : usual_easing(key)});
  });
  std::ranges::stable_sort(track, {}, &Keyframe::seconds);
  if (const auto duplicate = std::ranges::adjacent_find(track, {}, &Keyframe::seconds);
      duplicate != track.end())
    throw InputError(formatted("two keyframes are at {} s; for a jump, use \"hold\"", duplicate->seconds));
  return track;
}

Value rows_of(const Timeline& timeline, const std::string& key) {
  Value::List rows;
  const auto track = timeline.tracks.find(key);
  if (track == timeline.tracks.end()) return rows;
  for (const auto& [seconds, value, easing] : track->second) {
    Value::List row{seconds, value};
    if (easing != usual_easing(key)) row.emplace_back(easing_names.at(static_cast<std::size_t>(easing)));
    rows.emplace_back(std::move(row));
  }
  return rows;
}

}  // namespace

Parameter track_parameter(const Scene& scene, const std::string& key) {
  if (key.starts_with("timeline.") || key.starts_with("render.") || key.starts_with("sweep."))
    throw InputError("only parameters, constants, formulas, the view and position can have keyframes");
  if (key != position_track)
    return key.starts_with("view.panes.") ? with_every_pane(scene).declaration(key) : scene.declaration(key);
  const bool timed = scene.is_timed();
  return {.name = key,
          .label = timed ? "Simulation time" : "Share done",
          .unit = scene.type->time.unit,
          .limits = {0, timed || scene.type->timing.can_jump() ? 1e30 : 1}};
}

Timeline with_timeline_part(const Scene& scene, const std::string& part, const Value& value,
                            const std::filesystem::path& folder) {
  Timeline timeline = *scene.timeline;
  if (part.starts_with(tracks_prefix)) {
    const std::string key = scene.full_key(part.substr(tracks_prefix.size()));
    timeline.tracks[key] = read_track(scene, key, value, folder);
    if (timeline.tracks[key].empty()) timeline.tracks.erase(key);
  } else if (part == "title" || part == "subtitle") {
    (part == "title" ? timeline.title : timeline.subtitle) = text_of(value);
  } else if (part == "title_seconds") {
    timeline.title_seconds = number_of(value, {0.1, longest_video_seconds});
  } else if (part == "captions") {
    timeline.captions = read_captions(value);
  } else if (part == "clicks") {
    timeline.clicks = read_clicks(value, *scene.type);
  } else if (part == "resets") {
    timeline.resets = read_resets(value);
  } else if (scene.get("render." + part)) {
    throw InputError(formatted("unknown key '{0}'; did you mean 'render.{0}'?", part));
  } else {
    std::vector<std::string> known(timeline_parts.begin(), timeline_parts.end());
    known.emplace_back("tracks.KEY");
    throw InputError("unknown key " + excerpt(part) + suggestion(part, known));
  }
  return timeline;
}

std::optional<Value> timeline_part(const Timeline& timeline, const std::string& part) {
  if (part.starts_with(tracks_prefix)) return rows_of(timeline, part.substr(tracks_prefix.size()));
  if (part == "title") return timeline.title;
  if (part == "subtitle") return timeline.subtitle;
  if (part == "title_seconds") return timeline.title_seconds;
  if (part == "resets") return Value::List(timeline.resets.begin(), timeline.resets.end());
  Value::List rows;
  if (part == "captions") {
    for (const auto& [seconds, text] : timeline.captions)
      rows.emplace_back(Value::List{seconds.low, seconds.high, text});
  } else if (part == "clicks") {
    for (const auto& [seconds, use] : timeline.clicks) {
      Value::List row{seconds, use.tool, use.at.x, use.at.y, use.radius};
      if (use.velocity != Point{}) row.insert(row.end(), {use.velocity.x, use.velocity.y});
      rows.emplace_back(std::move(row));
    }
  } else {
    return std::nullopt;
  }
  return rows;
}

Values timeline_changes(const Timeline& from, const Timeline& to) {
  std::vector<std::string> parts(timeline_parts.begin(), timeline_parts.end());
  for (const Timeline* timeline : {&from, &to}) {
    for (const auto& [key, track] : timeline->tracks) parts.push_back(std::string(tracks_prefix) + key);
  }
  Values changes;
  for (const std::string& part : parts) {
    const std::optional<Value> value = timeline_part(to, part);
    if (value && value != timeline_part(from, part)) changes["timeline." + part] = *value;
  }
  return changes;
}

}  // namespace warpglass
