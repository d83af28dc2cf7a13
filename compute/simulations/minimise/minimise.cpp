#include "compute/simulations/minimise/minimise.h"

#include "compute/base/error.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/minimise/benchmarks.h"
#include "compute/simulations/minimise/fit/outputs.h"
#include "compute/simulations/minimise/names.h"
#include "compute/simulations/minimise/studies/printed.h"
#include "compute/simulations/minimise/studies/series.h"
#include "compute/simulations/minimise/tables.h"
#include "compute/simulations/minimise/tools.h"
#include "compute/simulations/minimise/views/scenery.h"

namespace warpglass::minimise {
namespace {

/// One simplex, one search or a study of many; and views of the landscape that they are in.
class Minimiser final : public Simulation {
 public:
  Minimiser(Device& device, const Setup& setup)
      : settings_(search_parameters().read(setup.parameters)),
        problem_(std::make_shared<const Problem>(settings_, setup.definitions)),
        fold_(blaming("fold",
                      [&] {
                        const bool has_table = problem_->data && !problem_->data->image;
                        return Formula(has_table ? settings_.fold.text : "0",
                                       variables_of(problem_->axes, problem_->data.get()), setup.definitions);
                      })),
        printed_(*problem_, settings_, setup.definitions),
        objective_(device, problem_),
        slices_(objective_),
        state_{.work = first_work(setup.definitions)} {}

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const auto start = std::chrono::steady_clock::now();
    if (auto* walk = std::get_if<Walk>(&state_.work)) walk->move(*problem_);
    if (auto* search = std::get_if<Search>(&state_.work))
      search->advance(goal.position, goal.budget, settings_.kernels);
    if (auto* series = std::get_if<Series>(&state_.work)) series->advance(goal.budget, settings_.kernels);
    state_.time += std::chrono::steady_clock::now() - start;
    if (const auto* search = std::get_if<Search>(&state_.work);
        search != nullptr && search->finished() && !search->settled_best()) {
      throw InputError(problem_->data ? "model" : "function",
                       problem_->valid ? "it is masked, NaN or infinite at every point that was tried"
                                       : "it is NaN or infinite at every point that was tried");
    }
  }

  [[nodiscard]] Progress progress() const override {
    Progress progress = std::visit(
        [](const auto& work) {
          return Progress{.position = work.fraction_done(),
                          .work = 1.0 * work.evaluations(),
                          .complete = work.finished()};
        },
        state_.work);
    if (const auto* walk = std::get_if<Walk>(&state_.work)) {
      progress.steps = std::ssize(walk->moves()) - 1;
      progress.stride = 1e-12;
    }
    return progress;
  }

  void update(const Setup& setup) override {
    const SearchSettings settings = search_parameters().read(setup.parameters);
    const Plan plan = plan_for(settings);
    // A map of starts lies in the plane of the landscape, and moves with it.
    if (const auto* search = std::get_if<Search>(&state_.work);
        search != nullptr && search->plan().starts.map != plan.starts.map)
      state_ = {Search(objective_, plan)};
    settings_ = settings;
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    Findings findings = findings_now();
    const Standpoint standpoint = standpoint_for(findings);
    Snapshot snapshot{.progress = progress(), .details = standpoint};
    if (const auto* series = std::get_if<Series>(&state_.work)) series->report(snapshot);
    if (findings.walk != nullptr) snapshot.tables.push_back(table_of_moves(*findings.walk));
    add_scenery(snapshot, objective_.device(), slices_, standpoint, findings, fields);
    snapshot.tables.push_back(profile_of(slices_, standpoint, findings));
    add_results(snapshot, findings);
    if (problem_->data) {
      add_model(snapshot, objective_, standpoint.point, fold_);
      add_parameters(snapshot, *problem_, findings.search);
    }
    add_absent_fields(snapshot, objective_.device(), standpoint,
                      findings.search != nullptr && findings.search->plan().method == SearchMethod::simplex);
    if (!problem_->rounding.empty() && settings_.method != SearchMethod::simplex)
      snapshot.notes.push_back(problem_->rounding + ".");
    printed_.add_to(snapshot, *problem_, findings.minima, state_.time);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    const auto* search = std::get_if<Search>(&state_.work);
    const auto* series = std::get_if<Series>(&state_.work);
    const double bytes =
        (search != nullptr ? search->bytes() : 0) + (series != nullptr ? series->bytes() : 0);
    return {std::make_shared<const State>(state_), sizeof(State) + static_cast<std::size_t>(bytes)};
  }

  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
  }

 private:
  using Work = std::variant<Walk, Search, Series>;
  struct State {
    Work work;
    Seconds time{0};
  };

  [[nodiscard]] Work first_work(const Definitions& definitions) const {
    const Plan plan = plan_for(settings_);
    if (!settings_.start.source.list().empty()) {
      const Coordinates start =
          blaming("start", [&] { return read_point(settings_.start, problem_->dimension(), definitions); });
      return Walk(*problem_, problem_->clamped(problem_->places_of(start)), settings_.step);
    }
    return settings_.study == StudyKind::none ? Work(Search(objective_, plan))
                                              : Work(Series(objective_, settings_, definitions));
  }

  [[nodiscard]] Coordinates stated_point(const SearchSettings& settings) const {
    return problem_->clamped(problem_->places_of(
        {settings.slice_x, settings.slice_y, settings.slice_z, settings.slice_v, settings.slice_w}));
  }

  /// Throws InputError.
  [[nodiscard]] std::vector<int> pair_of(const SearchSettings& settings) const {
    std::vector<int> axes = blaming(
        "pair", [&] { return axes_led_by({settings.pair.x, settings.pair.y}, problem_->dimension()); });
    axes.resize(std::min<std::size_t>(axes.size(), 2));
    return axes;
  }

  [[nodiscard]] Plan plan_for(const SearchSettings& settings) const {
    Plan plan = Plan::of(*problem_, settings, settings.grid);
    const std::vector<int> pair = pair_of(settings);
    if (settings.method != SearchMethod::simplex || settings.layout != StartLayout::grid) return plan;
    Starts::Map& map = plan.starts.map.emplace(pair.front(), pair.back(), stated_point(settings));
    for (const int axis : pair) map.through[axis] = 0;
    return plan;
  }

  [[nodiscard]] Findings findings_now() const {
    const auto* series = std::get_if<Series>(&state_.work);
    Findings findings{series != nullptr ? series->shown() : std::get_if<Search>(&state_.work),
                      std::get_if<Walk>(&state_.work)};
    if (findings.walk != nullptr) {
      const Sample lowest =
          problem_->sample(problem_->clamped(findings.walk->moves().back().after.front().point));
      if (std::isfinite(lowest.value)) findings.minima = {lowest};
    }
    if (const Search* search = findings.search) {
      const bool is_close = settings_.close_up && search->close_up() != nullptr;
      findings.sweep = is_close ? search->close_up() : search->sweep();
      findings.errors = is_close ? search->errors() : nullptr;
      findings.minima = search->minima();
      findings.reached = search->values_reached();
    }
    return findings;
  }

  [[nodiscard]] Standpoint standpoint_for(const Findings& findings) const {
    Standpoint standpoint{problem_,
                          {},
                          stated_point(settings_),
                          pair_of(settings_),
                          {},
                          settings_.show,
                          findings.errors != nullptr};
    const Plan plan = plan_for(settings_);
    if (problem_->dimension() > 2) standpoint.triple.assign(plan.order.begin(), plan.order.begin() + 3);
    if (settings_.follow && findings.walk != nullptr && !findings.minima.empty())
      standpoint.point = findings.minima.front().point;
    if (settings_.follow && findings.search != nullptr)
      standpoint.point = findings.search->settled_best().value_or(Sample{standpoint.point}).point;
    for (const Ruler& ruler : standpoint.is_close_up ? findings.sweep->rulers() : plan.rulers) {
      double& place = standpoint.point[standpoint.box.size()];
      place = std::clamp(place, ruler.ends.low, ruler.ends.high);
      standpoint.box.push_back(ruler.ends);
    }
    return standpoint;
  }

  void add_results(Snapshot& snapshot, const Findings& findings) const {
    const auto* series = std::get_if<Series>(&state_.work);
    Sample best = findings.minima.empty() ? Sample{} : findings.minima.front();
    if (series != nullptr) best = series->best();
    Value::List point;
    for (int axis = 0; axis < problem_->dimension() && std::isfinite(best.value); ++axis)
      point.emplace_back(problem_->axes[axis].coordinate_at(best.point[axis]));
    snapshot.scalars.insert(snapshot.scalars.begin(),
                            {{{"best_value", problem_->data ? "Best χ²" : "Best value"},
                              point.empty() ? NAN : best.value * problem_->value_unit()},
                             {{"best_point", "Best point"}, point},
                             {{"success_rate", "Success rate"},
                              series != nullptr ? NAN : success_rate_of(*problem_, findings.reached)},
                             {{"evaluations", "Evaluations"}, std::round(snapshot.progress.work)}});
    const bool wanders =
        findings.search != nullptr && findings.search->plan().method == SearchMethod::simplex;
    const auto add_minima = [&] {
      snapshot.tables.push_back(table_of_samples(plots::minima, *problem_, findings.minima));
    };
    // The strip shows the first few tables.
    if (!wanders) add_minima();
    if (findings.search != nullptr && series == nullptr) {
      add_tables(snapshot, *problem_, *findings.search, findings.reached);
      add_sweep_scalars(snapshot, *problem_, *findings.search);
    }
    if (wanders) add_minima();
  }

  SearchSettings settings_;
  std::shared_ptr<const Problem> problem_;
  Formula fold_;
  Printed printed_;
  Objective objective_;
  Slices slices_;
  State state_;
};

FieldInfo landscape_field(const char* name, const char* label, const char* height = "") {
  return {.quantity = {name, label}, .height = height, .is_landscape = true};
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  KernelProfile kernel_profile{
      .kernel_key = "kernels",
      .answers = {"best_value", "sweep"},
      .cost_note =
          "Operations are counted as the formula is written. The compiler lifts some out of the inner loop."};
  const auto* standpoint = std::any_cast<Standpoint>(&snapshot.details);
  if (standpoint == nullptr) return kernel_profile;
  const Problem& problem = *standpoint->problem;
  const auto count = std::ranges::count_if(problem.formula.nodes(), [](const Formula::Node& node) {
    return operand_count(node.operation) > 0 && node.depends_on != 0;
  });
  kernel_profile.operations =
      static_cast<double>(count) * static_cast<double>(problem.data ? problem.data->size() : 1);
  // Only the maps are written, and they have two dimensions.
  const double side = values.at("grid").is_number() ? values.at("grid").number() : 100;
  kernel_profile.bytes = sizeof(float) / std::pow(side, std::max(problem.dimension() - 2, 0));
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "minimise",
      .label = "Minimisation",
      .timing = Timing::fraction_of_work,
      .work_unit = "evaluations",
      .results_version = 2,
      .parameters = search_parameters().parameters(),
      .variables =
          [](const Values& values) {
            return names_in(with_defaults(search_parameters().parameters(), values));
          },
      .fields = {landscape_field("landscape", "Landscape"),
                 landscape_field("sweep", "Lowest value found", "landscape"),
                 landscape_field("corner", "Corner plot"),
                 landscape_field("volume", "Volume"),
                 landscape_field("reached", "Value reached"),
                 {{"basins", "Basins"}, FieldScale::linear, "magma"},
                 {{"data", "Data"}, FieldScale::linear, "inferno"},
                 {{"model", "Model"}, FieldScale::linear, "inferno"},
                 {{"residual", "Residual"}, FieldScale::diverging, "glow"}},
      .plots = {plots::profile, plots::minima, plots::found, plots::lowest, plots::levels, plots::moves,
                plots::fit, plots::residuals, plots::parameters, plots::race, plots::race_gap,
                plots::standings, plots::timing, plots::convergence, plots::grid_minima, plots::rules,
                plots::printed, plots::printed_minima},
      .tools = landscape_tools(),
      .benchmarks = minimise_benchmarks(),
      .kernel_profile = kernel_profile_of,
      .require_settled =
          [](const Setup& setup) {
            const SearchSettings settings = search_parameters().read(setup.parameters);
            if (settings.method == SearchMethod::simplex) return;
            if (const Problem problem(settings, setup.definitions); !problem.rounding.empty())
              throw InputError(problem.data ? "model" : "function", problem.rounding);
          },
      .create = [](Device& device,
                   const Setup& setup) { return std::make_unique<Minimiser>(device, setup); }};
  return type;
}

}  // namespace warpglass::minimise
