// Parts that the lessons' diagrams are made of.
#pragma once

#include <functional>
#include <span>

#include "compute/data/sketch.h"

namespace warpglass::lessons {

/// Takes a title from the top of `box`, and from its bottom the sum of what it shows, marked as modelled.
void frame_figure(Sketch& sketch, Box& box, const std::string& title, const std::string& verdict);

/// Two figures side by side.
std::array<Box, 2> halves_of(Box box, double first_fraction = 0.5);

/// One of `count` cells in a row, with a gap round it if there is room for one.
Box cell_of(Box row, int index, int count);

/// A warp, with its lanes numbered if they are wide enough.
void draw_lanes(Sketch& sketch, Box row, const std::function<Paint(int)>& paint_of);

/// How many of `count` things have begun, when the animation has come that far.
int begun(double done, int count);

/// Lanes above places that serve one visit a turn, such as banks. `turns` holds each lane's turn at its
/// place.
void draw_queues(Sketch& sketch, Box box, std::span<const int> places, std::span<const int> turns,
                 const std::string& place_name, double done);

struct Stint {
  double from = 0;
  double to = 0;
  Paint paint;
  std::string text;
};

struct Track {
  std::string name;
  std::vector<Stint> stints;
};

/// Tracks against time, from 0 to `length`. What is still to come is faint.
void draw_tracks(Sketch& sketch, Box box, std::span<const Track> tracks, double length, double done);

}  // namespace warpglass::lessons
