// What the timeline panel's files share: editing the selected item, and drawing the lanes and the inspector.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// Applies `change` to a copy of the timeline, and sends the differences as a Set command.
void edit_timeline(Frame& frame, const std::function<void(Timeline&)>& change);

/// The seconds that the selected item spans; most items are an instant. Returns nothing if no item is
/// selected.
std::optional<Interval> selected_seconds(const Frame& frame);
/// Gives the selected item new times. It cannot pass its neighbours, so its index and the selection stay
/// valid.
void move_selected(Frame& frame, Interval seconds);
void delete_selected(Frame& frame);

/// What a track is called in the panel.
std::string track_label(const Scene& scene, const std::string& key);

float timeline_lanes_height(const Frame& frame);
void draw_timeline_lanes(Frame& frame, Area area);
void draw_timeline_inspector(Frame& frame, Area row);

}  // namespace warpglass
