// Samples the bed and the sound speed in double, fits B-splines to them, and finds where rays are valid.
#include "compute/simulations/acoustics/ocean.h"

#include <cmath>
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/formula/evaluator.h"
#include "compute/simulations/acoustics/measurements.h"

namespace warpglass::acoustics {
namespace {

using Numbers = std::vector<double>;
/// Gives the sound speed at each of the depths, for one range after another.
using SpeedSampler = std::function<Numbers(const Numbers& depths, const Numbers& ranges)>;

constexpr int bed_cells = 4096;

Numbers evenly_spaced(double end, int cells) {
  Numbers nodes(cells + 1);
  for (int i = 1; i <= cells; ++i) nodes[i] = end * i / cells;
  return nodes;
}

/// Appends the cubic B-spline of evenly spaced values. Its second derivative is continuous, so beams are
/// smooth.
void append_spline(std::vector<CubicCell>& cells, std::span<const double> values) {
  const int last = static_cast<int>(values.size()) - 1;
  const auto second_difference = [&](int i) {
    i = std::clamp(i, 1, last - 1);
    return values[i - 1] - 2 * values[i] + values[i + 1];
  };
  // A B-spline misses its control points by a sixth of this. The minmod limiter makes it zero at a corner,
  // where a correction would overshoot.
  const auto bend = [&](int i) {
    i = std::clamp(i, 2, last - 2);
    const auto [low, high] =
        std::minmax({second_difference(i - 1), second_difference(i), second_difference(i + 1)});
    return std::clamp(0.0, low, high);
  };
  Numbers p(last + 3);
  for (int i = 0; i <= last; ++i) p[i + 1] = values[i] - bend(i) / 6;
  p[0] = 2 * p[1] - p[2] + bend(0);
  p[last + 2] = 2 * p[last + 1] - p[last] + bend(last);
  for (int i = 0; i < last; ++i)
    cells.push_back({static_cast<float>((p[i] + 4 * p[i + 1] + p[i + 2]) / 6),
                     static_cast<float>((p[i + 2] - p[i]) / 2),
                     static_cast<float>((p[i] - 2 * p[i + 1] + p[i + 2]) / 2),
                     static_cast<float>((p[i + 3] - p[i] + 3 * (p[i + 1] - p[i + 2])) / 6)});
}

Numbers sample_bed(const AcousticSettings& settings, const Definitions& definitions,
                   std::vector<InputReport>& inputs) {
  const Numbers ranges = evenly_spaced(settings.range, bed_cells);
  Numbers depths;
  if (has_rows(settings.bathymetry.source)) {
    const std::vector<Point> soundings = read_soundings(settings, definitions, inputs);
    for (const double r : ranges) {
      const auto after = std::ranges::upper_bound(soundings, r, {}, &Point::x);
      const Point a = after == soundings.begin() ? *after : after[-1];
      const Point b = after == soundings.end() ? a : *after;
      depths.push_back(a.x == b.x ? a.y : std::lerp(a.y, b.y, (r - a.x) / (b.x - a.x)));
    }
  } else {
    const Formula formula(settings.depth.text, std::array<std::string, 1>{"r"},
                          definitions.over({{0, settings.range}, {-1, 1}}));
    for (const double& r : ranges) depths.push_back(formula({&r, 1}));
  }
  for (std::size_t i = 0; i < depths.size(); ++i) {
    if (!(std::abs(depths[i]) <= 1e6))
      throw InputError(formatted("it is {:g} m at r = {:g} m", depths[i], ranges[i]));
  }
  if (std::ranges::max(depths) < 1e-4) throw InputError("there is no water; depths are positive downwards");
  return depths;
}

/// Between two casts, the speed at each depth changes linearly with range.
Numbers blend_casts(std::span<const Cast> casts, const Numbers& depths, const Numbers& ranges) {
  std::map<const Cast*, Numbers> profiles;
  const auto profile_of = [&](const Cast& cast) -> const Numbers& {
    Numbers& profile = profiles[&cast];
    for (std::size_t i = profile.size(); i < depths.size(); ++i) profile.push_back(cast.speed_at(depths[i]));
    return profile;
  };
  Numbers speeds;
  for (const double r : ranges) {
    const auto after = std::ranges::upper_bound(casts, r, {}, &Cast::range);
    const Cast& a = after == casts.begin() ? *after : after[-1];
    const Cast& b = after == casts.end() ? a : *after;
    const double v = &a == &b ? 0 : (r - a.range()) / (b.range() - a.range());
    std::ranges::transform(profile_of(a), profile_of(b), std::back_inserter(speeds),
                           [v](double left, double right) { return left + v * (right - left); });
  }
  return speeds;
}

/// The fewest cells along the range, from 64 to 2048, with which straight lines follow the speed to 0.02 m/s.
int range_cells_for(const SpeedSampler& sample, Rectangle extent) {
  constexpr int finest = 2048;
  constexpr int levels = 32;
  Numbers depths = evenly_spaced(1, levels - 1);
  for (double& z : depths) z *= z * extent.y.high;  // The sea varies most near its surface.
  const Numbers speeds = sample(depths, evenly_spaced(extent.x.high, finest));
  const auto fits = [&](int stride) {
    for (int i = 0; i < finest * levels; ++i) {
      const int offset = i / levels % stride;
      const double left = speeds[i - offset * levels];
      const double right = speeds[i + (stride - offset) * levels];
      if (std::abs(left + (right - left) * offset / stride - speeds[i]) > 0.02) return false;
    }
    return true;
  };
  int stride = 32;
  while (stride > 1 && !fits(stride)) stride /= 2;
  return finest / stride;
}

void tabulate_speeds(Ocean& ocean, const SpeedSampler& sample, bool varies_with_range) {
  const int rows = varies_with_range ? 1024 : 2048;
  const int range_cells = varies_with_range ? range_cells_for(sample, ocean.extent) : 0;
  const Numbers ranges = evenly_spaced(ocean.extent.x.high, range_cells);
  const Numbers depths = evenly_spaced(ocean.extent.y.high, rows);
  Numbers speeds = sample(depths, ranges);
  ocean.speed_range = {unlimited, 0};
  ocean.speeds.reserve(speeds.size());
  for (std::size_t column = 0; column < ranges.size(); ++column) {
    const std::span profile = std::span(speeds).subspan(column * depths.size(), depths.size());
    const double bed = ocean.bed_at(ranges[column]).depth;
    for (int row = 0; row <= rows; ++row) {
      const bool is_usable = Interval{100, 1e4}.contains(profile[row]);
      if (!is_usable && depths[row] < bed * (1 - 1e-6))
        throw InputError(
            formatted("it is {:g} m/s at r = {:g} m and z = {:g} m, but must be from 100 to 10000",
                      profile[row], ranges[column], depths[row]));
      // A model's grid has no data beneath the bed.
      if (!is_usable) profile[row] = row > 0 ? profile[row - 1] : 1500;
      if (depths[row] <= bed)
        ocean.speed_range = {std::min(ocean.speed_range.low, profile[row]),
                             std::max(ocean.speed_range.high, profile[row])};
    }
    append_spline(ocean.speeds, profile);
  }
  ocean.grid.rows = rows;
  ocean.grid.columns = range_cells + 1;
  ocean.grid.rows_per_metre = static_cast<float>(rows / ocean.extent.y.high);
  ocean.grid.columns_per_metre = static_cast<float>(range_cells / ocean.extent.x.high);
}

/// Steps are long where the profile is nearly straight, and shorten towards a thermocline or a corner.
std::vector<float> step_scales(const Ocean& ocean) {
  const int rows = ocean.grid.rows;
  std::vector<CubicCell> largest(rows, {0, 1e-9F, 1e-12F, 1e-15F});
  for (std::size_t i = 0; i < ocean.speeds.size(); ++i) {
    const auto [a, b, c, d] = ocean.speeds[i];
    CubicCell& own = largest[i % rows];
    own = {a, std::max(own.b, std::abs(b)), std::max(own.c, std::abs(c)), std::max(own.d, std::abs(d))};
  }
  // Over one step, the cubic's terms may change the speed by 5, 0.25 and 0.002 m/s.
  std::vector<float> scales;
  scales.reserve(rows);
  for (const auto& [a, b, c, d] : largest)
    scales.push_back(std::max(std::min({5 / b, std::sqrt(0.25F / c), std::cbrt(0.002F / d)}), 0.5F));
  for (int i = 1; i < rows; ++i) scales[i] = std::min(scales[i], scales[i - 1] + 0.5F);
  for (int i = rows - 1; i > 0; --i) scales[i - 1] = std::min(scales[i - 1], scales[i] + 0.5F);
  for (float& scale : scales) scale /= ocean.grid.rows_per_metre;
  return scales;
}

Sediment sediment_of(const AcousticSettings& settings) {
  if (settings.bed != BedKind::fluid) return {0, 0, 0, settings.bed == BedKind::rigid ? 1.0F : 0.0F};
  return {static_cast<float>(settings.bed_speed), static_cast<float>(settings.bed_density),
          static_cast<float>(settings.bed_attenuation / (40 * std::numbers::pi * std::numbers::log10e)), 0};
}

void find_reach(Ocean& ocean, const AcousticSettings& settings, const Numbers& bed) {
  const Point source{settings.source_range, settings.source_depth};
  if (source.x > settings.range)
    throw InputError("source_range",
                     formatted("it is outside the section, whose range is from 0 to {:g} m", settings.range));
  const double water = ocean.bed_at(source.x).depth;
  const double wavelength =
      ocean.speed_at({source.x, std::clamp(source.y, 0.0, std::max(water, 0.0))}) / settings.frequency;
  // An absorbing bed is only the edge of the picture, and guides no waves.
  ocean.min_depth = settings.bed == BedKind::absorbing ? 0 : min_wavelengths * wavelength * (1 - 1e-6);
  if (water > 0 && water <= ocean.min_depth)
    throw InputError(
        "frequency",
        formatted(
            "at {:g} Hz the water at the source is only {:.3g} wavelengths deep ({:g} m), and rays are not "
            "valid in fewer "
            "than {:g}: sound there travels as a few modes, which takes a wave method. Use {:g} Hz or more",
            settings.frequency, water / wavelength, water, min_wavelengths,
            std::ceil(settings.frequency * ocean.min_depth / water)));
  if (source.y > water * (1 + 1e-6))
    throw InputError(
        "source_depth",
        formatted("the source is at {:g} m, beneath the sea bed, which is at {:g} m there", source.y, water));

  const double cell = settings.range / bed_cells;
  int low = static_cast<int>(std::ceil(source.x / cell));
  int high = static_cast<int>(source.x / cell);
  ocean.shallowest = water;
  while (low > 0 && bed[low - 1] > ocean.min_depth) ocean.shallowest = std::min(ocean.shallowest, bed[--low]);
  while (high < bed_cells && bed[high + 1] > ocean.min_depth)
    ocean.shallowest = std::min(ocean.shallowest, bed[++high]);
  ocean.reach = {std::min(low * cell, source.x), std::max(high * cell, source.x)};
}

/// Grows a layer from the source, always towards the slower water, as ever steeper rays would fill it. It
/// stops when the layer holds one mode: by the WKB rule, when k × height × angle is π/2, or 3π/4 at the
/// surface.
void find_narrow_ducts(Ocean& ocean, const AcousticSettings& settings) {
  const Point source{settings.source_range, settings.source_depth};
  const double water = ocean.bed_at(source.x).depth;
  const double step = water / 8192;
  const double speed = ocean.speed_at(source);
  const double wavenumber = 2 * std::numbers::pi * settings.frequency / speed;
  // Speeds are counted from the source's, by summing gradients, since floats near 1500 are too coarse.
  struct Edge {
    double step, z, excess;
  };
  const auto moved = [&](Edge edge) {
    const double z = edge.z + edge.step;
    const SoundSpeed at = sound_speed_at(ocean.grid, ocean.speeds.data(), static_cast<float>(source.x),
                                         static_cast<float>(z - edge.step / 2));
    return Edge{edge.step, z, z < 0 || z > water ? unlimited : edge.excess + at.dc_dz * edge.step};
  };
  Edge top = moved({-step, source.y, 0});
  Edge bottom = moved({step, source.y, 0});
  double fastest = 0;
  double integral = 0;
  double height = 0;
  double mode_phase = 0;
  double cut_off = 0;
  while (step > 0) {
    Edge& edge = top.excess < bottom.excess ? top : bottom;
    height = bottom.z - top.z;
    mode_phase = (top.z < 0 ? 0.75 : 0.5) * std::numbers::pi;
    if (edge.excess > fastest) {
      fastest = edge.excess;
      const double rms_angle = std::sqrt(2 * (fastest - integral / (height - step)) / speed);
      if (wavenumber * height * rms_angle >= mode_phase) break;
      ocean.narrow_ducts.push_back({std::acos(speed / (speed + fastest)), height / rms_angle});
      cut_off = settings.frequency * mode_phase / (wavenumber * height * rms_angle);
    } else if (edge.excess < fastest - 0.01 && fastest > 0.05) {
      ocean.cut_off = cut_off;  // The water slows again, so the duct has ended. A faint one is only noise.
    }
    integral += edge.excess * step;
    edge = moved(edge);
  }
  // In a parabolic duct all rays keep step with the mode, and are right as they are. In a cusp or a ripple
  // they cycle faster, and pile up. The two factors are fitted to sums of modes.
  const double mode_cycle = wavenumber * height * height / mode_phase;
  for (NarrowDuct& duct : ocean.narrow_ducts)
    duct.spread = 0.5 * height * std::max(1 - std::pow(duct.cycle / (0.75 * mode_cycle), 2), 0.0);
}

}  // namespace

Ocean::Ocean(const AcousticSettings& settings, const Definitions& definitions)
    : sediment(sediment_of(settings)) {
  const Numbers bed = with_error_key(has_rows(settings.bathymetry.source) ? "bathymetry" : "depth",
                                     [&] { return sample_bed(settings, definitions, inputs); });
  extent = {{0, settings.range}, {0, std::ranges::max(bed)}};
  append_spline(depths, bed);
  grid.bed_cells = bed_cells;
  grid.bed_cells_per_metre = static_cast<float>(bed_cells / settings.range);
  for (int i = 0; i < bed_cells; ++i)
    grid.steepest_bed = std::max(
        grid.steepest_bed, static_cast<float>(std::abs(bed[i + 1] - bed[i])) * grid.bed_cells_per_metre);

  for (int i = 1; i < bed_cells; ++i)
    bed_turning += std::abs(std::atan(depths[i].b * grid.bed_cells_per_metre) -
                            std::atan(depths[i - 1].b * grid.bed_cells_per_metre));

  if (has_rows(settings.profiles.source)) {
    with_error_key("profiles", [&] {
      const std::vector<Cast> casts = read_casts(settings, definitions, extent.y.high, inputs);
      tabulate_speeds(
          *this, [&](const Numbers& z, const Numbers& r) { return blend_casts(casts, z, r); },
          casts.size() > 1);
    });
  } else {
    with_error_key("sound_speed", [&] {
      const Formula formula(settings.sound_speed.text, std::array<std::string, 2>{"z", "r"},
                            definitions.over(extent));
      tabulate_speeds(
          *this, [&](const Numbers& z, const Numbers& r) { return evaluate_on_grid<double>(formula, z, r); },
          formula.depends_on(1));
    });
  }
  scales = step_scales(*this);
  find_reach(*this, settings, bed);
  find_narrow_ducts(*this, settings);
}

std::string Ocean::shoal_text() const {
  if (min_depth == 0) return "the sea meets land";
  return formatted("the water is under {:g} wavelengths deep ({:.3g} m), and rays are not valid",
                   min_wavelengths, min_depth);
}

}  // namespace warpglass::acoustics
