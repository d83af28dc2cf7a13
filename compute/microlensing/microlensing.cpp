#include "compute/microlensing/microlensing.h"

#include <format>

#include "compute/core/batch_sizer.h"
#include "compute/core/error.h"
#include "compute/device/launch.h"
#include "compute/microlensing/lens_plane.h"
#include "compute/microlensing/tuned.h"

namespace warpglass {
namespace {

const Quantity light_curve_plot{"light_curve", "Mid-row magnification"};

/// A millisecond or two on a laptop.
double pairs_per_pass(Processor processor) {
  if (processor == Processor::cpu) return 1e7;
  return processor == Processor::integrated_gpu ? 1e8 : 1e9;
}

class RayShooter final : public Simulation {
 public:
  RayShooter(Device& device, const LensSettings& settings, const LensPlane& plane)
      : settings_(settings),
        shooting_(plane.shooting(settings, pairs_per_pass(device.processor()))),
        passes_(std::int64_t{1} << (2 * shooting_.tile_bits)),
        capped_(plane.capped),
        random_(plane.random),
        stars_(device, plane.stars),
        counts_(device, Size{settings.pixels, settings.pixels}.count()) {
    counts_.zero();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress_)) return;
    const double wanted = std::ceil(std::min(goal.position, 1.0) * static_cast<double>(passes_));
    constexpr std::int64_t most_in_launch = 65'535;
    const std::int64_t most =
        std::clamp<std::int64_t>(static_cast<std::int64_t>(wanted) - progress_.steps, 1, most_in_launch);
    batches_.run(goal.budget, most, [&](std::int64_t passes) {
      shoot(static_cast<int>(progress_.steps), static_cast<int>(passes));
      counts_.device().finish();
      progress_.steps += passes;
    });
    progress_.position = static_cast<double>(progress_.steps) / static_cast<double>(passes_);
    progress_.work = rays_shot() * static_cast<double>(stars_.size());
    progress_.complete = progress_.steps == passes_;
  }

  [[nodiscard]] Progress progress() const override { return progress_; }

  void update(const Setup& setup) override { settings_ = lens_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot{.progress = progress_, .fields = {map()}};
    Field& field = snapshot.fields.front();
    const double mean = counts_.device().sum(*field.values) / static_cast<double>(field.size.count());
    // The extremes are single pixels, and would leave the rest of the map one colour.
    field.range = {std::max(field.range.low, mean / 3.3), std::min(field.range.high, 12 * mean)};
    snapshot.scalars.push_back({{"mean_magnification", "Mean magnification"}, mean});
    if (random_) {
      const double determinant = std::pow(1 - settings_.kappa, 2) - std::pow(settings_.gamma, 2);
      snapshot.scalars.push_back({{"expected_magnification", "Mean over all fields"},
                                  std::abs(determinant) < 1e-12 ? unlimited : 1 / std::abs(determinant)});
    }
    snapshot.scalars.push_back({{"star_count", "Stars"}, static_cast<double>(stars_.size())});
    snapshot.scalars.push_back({{"rays_shot", "Rays shot"}, std::round(rays_shot())});
    snapshot.tables.push_back(light_curve(field));
    if (capped_) {
      snapshot.notes.emplace_back(
          "|1 − κ| is close to |γ|, so the shooting rectangle is capped and the map loses light.");
    }
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {Saved{counts_.saved(), progress_}, counts_.bytes()};
  }

  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    counts_.copy_from(*saved.counts);
    progress_ = saved.progress;
  }

 private:
  struct Saved {
    std::shared_ptr<const Buffer<unsigned>> counts;
    Progress progress;
  };

  [[nodiscard]] double rays_shot() const { return progress_.position * shooting_.columns * shooting_.rows; }

  void shoot(int first_pass, int passes) {
    Device& device = counts_.device();
    const bool tuned = settings_.kernels == Kernels::tuned;
    if (tuned && device.backend() == Backend::cpu)
      return shoot_on_cpu(shooting_, first_pass, passes, stars_, counts_);

    constexpr int stars_in_leg = Device::most_work_in_item / 8;  // A tuned thread takes eight rays.
    const auto stars = static_cast<int>(stars_.size());
    const Size rays{shooting_.tiles, passes};
    Buffer<float> bends(device, stars > stars_in_leg ? 2 * rays.count() : 0);
    for (Leg leg{}; leg.is_last == 0;) {
      const int end = std::min(leg.end + stars_in_leg, stars);
      leg = {leg.end, end, end == stars ? 1 : 0};
#if WARPGLASS_HAS_CUDA
      if (tuned && device.backend() == Backend::cuda) {
        shoot_on_cuda(shooting_, first_pass, passes, leg, stars_, bends, counts_);
        continue;
      }
#endif
      launch<shoot_rays>(device, rays, shooting_, first_pass, leg, stars_, bends, counts_);
    }
  }

  /// An unfinished map is coarse where it would otherwise be noise, and sharpens as rays arrive.
  [[nodiscard]] Field map() const {
    const double unlensed_count = std::max(settings_.rays * progress_.position, 1e-9);
    const double wanted_count = std::min(settings_.rays, 6.0);
    const double pooled =
        std::ceil(std::sqrt(std::min(wanted_count / unlensed_count, Device::most_work_in_item)));
    const int bins = std::max(static_cast<int>(settings_.pixels / pooled), std::min(settings_.pixels, 48));
    Device& device = counts_.device();
    auto values = std::make_shared<Buffer<float>>(device, Size{bins, bins}.count());
    launch<magnification_map>(device, {bins, bins}, settings_.pixels, bins,
                              static_cast<float>(unlensed_count), counts_, *values);
    const Interval side{-settings_.width / 2, settings_.width / 2};
    return {.info = microlensing().fields.data(),
            .size = {bins, bins},
            .extent = {side, side},
            .values = values,
            .range = device.range(*values, values.get()),
            .finished_cells = counts_.size()};
  }

  static Table light_curve(const Field& field) {
    const std::size_t bins = field.size.x;
    const std::vector<float> row = field.values->download(bins / 2 * bins, bins);
    Table table{
        light_curve_plot,
        {{{"x", "source position", "θE"}}, {{"magnification", "Magnification"}, {row.begin(), row.end()}}},
        Table::Plot::logarithmic_lines};
    for (int i = 0; i < field.size.x; ++i)
      table.columns[0].values.push_back(field.extent.x.at((i + 0.5) / field.size.x));
    return table;
  }

  LensSettings settings_;
  Shooting shooting_;
  std::int64_t passes_;
  bool capped_;
  bool random_;
  Buffer<Star> stars_;
  Buffer<unsigned> counts_;
  Progress progress_;
  BatchSizer batches_;
};

/// The width is chosen so that the disc holds 8,192 stars.
Benchmark::Case direct_benchmark(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  const int pixels = is_large ? 1024 : 32;
  const Values parameters{{"kappa", 0.4},    {"gamma", 0.4},     {"width", 43.48},
                          {"margin", 6.326}, {"pixels", pixels}, {"rays", is_large ? 16 : 32}};
  return {.size = std::format("8192 stars, {0}×{0}", pixels),
          .setup = {parameters},
          .is_right = [](const Snapshot& /*start*/, const Snapshot& end) {
            // One field's mean scatters by several per cent about the true one.
            return *end.scalar("star_count") == 8192 &&
                   std::abs(end.scalar("mean_magnification")->number() / 5 - 1) < 0.15;
          }};
}

}  // namespace

const SimulationType& microlensing() {
  static const SimulationType type{
      .name = "microlensing",
      .label = "Microlensing",
      .timing = Timing::share_of_work,
      .length_unit = "θE",
      .work_unit = "ray–star pairs",
      .paced = false,
      .parameters = lens_parameters().parameters(),
      .fields = {{{"magnification", "Magnification"}, FieldScale::logarithmic, "inferno"}},
      .plots = {light_curve_plot},
      .benchmarks = {{.name = "lens-direct", .prepare = direct_benchmark, .special_functions = 1}},
      .create = [](Device& device, const Setup& setup) {
        const LensSettings settings = lens_parameters().read(setup.parameters);
        const double map_bytes = std::pow(settings.pixels, 2) * sizeof(float);
        blaming("pixels",
                [&] { device.require_memory(4 * map_bytes, map_bytes); });  // Counts, and three snapshots.
        return std::make_unique<RayShooter>(device, settings, LensPlane(device, settings, setup.definitions));
      }};
  return type;
}

}  // namespace warpglass
