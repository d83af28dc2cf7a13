// The parts of the timeline panel.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// Sends whatever `change` does to a copy of the timeline.
void edit_timeline(Frame& frame, const std::function<void(Timeline&)>& change);

/// The seconds that the selected item spans; an instant for most. Nothing if there is no such item.
std::optional<Interval> selected_seconds(const Frame& frame);
/// Gives it other times. It cannot pass its neighbours, so the selection stays with it.
void move_selected(Frame& frame, Interval seconds);
void delete_selected(Frame& frame);

/// What a track is called in the panel.
std::string track_label(const Scene& scene, const std::string& key);

float timeline_lanes_height(const Frame& frame);
void draw_timeline_lanes(Frame& frame, Area area);
void draw_timeline_inspector(Frame& frame, Area row);

}  // namespace warpglass
