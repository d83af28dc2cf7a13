// How bodies are divided among tiles and launches, which the host and the kernels must agree on.
#pragma once

/// Bodies are padded to whole tiles with massless ones, so that no loop has a remainder. Each tile is summed
/// separately, so that rounding error grows with a tile's length and not with the number of bodies.
enum { BODY_TILE = 128 };

/// The interactions that one launch computes. Targets lie along the grid's x axis. Sources are split into
/// parts along its y axis, each with its own partial sums, so that a few thousand bodies can fill a GPU.
typedef struct {
  int count;  ///< The number of bodies, with the padding.
  int first_target;
  int first_source, end_source;
  int sources_per_part;
} Interactions;
