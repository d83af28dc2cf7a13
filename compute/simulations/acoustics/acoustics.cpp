// The acoustics simulation, its mouse tools and its benchmark, and the type that registers them.
#include "compute/simulations/acoustics/acoustics.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/launch.h"
#include "compute/simulations/acoustics/measurements.h"
#include "compute/simulations/acoustics/outputs.h"

namespace warpglass::acoustics {
namespace {

/// The picture and the receivers have marches of their own, so the receivers do not depend on the pixels.
class Acoustics final : public Simulation {
 public:
  Acoustics(Device& device, AcousticSettings settings, const Definitions& definitions)
      : device_(&device),
        settings_(std::move(settings)),
        ocean_(std::make_shared<const Ocean>(settings_, definitions)),
        inputs_(ocean_->inputs),
        receivers_(
            with_error_key("receivers", [&] { return read_receivers(settings_, definitions, inputs_); })),
        tracer_(device, settings_, *ocean_) {
    tracer_.plan(picture_lines(), state_.marches);
    tracer_.plan(receiver_lines(), state_.marches);
    for (const March& march : state_.marches) stop_count_ += march.stop_count();
    *state_.pressure = Buffer<Phasor>(device, settings_.pixels.count() + receivers_.size());
    state_.pressure->zero();
    paths_ = tracer_.paths();
  }

  void advance(const Goal& goal) override {
    // Half a picture would flicker while the source is dragged, so a quick one is finished whatever the
    // budget.
    const auto deadline = std::chrono::steady_clock::now() + std::max(goal.budget, Seconds(0.2));
    for (March& march : state_.marches) {
      while (march.next_stop < march.stop_count() && !goal.reached_by(progress())) {
        const double wanted =
            std::min(std::ceil(std::min(goal.position, 1.0) * stop_count_), static_cast<double>(goal.steps));
        state_.stops_done += tracer_.advance(march, std::max(static_cast<int>(wanted) - state_.stops_done, 1),
                                             *state_.pressure);
        device_->finish();
        if (std::chrono::steady_clock::now() > deadline) return;
      }
    }
  }

  [[nodiscard]] Progress progress() const override {
    const bool is_complete = state_.stops_done == stop_count_;
    return {is_complete ? 1 : 1.0 * state_.stops_done / stop_count_, state_.stops_done,
            1.0 * state_.stops_done * tracer_.ray_count(), is_complete};
  }

  void update(const Setup& setup) override { settings_ = acoustic_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> fields) override {
    Snapshot snapshot{.progress = progress(), .inputs = inputs_, .details = ocean_};
    // The colours are centred on the loss of a sound that has spread to fill the water.
    const double filled =
        5 * std::round(2 * std::log10(settings_.range * std::min(settings_.range, ocean_->extent.y.high)));
    snapshot.fields.push_back(field_of("loss", loss_rows(0, settings_.pixels.y), {filled - 30, filled + 15}));
    if (std::ranges::count(fields, "sound_speed") > 0)
      snapshot.fields.push_back(field_of("sound_speed", tracer_.speed_map(), ocean_->speed_range));

    const double plotted = settings_.plot_depth > 0 ? settings_.plot_depth : settings_.source_depth;
    const int row = static_cast<int>(std::min(plotted / row_height(), settings_.pixels.y - 1.0));
    const std::vector<double> losses = receiver_losses();
    const Table transect =
        transect_table(settings_, *ocean_, (row + 0.5) * row_height(), loss_rows(row, 1).download());
    snapshot.tables = {transect, level_table(transect, (row + 0.5) * row_height()),
                       profile_table(settings_, *ocean_), receivers_table(receivers_, losses),
                       rays_table(settings_, *ocean_, paths_)};
    const double wavelength =
        ocean_->speed_at({settings_.source_range, settings_.source_depth}) / settings_.frequency;
    snapshot.scalars = {{{"wavelength", "Wavelength", "m"}, wavelength},
                        {{"beam_count", "Beams each way"}, tracer_.ray_count()}};
    std::ranges::move(receiver_scalars(losses), std::back_inserter(snapshot.scalars));
    if (settings_.show_rays) draw_rays(snapshot.shapes, *ocean_, paths_);
    draw_scenery(snapshot.shapes, settings_, *ocean_, receivers_, (row + 0.5) * row_height());

    snapshot.notes = notes_on(losses);
    device_->finish();
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {state_,
            state_.pressure->bytes() + state_.marches.size() * tracer_.ray_count() * sizeof(SoundRay)};
  }
  void restore(const Checkpoint& checkpoint) override {
    state_ = std::any_cast<const State&>(checkpoint.state);
  }

 private:
  struct State {
    std::vector<March> marches;
    CopiedBuffer<Phasor> pressure;  ///< The picture's columns, one after another, and then the receivers.
    int stops_done = 0;
  };

  [[nodiscard]] double row_height() const { return ocean_->extent.y.high / settings_.pixels.y; }
  [[nodiscard]] int is_coherent() const { return settings_.sum == BeamSum::coherent ? 1 : 0; }
  [[nodiscard]] bool is_buried(Point point) const {
    return point.y > ocean_->bed_at(point.x).depth * (1 + 1e-6);
  }

  std::vector<PlacedLine> picture_lines() {
    const auto [columns, rows] = settings_.pixels;
    const auto height = static_cast<float>(row_height());
    std::vector<PlacedLine> lines;
    std::vector<int> wet_rows(columns);
    for (int x = 0; x < columns; ++x) {
      const double range = ocean_->extent.x.at((x + 0.5) / columns);
      if (!ocean_->reach.contains(range)) continue;
      wet_rows[x] = std::clamp(static_cast<int>(std::lround(ocean_->bed_at(range).depth / height)), 0, rows);
      lines.push_back(
          {range, {.first = x * rows, .count = wet_rows[x], .top = height / 2, .spacing = height}});
    }
    wet_rows_ = Buffer<int>(*device_, wet_rows);
    return lines;
  }

  [[nodiscard]] std::vector<PlacedLine> receiver_lines() const {
    std::vector<PlacedLine> lines;
    for (std::size_t i = 0; i < receivers_.size(); ++i) {
      const Point at = receivers_[i];
      if (!ocean_->reach.contains(std::min(at.x, settings_.range)))
        throw InputError(
            "receivers",
            formatted("receiver {}, at {:g} m, is past the range of {:g} m, where {}", i + 1, at.x,
                      std::clamp(at.x, ocean_->reach.low, ocean_->reach.high), ocean_->shoal_text()));
      // No ray is quite vertical, so a receiver straight above or below the source is moved a little aside.
      const double aside =
          std::min(ocean_->extent.y.high / 1000, std::abs(at.y - settings_.source_depth) / 30);
      const double range =
          std::abs(at.x - settings_.source_range) >= aside
              ? at.x
              : settings_.source_range + std::copysign(aside, ocean_->reach.at(0.5) - settings_.source_range);
      if (!is_buried(at))
        lines.push_back({range,
                         {.first = static_cast<int>(settings_.pixels.count() + i),
                          .count = 1,
                          .top = static_cast<float>(at.y),
                          .spacing = 1}});
    }
    return lines;
  }

  [[nodiscard]] Buffer<float> loss_rows(int first, int count) const {
    const Size size{settings_.pixels.x, count};
    Buffer<float> map(*device_, size.count());
    launch<transmission_loss_map>(*device_, size, size.x, settings_.pixels.y, first, wet_rows_,
                                  *state_.pressure, is_coherent(), map);
    return map;
  }

  [[nodiscard]] std::vector<double> receiver_losses() const {
    std::vector<double> losses;
    for (const Phasor sum : state_.pressure->download(settings_.pixels.count(), receivers_.size()))
      losses.push_back(is_buried(receivers_[losses.size()]) ? NAN : transmission_loss(sum, is_coherent()));
    return losses;
  }

  [[nodiscard]] std::vector<std::string> notes_on(std::span<const double> losses) const {
    std::vector<std::string> notes;
    if (ocean_->reach != ocean_->extent.x)
      notes.push_back(formatted("Only the ranges from {:g} to {:g} m are computed. Beyond them, {}.",
                                ocean_->reach.low, ocean_->reach.high, ocean_->shoal_text()));
    if (const auto buried = std::ranges::count_if(losses, [](double loss) { return std::isnan(loss); });
        buried > 0)
      notes.push_back(formatted("The sea bed buries {} of the receivers, which get no value.", buried));
    if (const auto silent = std::ranges::count(losses, SILENT_DB); silent > 0 && progress().complete)
      notes.push_back(
          formatted("No sound reaches {} of the receivers along a ray of the fan, which is given as {} dB.",
                    silent, SILENT_DB));
    if (ocean_->cut_off > 0)
      notes.push_back(
          formatted("The source is in a duct that traps no mode below about {:.0f} Hz. Sound leaks from it "
                    "in a way that "
                    "rays cannot follow, so the level along the duct is only rough, and may be too loud.",
                    ocean_->cut_off));
    double torn = 0;
    for (const March& march : state_.marches)
      torn = std::max(torn, progress().complete ? tracer_.torn_fraction(march) : 0);
    if (torn > 0.1)
      notes.push_back(formatted(
          "At the far end, {:.0f}% of the sound is in beams whose rays have gone separate ways, so the "
          "detail there has not converged. Use more beams, or a smoother bed and profile.",
          100 * torn));
    return notes;
  }

  [[nodiscard]] Field field_of(std::string_view name, Buffer<float> values, Interval range) const {
    return {.info = &simulation_type().field(name),
            .size = settings_.pixels,
            .extent = ocean_->extent,
            .values = std::make_shared<const Buffer<float>>(std::move(values)),
            .range = range,
            .steady_range = range,
            .legend = {.axes = {"Range (m)", "Depth (m)"}, .aspect = 2.2, .is_y_down = true}};
  }

  Device* device_;
  AcousticSettings settings_;
  std::shared_ptr<const Ocean> ocean_;
  std::vector<InputReport> inputs_;
  std::vector<Point> receivers_;
  Tracer tracer_;
  Buffer<int> wet_rows_;
  std::vector<RayPath> paths_;
  int stop_count_ = 0;
  State state_;
};

std::unique_ptr<Simulation> create(Device& device, const Setup& setup) {
  AcousticSettings settings = acoustic_parameters().read(setup.parameters);
  settings.fan = std::min(settings.fan, 89.99);  // A vertical ray would never get anywhere in range.
  // The pressures and a checkpoint of them, the fields of snapshots, and the records of one launch.
  const double pixel_bytes = static_cast<double>(settings.pixels.count()) * sizeof(float);
  with_error_key("pixels", [&] { device.require_memory(8 * pixel_bytes + 2e8, pixel_bytes); });
  return std::make_unique<Acoustics>(device, std::move(settings), setup.definitions);
}

/// Rounds to no more digits than the mouse can resolve along a side, and keeps within `allowed`.
double resolved(double value, Interval side, Interval allowed) {
  const double scale = std::pow(10, std::ceil(std::log10(2000 / side.width())));
  return std::clamp(std::round(value * scale) / scale, allowed.low, allowed.high);
}

const Ocean& ocean_under(const Drag& drag) {
  return *std::any_cast<const std::shared_ptr<const Ocean>&>(drag.snapshot->details);
}

/// The source follows the cursor, but stays in water where rays are valid.
Values move_source(const Drag& drag) {
  const Ocean& ocean = ocean_under(drag);
  // The wavelength changes with the source's depth, and the edge of a shoal with it.
  const double safe_depth = ocean.min_depth * ocean.speed_range.high / ocean.speed_range.low;
  const double start = drag.parameters.at("source_range").number();
  double range = resolved(drag.to.x, ocean.extent.x, ocean.reach);
  for (int i = 0; i < 1000 && ocean.bed_at(range).depth <= safe_depth; ++i)
    range = std::lerp(range, start, 0.01);
  const double water = ocean.bed_at(range).depth;
  return {{"source_range", range},
          {"source_depth", resolved(drag.to.y, ocean.extent.y, {0.001 * water, 0.999 * water})}};
}

Values move_plot(const Drag& drag) {
  const Interval depths = ocean_under(drag).extent.y;
  return {{"plot_depth", resolved(drag.to.y, depths, {depths.at(1e-4), depths.high})}};
}

Values take_table(const Values& /*values*/, const std::filesystem::path& path) {
  const std::string key = key_for_table(path);
  if (key.empty()) return {};
  return {{key, path.string()}, {key == "profiles" ? "profile_columns" : "bathymetry_columns", ""}};
}

/// Munk's channel, with 1,000 beams and 501 × 1000 receivers.
Benchmark::Case munk_case(Processor /*processor*/) {
  return {.size = "1000 beams, 501×1000",
          .setup = {{{"beams", 1000}, {"fan", 14}, {"pixels", Value::pair(1000, 501)}}},
          .is_right =
              [](const Snapshot& /*start*/, const Snapshot& end) {
                // No ray of this fan meets the bed, so all their power, 2 sin 14°, passes every range.
                const std::vector<float> losses = end.field("loss")->values->download();
                double power = 0;
                for (std::size_t i = 0; i < losses.size(); ++i)
                  power += std::pow(10, -losses[i] / 10) * (static_cast<double>(i % 1000) + 0.5) * 100 *
                           (5000.0 / 501) / 1000;
                return std::abs(power / 0.484 - 1) < 0.15;
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "acoustics",
      .label = "Marine acoustics",
      .timing = Timing(Timing::Kind::map),
      .time = {"time", "Time"},
      .length_unit = "m",
      .work_unit = "ray-stops",
      .parameters = acoustic_parameters().parameters(),
      .variables = [](const Values& /*values*/) { return std::vector<std::string>{"r"}; },
      .fields = {{.quantity = {"loss", "Transmission loss", "dB"}, .colour_map = "sonar"},
                 {.quantity = {"sound_speed", "Sound speed", "m/s"}}},
      .plots = {level_plot, profile_plot, receivers_plot},
      .tools = {{"source", "Source", "Drag the source through the water", Tool::Gesture::drag, move_source},
                {"listen", "Listen", "Click a depth, to plot the loss along it", Tool::Gesture::drag,
                 move_plot}},
      .benchmarks = {{.name = "acoustics", .prepare = munk_case, .unit = "fields", .tuned_for = {}}},
      .kernel_profile =
          [](const Values& /*values*/, const Snapshot& /*snapshot*/) {
            return KernelProfile{.answers = {"loss"},
                                 .cost_note = "A ray's work depends on its path, so there is no count."};
          },
      .take_dropped_file = take_table,
      .create = create};
  return type;
}

}  // namespace warpglass::acoustics
