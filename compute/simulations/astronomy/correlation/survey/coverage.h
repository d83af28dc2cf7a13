// Checks that a survey's randoms cover what its galaxies do. If they plainly do not, any estimate would be
// wrong, so these set the survey's `lack_of_randoms`.
#pragma once

#include "compute/simulations/astronomy/correlation/survey/survey.h"

namespace warpglass::correlation {

/// For randoms that are to be spread evenly over the footprint.
void check_filling(Survey& survey, std::span<const Point3> galaxies, const Footprint& footprint);
/// For randoms from a file, once the catalogues are sorted.
void check_given_randoms(Survey& survey);

}  // namespace warpglass::correlation
