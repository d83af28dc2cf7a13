// Looks for empty cells in a footprint, and for objects that are far from every random.
#include "compute/simulations/astronomy/correlation/survey/coverage.h"

#include "compute/base/format.h"

namespace warpglass::correlation {
namespace {

/// The fraction of the objects that lie outside the others' part of space. Such an object is twice as far
/// from the nearest of the others as that one is from its own `rank`th neighbour.
double fraction_outside(const SortedObjects& objects, const SortedObjects& others, int rank) {
  constexpr int max_tried = 1000;
  if (objects.size() == 0 || others.size() < 4 * rank) return 0;
  double tried = 0;
  double outside = 0;
  for (int index = 0; index < objects.size(); index += 1 + objects.size() / max_tried, ++tried) {
    const KdTree::Neighbour nearest = others.tree.nearest(objects.position(index), 1, -1).front();
    const double spacing =
        others.tree.nearest(others.position(nearest.index), rank, nearest.index).back().squared_distance;
    outside += nearest.squared_distance > 4 * spacing ? 1 : 0;
  }
  return outside / tried;
}

}  // namespace

void check_filling(Survey& survey, std::span<const Point3> galaxies, const Footprint& footprint) {
  const CorrelationSettings& settings = survey.settings;
  const bool is_stated =
      settings.footprint == FootprintShape::cap || (!settings.ra.empty() && !settings.dec.empty());
  const double empty = footprint.empty_fraction(galaxies);
  if (empty <= 0.05) return;
  const std::string cause =
      formatted("The galaxies leave {:.0f}% of their {} empty", 100 * empty, is_stated ? "footprint" : "box");
  // Strong clustering can empty a few cells, so the user's own word on the footprint counts for something.
  if (is_stated && empty <= 0.15) {
    survey.notes.push_back(cause +
                           ". Unless they are that strongly clustered, give the survey's own randoms.");
    return;
  }
  survey.lack_of_randoms = formatted("{}, so there is no {}. Give the survey's own randoms{}.", cause,
                                     settings.is_in_3d() ? "ξ" : "w(θ)",
                                     is_stated ? "" : "; or if it does cover a box, give that as ra and dec");
  survey.notes.push_back(survey.lack_of_randoms);
}

void check_given_randoms(Survey& survey) {
  const SortedObjects& randoms = survey[Role::randoms];
  for (const auto& [role, name] :
       {std::pair(Role::galaxies, "galaxies"), std::pair(Role::other, "other catalogue")}) {
    const double outside = fraction_outside(survey[role], randoms, 16);
    if (outside <= 0.05) continue;
    survey.lack_of_randoms = formatted(
        "The randoms do not reach {:.0f}% of the {}, so there is no {}. Give randoms that cover the whole "
        "survey.",
        100 * outside, name, survey.settings.is_in_3d() ? "ξ" : "w(θ)");
    survey.notes.push_back(survey.lack_of_randoms);
    return;
  }
  // Clustering can do the same, so this is only a doubt.
  if (const double outside = fraction_outside(randoms, survey[Role::galaxies], 64); outside > 0.15)
    survey.notes.push_back(
        formatted("{:.0f}% of the randoms are far from any galaxy. If they cover more than the survey does, "
                  "the result is wrong.",
                  100 * outside));
  if (survey.settings.is_in_3d() && !survey[Role::galaxies].weights.empty() && randoms.weights.empty())
    survey.notes.emplace_back(
        "The galaxies have weights, but the randoms have none. Weights that depend on distance, as FKP's do, "
        "must be on both.");
}

}  // namespace warpglass::correlation
