// The registration simulation: it works from the coarsest level of the pyramids to the finest, a step at a
// time.
#include "compute/simulations/imaging/register/register.h"

#include "compute/base/files.h"
#include "compute/base/text.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/imaging/register/fit.h"
#include "compute/simulations/imaging/register/outputs.h"

namespace warpglass::registration {
namespace {

const Quantity cost_plot{"cost", "Cost"};

/// One step of a run. All are planned beforehand, so that its position is a fraction.
struct PlannedStep {
  int level;
  std::optional<GaussNewton> new_fit;  ///< Set on the first step of each rigid or affine fit.
  bool bends = false;
  double duration = 1;  ///< Steps that move the picture visibly take more of the run.
  double end = 0;       ///< The run's position after it.
};

std::vector<PlannedStep> plan_steps(const PicturePair& pictures, const RegistrationSettings& settings) {
  const bool is_rigid = settings.method == Method::rigid;
  const bool bends = settings.method == Method::deformable;
  const int coarsest = pictures.coarsest_level();
  // Demons take many steps, and pixels past a million would add more noise than detail.
  const int finest = bends ? std::min(pictures.fixed.level_within(1.1e6), coarsest) : 0;
  std::vector<PlannedStep> plan;
  const auto add_fit = [&](int steps, int level, bool rigid, double longest_step, double duration) {
    plan.insert(plan.end(), steps, {.level = level, .duration = duration})->new_fit =
        GaussNewton(level, rigid, longest_step, level == 0 ? 0.002 : 0.01);
  };
  // The first steps are short, so that the eye can follow them.
  if (!settings.search) add_fit(72, coarsest, true, 0.15, 1);
  for (int level = coarsest; level >= finest; --level) {
    const bool is_large = pictures.fixed.levels[level].size.count() > 2'000'000;
    add_fit(is_large ? 5 : 16, level, is_rigid, level == coarsest ? 0.5 : 1, level == coarsest ? 1 : 0.2);
  }
  for (int level = std::max(coarsest - 1, finest); bends && level >= finest; --level)
    plan.insert(plan.end(), level == finest ? 40 : 60,
                {.level = level, .bends = true, .duration = level == coarsest - 1 ? 1.5 : 0.4});
  double total = 0;
  for (PlannedStep& step : plan) step.end = total += step.duration;
  for (PlannedStep& step : plan) step.end /= total;
  return plan;
}

/// What a tool needs of the run.
struct Pose {
  Affine affine;
  Point shift;
  Point centre;
};

class Registration final : public Simulation {
 public:
  Registration(Device& device, RegistrationSettings settings)
      : settings_(std::move(settings)),
        matcher_(device, PicturePair::open(device, settings_), settings_.metric),
        plan_(plan_steps(matcher_.pictures(), settings_)) {
    state_.transform = matcher_.transform_of(
        matcher_.pictures().with_shift(Affine::rotation(settings_.start_angle), settings_.start_shift));
    state_.path = {state_.transform.affine};
  }

  void advance(const Goal& goal) override {
    const auto deadline = std::chrono::steady_clock::now() + goal.budget;
    while (!goal.reached_by(progress())) {
      take_step(plan_[state_.steps]);
      if (std::chrono::steady_clock::now() > deadline) break;
    }
  }

  [[nodiscard]] Progress progress() const override {
    return {.position = state_.steps == 0 ? 0 : plan_[state_.steps - 1].end,
            .steps = state_.steps,
            .work = state_.work,
            .complete = state_.steps == std::ssize(plan_),
            .step_fraction = 1e-6};
  }

  void update(const Setup& setup) override { settings_ = registration_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> fields) override {
    const PicturePair& pictures = matcher_.pictures();
    const Affine& affine = state_.transform.affine;
    Snapshot snapshot{.progress = progress(),
                      .inputs = pictures.reports,
                      .details = Pose{affine, pictures.shift_of(affine), centre_of(pictures.fixed.size())}};
    snapshot.tables.push_back({cost_plot,
                               {{{"step", "step"}, state_.measured_steps}, {cost_plot, state_.costs}},
                               Table::Plot::lines});
    add_pictures(snapshot, fields, matcher_, state_.transform);
    if (std::ranges::count(fields, "landscape") > 0)
      add_landscape(snapshot, matcher_, settings_.landscape_axes, state_.path);
    add_figures(snapshot, matcher_, state_.transform, settings_, state_.is_beaten);
    if (settings_.fixed.path.empty() != settings_.moving.path.empty())
      snapshot.notes.emplace_back(
          "There is only one picture so far, so it is matched with itself. Drop the other one here.");
    matcher_.device().finish();
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {state_, state_.transform.displacement->bytes() + state_.path.size() * sizeof(Affine)};
  }
  void restore(const Checkpoint& checkpoint) override {
    state_ = std::any_cast<const State&>(checkpoint.state);
  }

 private:
  struct State {
    int steps = 0;
    double work = 0;
    Transform transform;
    GaussNewton fit{0, true, 0, 0};
    std::vector<Affine> path;
    std::vector<double> measured_steps;
    std::vector<double> costs;
    bool is_beaten = false;
  };

  void take_step(const PlannedStep& step) {
    const double work_before = matcher_.work();
    Transform& transform = state_.transform;
    if (state_.steps == 0 && settings_.search)
      transform.affine = search_for_start(matcher_, transform.affine, settings_.method == Method::rigid);
    if (step.new_fit) state_.fit = *step.new_fit;
    if (step.bends || !state_.fit.has_converged()) {
      const Match match = step.bends ? demons_step(matcher_, step.level, settings_.smoothness, transform)
                                     : state_.fit.step(matcher_, transform.affine);
      state_.measured_steps.push_back(state_.steps);
      state_.costs.push_back(match.cost);
      if (!step.bends) state_.path.push_back(transform.affine);
    }
    ++state_.steps;
    state_.work += matcher_.work() - work_before;
    if (progress().complete) state_.is_beaten = finds_better_fit(matcher_, transform);
  }

  RegistrationSettings settings_;
  Matcher matcher_;
  std::vector<PlannedStep> plan_;
  State state_;
};

/// Starts again from where the drag leaves the moving picture. A drag on the landscape is left to the
/// camera, and a click there starts from that point.
Values drag_picture(const Drag& drag, bool turns) {
  const auto* pose = std::any_cast<Pose>(&drag.snapshot->details);
  const std::string& shown = drag.field->quantity.name;
  if (pose == nullptr || shown.starts_with("inverse") || (shown == "landscape") != drag.is_click) return {};
  Point shift = pose->shift;
  double degrees = pose->affine.degrees();
  if (shown == "landscape") {
    shift.x = drag.to.x;
    (drag.parameters.at("landscape_axes") == "two-shifts" ? shift.y : degrees) = drag.to.y;
  } else if (turns) {
    const auto bearing = [pose](Point p) { return std::atan2(p.y - pose->centre.y, p.x - pose->centre.x); };
    degrees -= (bearing(drag.to) - bearing(drag.from)) / radians_per_degree;
  } else {
    // What was under the cursor stays under it.
    shift = {shift.x + pose->affine(drag.from).x - pose->affine(drag.to).x,
             shift.y + pose->affine(drag.from).y - pose->affine(drag.to).y};
  }
  const auto rounded = [](double value) { return std::round(10 * value) / 10; };
  return {{"search", false},
          {"start_shift", Value::pair(rounded(shift.x), rounded(shift.y))},
          {"start_angle", rounded(std::remainder(degrees, 360))}};
}

/// The first picture is the fixed one, and the second the moving one. A third begins a new pair.
Values take_picture(const Values& values, const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") return {};
  Values changes{{"search", true}, {"start_shift", Value::pair(0, 0)}, {"start_angle", 0}};
  const bool has_fixed = values.at("fixed") != "";
  if (has_fixed && values.at("moving") != "") changes["moving"] = "";
  changes[has_fixed && values.at("moving") == "" ? "moving" : "fixed"] = path.string();
  return changes;
}

void require_both_pictures(const Setup& setup) {
  const RegistrationSettings settings = registration_parameters().read(setup.parameters);
  if (settings.fixed.path.empty() != settings.moving.path.empty())
    throw InputError(settings.fixed.path.empty() ? "fixed" : "moving",
                     "registration needs two pictures, and this one is not given");
}

/// For each pixel, a step reads both pictures, and writes and reads the warped one and the residual.
KernelProfile profile_of_kernels(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {
      .answers = {"map_x", "map_y"},
      .bytes = 40,
      .operations = 100,
      .cost_note = "These are for a Gauss–Newton step. Small levels wait on launches, and not on memory."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "register",
      .label = "Image registration",
      .timing = Timing(Timing::Kind::work),
      .length_unit = "px",
      .work_unit = "pixels",
      .parameters = registration_parameters().parameters(),
      .fields = output_infos(),
      .plots = {cost_plot},
      .tools = {{"move", "Move", "Drag the moving picture away, and it slides back", Tool::Gesture::drag,
                 [](const Drag& drag) { return drag_picture(drag, false); }},
                {"turn", "Turn", "Drag round the middle to turn the moving picture", Tool::Gesture::drag,
                 [](const Drag& drag) { return drag_picture(drag, true); }}},
      .kernel_profile = profile_of_kernels,
      .take_dropped_file = take_picture,
      .check_before_compute = require_both_pictures,
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<Registration>(device, registration_parameters().read(setup.parameters));
      }};
  return type;
}

}  // namespace warpglass::registration
