// The two halves of `warpglass render`. The scene's own render settings say what to make.
#pragma once

#include "app/cli/commands.h"
#include "app/engine/playback.h"
#include "app/ui/composer.h"

namespace warpglass {

void render_still(const Scene& scene, const Options& options);
void render_video(Scene scene, const Options& options);

/// Computes that moment of the scene's video, and puts it in `exhibit`.
void show_moment(Exhibit& exhibit, Playback& playback, double seconds);

DisplayPath display_path_of(const Options& options);
/// Tells the user if interop was refused.
void note_interop(const Composer& composer);

}  // namespace warpglass
