// The algebraic simulation, its benchmark, and the type that registers them.
#include "compute/simulations/geometry/algebraic/algebraic.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/device/device_list.h"
#include "compute/simulations/geometry/algebraic/precision.h"
#include "compute/simulations/geometry/algebraic/settings.h"

namespace warpglass::algebraic {
namespace {

constexpr int time_variable = 3;

Formula formula_of(const SurfaceSettings& settings, const Definitions& definitions) {
  static const std::vector<std::string> variables{"x", "y", "z", "t"};
  const Interval side{-settings.radius, settings.radius};
  return with_error_key("function", [&] {
    return Formula(settings.function.text, variables, definitions.over({side, side}), Syntax::equation);
  });
}

bool moves(const Setup& setup) {
  try {
    const SurfaceSettings settings = surface_parameters().read(setup.parameters);
    return settings.spin_degrees != 0 || formula_of(settings, setup.definitions).depends_on(time_variable);
  } catch (const InputError&) {
    return false;  // Creating the run reports the error.
  }
}

/// A picture is pending until it is complete, so a video's frames are all whole, and a paused window still
/// follows the camera.
class Algebraic final : public Simulation {
 public:
  Algebraic(Device& device, const Setup& setup)
      : device_(&device),
        settings_(surface_parameters().read(setup.parameters)),
        formula_(formula_of(settings_, setup.definitions)),
        moves_(settings_.spin_degrees != 0 || formula_.depends_on(time_variable)),
        viewpoint_(setup.viewpoint) {
    check_memory(viewpoint_);
    translate_at(0);
    prepare_caster(true);
  }

  void advance(const Goal& goal) override {
    const bool is_complete = picture_ && picture_->is_complete();
    if (moves_ && (is_complete || !picture_)) go_to(goal, is_complete);
    const bool is_new = !picture_;
    if (is_new) {
      const RayCamera camera =
          camera_for(viewpoint_, settings_.picture_size(viewpoint_.pixels), settings_.spin_degrees * time_);
      picture_.emplace(*caster_, pacing_, camera, focus_.zoom, settings_.look());
    }
    const double rays_before = picture_->rays_cast();
    // Only the window works in such short slices. There an edit shows at once, if only coarsely.
    if (is_new && is_edited_ && goal.budget < Seconds(0.02)) picture_->hurry();
    picture_->advance(goal.budget);
    rays_cast_ += picture_->rays_cast() - rays_before;
    if (!picture_->is_complete() || (is_complete && !is_new)) return;
    show_picture();
    is_edited_ = false;
    ++frames_;
  }

  [[nodiscard]] Progress progress() const override {
    const double fraction = picture_ ? picture_->fraction_done() : 0;
    return {moves_ ? time_ : fraction, frames_, rays_cast_, !moves_ && fraction == 1, fraction < 1};
  }

  void update(const Setup& setup) override {
    settings_ = surface_parameters().read(setup.parameters);
    if (setup.viewpoint == viewpoint_) return;
    if (setup.viewpoint.pixels != viewpoint_.pixels) check_memory(setup.viewpoint);
    if (is_edited_ && picture_ && picture_->is_covered()) show_picture();
    viewpoint_ = setup.viewpoint;
    is_edited_ = true;
    prepare_caster(false);
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    // As time passes, the last whole frame stays on show until the next is whole too.
    if (is_edited_ && picture_ && picture_->is_covered()) show_picture();
    if (!shown_.pixels) show_nothing();
    const SimulationType& type = simulation_type();
    const Interval side{-settings_.radius, settings_.radius};
    Snapshot snapshot{.progress = progress(),
                      .images = {{&type.field("picture"), shown_.size, shown_.pixels, {side, side}}}};
    snapshot.images.front().depths = shown_.depths;
    if (std::ranges::count(fields, "work") > 0) {
      const Interval range = shown_.work->device().range(*shown_.work, nullptr);
      // Rounded up, so that the colours hold still as the surface turns.
      const Interval steady{1, std::exp2(std::ceil(std::log2(std::max(range.high, 4.0))))};
      snapshot.fields.push_back({&type.field("work"),
                                 shown_.size,
                                 {{0, 1.0 * shown_.size.x}, {0, 1.0 * shown_.size.y}},
                                 shown_.work,
                                 steady,
                                 steady});
    }
    if (std::ranges::count(fields, "depth") > 0) {
      const int pixels = settings_.depth_side();
      if (!depths_)
        depths_ = std::make_shared<const Buffer<float>>(
            depth_map(caster_for(trial_at({})), pixels, settings_.radius));
      snapshot.fields.push_back({&type.field("depth"), {pixels, pixels}, {side, side}, depths_, side, side});
    }
    snapshot.scalars = {{{"method", "Method"}, code_->is_polynomial() ? "Bernstein" : "intervals"},
                        {{"precision", "Precision"}, caster_->is_double() ? "float64" : "float32"},
                        {{"rays", "Camera rays"}, shown_.rays}};
    if (code_->is_polynomial()) snapshot.scalars.push_back({{"degree", "Degree"}, code_->degree});
    snapshot.notes = notes();
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {Saved{time_, frames_, rays_cast_}, sizeof(Saved)};
  }
  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    frames_ = saved.frames;
    rays_cast_ = saved.rays_cast;
    is_edited_ = true;
    set_time(saved.time);
  }

 private:
  struct Saved {
    double time;
    std::int64_t frames;
    double rays_cast;
  };
  struct Shown {
    Size size;
    std::shared_ptr<const Buffer<std::uint32_t>> pixels;
    std::shared_ptr<const Buffer<float>> work;
    std::shared_ptr<const Buffer<float>> depths;
    double rays = 0;
  };

  void check_memory(const Viewpoint& viewpoint) const {
    // The pixels, work, depths and two lists; the same again in snapshots; and one batch of rays.
    const auto pixels = static_cast<double>(settings_.picture_size(viewpoint.pixels).count());
    const double bytes = 40 * pixels + 12 * std::pow(settings_.depth_side(), 2) +
                         2 * std::min<double>(pixels, 1 << 21) * (sizeof(SurfaceRay) + sizeof(SurfaceHit));
    with_error_key("pixels", [&] { device_->require_memory(bytes, 8 * pixels); });
  }

  /// A frame that has not been begun is simply moved to the goal's time.
  void go_to(const Goal& goal, bool is_complete) {
    if (is_complete && goal.reached_by(progress())) return;
    constexpr double frames_per_run = 200;
    const double next = time_ + (is_complete ? std::max(settings_.end_time, 1e-3) / frames_per_run : 0);
    // No frame depends on the one before, so those that nobody would see are left out.
    const bool skips = goal.steps == Goal{}.steps && goal.end_time < unlimited;
    const double time = std::min(goal.position < unlimited || skips ? goal.position : next, goal.end_time);
    if (time > time_) set_time(time);
  }

  void set_time(double time) {
    const bool has_changed = time != time_ && formula_.depends_on(time_variable);
    if (has_changed) translate_at(time);
    time_ = time;
    prepare_caster(has_changed);
  }

  void translate_at(double time) {
    code_ = std::make_shared<const SurfaceCode>(
        with_error_key("function", [&] { return translate(formula_, settings_.radius, time); }));
    depths_.reset();
  }

  [[nodiscard]] PrecisionTrial trial_at(const Focus& focus) const {
    return focus == focus_ ? trial_ : try_precisions(*code_, focus);
  }

  /// A GPU with no doubles leaves a surface that needs them to the CPU.
  [[nodiscard]] RayCaster caster_for(PrecisionTrial trial) {
    const bool is_double = settings_.precision == Precision::automatic
                               ? trial.needs_double
                               : settings_.precision == Precision::float64;
    const bool needs_host = is_double && !device_->has_double();
    if (needs_host && !host_) host_ = open_device(Backend::cpu);
    return {needs_host ? *host_ : *device_, code_, is_double, settings_.kernels};
  }

  /// Drops the picture under way, and does again only what the new time or camera calls for.
  void prepare_caster(bool has_new_code) {
    picture_.reset();
    const RayCamera camera = camera_for(viewpoint_, {1, 1}, settings_.spin_degrees * time_);
    const Focus focus({camera.target[0], camera.target[1], camera.target[2]}, viewpoint_.zoom);
    if (!has_new_code && focus == focus_) return;
    focus_ = focus;
    trial_ = try_precisions(*code_, focus_);
    const bool was_double = caster_ && caster_->is_double();
    caster_ = std::make_unique<RayCaster>(caster_for(trial_));
    if (caster_->is_double() != was_double) pacing_ = {};
  }

  void show_picture() {
    if (picture_)
      shown_ = {picture_->size(), picture_->pixels(), picture_->work(), picture_->depths(),
                picture_->rays_cast()};
  }

  void show_nothing() {
    shown_ = {{1, 1},
              std::make_shared<const Buffer<std::uint32_t>>(*device_, std::vector<std::uint32_t>{0}),
              std::make_shared<const Buffer<float>>(*device_, std::vector<float>{NAN})};
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes;
    if (!trial_.has_hits && focus_ == Focus{})
      notes.emplace_back(
          "Little or none of the surface lies within the ball. Try another radius. Curves and "
          "single points have no area, so no ray meets them.");
    if (trial_.needs_double && !caster_->is_double())
      notes.emplace_back("float32 is not enough for this formula, so parts of the picture are wrong.");
    if (&caster_->device() != device_)
      notes.push_back(formatted("{} has no float64, so the CPU casts these rays.", device_->name()));
    return notes;
  }

  Device* device_;
  std::shared_ptr<Device> host_;
  SurfaceSettings settings_;
  Formula formula_;
  bool moves_;
  Viewpoint viewpoint_;
  double time_ = 0;
  std::shared_ptr<const SurfaceCode> code_;
  Focus focus_;
  PrecisionTrial trial_;
  std::unique_ptr<RayCaster> caster_;
  Pacing pacing_;
  std::optional<SurfacePicture> picture_;
  bool is_edited_ = true;  ///< What is on show is out of date by more than the passing of time.
  Shown shown_;
  std::shared_ptr<const Buffer<float>> depths_;
  std::int64_t frames_ = 0;
  double rays_cast_ = 0;
};

/// Chmutov's surface of degree 20, with shadows and antialiasing, as its scene shows it.
Benchmark::Case chmutov_case(Processor processor) {
  const Size size = processor == Processor::cpu ? Size{640, 360} : Size{1920, 1080};
  const auto chebyshev = [](char axis) {
    return formatted("(2 * (2 * (16 * {0}^5 - 20 * {0}^3 + 5 * {0})^2 - 1)^2 - 1)", axis);
  };
  return {.size = formatted("degree 20, {}×{}", size.x, size.y),
          .setup = {.parameters = {{"function", formatted("{} + {} + {} + 1", chebyshev('x'), chebyshev('y'),
                                                          chebyshev('z'))},
                                   {"radius", 1.75}},
                    .viewpoint = {.pixels = size}},
          .is_right =
              [](const Snapshot& /*start*/, const Snapshot& end) {
                // The surface fills the cube from -1 to 1, whose outline covers this much of the picture.
                const std::vector<std::uint32_t> pixels = end.image("picture")->pixels->download();
                double covered = 0;
                for (const std::uint32_t pixel : pixels) covered += (pixel >> 24U) / 255.0;
                return Interval{0.25, 0.3}.contains(covered / static_cast<double>(pixels.size()));
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "algebraic",
      .label = "Algebraic surfaces",
      .category = {"geometry", "Geometry"},
      .timing = Timing(Timing::Kind::map, moves),
      .time = {"time", "Time", "s"},
      .work_unit = "rays",
      .uses_viewpoint = true,
      .parameters = surface_parameters().parameters(),
      .fields = {{.quantity = {"picture", "Surface"}, .is_from_viewpoint = true},
                 {.quantity = {"work", "Pieces tested by each ray"},
                  .scale = FieldScale::logarithmic,
                  .colour_map = "inferno",
                  .is_from_viewpoint = true},
                 {.quantity = {"depth", "z of the first hit from above"}}},
      .benchmarks = {{.name = "algebraic", .prepare = chmutov_case, .unit = "frames"}},
      .kernel_profile =
          [](const Values& /*values*/, const Snapshot& /*snapshot*/) {
            return KernelProfile{
                .kernel_key = "kernels",
                .answers = {"depth"},
                .cost_note = "A ray's work depends on what it passes, so there is no count."};
          },
      .create = [](Device& device,
                   const Setup& setup) { return std::make_unique<Algebraic>(device, setup); }};
  return type;
}

}  // namespace warpglass::algebraic
