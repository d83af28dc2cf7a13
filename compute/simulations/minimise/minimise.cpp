// Connects the searches to the rest of the program: it advances them, and gathers each snapshot's outputs.
#include "compute/simulations/minimise/minimise.h"

#include "compute/base/error.h"
#include "compute/core/kernel_profile.h"
#include "compute/core/sharing/shared_run.h"
#include "compute/simulations/minimise/outputs.h"
#include "compute/simulations/minimise/studies/printed.h"
#include "compute/simulations/minimise/studies/runner.h"
#include "compute/simulations/minimise/views/views.h"

namespace warpglass::minimise {
namespace {

/// Runs one traced simplex, one search or a study of many searches, and draws the landscape round it.
class Minimiser final : public Simulation {
 public:
  Minimiser(Device& device, const Setup& setup)
      : settings_(search_parameters().read(setup.parameters)),
        problem_(std::make_shared<const Problem>(settings_, setup.definitions)),
        fold_(with_error_key("fold",
                             [&] {
                               const bool has_table = problem_->data && !problem_->data->image;
                               return Formula(has_table ? settings_.fold.text : "0",
                                              variables_of(problem_->axes, problem_->data.get()),
                                              setup.definitions);
                             })),
        printed_(*problem_, settings_, setup.definitions),
        objective_(device, problem_),
        slices_(objective_),
        state_{.work = initial_work(setup.definitions)} {}

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const auto start = std::chrono::steady_clock::now();
    if (auto* trace = std::get_if<SimplexTrace>(&state_.work)) trace->move(*problem_);
    if (auto* search = std::get_if<Search>(&state_.work))
      search->advance(goal.position, goal.budget, settings_.kernels);
    if (auto* study = std::get_if<StudyRunner>(&state_.work)) study->advance(goal.budget, settings_.kernels);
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
    if (const auto* trace = std::get_if<SimplexTrace>(&state_.work)) {
      progress.steps = std::ssize(trace->moves()) - 1;
      progress.step_fraction = 1e-12;
    }
    return progress;
  }

  void update(const Setup& setup) override {
    const SearchSettings settings = search_parameters().read(setup.parameters);
    const SearchPlan plan = plan_for(settings);
    // A map of starts lies in the plane that is shown, so the search begins again when that plane moves.
    if (const auto* search = std::get_if<Search>(&state_.work);
        search != nullptr && search->plan().starts.map != plan.starts.map)
      state_ = {Search(objective_, plan)};
    settings_ = settings;
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    SearchResults results = current_results();
    const ViewState view = view_for(results);
    Snapshot snapshot{.progress = progress(), .details = view};
    if (const auto* study = std::get_if<StudyRunner>(&state_.work)) study->report(snapshot);
    if (results.trace != nullptr) snapshot.tables.push_back(table_of_moves(*results.trace));
    add_views(snapshot, objective_.device(), slices_, view, results, fields);
    snapshot.tables.push_back(profile_of(slices_, view, results));
    add_results(snapshot, results);
    if (problem_->data) {
      add_model(snapshot, objective_, view.point, fold_);
      add_parameters(snapshot, *problem_, results.search);
    }
    add_absent_fields(snapshot, view,
                      results.search != nullptr && results.search->plan().method == SearchMethod::simplex);
    if (!problem_->precision_warning.empty() && settings_.method != SearchMethod::simplex)
      snapshot.notes.push_back(problem_->precision_warning + ".");
    if (const auto* search = std::get_if<Search>(&state_.work);
        search != nullptr && search->grid_search() != nullptr)
      search->grid_search()->queue().add_to(snapshot);
    printed_.add_to(snapshot, *problem_, results.minima, state_.time);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    const auto* search = std::get_if<Search>(&state_.work);
    const auto* study = std::get_if<StudyRunner>(&state_.work);
    const double bytes = (search != nullptr ? search->bytes() : 0) + (study != nullptr ? study->bytes() : 0);
    return {std::make_shared<const State>(state_), sizeof(State) + static_cast<std::size_t>(bytes)};
  }

  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
  }

 private:
  using Work = std::variant<SimplexTrace, Search, StudyRunner>;
  struct State {
    Work work;
    Seconds time{0};
  };

  [[nodiscard]] Work initial_work(const Definitions& definitions) const {
    const SearchPlan plan = plan_for(settings_);
    if (!settings_.start.source.list().empty()) {
      const Coordinates start = with_error_key(
          "start", [&] { return read_point(settings_.start, problem_->dimension(), definitions); });
      return SimplexTrace(*problem_, problem_->clamped(problem_->positions_of(start)), settings_.step);
    }
    return settings_.study == StudyKind::none ? Work(Search(objective_, plan))
                                              : Work(StudyRunner(objective_, settings_, definitions));
  }

  [[nodiscard]] Coordinates slice_point(const SearchSettings& settings) const {
    return problem_->clamped(problem_->positions_of(
        {settings.slice_x, settings.slice_y, settings.slice_z, settings.slice_v, settings.slice_w}));
  }

  /// The two axes of the maps, or the only axis in one dimension. Throws InputError.
  [[nodiscard]] std::vector<int> pair_of(const SearchSettings& settings) const {
    std::vector<int> axes = with_error_key("pair", [&] {
      return axes_starting_with({settings.pair.x, settings.pair.y}, problem_->dimension());
    });
    axes.resize(std::min<std::size_t>(axes.size(), 2));
    return axes;
  }

  [[nodiscard]] SearchPlan plan_for(const SearchSettings& settings) const {
    SearchPlan plan = SearchPlan::of(*problem_, settings, settings.grid);
    plan.sharing = settings;
    const std::vector<int> pair = pair_of(settings);
    if (settings.method != SearchMethod::simplex || settings.layout != StartLayout::grid) return plan;
    Starts::Map& map = plan.starts.map.emplace(pair.front(), pair.back(), slice_point(settings));
    for (const int axis : pair) map.through[axis] = 0;
    return plan;
  }

  [[nodiscard]] SearchResults current_results() const {
    const auto* study = std::get_if<StudyRunner>(&state_.work);
    SearchResults results{study != nullptr ? study->shown() : std::get_if<Search>(&state_.work),
                          std::get_if<SimplexTrace>(&state_.work)};
    if (results.trace != nullptr) {
      const Sample lowest =
          problem_->sample(problem_->clamped(results.trace->moves().back().after.front().point));
      if (std::isfinite(lowest.value)) results.minima = {lowest};
    }
    if (const Search* search = results.search) {
      const bool is_close_up = settings_.close_up && search->close_up() != nullptr;
      results.grid_search = is_close_up ? search->close_up() : search->grid_search();
      results.errors = is_close_up ? search->errors() : nullptr;
      results.minima = search->minima();
      results.reached = search->values_reached();
    }
    return results;
  }

  [[nodiscard]] ViewState view_for(const SearchResults& results) const {
    ViewState view{problem_,
                   {},
                   slice_point(settings_),
                   pair_of(settings_),
                   {},
                   settings_.show,
                   results.errors != nullptr};
    const SearchPlan plan = plan_for(settings_);
    if (problem_->dimension() > 2) view.triple.assign(plan.order.begin(), plan.order.begin() + 3);
    if (settings_.follow && results.trace != nullptr && !results.minima.empty())
      view.point = results.minima.front().point;
    if (settings_.follow && results.search != nullptr)
      view.point = results.search->settled_best().value_or(Sample{view.point}).point;
    for (const GridAxis& grid_axis : view.is_close_up ? results.grid_search->grid_axes() : plan.grid_axes) {
      double& position = view.point[view.box.size()];
      position = std::clamp(position, grid_axis.ends.low, grid_axis.ends.high);
      view.box.push_back(grid_axis.ends);
    }
    return view;
  }

  void add_results(Snapshot& snapshot, const SearchResults& results) const {
    const auto* study = std::get_if<StudyRunner>(&state_.work);
    Sample best = results.minima.empty() ? Sample{} : results.minima.front();
    if (study != nullptr) best = study->best();
    Value::List point;
    for (int axis = 0; axis < problem_->dimension() && std::isfinite(best.value); ++axis)
      point.emplace_back(problem_->axes[axis].coordinate_at(best.point[axis]));
    snapshot.scalars.insert(snapshot.scalars.begin(),
                            {{{"best_value", problem_->data ? "Best χ²" : "Best value"},
                              point.empty() ? NAN : best.value * problem_->value_unit()},
                             {{"best_point", "Best point"}, point},
                             {{"success_rate", "Success rate"},
                              study != nullptr ? NAN : success_rate_of(*problem_, results.reached)},
                             {{"evaluations", "Evaluations"}, std::round(snapshot.progress.work)}});
    const bool is_multi_start =
        results.search != nullptr && results.search->plan().method == SearchMethod::simplex;
    const auto add_minima = [&] {
      snapshot.tables.push_back(table_of_samples(plots::minima, *problem_, results.minima));
    };
    // The strip of plots shows only the first few tables, so their order matters.
    if (!is_multi_start) add_minima();
    if (results.search != nullptr && study == nullptr) {
      add_tables(snapshot, *problem_, *results.search, results.reached);
      add_grid_scalars(snapshot, *problem_, *results.search);
    }
    if (is_multi_start) add_minima();
  }

  SearchSettings settings_;
  std::shared_ptr<const Problem> problem_;
  Formula fold_;
  PrintedFigures printed_;
  Objective objective_;
  SliceCache slices_;
  State state_;
};

OutputInfo landscape_field(const char* name, const char* label, const char* height = "") {
  return {.quantity = {name, label}, .height = height, .is_landscape = true};
}

KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  KernelProfile kernel_profile{
      .kernel_key = "kernels",
      .answers = {"best_value", "sweep"},
      .cost_note =
          "Operations are counted as the formula is written. The compiler lifts some out of the inner loop."};
  const auto* view = std::any_cast<ViewState>(&snapshot.details);
  if (view == nullptr) return kernel_profile;
  const Problem& problem = *view->problem;
  const auto count = std::ranges::count_if(problem.formula.nodes(), [](const Formula::Node& node) {
    return operand_count(node.operation) > 0 && node.depends_on != 0;
  });
  kernel_profile.operations =
      static_cast<double>(count) * static_cast<double>(problem.data ? problem.data->size() : 1);
  // Only the 2D projections are written, so the bytes per evaluation fall with each further dimension.
  const double side = values.at("grid").is_number() ? values.at("grid").number() : 100;
  kernel_profile.bytes = sizeof(float) / std::pow(side, std::max(problem.dimension() - 2, 0));
  return kernel_profile;
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "minimise",
      .label = "Minimisation",
      .timing = Timing(Timing::Kind::work),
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
      .plots = {plots::profile,    plots::minima,         plots::found,       plots::lowest,
                plots::levels,     plots::moves,          plots::fit,         plots::residuals,
                plots::parameters, plots::race,           plots::race_gap,    plots::standings,
                plots::timing,     plots::convergence,    plots::grid_minima, plots::rules,
                plots::printed,    plots::printed_minima, devices_plot,       pieces_plot},
      .tools = landscape_tools(),
      .benchmarks = minimise_benchmarks(),
      .kernel_profile = kernel_profile_of,
      .check_before_compute =
          [](const Setup& setup) {
            const SearchSettings settings = search_parameters().read(setup.parameters);
            if (settings.method == SearchMethod::simplex) return;
            if (const Problem problem(settings, setup.definitions); !problem.precision_warning.empty())
              throw InputError(problem.data ? "model" : "function", problem.precision_warning);
          },
      .create =
          [](Device& device, const Setup& setup) {
            return create_shared(
                device, setup, search_parameters().read(setup.parameters),
                [](Device& first, const Setup& own) { return std::make_unique<Minimiser>(first, own); });
          }};
  return type;
}

}  // namespace warpglass::minimise
