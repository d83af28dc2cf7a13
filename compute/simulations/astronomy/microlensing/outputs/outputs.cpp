// Derives magnitudes, light curves, a histogram, the table of images and the scalars from a map.
#include "compute/simulations/astronomy/microlensing/outputs/outputs.h"

#include "compute/analysis/measure/measure.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"
#include "compute/simulations/astronomy/microlensing/lens/units.h"
#include "compute/simulations/astronomy/microlensing/microlensing.h"
#include "compute/simulations/astronomy/microlensing/outputs/sources.h"
#include "compute/simulations/astronomy/microlensing/shooting/map_kernels.h"

namespace warpglass::microlensing {
namespace {

/// A map's values are multiples of this.
double magnification_per_ray(const Field& map, const MapDetails& details) {
  const double bin_side_pixels = 1.0 * details.settings.pixels / map.size.x;
  return 1 /
         std::max(details.settings.rays * details.fraction_done * bin_side_pixels * bin_side_pixels, 1e-9);
}

Field magnitudes_of(const Field& map, const MapDetails& details) {
  Device& device = map.values->device();
  const double reference = details.expected_magnification().value_or(1);
  auto values = std::make_shared<Buffer<float>>(device, map.size.count());
  launch<magnitude_map>(device, map.size, map.size.x, static_cast<float>(reference),
                        static_cast<float>(magnification_per_ray(map, details) / 2), *map.values, *values);
  device.finish();
  Field field = map;
  field.info = &info_of(LensField::magnitudes);
  field.values = values;
  const double limit = details.is_random ? 2 : 3;
  field.range = {-limit, limit};
  return field;
}

Table light_curves(const Field& map, const MapDetails& details) {
  const LensSettings& settings = details.settings;
  const int middle_row = map.size.y / 2;
  const double middle = map.extent.y.at((middle_row + 0.5) / map.size.y);
  const Point from = details.track.empty() ? Point{map.extent.x.low, middle} : details.track.front();
  const Point to = details.track.empty() ? Point{map.extent.x.high, middle} : details.track.back();
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const auto count =
      static_cast<int>(std::clamp(std::round(length / map.extent.x.width() * map.size.x), 2.0, 16384.0));

  const std::optional<PhysicalUnits> units = physical_units(settings);
  Column abscissa{units ? Quantity{"years", "time", "years"} : Quantity{"distance", "distance", "θE"}};
  std::vector<Point> positions;
  for (int i = 0; i < count; ++i) {
    const double fraction = (i + 0.5) / count;
    positions.push_back({std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)});
    abscissa.values.push_back(fraction * length * (units ? units->years : 1));
  }
  Table table{light_curve_plot, {abscissa}, Table::Plot::logarithmic_lines};
  for (int k = 0; k < settings.source_sizes; ++k) {
    const Source source{settings.source_shape, settings.source_size * std::pow(3, k)};
    const std::string label =
        formatted("{} {:.2g}", source.shape == SourceShape::disc ? "R" : "σ", source.size);
    table.columns.push_back(
        {{formatted("source_{}", k + 1), label}, light_curve(map, source, from, to, count)});
  }
  // The point source's curve comes last, so that it is drawn behind the smoother ones.
  table.columns.push_back({{"magnification", "point"}, values_at(map, positions)});
  return table;
}

Table histogram_of(const Field& map, const MapDetails& details, double mean) {
  const std::optional<double> expected = details.expected_magnification();
  const double first_edge = expected && details.field_star_count > 0 ? *expected / 20 : 0.5;
  const double e_folds = std::log(400);
  Device& device = map.values->device();
  Buffer<unsigned> copies(device, std::size_t{HISTOGRAM_BINS} * HISTOGRAM_COPIES);
  copies.zero();
  launch<count_magnifications>(device, map.size, map.size.x, static_cast<float>(first_edge),
                               static_cast<float>(double{HISTOGRAM_BINS} / e_folds),
                               static_cast<float>(magnification_per_ray(map, details)), *map.values, copies);
  Column centres{{"magnification", "magnification"}};
  Column fractions{{"share", "Share"}, std::vector<double>(HISTOGRAM_BINS)};
  for (int bin = 0; bin < HISTOGRAM_BINS; ++bin)
    centres.values.push_back(first_edge * std::exp(e_folds * (bin + 0.5) / double{HISTOGRAM_BINS}));
  const std::vector<unsigned> counts = copies.download();
  for (std::size_t i = 0; i < counts.size(); ++i)
    fractions.values[i % HISTOGRAM_BINS] += counts[i] / static_cast<double>(map.size.count());
  Table table{magnifications_plot, {centres, fractions}, Table::Plot::bars, true};
  if (expected) table.marks.emplace_back(formatted("expected {:.3g}", *expected), *expected);
  if (mean > 0) table.marks.emplace_back(formatted("mean {:.3g}", mean), mean);
  return table;
}

void add_images(Snapshot& snapshot, const MapDetails& details, ImagePlane& plane) {
  const std::optional<std::vector<LensImage>>& found = plane.images_of(details.settings.source);
  const bool is_on_caustic = !found;
  const std::span images = found ? std::span(*found) : std::span<const LensImage>{};
  std::vector<LensImage> in_view;
  double total_in_view = 0;
  Table table{{"images", "Micro-images"},
              {{{"x", "x", "θE"}}, {{"y", "y", "θE"}}, {{"magnification", "Magnification"}}}};
  double total = 0;
  for (const auto& [at, magnification] : images) {
    table.columns[0].values.push_back(at.x);
    table.columns[1].values.push_back(at.y);
    table.columns[2].values.push_back(magnification);
    total += std::abs(magnification);
    if (!plane.field().extent.contains(at)) continue;
    in_view.push_back({at, magnification});
    total_in_view += std::abs(magnification);
  }
  snapshot.fields.push_back(plane.field());
  snapshot.own_shapes[plane.field().info] = overlay_on_image_plane(details, plane, in_view);
  snapshot.tables.push_back(std::move(table));
  snapshot.scalars.push_back(
      {{"image_count", "Images"}, is_on_caustic ? NAN : static_cast<double>(images.size())});
  snapshot.scalars.push_back(
      {{"total_magnification", "Their magnification"}, is_on_caustic ? unlimited : total});
  snapshot.scalars.push_back(
      {{"magnification_in_view", "Of those in view"}, is_on_caustic ? unlimited : total_in_view});
}

void add_units(Snapshot& snapshot, const LensSettings& settings) {
  if (const std::optional<PhysicalUnits> units = physical_units(settings)) {
    snapshot.scalars.push_back(
        {{"einstein_radius", "θE at the source", "AU"}, units->metres / PhysicalUnits::metres_in_au});
    snapshot.scalars.push_back({{"einstein_angle", "θE on the sky", "µas"}, units->microarcseconds});
    snapshot.scalars.push_back({{"einstein_time", "Time to cross θE", "years"}, units->years});
  } else if (const std::string cause = missing_distance(settings); !cause.empty()) {
    snapshot.notes.push_back(cause + ".");
  }
}

void add_notes(std::vector<std::string>& notes, const MapDetails& details) {
  const LensSettings& settings = details.settings;
  const LensPlane plane(settings);
  if (plane.capped)
    notes.emplace_back(
        "most_stretch cuts the shooting rectangle short, so the map loses light. At 0 it keeps it all.");
  if (std::ranges::any_of(details.track, [&](Point end) { return !plane.whole.contains(end); }))
    notes.emplace_back("The track leaves the map, and has no light curve there.");
}

}  // namespace

std::optional<double> MapDetails::expected_magnification() const {
  const double determinant = std::abs(std::pow(1 - settings.kappa, 2) - std::pow(settings.gamma, 2));
  return is_random && determinant > 1e-12 ? std::optional(1 / determinant) : std::nullopt;
}

Snapshot make_snapshot(const ProgressiveMap& progressive_map, const MapDetails& details,
                       std::span<const std::string> fields, std::unique_ptr<ImagePlane>& image_plane) {
  const LensSettings& settings = details.settings;
  const auto wants = [&](LensField field) {
    return std::ranges::count(fields, info_of(field).quantity.name) > 0;
  };
  Field map = progressive_map.map();
  Device& device = map.values->device();
  const double mean = device.sum(*map.values) / static_cast<double>(map.size.count());
  // The extremes are single pixels, and a range that held them would leave the rest of the map one colour.
  // With moving stars the range follows the expected mean, so that the colours do not flicker.
  const double reference =
      settings.moves() && settings.zoom == 1 ? details.expected_magnification().value_or(mean) : mean;
  map.range = {std::max(map.range.low, reference / 3.3), std::min(map.range.high, 12 * reference)};

  Snapshot snapshot{.fields = {map},
                    .tables = {light_curves(map, details), histogram_of(map, details, mean)},
                    .details = details};
  snapshot.shapes = overlay_on_map(details, map.extent, wants(LensField::image_plane));
  if (settings.moves()) snapshot.scalars.push_back({simulation_type().time, details.time});
  snapshot.scalars.push_back({{"mean_magnification", "Mean magnification"}, mean});
  if (details.is_random)
    snapshot.scalars.push_back({{"expected_magnification", "Mean over all fields"},
                                details.expected_magnification().value_or(unlimited)});
  snapshot.scalars.push_back({{"star_count", "Stars"}, static_cast<double>(details.stars->size())});
  if (wants(LensField::magnitudes)) snapshot.fields.push_back(magnitudes_of(map, details));
  if (wants(LensField::convolved))
    snapshot.fields.push_back(convolved(map, {settings.source_shape, settings.source_size}));
  if (wants(LensField::image_plane)) {
    if (!image_plane || !image_plane->shows(settings, details.stars))
      image_plane = std::make_unique<ImagePlane>(device, settings, details.stars);
    add_images(snapshot, details, *image_plane);
  }
  add_units(snapshot, settings);
  snapshot.scalars.push_back({{"rays_shot", "Rays shot"}, std::round(progressive_map.rays_shot())});
  add_notes(snapshot.notes, details);
  return snapshot;
}

}  // namespace warpglass::microlensing
