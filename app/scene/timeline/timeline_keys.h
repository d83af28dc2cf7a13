// A timeline's parts as plain values, so that files, --set and the panel all change them in one way.
//
//   title, subtitle, title_seconds
//   captions     [[from, to, "text"], …]
//   clicks       [[seconds, "tool", x, y, radius], …]
//   resets       [seconds, …]
//   tracks.KEY   [[seconds, value], [seconds, value, "easing"], …]
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

inline constexpr std::array timeline_parts{"title",    "subtitle", "title_seconds",
                                           "captions", "clicks",   "resets"};

/// The scene's timeline with one part replaced. Throws InputError.
Timeline with_timeline_part(const Scene& scene, const std::string& part, const Value& value,
                            const std::filesystem::path& folder);

/// One part as a value. Nothing if there is no part of that name.
std::optional<Value> timeline_part(const Timeline& timeline, const std::string& part);

/// The scene keys, with their values, that turn one timeline into the other.
Values timeline_changes(const Timeline& from, const Timeline& to);

/// What a track's values must fit. Throws InputError if the key cannot have one.
Parameter track_parameter(const Scene& scene, const std::string& key);

}  // namespace warpglass
