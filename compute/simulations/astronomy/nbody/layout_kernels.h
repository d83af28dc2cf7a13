#pragma once

/// Bodies are padded to whole tiles with massless ones, so that no loop needs a ragged end. Sums are kept
/// apart for each tile, so that rounding grows with a tile's length and not with the number of bodies.
enum { BODY_TILE = 128 };

/// The pulls of the bodies from `first_source` on, in `parts` runs of `run` each, on those from
/// `first_target` on. Each part has its own sums, which lets a few thousand bodies fill a GPU.
typedef struct {
  int count;
  int first_target;
  int first_source, end_source, run;
} Pulling;
