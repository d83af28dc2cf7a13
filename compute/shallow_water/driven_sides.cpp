#include "compute/shallow_water/driven_sides.h"

#include <format>

#include "compute/device/launch.h"

namespace warpglass {

DrivenSides::DrivenSides(Device& device, const Basin& basin, const WaterSettings& settings,
                         const Definitions& definitions)
    : domain_(basin.domain),
      boundaries_(boundaries_for(settings)),
      longest_side_(std::max(domain_.cells.x, domain_.cells.y)),
      datum_(basin.datum),
      greatest_depth_(basin.inflow_depth) {
  std::vector<WaveSample> samples;
  samples.reserve(basin.wave.size());
  for (const auto [time, level] : basin.wave)
    samples.push_back({static_cast<float>(time), static_cast<float>(level - datum_)});
  wave_ = Buffer<WaveSample>(device, samples);

  const auto parsed = [&](const char* key, int kind, const FormulaText& formula) -> std::optional<Formula> {
    if (std::ranges::count(boundaries_.kind, kind) == 0) return std::nullopt;
    return blaming(
        key, [&] { return Formula(formula.text, std::vector<std::string>{"x", "y", "t"}, definitions); });
  };
  inflow_ = parsed("inflow", BOUNDARY_INFLOW, settings.inflow);
  level_ = parsed("level", BOUNDARY_LEVEL, settings.level);
  if (!inflow_ && !level_) return;

  const int moments = depend_on_time() ? 64 : 1;
  for (int moment = 0; moment < moments; ++moment) {
    const std::vector<double> values = values_at(settings.end_time * moment / moments);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const int kind = std::span(boundaries_.kind)[i / longest_side_];
      // Water at the critical depth has twice the speed of its waves, as if it were four times as deep.
      if (kind == BOUNDARY_INFLOW)
        greatest_depth_ = std::max(greatest_depth_, 4 * std::cbrt(values[i] * values[i] / settings.gravity));
      if (kind == BOUNDARY_LEVEL)
        greatest_depth_ = std::max(greatest_depth_, datum_ + values[i] - basin.heights.low);
    }
  }
  // One for each step, unless the grid is so fine that its steps are short and the host would fall behind.
  if (depend_on_time()) intervals_ = std::clamp(4096 / longest_side_, 2, 16);
  samples_ = Buffer<float>(device, SIDES * static_cast<std::size_t>(longest_side_) * (intervals_ + 1));
  stretch_ = Buffer<Stretch>(device, 1);
  look_ahead({0, 0});
}

bool DrivenSides::depend_on_time() const {
  const auto has_time = [](const std::optional<Formula>& formula) {
    return formula && (formula->nodes().back().depends_on & 4U) != 0;
  };
  return has_time(inflow_) || has_time(level_);
}

std::vector<double> DrivenSides::values_at(double time) const {
  std::vector<double> values(SIDES * static_cast<std::size_t>(longest_side_));
  for (int side = 0; side < SIDES; ++side) {
    const bool is_level = std::span(boundaries_.kind)[side] == BOUNDARY_LEVEL;
    const std::optional<Formula>& formula = is_level ? level_ : inflow_;
    if (std::span(boundaries_.kind)[side] < BOUNDARY_INFLOW || !formula) continue;
    const bool vertical = side < SIDE_BOTTOM;
    const int count = vertical ? domain_.cells.y : domain_.cells.x;
    for (int i = 0; i < count; ++i) {
      const Point share{side % 2 == 0 ? 0.0 : 1.0, (i + 0.5) / count};
      const Point place = domain_.extent.at(vertical ? share : Point{share.y, share.x});
      const double value = (*formula)(std::array{place.x, place.y, time});
      if (!(std::abs(value) < 1e15) || (!is_level && value < 0)) {
        throw InputError(
            is_level ? "level" : "inflow",
            std::format("it is {:.6g} at x = {:.6g}, y = {:.6g}, t = {:.6g}, but must be finite{}", value,
                        place.x, place.y, time, is_level ? "" : " and not negative"));
      }
      values[side * longest_side_ + i] = is_level ? value - datum_ : value;
    }
  }
  return values;
}

void DrivenSides::look_ahead(Interval times) {
  times_ = times;
  if (samples_.size() == 0) return;
  std::vector<float> samples;
  for (int i = 0; i <= intervals_; ++i) {
    const std::vector<double> values = values_at(std::lerp(times.low, times.high, 1.0 * i / intervals_));
    samples.insert(samples.end(), values.begin(), values.end());
  }
  samples_.upload(samples);
  const auto start = static_cast<float>(times.low);
  const Stretch stretch{{start, static_cast<float>(times.low - start)},
                        static_cast<float>(std::max(times.width() / intervals_, 1e-20)),
                        intervals_,
                        longest_side_};
  stretch_.upload(std::span(&stretch, 1));
}

void DrivenSides::queue(Grid grid, Water water, const Buffer<Clock>& clock, bool at_end,
                        Buffer<float>& state) const {
  Device& device = state.device();
  if (wave_.size() > 0) {
    launch<make_wave>(device, ghost_items(grid), grid, water, boundaries_, clock, at_end ? 1 : 0, wave_,
                      static_cast<int>(wave_.size()), state);
  }
  if (samples_.size() == 0) return;
  launch<drive_sides>(device, ghost_items(grid), grid, water, boundaries_, clock, at_end ? 1 : 0, stretch_,
                      samples_, state);
}

}  // namespace warpglass
