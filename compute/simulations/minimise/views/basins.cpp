// Maps the basins of attraction: where a simplex ends, against where it started.
#include "compute/simulations/minimise/views/views.h"

namespace warpglass::minimise {

Field map_of_starts(Device& device, const ViewState& view, const SearchResults& results, bool by_rank) {
  const Problem& problem = *view.problem;
  const Search& search = *results.search;
  const Starts& starts = search.plan().starts;
  const StartRules rules = starts.rules(problem);
  const SimplexConfig config = simplex_config(problem, {}, 0);
  const bool is_ranked = by_rank && (search.finished() || search.errors() != nullptr);

  // Pixels are sized to hold several random starts each, or many would have none.
  const std::size_t axes = view.pair.size();
  const auto side = static_cast<int>(
      std::clamp(std::pow(starts.count / 6.0, 1.0 / static_cast<double>(axes)), 2.0, 2048.0));
  const Size size = starts.map ? Size{rules.map_columns, rules.map_rows} : Size{side, axes > 1 ? side : 1};
  const auto pixel_along = [&](int start, int axis) {
    const double fraction =
        problem.axes[axis].bounds.fraction_of(start_position(&config, rules, start, 0, axis));
    return std::min(static_cast<int>(fraction * side), side - 1);
  };
  std::vector<float> pixels(size.count(), NAN);
  for (int start = 0; start < std::ssize(results.reached); ++start) {
    if (!std::isfinite(results.reached[start])) continue;
    const int pixel = starts.map ? start
                                 : pixel_along(start, view.pair[0]) +
                                       (axes > 1 ? side * pixel_along(start, view.pair[1]) : 0);
    const auto value =
        static_cast<float>(is_ranked ? search.ends()->minimum_of[start] + 1 : results.reached[start]);
    if (!(pixels[pixel] < value)) pixels[pixel] = value;
  }

  const Interval across = problem.axes[view.pair[0]].bounds;
  Field field{.size = size,
              .extent = {across, axes > 1 ? problem.axes[view.pair[1]].bounds
                                          : Interval{-across.width() / 12, across.width() / 12}},
              .values = std::make_shared<const Buffer<float>>(device, pixels)};
  field.range = device.range(*field.values, nullptr);
  field.legend.is_pixelated = is_ranked || !starts.map;
  field.legend.is_whole = is_ranked;
  field.legend.meaning = is_ranked ? "Minimum reached, from the lowest" : "Value reached";
  field.legend.caption =
      starts.map ? "Each pixel is the start of one simplex" : "The best of the random starts in each pixel";
  return field;
}

}  // namespace warpglass::minimise
