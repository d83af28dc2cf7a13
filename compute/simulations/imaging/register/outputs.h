// The maps, pictures and figures that show a transform.
#pragma once

#include "compute/data/snapshot.h"
#include "compute/simulations/imaging/register/matcher.h"

namespace warpglass::registration {

const std::vector<OutputInfo>& output_infos();

/// Adds those of the named maps and pictures that depend only on the transform.
void add_pictures(Snapshot& snapshot, std::span<const std::string> names, Matcher& matcher,
                  const Transform& transform);

/// Adds the cost of rigid changes to the last transform of `path`, with the path drawn on it.
void add_landscape(Snapshot& snapshot, Matcher& matcher, LandscapeAxes axes, std::span<const Affine> path);

/// Adds the scalars and the matrix. Once the run is complete, it also says if the fit has failed, as it has
/// if another has beaten it.
void add_figures(Snapshot& snapshot, Matcher& matcher, const Transform& transform,
                 const RegistrationSettings& settings, bool is_beaten);

}  // namespace warpglass::registration
