#include "render/picture_style.h"

#include <algorithm>
#include <cmath>

namespace warpglass {

double VolumeStyle::opacity_at(double fraction) const {
  if (transfer.empty()) return fraction;
  const auto after = std::ranges::find_if(transfer, [fraction](Point knot) { return knot.x > fraction; });
  if (after == transfer.begin() || after == transfer.end())
    return (after == transfer.end() ? transfer.back() : *after).y;
  const Point before = *std::prev(after);
  return std::lerp(before.y, after->y, (fraction - before.x) / (after->x - before.x));
}

std::optional<Layers> Layers::find(const Snapshot& snapshot, const FieldInfo& info) {
  const Field* colour = snapshot.field(info.quantity.name);
  const bool lifts_itself = info.height.empty() || (colour != nullptr && colour->legend.lifts_itself);
  const Layers layers{colour, lifts_itself ? colour : snapshot.field(info.height),
                      snapshot.field(info.liquid)};
  const bool whole = layers.colour != nullptr && layers.height != nullptr &&
                     (layers.liquid != nullptr || info.liquid.empty());
  return whole ? std::optional(layers) : std::nullopt;
}

Interval Layers::height_range(const ColourScale& colours) const {
  if (lifted_by_colour()) return colours.range;
  const Interval steady = height->steady_range;
  return steady.empty() ? Interval{steady.low, steady.low + 1} : steady;
}

double Layers::height_at(Point point, const ColourScale& colours, std::optional<double> z) const {
  if (height->is_volume()) return z ? height->z.fraction_of(*z) : 0.5;
  const double value = height->at(point).value_or(NAN);
  const double fraction = lifted_by_colour() ? std::clamp(colours.fraction_of(value), 0.0, 1.0)
                                             : height_range(colours).fraction_of(value);
  return std::isfinite(fraction) ? fraction : 0;
}

}  // namespace warpglass
