// Iterates until the estimated error is within the tolerance, and shows any moment on the way.
#include "compute/simulations/imaging/inpaint/inpainter.h"

#include "compute/base/format.h"
#include "compute/simulations/imaging/inpaint/inpaint.h"
#include "compute/simulations/imaging/inpaint/inpaint_kernels.h"

namespace warpglass::inpaint {
namespace {

/// A hole 2,000 pixels wide takes about 240.
constexpr std::size_t max_iterations = 3000;
constexpr int max_checks = 4;
constexpr double farthest_stroke_pixels = 1e7;

}  // namespace

Inpainter::Inpainter(Device& device, const PixelArray& picture, const InpaintSettings& settings,
                     const Definitions& definitions, std::vector<InputReport> reports)
    : settings_(settings),
      strokes_(strokes_of("strokes", settings.strokes, definitions, farthest_stroke_pixels)),
      reports_(std::move(reports)),
      known_(device, picture),
      multigrid_(device, picture.size, picture.channels),
      iteration_(multigrid_),
      u_(multigrid_.make_vector()),
      base_mask_(base_mask(device, multigrid_.level(), settings, reports_)) {
  set_mask(settings.widen, strokes_);
}

/// Floats cannot resolve a tenth of a level of 16 bits.
double Inpainter::tolerance() const { return std::max(settings_.tolerance, 4e-6 * known_.header.white()); }

/// Pixels that were unknown already keep their values, so a new stroke does not undo the earlier ones.
void Inpainter::set_mask(int widen, std::span<const BrushStroke> strokes) {
  const auto mask =
      std::make_shared<const Buffer<float>>(painted_mask(base_mask_, multigrid_.level(), widen, strokes));
  const double unknown_pixels = device().sum(*mask);
  if (unknown_pixels == static_cast<double>(known_.header.size.count())) {
    throw InputError(
        settings_.mask.path.empty() ? (strokes.empty() ? "damage" : "strokes") : "mask",
        "every pixel is masked, so there is nothing to fill them from. A mask is white only where "
        "pixels are unknown");
  }
  Buffer<float> nothing(device(), state_.mask ? 0 : mask->size());
  if (!state_.mask) nothing.zero();
  launch<load_pixels>(device(), known_.header.size, multigrid_.level(), known_.format(),
                      std::as_const(*known_.high), std::as_const(*known_.low), *mask,
                      state_.mask ? *state_.mask : nothing, u_);
  device().finish();
  state_ = {.mask = mask, .unknown_pixels = unknown_pixels};
}

void Inpainter::build_matrix() {
  launch<hole_weights>(device(), known_.header.size, multigrid_.level(), *state_.mask, multigrid_.weights());
  multigrid_.coarsen();
  iteration_.reset();
  if (settings_.method == Method::harmonic && state_.equation == Method::harmonic) return;
  if (half_preconditioned_.size() == 0) half_preconditioned_ = multigrid_.make_vector();
  half_preconditioned_.zero();
}

void Inpainter::queue_matrix(float sign, const Buffer<float>& u, Buffer<float>& product) {
  const Multigrid& grid = multigrid_;
  if (state_.equation == Method::harmonic)
    return launch<apply_harmonic>(device(), grid.threads(), grid.level(), grid.segments(), sign, *state_.mask,
                                  u, product);
  launch<apply_biharmonic>(device(), grid.threads(), grid.level(), grid.segments(), sign, *state_.mask, u,
                           product);
}

/// A V-cycle all but inverts the Laplacian, so what it makes of the residual is close to the error itself.
/// Two of them do the same for the biharmonic, and err on the large side.
double Inpainter::estimate_error() {
  iteration_.queue_precondition([this](const Buffer<float>& r, Buffer<float>& z) {
    if (state_.equation == Method::harmonic) return multigrid_.queue_v_cycle(r, z);
    multigrid_.queue_v_cycle(r, half_preconditioned_);
    multigrid_.queue_v_cycle(half_preconditioned_, z);
  });
  const IterationState now = iteration_.state().download().front();
  state_.iterates.back().alpha = now.alpha;
  return now.largest_z;
}

double Inpainter::start_iterating() {
  queue_matrix(-1, u_, iteration_.residual());
  iteration_.queue_restart();
  return estimate_error();
}

void Inpainter::iterate() {
  if (state_.iterates.empty()) {
    build_matrix();
    Iterate& first = state_.iterates.emplace_back();
    state_.first_error = first.error = start_iterating();
    state_.is_solved =
        first.error == 0 && (settings_.method == Method::harmonic || state_.unknown_pixels == 0);
    first.position = state_.is_solved ? 1 : 0;
    return;
  }
  iteration_.queue_update(std::bind_front(&Inpainter::queue_matrix, this, 1.0F), u_);
  Iterate& now = state_.iterates.emplace_back(state_.iterates.back());
  now.error = estimate_error();
  // In a large hole, rounding takes the biharmonic's running residual away from the true one.
  if (now.error <= tolerance() && state_.equation == Method::biharmonic && state_.checks++ < max_checks)
    now.error = start_iterating();

  const bool has_two_parts = settings_.method == Method::biharmonic;
  const Interval part = !has_two_parts
                            ? Interval{0, 1}
                            : (state_.equation == Method::harmonic ? Interval{0, 0.7} : Interval{0.7, 1});
  // The harmonic answer need only be rough, if it is just the start.
  const double wanted = state_.equation == settings_.method ? tolerance() : 20 * tolerance();
  if (now.error > wanted && state_.iterates.size() <= max_iterations) {
    // The eye sees only large errors, so the harmonic part lingers on those. The rest is paced by digits.
    const double power = state_.equation == Method::harmonic ? 0.5 : 0.05;
    const double done = Interval{std::pow(state_.first_error, power), std::pow(wanted, power)}.fraction_of(
        std::pow(now.error, power));
    now.position =
        std::max(now.position, part.at(state_.first_error > wanted ? std::clamp(done, 0.0, 0.999) : 0));
    return;
  }
  now.position = part.high;
  state_.is_solved = state_.equation == settings_.method;
  if (state_.is_solved) return;
  state_.equation = settings_.method;
  state_.first_error = start_iterating();
}

void Inpainter::advance(const Goal& goal) {
  const auto deadline = std::chrono::steady_clock::now() + goal.budget;
  const auto reached = [this] { return state_.iterates.empty() ? 0 : state_.iterates.back().position; };
  while (!state_.is_solved && reached() < goal.position && progress().steps < goal.steps) {
    iterate();
    if (std::chrono::steady_clock::now() > deadline) break;
  }
  state_.position = std::max(state_.position, std::min(reached(), goal.position));
}

Progress Inpainter::progress() const {
  const auto iterations = std::max<std::int64_t>(std::ssize(state_.iterates) - 1, 0);
  return {.position = state_.position,
          .steps = iterations,
          .work = static_cast<double>(iterations) * state_.unknown_pixels,
          .complete = state_.position >= 1,
          .step_fraction = 0.05};
}

/// A handful of iterations would make a jerky film. So the picture moves along the last one's own search
/// direction, with the square root of the error falling evenly. This says how far back from its end that is.
double Inpainter::step_back() const {
  if (state_.iterates.size() < 2 || state_.position >= state_.iterates.back().position) return 0;
  const Iterate& after = state_.iterates.back();
  const Iterate& before = state_.iterates[state_.iterates.size() - 2];
  const double ratio = before.error > 0 ? std::clamp(after.error / before.error, 0.01, 0.99) : 0.99;
  const double done = std::max(Interval{before.position, after.position}.fraction_of(state_.position), 0.0);
  return after.alpha * (std::pow(std::lerp(1.0, std::sqrt(ratio), done), 2) - ratio) / (1 - ratio);
}

Snapshot Inpainter::snapshot(std::span<const std::string> fields) {
  const SimulationType& type = simulation_type();
  const Size size = known_.header.size;
  const GridLevel level = multigrid_.level();
  const Buffer<float>& mask = *state_.mask;
  const Buffer<std::uint32_t>& known = *known_.high;
  Snapshot snapshot{.progress = progress(), .inputs = reports_};

  const PackedPicture result = known_.blank();
  launch<store_pixels>(device(), size, level, known_.format(), static_cast<float>(step_back()), mask, u_,
                       iteration_.direction(), known, std::as_const(*known_.low), *result.high, *result.low);
  snapshot.images.push_back(result.as_image(type.field("result")));
  // Where the damage was done here, the pixels under it are the right answer.
  const bool knows_truth = settings_.damage != Damage::none && settings_.mask.path.empty();
  if (std::ranges::count(fields, "masked") > 0) {
    const auto marked = std::make_shared<Buffer<std::uint32_t>>(device(), size.count());
    // Lone pixels show best on black.
    const std::uint32_t cover = settings_.damage == Damage::scatter ? 0xFF000000U : 0xFFFFFFFFU;
    launch<mark_mask>(device(), size, level, knows_truth ? cover : 0U, mask, known, *marked);
    snapshot.images.push_back(
        {&type.field("masked"), size, marked, known_.extent(), snapshot.images.front().legend});
  }
  if (std::ranges::count(fields, "unknown") > 0) {
    const auto values = std::make_shared<Buffer<float>>(device(), size.count());
    launch<mask_to_field>(device(), size, level, mask, *values);
    snapshot.fields.push_back({.info = &type.field("unknown"),
                               .size = size,
                               .extent = known_.extent(),
                               .values = values,
                               .range = {0, 1},
                               .legend = snapshot.images.front().legend});
  }

  Table convergence{type.plots.front(),
                    {{{"iteration", "Iteration"}}, {{"error", "Estimated error", "levels"}}},
                    Table::Plot::logarithmic_lines};
  for (const Iterate& each : state_.iterates) {
    convergence.columns[0].values.push_back(static_cast<double>(convergence.rows()));
    convergence.columns[1].values.push_back(each.error);
  }
  snapshot.tables.push_back(std::move(convergence));
  const double error = state_.iterates.empty() ? NAN : state_.iterates.back().error;
  snapshot.scalars = {
      {{"masked_fraction", "Fraction masked"}, state_.unknown_pixels / static_cast<double>(size.count())},
      {{"iterations", "Iterations"}, static_cast<double>(progress().steps)},
      {{"error", "Estimated error", "levels"}, error}};
  if (knows_truth && state_.unknown_pixels > 0) {
    Buffer<float> squares(device(), size.count());
    launch<squared_pixel_change>(device(), size, size.x, known, std::as_const(*result.high), squares);
    snapshot.scalars.push_back(
        {{"psnr", "PSNR in the holes", "dB"},
         10 * std::log10(255.0 * 255 * state_.unknown_pixels / device().sum(squares))});
  }
  if (state_.unknown_pixels == 0)
    snapshot.notes.emplace_back("Nothing is masked yet. Paint over what should go, or give a mask.");
  if (state_.is_solved && error > tolerance())
    snapshot.notes.push_back(
        formatted("The solver stopped after {} iterations, with an error of about {:.2g} levels.",
                  max_iterations, error));
  device().finish();
  return snapshot;
}

void Inpainter::update(const Setup& setup) {
  const InpaintSettings settings = inpaint_parameters().read(setup.parameters);
  std::vector<BrushStroke> strokes =
      strokes_of("strokes", settings.strokes, setup.definitions, farthest_stroke_pixels);
  const auto solving = [](const InpaintSettings& each) {
    return std::tuple(each.widen, each.method, each.tolerance);
  };
  if (strokes != strokes_ || solving(settings) != solving(settings_)) set_mask(settings.widen, strokes);
  settings_ = settings;
  strokes_ = std::move(strokes);
}

Checkpoint Inpainter::save() const {
  Saved saved{state_, u_.saved()};
  if (!state_.iterates.empty()) saved.iteration = iteration_.save();
  return {saved, u_.bytes() * (saved.iteration ? 1 + ConjugateGradients::vector_count : 1)};
}

void Inpainter::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  state_ = saved.state;
  u_.copy_from(*saved.u);
  if (saved.iteration) {
    build_matrix();
    iteration_.restore(*saved.iteration);
  }
  device().finish();
}

}  // namespace warpglass::inpaint
